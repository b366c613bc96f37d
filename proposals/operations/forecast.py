"""The ledger as review foresees it, and how one fact is shown there."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from django.db.models import Q

from brain.language.amounts import iban_spaced
from brain.ledger.book import Book
from brain.ledger.comparison import Comparison
from brain.ledger.facts import IN, Fact, MoneyFact, labels_of
from brain.ledger.parsing import field_text
from brain.ledger.selectors import warnings_in
from proposals.content import Value
from proposals.drafts import Drafts
from proposals.models import Operation, OperationStatus
from proposals.selectors import facts_pending, pending_in
from sources.purging import MARKER

AMOUNTS = ("gross", "net", "vat")  # in the order they are shown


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

    @cached_property
    def _pending(self) -> list[tuple[UUID, Fact]]:
        """With the id of its source. Only what can bear on the operations that are shown."""
        shown = [each.fact for each in self._operations if each.fact]
        notes = {fact.note for fact in shown}
        parties = {fact.party for fact in shown if isinstance(fact, MoneyFact) and fact.party}
        near = Q(note__in=notes) | Q(change__fact__party__in=parties)
        return facts_pending(pending_in(self.drafts.area).filter(near))

    @cached_property
    def _accepted(self) -> list[tuple[UUID, Fact]]:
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

    @cached_property
    def whole_warnings(self) -> dict[UUID, list[str]]:
        """By the id of the fact that they are about."""
        found = defaultdict(list)
        for warning in warnings_in(self.whole):
            found[warning.fact.id].append(warning.text)
        return found

    def edited(self, source_id: UUID) -> list[tuple[Fact, Fact]]:
        """The facts of a source that the reviewer edited, as proposed and as approved."""
        own = [fact for source, fact in self._accepted if source == source_id]
        return [(fact, self.drafts.approved_fact(fact)) for fact in own]

    def with_all_pending(self, fact: Fact) -> Book:
        return self.drafts.book_around(fact, fact, *(each for _, each in self._pending))

    def with_its_source(self, fact: Fact, source_id: UUID) -> Book:
        """As it would be if only what is pending from that source were accepted."""
        own = (each for source, each in self._pending if source == source_id)
        return self.drafts.book_around(fact, fact, *own)
