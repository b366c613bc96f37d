from django.db.models import Count, Min, Q, QuerySet

from areas.access import Caller
from areas.errors import NotFound
from areas.models import Area
from areas.text import as_uuid
from proposals.models import Extractor, Kind, Operation, OperationStatus, Proposal
from sources.models import Source
from sources.selectors import source_list


def operation_list(caller: Caller, area: str = "") -> QuerySet[Operation]:
    operations = Operation.objects.filter(area__in=caller.areas_named(area))
    return operations.select_related("area", "source__area", "proposal", "revision__note__shape")


def operation_get(caller: Caller, operation_id: object) -> Operation:
    if (key := as_uuid(operation_id)) and (found := operation_list(caller).filter(id=key).first()):
        return found
    raise NotFound(f"There is no operation “{operation_id}”.")


def pending_in(area: Area) -> QuerySet[Operation]:
    return Operation.objects.filter(area=area, status=OperationStatus.PENDING)


def creations_of(area: Area, name: str) -> QuerySet[Operation]:
    return Operation.objects.filter(area=area, kind=Kind.CREATE_NOTE, note=name)


def needing_note(area: Area, name: str) -> QuerySet[Operation]:
    operations = Operation.objects.filter(Q(note=name) | Q(target=name), area=area)
    return operations.exclude(kind=Kind.CREATE_NOTE)


def dependents_of(operation: Operation) -> list[Operation]:
    """The pending operations that would be left without a note if this one were rejected."""
    area, name = operation.area, operation.note
    if operation.kind != Kind.CREATE_NOTE or not name:
        return []
    twins = creations_of(area, name).filter(status=OperationStatus.PENDING).exclude(id=operation.id)
    if twins.exists() or area.notes.filter(name=name, withdrawn=False).exists():
        return []
    return list(needing_note(area, name).filter(status=OperationStatus.PENDING))


def review_queue(caller: Caller, area: str = "") -> QuerySet[Source]:
    """Sources with pending operations, in the order they were extracted."""
    waiting = source_list(caller, area).filter(operations__status=OperationStatus.PENDING)
    return waiting.annotate(pending=Count("operations"), first=Min("operations__written")).order_by(
        "first"
    )


def model_proposals() -> QuerySet[Proposal]:
    return Proposal.objects.exclude(extractor=Extractor.RULES)
