from typing import Any

from django.core.management import CommandParser

from areas.commands import OwnerCommand
from brain.search.query.ranking import WEAK, search
from sources.jobs import READ, UNFINISHED
from sources.models import Job


class Command(OwnerCommand):
    help = "Search notes and sources."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="+")
        parser.add_argument("--area", default="")
        parser.add_argument("--limit", type=int, default=10)

    def handle(self, *args: Any, query: list[str], area: str, limit: int, **options: Any) -> None:
        results = search(self.caller, " ".join(query), area=area, limit=max(limit, 1))
        for remark in filter(None, (results.notice, WEAK if results.weak and results.hits else "")):
            self.stdout.write(remark)
        if unread := Job.objects.filter(kind=READ, state__in=UNFINISHED).count():
            self.stdout.write(
                f"Not searched: {unread} of the sources wait for `brain up` to read them."
            )
        for number, hit in enumerate(results.hits, 1):
            where = f"{hit.item} {hit.section}".strip() if hit.kind == "note" else hit.item.id
            self.stdout.write(f"{number}. {hit.title}  ({hit.kind} {where})")
            said = [": ".join(filter(None, [line.text, line.state])) for line in hit.lines]
            changes = [f"Changed since, in {each.note}: {each.text}." for each in hit.replaced]
            for text in (*(said or [hit.snippet]), *changes):
                self.stdout.write(f"   {text}")
        if not results.hits:
            self.stdout.write("Nothing found.")
