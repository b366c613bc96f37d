"""The keyword half of search: how much of a query a chunk covers, rare words counting most."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from django.contrib.postgres.search import SearchQuery

from brain.common.sql import rows
from brain.search.models import SAMPLE
from brain.search.query.parsing import Term, phrases_in, tsquery_of
from brain.search.query.selection import IN_SAMPLE, SMALL, ChunkSelection

WORTH = (0, 0.8, 0.95, 1)  # of no match, one inside a compound, another form, and the word itself
COMMON = 5  # in the sample. Of a word that common, not every chunk is fetched.
MAX_PHRASES = 5
# Beside a search by meaning, less than this of the query adds too little to be worth fetching by.
LEAST_SHARE_BESIDE_MEANING = 0.5
MAX_TERMS_ON_RETRY = 3
MOST_KIN = 12  # for each term


def with_phrases(selection: ChunkSelection, query: str) -> ChunkSelection | None:
    """Only the chunks that hold each quoted phrase. None if the query has none."""
    phrases = phrases_in(query)
    if not phrases:
        return None
    chunks = selection.chunks
    for words in phrases[:MAX_PHRASES]:
        phrase = SearchQuery(" ".join(words), config="simple", search_type="phrase")
        chunks = chunks.filter(terms=phrase)
    return selection.narrowed(chunks)


def weighed_terms(asked: list[Term], selection: ChunkSelection) -> list[Term]:
    """One that occurs nowhere still takes its share of the weight."""
    # Capitalised words that stand side by side in no chunk were no name after all.
    terms = [term for term in looked_up(asked, selection) if term.count or not term.is_name]
    chunk_count = selection.sizes.total()
    weights = [_rarity(term, chunk_count) for term in terms]
    total_weight = sum(weights)
    weighed = []
    for term, weight in zip(terms, weights, strict=True):
        weighed.append(replace(term, share=weight / total_weight))
    return weighed


def _rarity(term: Term, chunk_count: int) -> float:
    """The inverse document frequency of BM25."""
    without = max(chunk_count - term.count, 0)  # both counts may be estimates
    return math.log(1 + (without + 0.5) / (term.count + 0.5))


def looked_up(terms: list[Term], selection: ChunkSelection) -> list[Term]:
    """Each term with the chunks that have it, or if it is common with an estimate of how many."""
    sampled = {}
    if selection.sizes.total() > SMALL:
        sampled = _chunks_by_term(terms, selection, f"AND {IN_SAMPLE}")
    rare = [term for term in terms if len(sampled.get(term.loose, ())) < COMMON]
    found = _chunks_by_term(rare, selection, f"LIMIT {SMALL}")

    filled = []
    for term in terms:
        if term.loose in found:
            chunks = found[term.loose]
            filled.append(replace(term, count=len(chunks), chunks=chunks))
        else:
            estimate = len(sampled[term.loose]) * SAMPLE
            filled.append(replace(term, count=estimate, chunks=None))
    return filled


def _chunks_by_term(
    terms: list[Term], selection: ChunkSelection, clause: str
) -> dict[str, dict[int, str]]:
    """For each term's loose tsquery, the chunks that match it and their kinds."""
    if not terms:
        return {}
    found = rows(
        f"""
        SELECT asked, found.* FROM unnest(%s::text[]) asked,
            LATERAL (SELECT asked::tsquery query OFFSET 0) parsed,
            LATERAL (
                SELECT json_object_agg(id, kind) FROM (
                    SELECT id, kind FROM ({selection.sql}) chunk WHERE terms @@ query {clause}
                ) matching
            ) found
        """,
        [[term.loose for term in terms]],
    )
    by_term = {}
    for tsquery, kinds in found:
        by_term[tsquery] = {int(chunk): kind for chunk, kind in (kinds or {}).items()}
    return by_term


def best_chunks(
    terms: list[Term], selection: ChunkSelection, count: int, *, beside_meaning: bool
) -> set[int]:
    """Up to `count` of each kind by the rarer words, and by the common ones if they matter."""
    best: set[int] = set()
    every_score: list[float] = []
    terms = [term for term in terms if term.count]
    for scores in _scores_by_kind(terms).values():
        best.update(_highest(scores, count))
        every_score.extend(scores.values())

    common = [term for term in terms if term.is_common]
    if not common:
        return best
    common.sort(key=lambda term: term.count)

    top_score = max(every_score, default=0)
    if every_score.count(top_score) > count:
        # More chunks tie for first than there are places, so the rarest common word decides.
        any_rare = " | ".join(term.loose for term in terms if term.chunks)
        best |= _chunks_matching([common[0].loose, any_rare], selection, count)

    least_share = LEAST_SHARE_BESIDE_MEANING if beside_meaning else top_score
    return best | _by_common_terms(common, selection, count, least_share)


