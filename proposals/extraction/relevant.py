"""The notes and entries that matter to a source, since an old brain has too many to list."""

from collections import Counter
from collections.abc import Iterator

from areas.access import Caller
from brain.common.text import one_line
from brain.language.amounts import packed
from brain.language.names import name_key
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.entries import ACCEPTED, OPEN, Entry
from brain.ledger.facts import FactKind
from brain.notes.selectors import note_list, notes_using
from brain.search.models import without_headers
from brain.search.query.references import JOINED_WORD
from brain.search.query.related import notes_like
from proposals import extractors
from proposals.bundle import Bundle
from proposals.drafts import Drafts
from proposals.selectors import pending_in
from proposals.tools.contract_text import contract_row
from proposals.tools.ledger_text import entry_text, id_mark
from proposals.tools.reading import brain_list, note_row, pending_row
from sources.selectors import thread_of

ALL_UP_TO = 60  # notes
MOST_NOTES, EACH_WAY = 40, 12
MOST_ENTRIES, LATEST_OF_A_PARTY, MOST_CONTRACTS = 15, 2, 5
READ = 30_000  # characters of the source
SHORTEST_REFERENCE = 3


def relevant_text(caller: Caller, bundle: Bundle) -> str:
    source = bundle.source
    drafts = Drafts.for_extractor(source.area, extractors.AGENT)
    text = "\n".join([source.title, source.sender, *(each[:READ] for each in bundle.texts)])[:READ]
    words, book = set(name_key(text).split()), drafts.book()
    entries, contracts = _in_the_ledger(book, text, words)
    homes = [each.fact.note for each in entries] + [each.fact.note for each in contracts]
    parts = [_notes_text(caller, bundle, drafts, homes, words)]
    rows = [contract_row(each, "", id_mark, book.today) for each in contracts]
    rows += [f"{entry_text(each, id_mark)}; in {each.fact.note}" for each in entries]
    if rows:
        heading = "In the ledger, by the numbers and firms that it names (brain_costs has all):"
        parts.append("\n".join([heading, *rows]))
    return "\n\n".join(parts)


def _in_the_ledger(book: Book, text: str, words: set[str]) -> tuple[list[Entry], list[Contract]]:
    """Those with a number that it has, then its firms' open ones, and then their latest."""
    codes = {packed(each) for each in JOINED_WORD.findall(text) if len(each) >= SHORTEST_REFERENCE}
    firms = set()
    for party, (entry, *_) in book.by_party.items():
        if words.issuperset(name_key(party).split()):
            firms.add(entry.party_key)
    numbered, open_ones, latest, seen = [], [], [], Counter[str]()
    for entry in reversed(book.live):
        if packed(entry.fact.reference) in codes:
            numbered.append(entry)
        elif entry.party_key not in firms:
            continue
        elif entry.left or entry.spare or entry.status in (OPEN, ACCEPTED):
            open_ones.append(entry)
        elif entry.fact.kind == FactKind.INVOICE and seen[entry.party_key] < LATEST_OF_A_PARTY:
            seen[entry.party_key] += 1
            latest.append(entry)
    contracts = []
    for contract in reversed(book.contracts):
        if contract.entry.party_key in firms or packed(contract.fact.reference) in codes:
            contracts.append(contract)
    return [*numbered, *open_ones, *latest][:MOST_ENTRIES], contracts[:MOST_CONTRACTS]


def _notes_text(
    caller: Caller, bundle: Bundle, drafts: Drafts, homes: list[str], words: set[str]
) -> str:
    approved = note_list(caller, drafts.area.name)
    proposed = {draft.name: draft for draft in drafts.proposed_heads()}
    titles = dict(approved.order_by("-updated_at").values_list("name", "title"))
    titles |= {name: draft.title for name, draft in reversed(proposed.items())}
    if len(titles) <= ALL_UP_TO:
        every = brain_list(caller, drafts.area.name, pending=True)
        return f"These notes exist or are proposed:\n\n{every}"

    names: list[str] = []
    for found in (
        homes,
        _of_its_like(caller, bundle),
        _named(titles, words),
        _found(caller, bundle),
    ):
        names += [name for name in dict.fromkeys(found) if name in titles][:EACH_WAY]
    names = list(dict.fromkeys([*names, *titles]))[:MOST_NOTES]
    notes = {note.name: note for note in approved.filter(name__in=names)}
    rows = [f"Of the {len(titles)} notes that exist or are proposed, these are the likeliest:"]
    for name in names:
        if name in notes or name in proposed:
            rows.append(note_row(notes[name]) if name in notes else pending_row(proposed[name]))
    rows.append('Before you create a note, look for it with brain_search(kind="note").')
    return "\n".join(rows)


def _of_its_like(caller: Caller, bundle: Bundle) -> Iterator[str]:
    """Where its thread went, and then its sender's latest sources."""
    source = bundle.source
    by_sender = source.area.sources.filter(sender=source.sender).exclude(sender="")
    for others in (thread_of(source), list(by_sender.order_by("-added_at")[:20])):
        yield from pending_in(source.area).filter(source__in=others).values_list("note", flat=True)
        yield from (
            notes_using(caller, others).filter(area=source.area).values_list("name", flat=True)
        )


def _named(titles: dict[str, str], words: set[str]) -> list[str]:
    """Those whose title has words of the source, by how few other titles have them."""
    keys = {name: set(name_key(title).split()) for name, title in titles.items()}
    counts = Counter(word for own in keys.values() for word in own)
    scores = {}
    for name, own in keys.items():
        if shared := own & words:
            scores[name] = sum(1 / counts[word] for word in shared) * len(shared) / len(own)
    return sorted(scores, key=lambda name: -scores[name])


def _found(caller: Caller, bundle: Bundle) -> list[str]:
    """By meaning, as the source may be in another language than the notes."""
    source = bundle.source
    openings = [without_headers(text[:2000])[:300] for text in bundle.texts[:2]]
    if not (query := one_line(" ".join([source.title, *openings]), 800)):
        return []
    return notes_like(caller, source.area, query, EACH_WAY)
