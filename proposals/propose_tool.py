"""brain_propose. A connected agent calls it; the Claude extractor borrows its definition."""

from typing import Annotated

from pydantic import Field

from areas.access import Caller
from proposals.inbox import inbox_open, inbox_propose
from proposals.models import Extractor, OperationStatus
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
    count = proposal.operations.count()
    waiting = proposal.operations.filter(status=OperationStatus.PENDING).count()
    parts = [
        f"Operations awaiting review: {waiting}."
        if count
        else "Done: no changes. The user sees your summary."
    ]
    if twins := len(operations) - count:
        parts.append(f"Left out: {twins} create_note for a note that was already proposed.")
    if problems:
        parts.append(f"These are flagged for the reviewer. Do not send them again.\n{problems}")
    left = inbox_open(caller).count()
    parts.append(f"Proposal {proposal.id}. Sources nobody has taken yet: {left}.")
    return "\n".join(parts)
