"""What is not approved yet and may change an answer.

It says what waits and where it came from, and leaves out the proposed wording and figures, so
that no agent can repeat them as fact.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from areas.models import Area, Status
from proposals.models import Extractor, Kind, Operation, OperationStatus, Proposal
from proposals.rendering import source_label
from proposals.selectors import model_proposals
from sources.models import Source, State

LISTED = 6
_WHY: dict[str, str] = {
    State.READING: "not read yet",
    State.EXTRACTING: "not extracted yet",
    State.FAILED: "could not be read or extracted",
}


def backlog_text(areas: Collection[Area], which: Q | None = None) -> str:
    """`which` picks the pending operations that bear on the answer."""
    waiting = Operation.objects.filter(which or Q(), area__in=areas, status=OperationStatus.PENDING)
    sources = Source.objects.filter(area__in=areas, standalone=True, status=Status.ACTIVE)
    rows, parts = _unreviewed(waiting) + _unextracted(sources), []
    if rows:
        parts = [
            "## Unapproved, and not included above",
            "The answer may be out of date; tell the user so. brain_read_source shows these.",
            *rows,
        ]
    modelled = model_proposals().filter(source=OuterRef("source"))
    by_rules = Proposal.objects.filter(~Exists(modelled), extractor=Extractor.RULES)
    if by_rules.filter(source__area__in=areas).exists():
        parts.append(
            "Some sources were read by the built-in rules only, which pick up little besides "
            "amounts. For decisions and plans, search the sources too."
        )
    if sources.filter(state=State.STORED).exists():
        parts.append("Some sources are stored for search only, so nothing of theirs is in a note.")
    return "\n".join(parts)


def _unreviewed(waiting: QuerySet[Operation]) -> list[str]:
    groups = waiting.order_by().values_list("source", "note", "kind", "section")
    by_source: dict[UUID, Counter[str]] = defaultdict(Counter)
    for source, note, kind, section, count in groups.annotate(count=Count("id")):
        what = f"a change to {section.replace('_', ' ')}" if kind == Kind.REPLACE_SECTION else kind
        by_source[source][f"{what} in {note}"] += count
    if not by_source:
        return []
    total = sum(counts.total() for counts in by_source.values())
    newest = Source.objects.filter(id__in=by_source).order_by("-added_at")[:LISTED]
    return [
        f"Related changes awaiting review: {total}, from {len(by_source)} source(s)"
        + (f". The latest {LISTED}:" if len(by_source) > LISTED else ":"),
        *(f"- {', '.join(sorted(by_source[s.id])[:8])}: from {source_label(s)}" for s in newest),
    ]


def _unextracted(sources: QuerySet[Source]) -> list[str]:
    unfinished = sources.filter(state__in=_WHY)
    if not (newest := list(unfinished.order_by("-added_at")[:LISTED])):
        return []
    count = len(newest) if len(newest) < LISTED else unfinished.count()
    return [
        f"Unextracted sources, which may bear on any note: {count}.",
        *(f"- {source_label(source)}: {_WHY[source.state]}" for source in newest),
    ]
