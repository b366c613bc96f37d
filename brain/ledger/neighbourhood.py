"""The facts that can bear on some others. A book of only those is quick to work out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from brain.language.names import name_keys
from brain.ledger.facts import Fact, Figures, MoneyFact


class FactIndex:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.by_id: dict[UUID, Fact] = {}
        self.by_note: dict[str, list[Fact]] = defaultdict(list)
        self.by_party: dict[str, list[Fact]] = defaultdict(list)
        self.by_reference: dict[str, list[Fact]] = defaultdict(list)
        self.by_target: dict[UUID, list[Fact]] = defaultdict(list)
        for fact in facts:
            self.add(fact)

    def add(self, fact: Fact) -> None:
        self.by_id[fact.id] = fact
        self.by_note[fact.note].append(fact)
        if isinstance(fact, MoneyFact) and fact.party:
            self.by_party[fact.party].append(fact)
        if isinstance(fact, MoneyFact) and fact.target:
            self.by_target[fact.target].append(fact)
        if isinstance(fact, Figures) and fact.reference:
            self.by_reference[fact.reference].append(fact)


def facts_around(
    about: Collection[Fact], indexes: Sequence[FactIndex], aliases: Mapping[str, str]
) -> list[Fact]:
    """Those of their notes, their parties and their targets. Of twins, the last index's counts."""
    own = FactIndex(about)
    money = [fact for fact in about if isinstance(fact, MoneyFact)]
    targets = {fact.target for fact in money if fact.target}
    references = {*own.by_reference, *(fact.target_reference for fact in money)}
    parties = _spellings(own.by_party, indexes, aliases)
    near: dict[UUID, Fact] = {}
    for index in indexes:
        found = [index.by_id[target] for target in targets if target in index.by_id]
        for note in own.by_note:
            found += index.by_note.get(note, ())
        for party in parties:
            found += index.by_party.get(party, ())
        for reference in references:
            found += index.by_reference.get(reference, ())
        near |= {fact.id: fact for fact in found}
    return list(near.values())


def _spellings(
    parties: Collection[str], indexes: Sequence[FactIndex], aliases: Mapping[str, str]
) -> list[str]:
    if not parties:
        return []
    names = set(parties).union(*(index.by_party for index in indexes))
    keys = name_keys(names, aliases, shortened=True)
    wanted = {keys[party] for party in parties}
    return [name for name in names if keys[name] in wanted]
