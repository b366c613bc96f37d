from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from areas.commands import OwnerCommand
from brain import wiring
from brain.journal.entries import journal_area
from brain.journal.importers import Report, brainy, chats, session_notes, think
from brain.transfer import vault_import
from sources.jobs import broker
from sources.services import BATCH_FROM

IMPORTERS = {
    "session-notes": session_notes,
    "think": think,
    "brainy": brainy,
    "chatgpt": chats,
    "claude": chats,
}


class Command(OwnerCommand):
    help = "Take in another program's data. Doing it again adds only what is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=(*IMPORTERS, "markdown"))
        parser.add_argument("path", nargs="?", help="default: where that server keeps it")
        parser.add_argument("--area", default="", help="for markdown")

    def handle(self, *args: Any, kind: str, path: str | None, area: str, **options: Any) -> None:
        usual = {
            "session-notes": settings.SESSION_NOTES_DIR or "~/notes",
            "think": settings.SESSION_DIR,
            "brainy": "brainy-data",
        }
        if not (path := path or usual.get(kind)):
            what = "folder" if kind == "markdown" else "export"
            raise CommandError(f"Name the {what} to import.")
        if not (place := Path(path).expanduser()).exists():
            raise CommandError(f"There is nothing at {place}.")
        report, caller = Report(), self.caller
        if kind == "markdown":
            vault_import.run(caller, place, report, area)
            where = "as sources"
        elif area:
            raise CommandError("The journal's area is set with BRAIN_JOURNAL_AREA.")
        else:
            where = f"to the journal in {journal_area(caller)}"
            IMPORTERS[kind].run(caller, place, report)
        for problem in report.problems:
            self.stderr.write(f"Not read: {problem}")
        counts = f"{report.added} added {where}, {report.known} already there."
        self.stdout.write(f"{counts} {report.mask.notice}".strip())
        if kind in ("session-notes", "markdown"):
            if report.added >= BATCH_FROM and wiring.EXTRACTION_COSTS_MONEY():
                self.stdout.write("`brain batch` says what extracting them would cost.")
            if report.added and not broker.worker_running():
                self.stdout.write(broker.NO_WORKER)
        if report.problems:
            raise CommandError(f"Not everything went in. Problems: {len(report.problems)}.")
        if not report.added + report.known:
            raise CommandError(f"{place} holds nothing to import as {kind}.")
