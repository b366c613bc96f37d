from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from areas.commands import OwnerCommand
from brain.transfer.vault_export import vault_write


class Command(OwnerCommand):
    help = "Write the notes, sources, ledger and your journal to a folder that Obsidian opens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty one")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(not each.name.startswith(".") for each in folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Choose a new folder.")
            vault_write(self.caller, folder)
        except OSError as error:
            raise CommandError(f"The export to {folder} failed: {error.strerror}.") from error
        count = sum(each.is_file() for each in folder.rglob("*"))
        self.stdout.write(f"Wrote {count} files to {folder}. Open it in Obsidian as a vault.")
