import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from areas.commands import OwnerCommand
from brain.common.text import one_line
from sources.purging import source_purge
from sources.selectors import source_get


class Command(OwnerCommand):
    help = "Remove a source's words for good, with its attachments."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id")
        parser.add_argument("--yes", action="store_true", help="do not ask")

    def handle(self, *args: Any, id: str, yes: bool, **options: Any) -> None:
        source = source_get(self.caller, id, unfiled=True)
        question = f"Purge “{source}” from {source.area.title}? This cannot be undone. [y/N] "
        if not (yes or (sys.stdin.isatty() and input(question).strip().lower() in ("y", "yes"))):
            raise CommandError("Nothing was purged. Add --yes to go ahead without being asked.")
        purge = source_purge(self.caller, source)
        self.stdout.write(f"Sources purged: {len(purge.ids)}. What may still hold their words:")
        for name, places in purge.remains.items():
            self.stdout.write(f"{name.capitalize()}:{'' if places else ' none'}")
            for place in places:
                self.stdout.write(f"  {one_line(place, 1000)}")