def with_kin(
    terms: list[Term], kin: Mapping[str, Mapping[str, float]], selection: ChunkSelection
) -> list[Term]:
    """Each with the words like it that occur. One that is commoner than the term is worth less."""
    nearest = {}
    for word, others in kin.items():
        nearest[word] = sorted(others, key=lambda other: (-others[other], other))[:MOST_KIN]
    asked = [_plain_term(word) for word in set().union(*nearest.values())]
    found = {term.word: term for term in looked_up(asked, selection) if term.count}
    chunk_count, filled = selection.sizes.total(), []
    for term in terms:
        worths, chunks = {}, dict[tuple[int, str], float]()
        own_rarity = _rarity(replace(term, count=term.count or 1), chunk_count)
        for word in filter(found.__contains__, nearest.get(term.word, ())):
            as_rare = min(_rarity(found[word], chunk_count) / own_rarity, 1)
            worths[word] = kin[term.word][word] * as_rare
            for chunk in (found[word].chunks or {}).items():
                chunks[chunk] = max(worths[word], chunks.get(chunk, 0))
        filled.append(replace(term, kin=worths, kin_chunks=chunks))
    return filled


def _plain_term(word: str) -> Term:
    tsquery = tsquery_of([word])
    return Term(tsquery, tsquery, tsquery, word=word)


def best_by_kin(terms: list[Term], count: int) -> set[int]:
    """Up to `count` of each kind, by the rarer of the terms and of the words like them."""
    if not any(term.kin_chunks for term in terms):
        return set()
    scores: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for term in terms:
        own = dict.fromkeys((term.chunks or {}).items(), 1.0)
        for (chunk, kind), worth in {**term.kin_chunks, **own}.items():
            scores[kind][chunk] += term.share * worth
    return {chunk for of_kind in scores.values() for chunk in _highest(of_kind, count)}


def _scores_by_kind(terms: list[Term]) -> dict[str, dict[int, float]]:
    """For each chunk that has a rare term, the share of the query that its rare terms cover."""
    scores: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for term in terms:
        for chunk, kind in (term.chunks or {}).items():
            scores[kind][chunk] += term.share
    return scores


def _highest(scores: dict[int, float], count: int) -> list[int]:
    """Of chunks that score the same, the newest go first."""
    ranked = sorted(scores, key=lambda chunk: (scores[chunk], chunk), reverse=True)
    return ranked[:count]


def _by_common_terms(
    rarest_first: list[Term], selection: ChunkSelection, count: int, least_share: float
) -> set[int]:
    """Chunks that have all these terms. If none has, the commonest are left out in turn."""
    terms = rarest_first
    while terms and sum(term.share for term in terms) >= least_share:
        if found := _chunks_matching([term.loose for term in terms], selection, count):
            return found
        terms = terms[:-1][:MAX_TERMS_ON_RETRY]
    return set()


def _chunks_matching(tsqueries: list[str], selection: ChunkSelection, count: int) -> set[int]:
    """Up to `count` chunks of each kind that match all of them."""
    all_of_them = " & ".join(f"({tsquery})" for tsquery in tsqueries)
    selects = []
    values = []
    for kind in selection.kinds:
        # The tsquery is a subquery, so that the planner cannot take it for common and scan for it.
        selects.append(
            f"(SELECT id FROM ({selection.sql}) c "
            f"WHERE terms @@ (SELECT %s::tsquery) AND kind = %s LIMIT {count})"
        )
        values += [all_of_them, kind]
    return {chunk for (chunk,) in rows(" UNION ALL ".join(selects), values)}


def matches_sql(terms: list[Term]) -> tuple[str, list[str]]:
    """An expression that gives a chunk's place in `WORTH` for each term, and its values."""
    cases = []
    values = []
    for term in terms:
        if not term.count:
            cases.append("0")
            continue
        cases.append(
            "CASE WHEN NOT terms @@ %s::tsquery THEN 0 WHEN terms @@ %s::tsquery THEN 3 "
            "WHEN terms @@ %s::tsquery THEN 2 ELSE 1 END"
        )
        values += [term.loose, term.exact, term.stemmed]
    return f"ARRAY[{', '.join(cases)}]::int[]", values
