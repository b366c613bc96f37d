"""An area's approved facts and their book, which each process keeps until they change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from areas.models import Area
from brain.common import sql
from brain.ledger.book import Book
from brain.ledger.facts import Fact, fact_from
from brain.ledger.household import Household
from brain.ledger.item_parsing import items_loaded
from brain.ledger.models import ARRAYS, STORED, Record
from brain.ledger.neighbourhood import FactIndex
from brain.notes.models import not_undone, not_undone_sql
from brain.notes.selectors import notes_stamp

# A record never changes, and a fact takes nothing else from outside but its note's name.
_STANDING = f"""
SELECT record.id || note.name FROM ledger_record record
JOIN notes_revision own ON own.id = record.revision_id
JOIN notes_note note ON note.id = own.note_id
WHERE note.area_id = %s AND {not_undone_sql("own")}
"""
_ID_LENGTH = 36


@dataclass
class Standing:
    """It is shared between threads, so nobody may alter it or its books."""

    stamp: object = None  # of the area's notes
    by_record: dict[str, Fact] = field(default_factory=dict)  # by its id and its note's name
    _books: dict[bool, tuple[object, Book]] = field(default_factory=dict)

    @cached_property
    def index(self) -> FactIndex:
        return FactIndex(self.by_record.values())

    def book(self, aliases: Mapping[str, str], me: Household, pending: Sequence[Fact] = ()) -> Book:
        """The last one without pending facts is kept, and the last one with."""
        made_of = (aliases, me, tuple(pending))
        kept = self._books.get(bool(pending))
        if not kept or kept[0] != made_of:
            book = Book([*self.by_record.values(), *pending], aliases, me)
            kept = self._books[bool(pending)] = made_of, book
        return kept[1]


_kept: dict[UUID, Standing] = {}


def standing_of(area: Area) -> Standing:
    """After a change, only the records that are new are loaded."""
    stamp, kept = notes_stamp(area), _kept.get(area.id, Standing())
    if kept.stamp == stamp:
        return kept
    keys = {key for (key,) in sql.rows(_STANDING, [area.id])}
    if keys != kept.by_record.keys():
        by_record = {key: fact for key, fact in kept.by_record.items() if key in keys}
        new = [key[:_ID_LENGTH] for key in keys - by_record.keys()]
        kept = Standing(None, by_record | dict(_loaded(Record.objects.filter(id__in=new))))
    # If the notes have changed meanwhile, the next call looks again.
    kept.stamp = stamp if notes_stamp(area) == stamp else None
    _kept[area.id] = kept
    return kept


def standing_records(area: Area) -> QuerySet[Record]:
    return Record.objects.filter(not_undone("revision"), revision__note__area=area)


def facts_of(records: QuerySet[Record]) -> list[Fact]:
    return [fact for _, fact in _loaded(records)]


def _loaded(records: QuerySet[Record]) -> Iterable[tuple[str, Fact]]:
    about = ("id", "key", "revision__note__name", "revision__written", "revision__proposed_by")
    for id, key, note, written, proposed_by, *values in records.values_list(*about, *STORED):
        stored = dict(zip(STORED, values, strict=True))
        for name in ARRAYS:
            stored[name] = tuple(stored[name])
        stored["items"] = items_loaded(stored["items"])
        stored |= {"id": key, "note": note, "written": written, "typed": not proposed_by}
        yield f"{id}{note}", fact_from(stored)
