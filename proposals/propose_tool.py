"""brain_propose. A connected agent calls it; the Claude extractor borrows its definition."""

from typing import Annotated

from pydantic import Field

from areas.access import Caller
from proposals.inbox import inbox_open, inbox_propose
from proposals.schema import OperationInput
from sources.selectors import source_get


def brain_propose(
    caller: Caller,
    source: Annotated[str, Field(description="The id of the source that the changes come from.")],
    operations: Annotated[list[OperationInput], Field(max_length=200)],
    summary: Annotated[
        str, Field(description="For the reviewer: what the source is, and anything odd about it.")
    ] = "",
) -> str:
    """Propose all the changes that one source calls for. A person reviews them; until then no
    note changes. An empty list says that the source changes nothing, and completes it."""
    proposal, problems = inbox_propose(caller, source_get(caller, source), operations, summary)
    count = proposal.operations.count()
    parts = [f"Operations awaiting review: {count}." if count else "Done: no changes."]
    if twins := len(operations) - count:
        parts.append(f"Left out: {twins} create_note for a note that was already proposed.")
    if problems:
        parts.append(f"These are flagged for the reviewer. Do not send them again.\n{problems}")
    parts.append(
        f"Proposal {proposal.id}. Sources left in the inbox: {inbox_open(caller).count()}."
    )
    return "\n".join(parts)
