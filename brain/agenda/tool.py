"""The agenda as an agent gets it."""

from dataclasses import replace
from typing import Annotated

from django.urls import reverse
from pydantic import Field

from areas.access import Caller
from brain.agenda.gathering import Agenda, agenda_of, count_after, items_trace, page_of
from brain.agenda.items import Item, Period
from brain.agenda.unreviewed import unreviewed_in
from brain.common.addresses import link, link_offer
from brain.common.text import one_line
from proposals.operations.schema import Day, day
from proposals.tools.bounds import bounded
from proposals.tools.reading import AnyArea, Page
from proposals.tools.rendering import Footnotes, source_label

MOST_DATED, MOST_OTHERS, MOST_SOURCES = 40, 15, 8
LONGEST_TITLE = 200


def brain_agenda(
    caller: Caller,
    area: AnyArea = "",
    since: Annotated[Day, Field(description="YYYY-MM-DD. Default: today.")] = "",
    until: Annotated[Day, Field(description="Default: 14 days on.")] = "",
    page: Page = 1,
) -> str:
    """What the user must do, and when: all that is overdue or coming up. Tasks, appointments,
    bills, money owed to them, notice deadlines, warranty ends."""
    period = Period.asked(day(since), day(until))
    if period.holds(period.today):  # whoever asks about this week needs what is late too
        period = replace(period, with_overdue=True, with_outlook=True)
    agenda, footnotes = agenda_of(caller, period, area), Footnotes()
    groups = [
        ("Overdue", agenda.overdue, MOST_OTHERS),
        ("Due or planned", agenda.dated, MOST_DATED),
        ("Without a date", agenda.undated, MOST_OTHERS),
        (
            "Planned and past: the user has not said whether it happened",
            agenda.questions,
            MOST_SOURCES,
        ),
    ]
    shown = {heading: page_of(items, most, page) for heading, items, most in groups}
    traced = set(items_trace(caller, [item for items in shown.values() for item in items]))
    parts = [f"# Agenda, {period.since} to {period.until}\nToday is {period.today:%A %Y-%m-%d}."]
    if not agenda.items:
        parts.append("Nothing that was approved is due in this period.")
    for heading, items, most in groups:
        rows = [_row(item, footnotes) for item in shown[heading] if item in traced]
        if count_after(items, most, page):
            rows.append(f"There are {len(items)} in all. For more: page={page + 1}.")
        if rows:
            parts.append("\n".join([f"## {heading}", *rows]))
    parts += [_unreviewed(agenda, page), footnotes.text()]
    parts.append(f"The user ticks tasks off at {link(reverse('agenda'))}")
    return bounded("\n\n".join(filter(None, parts)))


def _row(item: Item, footnotes: Footnotes) -> str:
    when = f"{item.date:%a %Y-%m-%d} {item.time_text}".strip() + ", " if item.date else ""
    about = [item.detail, f"for {item.who}" if item.who else "", f"note {item.note}"]
    link_offer(item.note.get_absolute_url())
    numbers = footnotes.numbers(item.citations)
    mark = footnotes.mark(numbers, item.revision, reworded=item.reworded)
    title = one_line(item.title, LONGEST_TITLE)
    return f"- {when}{item.kind.label.lower()}: {title} ({'; '.join(filter(None, about))}) {mark}"


def _unreviewed(agenda: Agenda, page: int) -> str:
    found = unreviewed_in(agenda)
    if not (shown := found[(page - 1) * MOST_SOURCES : page * MOST_SOURCES]):
        return ""
    rows = [
        "## Unreviewed sources that hold a date in this period",
        "The agenda may be incomplete; tell the user so. brain_read_source shows these.",
    ]
    for each in shown:
        state = "awaits review" if each.in_review else "nothing was proposed from it"
        rows.append(
            f"- {', '.join(map(str, each.days[:4]))}: {source_label(each.source)} ({state})"
        )
    if len(found) > page * MOST_SOURCES:
        rows.append(f"There are {len(found)} in all. For more: page={page + 1}.")
    return "\n".join(rows)
