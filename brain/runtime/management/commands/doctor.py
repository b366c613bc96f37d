from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string

from brain.runtime.commands import PlainCommand


class Command(PlainCommand):
    help = "Check the brain, and say how to mend what is wrong. Exits with 1 on a problem."

    def handle(self, *args: Any, **options: Any) -> None:
        problems = 0
        for title, name in settings.HEALTH_CHECKS.items():
            findings = list(import_string(name)())
            serious = sum(each.is_serious() for each in findings)
            self.stdout.write(f"{'PROBLEM' if serious else 'note' if findings else 'ok':9}{title}")
            for each in findings:
                self.stdout.write(f"{'':11}{each.msg}\n{'':11}→ {each.hint}")
            problems += serious
        if problems:
            raise CommandError(f"Problems: {problems}.")
