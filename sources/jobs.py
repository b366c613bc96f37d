"""Jobs: rows with expiring claims, run one at a time per kind and area."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from areas.models import Area
from areas.text import one_line
from sources import broker
from sources.models import Job, Source

logger = logging.getLogger(__name__)

CLAIM = timedelta(seconds=30)  # renewed while the worker lives
MAX_CRASHES = 5
MAX_PAUSE_SECONDS = 600
UNFINISHED = (Job.State.PENDING, Job.State.RUNNING)


class Fail(Exception):
    """Trying again will not help until a person has acted on the message."""


class Wait(Exception):
    """Try again after `seconds`, or after a pause that grows with each wait."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class ClaimLost(Exception):
    """The claim expired, so another worker may have the job. Nothing may be stored."""


@dataclass(frozen=True)
class Stage:
    run: Callable[[Job], None]
    report: Callable[[Job], None] | None = None  # told when the job waits or fails


STAGES: dict[str, Stage] = {}


def job_add(kind: str, area: Area, source: Source | None = None, priority: int = 0) -> Job:
    job = Job.objects.create(kind=kind, area=area, source=source, priority=priority)
    transaction.on_commit(lambda: broker.wake(kind))
    return job


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """Commit a job's effect together with its completion, so that two runs have one effect."""
    with transaction.atomic():
        if not _held(job).update(state=Job.State.DONE, claim=None, error=""):
            raise ClaimLost
        yield


def require_claim(job: Job) -> None:
    if not _held(job).exists():
        raise ClaimLost


def run_next(kind: str) -> bool:
    """Run one due job, if there is one."""
    if not (job := job_claim(kind)):
        return False
    try:
        with _renewing(job):
            STAGES[kind].run(job)
        _held(job).update(state=Job.State.DONE, claim=None, error="")
    except ClaimLost:
        logger.warning("Job %s was taken over by another worker", job.id)
    except Wait as wait:
        pause = wait.seconds or min(5 * 2 ** min(job.waits, 10), MAX_PAUSE_SECONDS)
        job.waits, job.run_after = job.waits + 1, timezone.now() + timedelta(seconds=pause)
        _release(job, Job.State.PENDING, str(wait))
    except Fail as failure:
        _release(job, Job.State.FAILED, str(failure))
    except Exception as error:
        logger.exception("Job %s (%s) broke", job.id, kind)
        if isinstance(error, OperationalError | InterfaceError):
            _interrupted(job, f"The database failed: {error}")
        else:
            _release(job, Job.State.FAILED, f"Unexpected {type(error).__name__}: {error}")
    return True


def job_claim(kind: str) -> Job | None:
    while True:
        try:
            with transaction.atomic():
                busy = Job.objects.filter(kind=kind, state=Job.State.RUNNING).values("area")
                due = _due().filter(kind=kind).exclude(area__in=busy)
                job = (
                    due.select_for_update(skip_locked=True)
                    .order_by("priority", "created_at")
                    .first()
                )
                if job:
                    job.state, job.claim = Job.State.RUNNING, uuid.uuid4()
                    job.claim_expires_at = Now() + CLAIM
                    job.save()
                return job
        except IntegrityError:  # another worker has just started in that area
            continue


def sweep() -> None:
    """Take back the jobs of dead workers, and announce all that is due."""
    with transaction.atomic():
        expired = Job.objects.filter(state=Job.State.RUNNING, claim_expires_at__lt=Now())
        for job in expired.select_for_update(skip_locked=True):
            _interrupted(job, "The worker stopped while it was running this job.")
    for kind in _due().values_list("kind", flat=True).distinct():
        broker.wake(kind)


def _due() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.PENDING, run_after__lte=timezone.now())


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, claim=job.claim, state=Job.State.RUNNING)


def _interrupted(job: Job, cause: str) -> None:
    job.crashes += 1
    if job.crashes < MAX_CRASHES:
        _release(job, Job.State.PENDING, f"{cause} It will run again.")
    else:
        _release(job, Job.State.FAILED, f"{cause} That happened {job.crashes} times.")


@transaction.atomic
def _release(job: Job, state: Job.State, error: str) -> None:
    job.state, job.error = state, one_line(error, 1000)
    fields = {name: getattr(job, name) for name in ("error", "run_after", "waits", "crashes")}
    if _held(job).update(state=state, claim=None, **fields) and (report := STAGES[job.kind].report):
        report(job)


@contextmanager
def _renewing(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(CLAIM.total_seconds() / 4):
            try:
                _held(job).update(claim_expires_at=Now() + CLAIM)
            except (OperationalError, InterfaceError) as error:
                logger.warning("Could not renew the claim on job %s: %s", job.id, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
