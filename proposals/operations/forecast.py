"""The ledger as review foresees it, and how one fact is shown there."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from django.db.models import Q

from brain.language.amounts import iban_spaced
from brain.ledger.book import Book
from brain.ledger.comparison import Comparison
from brain.ledger.entries import Entry
from brain.ledger.facts import IN, Fact, MoneyFact, labels_of
from brain.ledger.parsing import field_text
from proposals.content import Value
from proposals.drafts import Drafts
from proposals.models import Operation, OperationStatus
from proposals.selectors import facts_pending, pending_in
from sources.purging import MARKER

AMOUNTS = ("gross", "net", "vat")  # in the order they are shown
_Sourced = tuple[UUID, Fact]  # with the id of its source


@dataclass(frozen=True)
class FactField:
    name: str
    label: str
    shown: str
    typed: str  # as it stands in the form
    before: str  # what it changes from, if it does
    value: Value | None

    @property
    def is_an_amount(self) -> bool:
        return self.name in AMOUNTS

    @classmethod
    def of(
        cls, fact: Fact, name: str, values: list[Value], *, shown: str = "", before: str = ""
    ) -> "FactField":
        shown = shown or fact.shown(name)
        if name == "direction":  # a cost is the usual thing, and needs no word
            shown = "Income" if shown == IN else "Cost" if before else ""
        return cls(
            name=name,
            label=labels_of(fact.kind).get(name, name.capitalize()),
            shown=iban_spaced(shown) if name == "iban" else shown,
            typed=field_text(fact, name),
            before="" if before == shown else before,
            value=next((each for each in values if each.where == name), None),
        )


@dataclass
class FactPreview:
    fact: Fact
    fields: list[FactField] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)  # of its work, with it accepted
    later: str = ""  # what a pending change would make of it

    @property
    def is_income(self) -> bool:
        """By its own word, or that of what it refers to."""
        shown = [each.shown for each in self.fields if each.name == "direction"]
        return shown == ["Income"] or getattr(self.fact, "direction", "") == IN


class LedgerForecast:
    """An area's ledger as it would be with all that is pending accepted.

    An invoice is over its quote whether or not that quote has been reviewed yet.
    """

    def __init__(self, drafts: Drafts, operations: Collection[Operation]) -> None:
        self.drafts = drafts
        self._operations = operations
        self._together: list[_Sourced] = []
        self._books: dict[UUID | None, Book] = {}

    @cached_property
    def _pending(self) -> list[_Sourced]:
        """Only what can bear on the operations that are shown."""
        shown = [each.fact for each in self._operations if each.fact]
        notes = {fact.note for fact in shown}
        parties = {fact.party for fact in shown if isinstance(fact, MoneyFact) and fact.party}
        near = Q(note__in=notes) | Q(change__fact__party__in=parties)
        waiting = [each for each in self._operations if each.pending]
        others = pending_in(self.drafts.area).filter(near).exclude(id__in=[e.id for e in waiting])
        return facts_pending(others) + _sourced(waiting)

    @cached_property
    def _accepted(self) -> list[_Sourced]:
        """As they were proposed, from the sources that are shown."""
        sources = {each.source_id for each in self._operations}
        accepted = Operation.objects.filter(
            area=self.drafts.area, source__in=sources, status=OperationStatus.ACCEPTED
        )
        return facts_pending(
            accepted.filter(revision__record__reworded=True).exclude(rationale=MARKER)
        )

    @cached_property
    def whole(self) -> Book:
        """One book for all the rows of a statement, which are too many to have one each."""
        return Drafts(self.drafts.area, pending_in(self.drafts.area)).book()

    def edited(self, source_id: UUID) -> list[tuple[Fact, Fact]]:
        """The facts of a source that the reviewer edited, as proposed and as approved."""
        own = [fact for source, fact in self._accepted if source == source_id]
        return [(fact, self.drafts.approved_fact(fact)) for fact in own]

    @cached_property
    def _shown(self) -> list[_Sourced]:
        """The pending ones. A bank's row goes by `whole`."""
        facts = _sourced(each for each in self._operations if each.pending)
        return [(source, fact) for source, fact in facts if not getattr(fact, "bank_row", "")]

    @cached_property
    def with_all_pending(self) -> Book:
        return self._around(self._shown, self._pending)

    @cached_property
    def pending_entries(self) -> list[Entry]:
        return [entry for entry in self.with_all_pending.live if entry.fact.pending]

    def accept_together(self, operations: Collection[Operation]) -> None:
        """From now on, each of these is judged with the others accepted."""
        self._together = _sourced(operations)
        self._books.clear()

    def once_accepted(self, source_id: UUID) -> Book:
        """If only what is pending from that source were accepted, or only what goes together."""
        key = None if self._together else source_id
        if key not in self._books:
            if self._together:
                self._books[key] = self._around(self._shown, self._together)
            else:
                shown = [pair for pair in self._shown if pair[0] == source_id]
                own = [pair for pair in self._pending if pair[0] == source_id]
                self._books[key] = self._around(shown, own)
        return self._books[key]

    def _around(self, about: list[_Sourced], extra: list[_Sourced]) -> Book:
        return self.drafts.approved_around([f for _, f in about], (fact for _, fact in extra))


def _sourced(operations: Iterable[Operation]) -> list[_Sourced]:
    return [(each.source_id, each.fact) for each in operations if each.fact]
