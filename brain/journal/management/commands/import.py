from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from areas.commands import OwnerCommand
from brain.journal.entries import journal_area
from brain.journal.importers import Report, brainy, session_notes, think
from sources.services import BATCH_FROM

IMPORTERS = {"session-notes": session_notes, "think": think, "brainy": brainy}


class Command(OwnerCommand):
    help = "Take another server's data into the journal. Doing it again adds only what is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=IMPORTERS)
        parser.add_argument("path", nargs="?", help="default: where that server keeps it")

    def handle(self, *args: Any, kind: str, path: str | None, **options: Any) -> None:
        usual = {
            "session-notes": settings.SESSION_NOTES_DIR or "~/notes",
            "think": settings.SESSION_DIR,
            "brainy": "brainy-data",
        }
        self.run(kind, Path(path or usual[kind]).expanduser())

    def run(self, kind: str, path: Path) -> None:
        if not path.exists():
            raise CommandError(f"There is nothing at {path}.")
        report, area = Report(), journal_area(self.caller)
        IMPORTERS[kind].run(self.caller, path, report)
        for problem in report.problems:
            self.stderr.write(f"Not read: {problem}")
        counts = f"{report.added} added to the journal in {area}, {report.known} already there."
        self.stdout.write(f"{counts} {report.mask.notice}".strip())
        if (
            kind == "session-notes"
            and report.added >= BATCH_FROM
            and settings.EXTRACTOR == "claude"
        ):
            self.stdout.write("`brain batch` says what extracting them would cost.")
        if report.problems:
            raise CommandError(f"Not everything went in. Problems: {len(report.problems)}.")
        if not report.added + report.known:
            raise CommandError(f"{path} holds nothing to import as {kind}.")
