"""The base of the `brain` commands."""

from argparse import SUPPRESS
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from areas.access import COMMAND_LINE, Caller, caller_for_owner
from areas.errors import BrainError


class OwnerCommand(BaseCommand):
    """Acts as the owner, and turns a refusal into a one-line error."""

    requires_system_checks = ()

    @property
    def caller(self) -> Caller:
        return caller_for_owner(COMMAND_LINE)

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        parser.add_argument(*args, **{**kwargs, "help": SUPPRESS})

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except BrainError as error:
            raise CommandError(str(error)) from error
