"""Everything as a folder that Obsidian opens."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch
from django.utils import timezone

from areas.access import Caller
from areas.models import Area
from brain.common.sql import rows
from brain.common.text import one_line
from brain.journal.distilling import thread_text
from brain.journal.entries import thread_list
from brain.journal.models import Thread
from brain.ledger.book import Book
from brain.ledger.export import ledger_csv
from brain.ledger.facts import Fact
from brain.ledger.selectors import Trace, book_of, traces_of
from brain.ledger.timeline import subjects_of
from brain.notes.markdown import escape, fenced, join_lines
from brain.notes.models import Citation, Note
from brain.notes.selectors import CitedLine, SectionText, links_of, note_list, sections_of
from brain.transfer.vault_ledger import amounts_lines
from sources.models import Reading, Source, State
from sources.originals import original_name
from sources.selectors import source_list

BYTES_AT_ONCE, BYTES_FOR_A_ROW = 20_000_000, 50_000


@transaction.atomic(durable=True)
def vault_write(caller: Caller, folder: Path) -> None:
    def write(path: PurePosixPath, content: str | bytes) -> None:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)

    if len(transaction.get_connection().atomic_blocks) == 1:  # all as it was at one moment
        rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    for area in caller.areas:
        book = book_of(area)
        traces = traces_of(caller, area, book.facts)
        notes = list(note_list(caller, area.name).prefetch_related("shape__sections"))
        sections, links = sections_of(caller, notes, most_earlier=0), links_of(caller, notes)
        for note in notes:
            write(_file(note), _note(note, sections[note.id], links[note.id], book, traces))
        for source in _sources(caller, area):
            write(_file(source), _source(source))
            if source.state != State.PURGED:
                write(_original(source), bytes(source.original.data))
        if book.live:
            write(PurePosixPath(area.name, "ledger.csv"), ledger_csv(book.live, traces))
    for thread in thread_list(caller).exclude(kind=Thread.Kind.SESSIONS):  # those are sources
        name = f"{_safe(thread.name)} {thread.id.hex[:8]}.md"
        text = _front(kind=thread.kind, reviewed=False) + thread_text(thread)
        write(PurePosixPath(thread.area.name, "journal", name), text)


def _sources(caller: Caller, area: Area) -> Iterator[Source]:
    """With their originals, so only as many at a time as fit in a little memory."""
    groups: list[list[UUID]] = []
    room = 0
    for id, size in source_list(caller, area.name).values_list("id", "size"):
        room -= size + BYTES_FOR_A_ROW
        if room < 0:
            groups.append([])
            room = BYTES_AT_ONCE - size
        groups[-1].append(id)
    newest_first = Prefetch("readings", Reading.objects.order_by("-created_at"))
    for ids in groups:
        sources = Source.objects.filter(id__in=ids).select_related("area", "original")
        yield from sources.prefetch_related("attachments__child__area", newest_first)


def _safe(name: str) -> str:
    """Fit for any file system, and for a link."""
    plain = " ".join(re.sub(r'[\\/:*?"<>|#^\[\]%]', " ", one_line(name)).split())
    return plain.encode()[:100].decode(errors="ignore").strip(" .") or "untitled"


def _file(item: Note | Source) -> PurePosixPath:
    if isinstance(item, Note):
        name = item.name.encode()[:240].decode(errors="ignore")
        return PurePosixPath(item.area.name, "notes", f"{name}.md")
    return PurePosixPath(item.area.name, "sources", f"{_safe(str(item))} {item.id.hex[:8]}.md")


def _original(source: Source) -> PurePosixPath:
    name = PurePosixPath(original_name(source))
    suffix = re.sub(r"[^\w.]", "", name.suffix)[:12]
    own = f"{source.id.hex[:8]} {_safe(name.stem)}{suffix}"
    return PurePosixPath(source.area.name, "originals", own)


def _link(item: Note | Source) -> str:
    if isinstance(item, Source) and item.withheld:
        return str(item)
    title = item.title if isinstance(item, Note) else str(item)
    return f"[[{_file(item).with_suffix('')}|{_safe(title)}]]"


def _front(**values: object) -> str:
    """JSON is YAML too, and keeps any text a text."""
    lines = (
        f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}\n"
        for key, value in values.items()
        if value not in ("", None)
    )
    return f"---\n{''.join(lines)}---\n\n"


def _plain(text: str) -> str:
    return escape(" ".join(text.split())).replace("[", "\\[")


class _Footnotes:
    def __init__(self) -> None:
        self.texts: dict[str, int] = {}

    def marks(self, citations: list[Citation], typed_by: object) -> str:
        texts = [
            f"{_link(each.source)}{f', page {each.page}' if each.page else ''}: "
            f"“{_plain(each.text)}”"
            for each in citations
        ] or [f"Typed or approved by {_plain(str(typed_by))}"]
        return "".join(f"[^{self.texts.setdefault(t, len(self.texts) + 1)}]" for t in texts)

    def line(self, cited: CitedLine) -> str:
        text, revision = cited.line.wording, cited.origin.revision
        marks = self.marks(cited.citations, revision.approved_by)
        if revision.automatic:
            marks += " (accepted automatically)"
        # An image would call another host as soon as the note is opened.
        return text.replace("![", "!\\[") + ("\n\n" if "\n" in text else " ") + marks

    def __str__(self) -> str:
        return "\n".join(f"[^{number}]: {text}" for text, number in self.texts.items())


def _note(
    note: Note,
    sections: list[SectionText],
    links: list[Note | Source],
    book: Book,
    traces: dict[UUID, Trace],
) -> str:
    footnotes = _Footnotes()

    def cited(text: str, fact: Fact) -> str:
        trace = traces[fact.id]
        return f"- {_plain(text)} {footnotes.marks(trace.citations, trace.revision.approved_by)}"

    amounts = amounts_lines(book, note.name, cited, _plain)
    dates = [cited(str(each.current), each.current) for each in subjects_of(book, note.name)]
    ledger = {"amounts": "\n".join(amounts), "dates": "\n".join(dates)}
    parts = [f"# {_plain(note.title)}"]
    for each in sections:
        text = join_lines(footnotes.line(line) for line in each.lines)
        parts += [f"## {each.section.heading}", text, ledger.pop(each.section.ledger, "")]
    parts += [f"## {name.capitalize()}\n\n{text}" for name, text in ledger.items() if text]
    if links:
        parts += ["## Links", "\n".join(f"- {_link(each)}" for each in links)]
    front = _front(
        title=note.title,
        aliases=[note.title],
        area=note.area.name,
        type=note.shape.name,
        role=note.role,
        status=note.status,
        updated=timezone.localdate(note.updated_at),
        checked=timezone.localdate(note.checked_at),
        id=note.id,
    )
    return front + "\n\n".join(filter(None, [*parts, str(footnotes)])) + "\n"


def _source(source: Source) -> str:
    names = ("kind", "sender", "date", "status", "sha256", "id")
    own = {name: getattr(source, name) for name in (*names, "url")}
    card = {f"card_{name}": value for name, value in asdict(source.card).items()}
    front = _front(title=str(source), role="source", **own, **card)
    parts = [f"# {_plain(str(source))}"]
    if source.state != State.PURGED:
        parts.append(f"Original: [[{_original(source)}]]")
    parts += [f"Attached: {_link(each.child)}" for each in source.attachments.all()]
    if reading := next(iter(source.readings.all()), None):
        parts.append(fenced(reading.text, "text"))  # so that nothing in it runs or loads
    return front + "\n\n".join(parts) + "\n"
