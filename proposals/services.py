"""Keeping the queue and the state of its sources in step."""

from collections.abc import Collection

from django.db.models import Case, Exists, OuterRef, QuerySet, Value, When

from areas.models import Area
from proposals import extractors, kinds
from proposals.models import Operation, OperationStatus, Proposal, Redo
from proposals.selectors import dependents_of
from sources.jobs import EXTRACT, job_add, job_ensure
from sources.models import Attachment, Job, Source, State
from sources.selectors import extractable
from sources.services import source_set_state

MATCH = "match"


def matching_ask(area: Area) -> None:
    """Its ledger has changed, so a row of a statement may now settle something else."""
    if Proposal.objects.filter(extractor=extractors.STATEMENT).exists():
        job_ensure(MATCH, area)


def operations_supersede(operations: QuerySet[Operation]) -> None:
    pending = operations.filter(status=OperationStatus.PENDING)
    for area in Area.objects.filter(
        id__in=pending.filter(kind__in=kinds.in_ledger()).values("area")
    ):
        matching_ask(area)
    pending.exclude(kind__in=kinds.creating()).update(status=OperationStatus.SUPERSEDED)
    # A proposed note stays for as long as other changes need it.
    unneeded = [creation.id for creation in pending if not dependents_of(creation)]
    Operation.objects.filter(id__in=unneeded).update(status=OperationStatus.SUPERSEDED)


def source_reconsider(source: Source) -> None:
    """It lost a pending change with another source that this cited. What it says still counts."""
    if not extractable(source):  # purged, and kept only for a note that others need
        return
    Redo.objects.get_or_create(source=source)
    if not source.jobs.exclude(state=Job.State.DONE).exists():
        source_set_state(source, State.EXTRACTING)
        job_add(EXTRACT, source.area, source)


def source_settle(source: Source) -> None:
    """In review or done, unless another extraction is under way or has failed."""
    if not source.jobs.exclude(state=Job.State.DONE).exists():
        waiting = source.operations.filter(status=OperationStatus.PENDING).exists()
        source_set_state(source, State.IN_REVIEW if waiting else State.DONE)


def sources_settle(sources: Collection[Source]) -> None:
    """The same for many. One with attachments takes those along, so it goes by itself."""
    with_attachments = set(
        Attachment.objects.filter(parent__in=sources).values_list("parent", flat=True)
    )
    for source in sources:
        if source.id in with_attachments:
            source_settle(source)
    plain = Source.objects.filter(id__in={source.id for source in sources} - with_attachments)
    busy = Job.objects.filter(source=OuterRef("id")).exclude(state=Job.State.DONE)
    waiting = Operation.objects.filter(source=OuterRef("id"), status=OperationStatus.PENDING)
    plain.exclude(Exists(busy)).exclude(state=State.PURGED).update(
        state=Case(When(Exists(waiting), Value(State.IN_REVIEW)), default=Value(State.DONE)),
        detail="",
    )
