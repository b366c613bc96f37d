"""Text that a person types. A jotted note is dated today, so that "on Tuesday" can be resolved."""

import datetime
from typing import Any

from django.utils import timezone

from areas.access import Caller
from brain.language.dates import dates_in
from sources.models import Source
from sources.readers.letters import parse_letter
from sources.services import source_add

LONGEST = 2000  # characters
FEW_WORDS = 3  # beside a date, as in "Invoice date" or "Sent on"


def typed_add(caller: Caller, area: str, text: str, **fields: Any) -> tuple[Source, bool]:
    today = timezone.localdate()
    if fields.get("date") or not _is_jotted(text, today):
        return source_add(caller, area, text, **fields)
    fields["date"] = today
    source, is_new = source_add(caller, area, text, **fields)
    if not is_new and timezone.localdate(source.added_at) != today:  # it means another Tuesday
        return source_add(caller, area, f"{text}\n\nNoted again on {today}.", **fields)
    return source, is_new


def _is_jotted(text: str, today: datetime.date) -> bool:
    """As opposed to a pasted letter, bill, mail or chat, which is older and may say so."""
    if len(text) > LONGEST or text.lstrip().startswith("<"):
        return False
    letter = parse_letter(text, is_mail=False)
    if letter.date or letter.sender:
        return False
    for line in text.splitlines():
        for written in dates_in(line):
            if not any(day <= today for day in written.dates(None)):
                continue
            rest = line[: written.start] + line[written.end :]
            if written.start <= 1 or sum(word[0].isalpha() for word in rest.split()) <= FEW_WORDS:
                return False
    return True
