"""Search: gather candidates, rerank a close call, and say what was lacking."""

from dataclasses import dataclass
from typing import Any

from areas.access import Caller
from brain import wiring
from brain.common.errors import Invalid
from brain.common.text import one_line
from brain.search.backends.reranking import rerank, reranker_wanted
from brain.search.index.terms import words_of
from brain.search.profiles import ModelUnavailable
from brain.search.query import ordering, references
from brain.search.query.filters import Filters
from brain.search.query.gathering import Gathered, gather
from brain.search.query.hits import Hit, hits_of
from brain.search.query.ordering import Candidate
from brain.search.query.selection import selection_of
from brain.search.query.snippets import Matcher

__all__ = ["WEAK", "Hit", "Results", "search"]

RERANKED = 8  # items at most
CLEAR_LEAD = 0.15  # of the best over the second, which spares the reranker
WITHIN_REACH = 0.25  # of the best. What is further behind seldom wins, and is not reranked.
JUDGED = 3  # hits, by which a search is weak or not
BESIDE_WORDS = 0.15  # of a reference's weight. "Reminder F-12" does not ask for the invoice itself.
WEAK = "These matches are weak: the brain may hold nothing about this."


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    matcher: Matcher
    keyword_only: bool = False
    notice: str = ""  # what was lacking in this search, if anything
    weak: bool = False
    reranked: bool = False
    absent: str = ""  # the part of the notice about references that occur nowhere


def search(caller: Caller, query: str, *, limit: int = 10, **filters: Any) -> Results:
    """`filters` are the fields of `Filters`."""
    if not (query := one_line(query, 2000)):
        raise Invalid("The query is empty. Give a question or a few words.")
    asked = Filters(**filters)
    selection = selection_of(caller, asked)
    if not selection.areas:
        return Results([], Matcher(query, []))
    notices = []
    for kind in selection.kinds:
        # A kind that is indexed late catches up, and gives a notice if it could not.
        if catch_up := wiring.BEFORE_SEARCH.get(kind):
            notices.append(catch_up(caller))
    found = gather(selection, query, limit)
    if found.absent and (as_printed := references.respelt(query, found.absent, selection)) != query:
        query, found = as_printed, gather(selection, as_printed, limit)
    notices += found.notices

    candidates = _ranked(found)
    if not found.keyword_only:
        notices.append(_rerank(query, candidates, found.profile.rerank_weight))
    candidates = ordering.notes_before_their_sources(ordering.by_score(candidates))

    convincing = found.phrased or any(each.is_strong(found.profile) for each in candidates[:JUDGED])
    if not (found.keyword_only or found.phrased):  # else each has the query's words
        candidates = ordering.without_padding(candidates, found.profile)
    none = "Within these filters, no passage" if asked.narrows else "No passage"
    absent = " ".join(f"{none} has the reference “{each.text}”." for each in found.absent)
    matcher = Matcher(query, found.terms)
    return Results(
        hits=hits_of(caller, candidates[:limit], matcher),
        matcher=matcher,
        keyword_only=found.keyword_only,
        notice=" ".join(filter(None, [*notices, absent])),
        absent=absent,
        weak=bool(found.absent) or not convincing,
        reranked=any(each.logit is not None for each in candidates),
    )


def _ranked(found: Gathered) -> list[Candidate]:
    chunks = found.chunks
    for reference in found.absent:
        if reference.is_alone:  # other numbers look just like it to a model
            chunks = [each for each in chunks if reference.serial in words_of(each.text)]
    candidates = ordering.items_scored(chunks, found.terms, found.profile)
    for reference in found.references:
        weight = found.profile.reference_weight * (1 if reference.is_alone else BESIDE_WORDS)
        sureness = references.bearers(reference, [each.chunk for each in chunks])
        for each in candidates:
            each.score += weight * sureness.get(each.item, 0)
    return ordering.threads_thinned(ordering.by_score(candidates))


def _rerank(query: str, candidates: list[Candidate], weight: float) -> str:
    """Only where it can change the answer. Returns a notice if the model is lacking."""
    rivals = _close_rivals(candidates)
    if not rivals or not reranker_wanted():
        return ""
    try:
        logits = rerank(query, [rival.for_models for rival in rivals])
    except ModelUnavailable as error:
        return f"Ranked without the reranker: {error}."
    for rival, logit in zip(rivals, logits, strict=True):
        rival.logit = logit
        # Counted from the lowest, so that none falls below those that were not looked at.
        rival.score += weight * (logit - min(logits))
    return ""


def _close_rivals(candidates: list[Candidate]) -> list[Candidate]:
    """The best and those within its reach, or none if it has a clear lead."""
    if len(candidates) < 2:
        return []
    best, second = candidates[:2]
    if best.score - second.score >= CLEAR_LEAD:
        return []
    return [each for each in candidates[:RERANKED] if best.score - each.score < WITHIN_REACH]
