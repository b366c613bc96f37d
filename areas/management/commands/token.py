from typing import Any

from django.core.management import CommandParser

from areas.commands import OwnerCommand
from areas.models import Scope
from areas.tokens import token_create, token_list, token_revoke


class Command(OwnerCommand):
    help = "Create, list or revoke tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token")
        create.add_argument("name", help="credited with what the token does")
        create.add_argument("--scope", required=True, choices=Scope.values)
        create.add_argument("--area", action="append", default=[], help="repeatable; default: all")
        actions.add_parser("list", help="list the tokens in use")
        actions.add_parser("revoke", help="revoke a token").add_argument("id")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "create":
            secret = token_create(self.caller, options["name"], options["scope"], options["area"])
            self.stdout.write(secret)
        elif action == "revoke":
            token_revoke(self.caller, options["id"])
        else:
            for token in token_list(self.caller):
                areas = "all" if token.all_areas else ",".join(map(str, token.areas.all()))
                self.stdout.write(f"{token.id}\t{token.scope}\t{areas}\t{token.name}")
