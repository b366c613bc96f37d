from typing import Any

from django.conf import settings
from django.core.management import call_command

from areas.commands import OwnerCommand


class Command(OwnerCommand):
    help = "Load areas.toml, and list the areas with their note types and sections."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("prepare", strict=True)
        for area in self.caller.areas:
            self.stdout.write(f"{area.name} ({area.title}, in {area.language})")
            for shape in area.live_shapes():
                self.stdout.write(f"  {shape.name} ({shape.role}): {shape.headings()}")
        self.stderr.write(f"\nTo change them, edit {settings.AREAS_FILE}", style_func=str)
