"""Taking in files: one or many, from an upload, the command line or a watched folder."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from django.db import transaction

from areas.access import Caller, area_lock
from areas.models import Scope
from brain.common.errors import Invalid
from brain.common.text import one_line
from sources.jobs import EXTRACT, job_add
from sources.models import ImportBatch, Job, Source, State
from sources.readers import mbox
from sources.readers.contract import File, Unreadable
from sources.services import BATCH_FROM, source_add, source_set_state, writable_area


@dataclass
class Taken:
    first: Source | None = None
    added: int = 0
    duplicates: int = 0
    refused: list[str] = field(default_factory=list)  # messages of a large mailbox

    def count(self, source: Source, created: bool) -> None:
        self.first = self.first or source
        self.added += created
        self.duplicates += not created


def batch_for(
    caller: Caller, area: str, name: str, count: int, choice: str = ""
) -> ImportBatch | None:
    """None for a few sources that are simply to be extracted."""
    home = writable_area(caller, area)
    if count < BATCH_FROM and choice != ImportBatch.Choice.KEEP:
        return None
    return ImportBatch.objects.create(area=home, name=one_line(name), choice=choice)


@contextmanager
def batch_opened(
    caller: Caller, area: str, name: str, count: int, choice: str = ""
) -> Iterator[ImportBatch | None]:
    """As `batch_for`, and it is gone again if nothing new came in."""
    batch = batch_for(caller, area, name, count, choice)
    try:
        yield batch
    finally:
        batch_drop_if_empty(batch)


def batch_drop_if_empty(batch: ImportBatch | None) -> None:
    if batch and not batch.sources.exists():
        batch.delete()


def file_add(
    caller: Caller,
    area: str,
    stream: IO[bytes],
    *,
    batch: ImportBatch | None = None,
    choice: str = "",
    **fields: Any,
) -> Taken:
    """A mailbox that is too large to keep whole is streamed, and only its messages are kept."""
    try:
        large = mbox.is_large_mailbox(stream)
    except Unreadable as error:
        raise Invalid(str(error)) from error
    data = b"" if large else mbox.whole(stream)
    # A choice has to reach the members of a mailbox or zip, however few files were named.
    needs_batch = large or (choice and data.startswith((b"From ", b"PK")))
    with ExitStack() as stack:
        if needs_batch and batch is None:
            own = batch_opened(caller, area, fields["filename"], BATCH_FROM, choice)
            batch = stack.enter_context(own)
        if large:
            return _messages_add(caller, area, stream, batch, fields.get("fetched", False))
        taken = Taken()
        taken.count(*source_add(caller, area, data, batch=batch, **fields))
        return taken


def photos_joined(photos: Sequence[File]) -> File:
    """One file, in which they are the pages of a document."""
    from sources.readers.photos import joined  # with Pillow, which the web server need not hold

    try:
        return joined(photos)
    except Unreadable as error:
        raise Invalid(str(error)) from error


def _messages_add(
    caller: Caller, area: str, stream: IO[bytes], batch: ImportBatch | None, fetched: bool
) -> Taken:
    taken = Taken()
    for message in mbox.messages(stream):
        try:
            taken.count(
                *source_add(
                    caller, area, message.data, filename=message.name, batch=batch, fetched=fetched
                )
            )
        except Invalid as error:
            taken.refused.append(f"{message.name}: {error}")
    if taken.first is None:
        raise Invalid(f"No message of this mailbox could be added. {' '.join(taken.refused[:3])}")
    return taken


@transaction.atomic
def batch_decide(caller: Caller, batch: ImportBatch, choice: str) -> None:
    """Also holds for those of its sources that have yet to be read."""
    caller.require(Scope.REVIEW, batch.area)
    if choice not in ImportBatch.Choice.values:
        raise Invalid(f"Choose one of: {', '.join(ImportBatch.Choice.values)}.")
    area_lock(batch.area)
    batch.choice = choice
    batch.save()
    if choice == ImportBatch.Choice.EXTRACT:
        held = batch.held()
        for source in held.order_by("mail__sent_at", "date", "added_at"):
            source_set_state(source, State.EXTRACTING)
            job_add(EXTRACT, batch.area, source, Job.Priority.BULK)


def _is_pipe(path: Path) -> bool:
    with suppress(OSError):
        return path.is_fifo()
    return False


def files_in(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """In order of name, without hidden files. What cannot be listed is yielded, to be reported."""
    try:
        children = sorted(path.iterdir())
    except OSError:
        if not above or not _is_pipe(path):  # one found in a folder would block for ever
            yield path
        return
    if path.resolve() not in above:  # a link may lead back up
        for child in children:
            if not child.name.startswith("."):
                yield from files_in(child, (*above, path.resolve()))
