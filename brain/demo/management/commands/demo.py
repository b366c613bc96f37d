from pathlib import Path
from typing import Any

from areas.access import caller_for_owner
from areas.commands import OwnerCommand
from brain.notes.services import note_create
from sources.services import source_add

FILES = Path(__file__).parents[2] / "files"
ROOMS = ("Bathroom", "Attic")


class Command(OwnerCommand):
    help = "Add a few invented sources about a renovation, and two empty notes for them."

    def handle(self, *args: Any, **options: Any) -> None:
        caller = caller_for_owner("demo")
        area = next((each for each in caller.areas if each.name == "house"), caller.areas[0])
        types = [shape.name for shape in area.live_shapes()]
        for title in ROOMS:
            if not area.notes.filter(name=title.lower()).exists():
                note_create(
                    caller, area.name, type="room" if "room" in types else types[0], title=title
                )
        added = [
            source_add(caller, area.name, file.read_bytes(), filename=file.name)[1]
            for file in sorted(FILES.iterdir())
            if file.is_file()
        ]
        self.stdout.write(f"Demo: added {sum(added)} invented sources to {area.title}.")
