"""brain_propose. A connected agent calls it; the Claude extractor borrows its definition."""

from typing import Annotated

from pydantic import Field

from areas.access import Caller
from brain.notes.lines import short_id
from proposals.inbox import inbox_open, inbox_propose
from proposals.models import Extractor
from proposals.schema import Day, OperationInput, day
from proposals.services import Extracted
from sources.selectors import source_get


def brain_propose(
    caller: Caller,
    source: Annotated[str, Field(description="The id of the source that the changes come from.")],
    operations: Annotated[list[OperationInput], Field(max_length=200)],
    summary: Annotated[
        str, Field(description="For the reviewer: what the source is, and anything odd about it.")
    ] = "",
    date: Annotated[Day, Field(description="YYYY-MM-DD on the source, if it was not known.")] = "",
) -> str:
    """Propose all the changes that one source calls for. A person reviews them; until then no
    note changes. An empty list says that the source changes nothing, and completes it."""
    sent = Extracted(Extractor.AGENT, caller.via, operations, summary, source_date=day(date))
    proposal, problems = inbox_propose(caller, source_get(caller, source), sent)
    stored = list(proposal.operations.all())
    waiting = sum(each.pending for each in stored)
    parts = [
        f"Operations awaiting review: {waiting}."
        if stored
        else "Done: no changes. The user sees your summary."
    ]
    if accepted := sum(bool(each.revision and each.revision.automatic) for each in stored):
        parts.append(f"Accepted automatically, under the user's rule: {accepted}.")
    if left_out := len(operations) - len(stored):
        parts.append(
            f"Left out: {left_out}. They create a note that was already proposed, or repeat what "
            "the user has rejected."
        )
    entries = (each.content.fact for each in stored if each.kind.startswith("record_"))
    parts += [f"Entry {short_id(fact.id)}: {fact}" for fact in entries if fact]
    if problems:
        parts.append(f"These are flagged for the reviewer. Do not send them again.\n{problems}")
    left = inbox_open(caller).count()
    parts.append(f"Sources nobody has taken yet: {left}.")
    return "\n".join(parts)
