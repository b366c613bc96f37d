"""How a note's entries, contracts and dates differ between two versions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import Q

from areas.models import Area
from brain.history.news import About, Action, News, Versions
from brain.ledger.book import Book
from brain.ledger.facts import IN, DateFact, EntryFact, Fact, FactKind
from brain.ledger.models import Alias, Record
from brain.ledger.selectors import book_of
from brain.ledger.standing import facts_of
from brain.ledger.timeline import subjects_of
from brain.notes.models import Revision

_OF_CONTRACTS = (FactKind.CONTRACT, FactKind.CHANGE, FactKind.END)


class Facts:
    """Those that bear on what changed in some notes, by their revisions."""

    def __init__(self, compared: Sequence[Versions]) -> None:
        changed = [each.undoes_id or each.id for one in compared for each in one.between]
        notes, areas = [one.note for one in compared], {one.note.area for one in compared}
        # Which date stands depends on all that were said before it.
        wanted = Q(revision__in=changed) | Q(kind=FactKind.DATE, revision__note__in=notes)
        reworded = dict(Record.objects.filter(wanted).values_list("revision", "reworded"))
        revisions = sorted(reworded)  # a fact does not know its revision, so they pair by order
        facts = facts_of(Record.objects.filter(revision__in=revisions).order_by("revision_id"))
        self.by_revision = dict(zip(revisions, facts, strict=True))
        self.reworded = {revision for revision in revisions if reworded[revision]}
        self.aliases: dict[UUID, dict[str, str]] = defaultdict(dict)
        for alias in Alias.objects.filter(area__in=areas):
            self.aliases[alias.area_id][alias.variant] = alias.name
        self._give_directions(areas)

    def _give_directions(self, areas: set[Area]) -> None:
        """A payment that names none has its invoice's, or money received would read as paid."""
        unsaid = {}
        for revision, fact in self.by_revision.items():
            if isinstance(fact, EntryFact) and not fact.direction:
                unsaid[revision] = fact
        if not unsaid:
            return
        earning = Record.objects.filter(direction=IN, revision__note__area__in=areas)
        for area in Area.objects.filter(id__in=earning.values("revision__note__area")):
            book = book_of(area)
            for revision, fact in unsaid.items():
                if entry := book.by_id.get(fact.id) or book.pointed_at(fact):
                    self.by_revision[revision] = replace(fact, direction=entry.fact.direction)

    def standing(self, versions: Versions, version: int) -> dict[UUID, tuple[Fact, Revision]]:
        """By the fact's own id, which it keeps when it is undone and accepted again."""
        found = {}
        for revision in versions.standing(version):
            if fact := self.by_revision.get(revision.id):
                found[fact.id] = (fact, revision)
        return found


Standing = Mapping[UUID, tuple[Fact, Revision]]


def ledger_news(versions: Versions, facts: Facts) -> list[News]:
    old, new = facts.standing(versions, versions.old), facts.standing(versions, versions.new)
    aliases = facts.aliases[versions.note.area_id]
    found = [*_dates(versions, old, new, aliases), *_money(versions, old, new)]
    for news in found:
        news.reworded = news.cited_by.id in facts.reworded
    return found


def _sentence(fact: Fact) -> str:
    text = str(fact)
    return text[:1].upper() + text[1:]


def _difference(
    versions: Versions,
    about: About,
    was: tuple[Fact, Revision] | None,
    now: tuple[Fact, Revision] | None,
) -> News:
    revision = versions.cause(was[1] if was else None, now[1] if now else None)
    if now is None:
        assert was
        return News(about, Action.REMOVED, _sentence(was[0]), revision, evidence=was[1])
    news = News(about, Action.ADDED, _sentence(now[0]), revision, evidence=now[1])
    if was:
        news.action = Action.CHANGED
        if _sentence(was[0]) != news.text:  # else it differs in a detail, such as its due date
            news.before = _sentence(was[0])
    return news


def _money(versions: Versions, old: Standing, new: Standing) -> Iterator[News]:
    for key, (fact, _) in {**old, **new}.items():
        was, now = old.get(key), new.get(key)
        if isinstance(fact, DateFact) or (was and now and was[0] == now[0]):
            continue
        about = About.CONTRACT if fact.kind in _OF_CONTRACTS else About.ENTRY
        yield _difference(versions, about, was, now)


def _dates(
    versions: Versions, old: Standing, new: Standing, aliases: Mapping[str, str]
) -> Iterator[News]:
    """By subject. A date that is said again, or by an older paper, has moved nothing."""
    said = [fact for fact, _ in {**old, **new}.values() if isinstance(fact, DateFact)]
    if not said:
        return
    for subject in subjects_of(Book(said, aliases)):
        was, now = _last_word(subject.history, old), _last_word(subject.history, new)
        if was and now and _when(was[0]) == _when(now[0]):
            continue
        if was is None and now and not (subject.current.date or subject.current.period):
            continue  # it came and went
        yield _difference(versions, About.DATE, was, now)


def _last_word(history: list[DateFact], standing: Standing) -> tuple[Fact, Revision] | None:
    return next((standing[fact.id] for fact in reversed(history) if fact.id in standing), None)


def _when(fact: Fact) -> str:
    """All that it says, however its subject is spelt."""
    assert isinstance(fact, DateFact)
    return str(replace(fact, subject=""))
