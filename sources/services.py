"""Adding sources, and the few things about one that can change."""

import datetime
import hashlib
from typing import Any

from django.db import transaction

from areas.access import Caller
from areas.errors import Invalid
from areas.models import Area, Scope, Status
from areas.text import one_line
from sources.jobs import UNFINISHED, job_add
from sources.models import Job, Original, Source, State
from sources.readers.contract import Unreadable, check_size
from sources.selectors import source_family

READ, EXTRACT = "read", "extract"


@transaction.atomic
def source_add(
    caller: Caller,
    area: str,
    content: bytes | str,
    *,
    filename: str = "",
    title: str = "",
    sender: str = "",
    date: datetime.date | None = None,
    priority: int = Job.Priority.UPLOAD,
) -> tuple[Source, bool]:
    """Store a file or a text and have it read. Returns the source, and whether it is new."""
    caller.require(Scope.PROPOSE)
    home = caller.area(area)
    caller.require(Scope.PROPOSE, home)
    if isinstance(content, str):
        if not content.strip():
            raise Invalid("The text is empty.")
        content = content.encode(errors="replace")
    try:
        check_size(len(content))
    except Unreadable as error:
        raise Invalid(str(error)) from error
    source, created = source_store(
        home,
        content,
        filename=one_line(filename),
        title=one_line(title),
        sender=one_line(sender),
        date=date,
        added_by=caller.user,
        added_via=caller.via,
        standalone=True,
    )
    if created:
        job_add(READ, home, source, priority)
    return source, created


def source_store(area: Area, data: bytes, **fields: Any) -> tuple[Source, bool]:
    source, created = Source.objects.get_or_create(
        area=area, sha256=hashlib.sha256(data).hexdigest(), defaults={"size": len(data), **fields}
    )
    if created:
        Original.objects.create(source=source, data=data)
    return source, created


@transaction.atomic
def source_retry(caller: Caller, source: Source) -> None:
    """Run the first stage that has no result, or else extraction again."""
    caller.require(Scope.REVIEW, source.area)
    source = Source.objects.select_for_update(no_key=True).get(id=source.id)
    if source.jobs.filter(state__in=UNFINISHED).exists():
        source.jobs.filter(state=Job.State.PENDING).update(run_after=source.added_at)
        return
    source.jobs.filter(state=Job.State.FAILED).update(state=Job.State.DONE)
    Source.objects.filter(id=source.id).update(standalone=True)
    kind, state = (EXTRACT, State.EXTRACTING) if source.read_at else (READ, State.READING)
    source_set_state(source, state)
    job_add(kind, source.area, source)


def source_set_state(source: Source, state: State, detail: str = "") -> None:
    """Attachments are extracted with their email, so they show its state."""
    followers = [m.id for m in source_family(source)[1:] if m.read_at and not m.standalone]
    Source.objects.filter(id__in=[source.id, *followers]).update(state=state, detail=detail)
    source.state, source.detail = state, detail


@transaction.atomic
def source_set_status(caller: Caller, source: Source, status: str) -> None:
    caller.require(Scope.REVIEW, source.area)
    if status not in Status.values:
        raise Invalid(f"The status must be one of: {', '.join(Status.values)}.")
    if Source.objects.filter(id=source.id).exclude(status=status).update(status=status):
        source.events.create(user=caller.user, field="status", old=source.status, new=status)
        source.status = status
