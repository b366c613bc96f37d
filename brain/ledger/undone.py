"""What was typed and undone, and on which page it can be put back."""

from typing import Any

from django.db.models import Q

from areas.web import PageRequest
from brain.common.text import as_uuid
from brain.ledger.display import Display
from brain.ledger.facts import DateFact, Fact, FactKind, MoneyFact
from brain.ledger.models import Record
from brain.ledger.selectors import undone_records
from brain.ledger.standing import facts_of

UNDONE_SHOWN = 20
_OF_CONTRACTS = (FactKind.CONTRACT, FactKind.CHANGE, FactKind.END)
_AMENDING = (FactKind.CORRECT, FactKind.VOID)
_CONTRACTS = Record.objects.filter(kind=FactKind.CONTRACT).values("key")


def page_for(fact: Fact) -> str:
    if isinstance(fact, DateFact):
        return "timeline"
    if isinstance(fact, MoneyFact) and fact.kind in _AMENDING and fact.target:
        return "contracts" if _CONTRACTS.filter(key=fact.target).exists() else "costs"
    return "contracts" if fact.kind in _OF_CONTRACTS else "costs"


def page_context(request: PageRequest, ledger: Display, page: str) -> dict[str, Any]:
    """What the costs, the contracts and the timeline all have."""
    editable = ledger.area.id in request.caller.editable
    undone = _undone(ledger, page) if editable else []
    just_undone = as_uuid(request.GET.get("undone"))
    return {
        "ledger": ledger,
        "area": ledger.area,
        "note": ledger.note,
        "editable": editable,
        "undone": undone,
        "just_undone": next((fact for fact in undone if fact.id == just_undone), None),
    }


def _undone(ledger: Display, page: str) -> list[Fact]:
    records = undone_records(ledger.area)
    if ledger.note:
        records = records.filter(revision__note=ledger.note)
    if page == "timeline":
        records = records.filter(kind=FactKind.DATE)
    elif page == "contracts":
        records = records.filter(
            Q(kind__in=_OF_CONTRACTS) | Q(kind__in=_AMENDING, target__in=_CONTRACTS)
        )
    else:
        records = records.exclude(kind=FactKind.DATE)
    return list({fact.id: fact for fact in facts_of(records[:UNDONE_SHOWN])}.values())
