"""Turning a conversation or a thinking session into a source, for extraction and review."""

from django.db import transaction
from django.utils import timezone

from areas.access import Caller
from areas.errors import Invalid
from areas.text import one_line
from brain.journal.masking import Masker
from brain.journal.models import Entry, Thread
from sources.models import Source
from sources.services import source_add

# A source from the journal is known by how its file name ends.
DISTILLED, CAPTURED = ".distilled.md", ".session.md"


@transaction.atomic
def thread_distil(caller: Caller, thread: Thread) -> tuple[Source, bool]:
    """A copy of the thread as it is now, which the area's other members can read too."""
    if thread.kind == Thread.Kind.SESSIONS:
        raise Invalid("Each session note is a source already.")
    found = list(thread.entries.defer("folded", "exact").order_by("number"))
    if not any(each.kind != Entry.Kind.ARTIFACT for each in found):
        raise Invalid("Nothing has been said in this thread yet.")
    numbers = {each.key: each.number for each in found}
    title = f"{thread.get_kind_display()} {one_line(thread.name)}"
    parts = [f"# {title}", *(_part(each, numbers) for each in found)]
    source, created = source_add(
        caller,
        thread.area.name,
        Masker()("\n\n".join(parts) + "\n"),
        filename=f"{thread.kind}{DISTILLED}",
        title=title,
        date=timezone.localdate(found[-1].created_at),
    )
    thread.distilled.add(source)
    return source, created


def _part(entry: Entry, numbers: dict[str, int]) -> str:
    """Quoted, so that no text can pass for the heading of another speaker."""
    when = f"{timezone.localtime(entry.created_at):%Y-%m-%d %H:%M}"
    if entry.kind == Entry.Kind.ARTIFACT:
        return f"## {entry.number}. File saved, {when}: {one_line(entry.data['path'])}"
    head = f"## {entry.number}. {one_line(entry.label, 40).capitalize()}, {when}"
    if entry.relation and entry.link in numbers:
        head += f", {one_line(entry.relation, 40).replace('_', ' ')} {numbers[entry.link]}"
    return "\n".join([head, "", *(f"> {line}" for line in entry.text.splitlines())])
