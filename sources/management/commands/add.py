from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.progress import track

from areas.commands import OwnerCommand
from areas.errors import Invalid
from areas.text import one_line
from sources import broker
from sources.models import Job
from sources.readers.contract import MAX_BYTES
from sources.services import source_add

BULK_FROM = 25  # files; a larger import gives way to fresh uploads


class Command(OwnerCommand):
    help = "Add files and folders as sources."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--area", required=True)

    def handle(self, *args: Any, paths: list[Path], area: str, **options: Any) -> None:
        caller = self.caller
        caller.area(area)
        files = [file for path in paths for file in _files(path)]
        if not files:
            raise CommandError("There are no files there.")
        priority = Job.Priority.BULK if len(files) >= BULK_FROM else Job.Priority.UPLOAD
        console, counts = Console(stderr=True), Counter[str]()
        for file in track(files, "Adding", console=console, disable=not console.is_terminal):
            shown = one_line(str(file), 1000)
            try:
                source, created = source_add(
                    caller, area, _content(file), filename=file.name, priority=priority
                )
            except (Invalid, OSError) as error:
                counts["refused"] += 1
                self.stderr.write(f"refused    {shown}: {getattr(error, 'strerror', error)}")
                continue
            outcome = "added" if created else "duplicate"
            counts[outcome] += 1
            self.stdout.write(f"{outcome:10} {source.id}  {shown}")
        self.stdout.write(f"{counts['added']} added, {counts['duplicate']} already there.")
        if counts["added"] and not broker.worker_running():
            self.stdout.write(broker.NO_WORKER)
        if counts["refused"]:
            raise CommandError(f"{counts['refused']} of {len(files)} files were not added.")


def _content(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """In order of name, without hidden files. What cannot be listed is yielded, to be reported."""
    try:
        children = sorted(path.iterdir())
    except OSError:
        if not above or not path.is_fifo():  # a pipe found in a folder would block for ever
            yield path
        return
    if path.resolve() not in above:  # a link may lead back up
        for child in children:
            if not child.name.startswith("."):
                yield from _files(child, (*above, path.resolve()))
