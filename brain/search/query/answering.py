"""The lines and entries of a note that answer a query, each with its sources."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from django.urls import reverse

from areas.access import Caller
from areas.models import Area
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.entries import Entry
from brain.ledger.facts import Fact
from brain.ledger.selectors import Trace, book_of, traces_of
from brain.ledger.states import state_text
from brain.ledger.timeline import Subject, subjects_of
from brain.notes.lines import short_id
from brain.notes.models import Citation, Line, Note
from brain.notes.selectors import current_lines, lines_cited
from brain.search.index.indexing import ledger_text
from brain.search.query.ordering import Candidate
from brain.search.query.snippets import Matcher

MOST_LINES, MOST_CHUNKS, MOST_SOURCES = 3, 6, 3
OF_THE_BEST = 0.7  # a line that matches less than this is left out
_Thing = Entry | Contract | Subject


@dataclass(frozen=True)
class Answering:
    text: str
    state: str  # of something in the ledger
    url: str
    trace: Trace

    @property
    def citations(self) -> list[Citation]:
        """The first of each source."""
        first: dict[UUID, Citation] = {}
        for citation in self.trace.citations:
            first.setdefault(citation.source_id, citation)
        return list(first.values())[:MOST_SOURCES]


@dataclass(frozen=True)
class _Found:
    note: Note
    text: str
    similarity: float  # of its chunk
    line: Line | None = None
    thing: _Thing | None = None


def lines_answering(
    caller: Caller, notes: Mapping[Note, Candidate], matcher: Matcher
) -> dict[UUID, list[Answering]]:
    """By note. One that was found by its title has none."""
    notes = {note: best for note, best in notes.items() if best.context}
    if not notes:
        return defaultdict(list)
    lines, books = defaultdict(list), _Books()
    for line in current_lines(notes):
        lines[line.note_id].append(line)
    chosen: list[_Found] = []
    for note, best in notes.items():
        found = []
        for chunk in [best, *best.others][:MOST_CHUNKS]:
            if chunk.context:
                found += _in_lines(note, chunk, lines[note.id]) or _in_ledger(note, chunk, books)
        chosen += _best(found, matcher)
    return _traced(caller, chosen, books)


class _Books(dict[Note, Book]):
    """Each is looked up once, so that what was found in it stays together."""

    def __missing__(self, note: Note) -> Book:
        same_area = (book for other, book in self.items() if other.area_id == note.area_id)
        self[note] = next(same_area, None) or book_of(note.area)
        return self[note]


def _in_lines(note: Note, chunk: Candidate, lines: list[Line]) -> list[_Found]:
    found, text = [], " ".join(chunk.text.split())
    # A line may be too long for one chunk.
    parts = [" ".join(part.split()) for part in chunk.text.split("\n\n") if part]
    for line in lines:
        if line.section != chunk.section:
            continue
        wording = " ".join(line.wording.split())
        if wording in text or any(part in wording for part in parts):
            found.append(_Found(note, wording, chunk.similarity, line))
    return found


def _in_ledger(note: Note, chunk: Candidate, books: _Books) -> list[_Found]:
    book = books[note]
    things = book.kept("by their text", lambda: _by_text(book))
    alike = things.get(_key(chunk.text), [])
    own = [each for each in alike if _fact(each).note == note.name] or alike[:1]
    return [_Found(note, ledger_text(thing), chunk.similarity, thing=thing) for thing in own]


def _by_text(book: Book) -> dict[str, list[_Thing]]:
    things = defaultdict(list)
    everything: list[_Thing] = [*book.entries, *book.contracts]
    for note in {fact.note for fact in book.dates}:
        everything += subjects_of(book, note)
    for thing in everything:
        things[_key(ledger_text(thing))].append(thing)
    return things


def _key(text: str) -> str:
    """A payment may take its direction from an entry that its own note's chunks know nothing of."""
    return text.replace(" from ", " to ")


def _best(found: list[_Found], matcher: Matcher) -> list[_Found]:
    """Words of the note's title tell none of its lines from the others."""
    once = list({each.line or id(each.thing): each for each in found}.values())
    scores = [matcher.score(each.text, besides=each.note.title) + each.similarity for each in once]
    ranked = sorted(zip(scores, once, strict=True), key=lambda pair: -pair[0])
    least = OF_THE_BEST * max([0, *scores])
    return [each for score, each in ranked[:MOST_LINES] if score >= least] or once[:1]


def _fact(thing: _Thing) -> Fact:
    return thing.current if isinstance(thing, Subject) else thing.fact


def _behind(book: Book, thing: _Thing) -> list[Fact]:
    """The facts that its text and its figures rest on."""
    if isinstance(thing, Contract):
        return [thing.fact, thing.price_on(book.today).fact, *filter(None, [thing.ending])]
    return [thing.current] if isinstance(thing, Subject) else list(thing.history)


def _traced(caller: Caller, chosen: list[_Found], books: _Books) -> dict[UUID, list[Answering]]:
    own_lines = [each.line for each in chosen if each.line]
    cited = lines_cited(caller, {each.note for each in chosen}, own_lines, most_earlier=0)
    of_lines = {each.line: each for each in cited}
    facts: dict[Area, list[Fact]] = defaultdict(list)
    for each in chosen:
        if each.thing:
            facts[each.note.area] += _behind(books[each.note], each.thing)
    traces: dict[UUID, Trace] = {}
    for area, own in facts.items():
        traces |= traces_of(caller, area, own)

    answers = defaultdict(list)
    for each in chosen:
        if each.line:
            origin = of_lines[each.line].origin
            trace = Trace(origin.revision, of_lines[each.line].citations, origin.reworded)
            url = f"{each.note.get_absolute_url()}#line-{short_id(each.line.key)}"
            answers[each.note.id].append(Answering(each.text.removeprefix("- "), "", url, trace))
        elif each.thing:
            book = books[each.note]
            behind = [traces[fact.id] for fact in _behind(book, each.thing) if fact.id in traces]
            if behind:  # else it was undone a moment ago
                trace = replace(behind[0], citations=[c for one in behind for c in one.citations])
                state, url = state_text(book, each.thing), _url(each.note, each.thing)
                answers[each.note.id].append(Answering(each.text, state, url, trace))
    return answers


def _url(note: Note, thing: _Thing) -> str:
    if isinstance(thing, Subject):
        return f"{note.get_absolute_url()}#date-{short_id(thing.current.id)}"
    return reverse("contract" if isinstance(thing, Contract) else "entry", args=[thing.fact.id])
