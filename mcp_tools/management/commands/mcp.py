from typing import Any

from django.core.management import CommandParser
from django.db import connection
from django.utils.module_loading import import_string

from areas.commands import OwnerCommand
from mcp_tools.toolsets import TOOLSETS


class Command(OwnerCommand):
    help = "Serve MCP over stdio. It can read and propose in every area, and never approve."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--toolset", choices=TOOLSETS, default="brain")

    def handle(self, *args: Any, toolset: str, **options: Any) -> None:
        connection.close()  # tools run in another thread, with a connection of their own
        import_string(TOOLSETS[toolset]).run("stdio")
