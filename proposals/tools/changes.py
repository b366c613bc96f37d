"""The tool with which an agent catches up."""

from typing import Annotated

from django.utils import timezone
from pydantic import Field

from areas.access import Caller
from brain.common.addresses import link_offer
from brain.history.catching_up import changes_since
from brain.history.log import moment_text
from brain.history.news import LONGEST, About, Action, News, NoteNews
from brain.notes.models import Line
from brain.notes.selectors import CitedLine
from proposals.tools.backlog import backlog_text
from proposals.tools.bounds import bounded
from proposals.tools.rendering import Footnotes, quoted, short_line, source_label
from sources.models import Source

_OF_LINES = {
    Action.ADDED: "Added to",
    Action.CHANGED: "Rewritten in",
    Action.MOVED: "Moved to",
    Action.REMOVED: "Removed from",
    Action.DONE: "Done, and gone from",
}


def brain_changes(
    caller: Caller,
    since: Annotated[str, Field(description="A date or ISO time. Default: 7 days ago.")] = "",
    area: str = "",
) -> str:
    """What was approved since a moment, by note. Gives the since to pass next time."""
    changes, footnotes = changes_since(caller, since, area), Footnotes()
    began = timezone.localtime(changes.since).isoformat(" ", "minutes")
    parts = [f"# Approved since {began}"]
    parts += [_note(each, footnotes) for each in changes.notes]
    if not changes.notes:
        parts.append("Nothing on this page." if changes.has_more else "Nothing has changed.")
    parts += [footnotes.text(), backlog_text(caller.areas_named(area))]
    same_area = " and the same area" if area.strip() else ""
    when = "There is more. For the next page" if changes.has_more else "Next time"
    moment = moment_text(changes.next_since)
    parts.append(f'{when}, call brain_changes with exactly this{same_area}: since="{moment}"')
    return bounded("\n\n".join(filter(None, parts)))


def _note(changed: NoteNews, footnotes: Footnotes) -> str:
    link_offer(changed.note.get_absolute_url())
    rows = [f"## {changed.note} {quoted(changed.note.title)}"]
    for news in changed.news:
        row = f"- {_label(news)}: {_text(news, footnotes)}"
        if news.before not in ("", news.text):
            row += f"; before that {quoted(news.short_before, LONGEST)}"
        rows.append(row)
    if changed.left_out:
        rows.append(f"That change has {changed.left_out} more lines. brain_read gives the note.")
    return "\n".join(rows)


def _label(news: News) -> str:
    if news.about == About.LINE:
        label = f"{_OF_LINES[news.action]} {news.section}"
    else:
        label = f"{news.about.capitalize()} {news.action}"
    if news.undone:
        label += f" (an undo by {news.revision.approved_by})"
    return label


def _text(news: News, footnotes: Footnotes) -> str:
    """With its sources. After an undo they are those of what is back, or of what went."""
    origin = news.cited_by
    if news.line and isinstance(origin, Line):
        return short_line(CitedLine(news.line, origin, news.citations, []), footnotes, LONGEST)
    assert not isinstance(origin, Line)
    text = news.short_text
    if isinstance(news.target, Source):
        text = f"source {source_label(news.target)}"
    if origin.undoes_id:
        return text
    numbers = footnotes.numbers(news.citations)
    return f"{text} {footnotes.mark(numbers, origin, reworded=news.reworded)}"
