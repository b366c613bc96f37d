"""The words of the brain that are like a query's: translations, synonyms, and what was meant."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from brain.common.sql import rows
from brain.search.index.words import is_wordlike, vector_text, word_vectors
from brain.search.models import Space
from brain.search.profiles import ModelUnavailable

MOST_WORDS = 12
SHORTEST_MISSPELT = 7  # letters. Shorter words are often one letter from another real word.
SURE_LETTERS = 2  # at the start of a word, where people seldom slip
MEANT = 0.9  # the worth of a word that is one slip away
LEAST_WORTH = 0.05
MOST_WHOLES = 10  # that one half stands for
REMEMBERED = 500
Kin = dict[str, dict[str, float]]  # by a word of the query, the worth of each word like it
_vectors: dict[tuple[str, str], str] = {}  # of words that were asked for, by space and word


def has_vocabulary(space: Space) -> bool:
    return bool(space.word_centre and space.profile.word_weight)


def kin_of(space: Space, words: Sequence[str]) -> Kin:
    if not (words := list(filter(is_wordlike, words))[:MOST_WORDS]):
        return {}
    unknown = _unknown(space, words)
    try:
        vectors = _vectors_of(space, unknown)
    except ModelUnavailable:  # the query's own vector has just come, so this will pass
        vectors = {}
    kin = _nearest(space, words, vectors)
    for word, meant in unknown.items():
        for other in meant:
            kin[word][other] = max(MEANT, kin[word].get(other, 0))
    return kin


def _unknown(space: Space, words: Sequence[str]) -> dict[str, list[str]]:
    """Those that the vocabulary lacks, each with its words that are one slip away."""
    found = rows(
        f"""
        SELECT asked, own IS NULL, ARRAY(
            SELECT text FROM search_word WHERE space_id = {space.id}
            AND own IS NULL AND length(asked) >= {SHORTEST_MISSPELT}
            AND text > left(asked, {SURE_LETTERS}) AND text < left(asked, {SURE_LETTERS}) || '~'
            AND abs(length(text) - length(asked)) <= 1
        )
        FROM unnest(%s::text[]) asked,
            LATERAL (SELECT (
                SELECT id FROM search_word WHERE space_id = {space.id} AND text = asked
            ) own OFFSET 0) stored
        """,
        [list(words)],
    )
    meant = {}
    for word, is_unknown, alike in found:
        if is_unknown:
            meant[word] = [other for other in alike if is_one_slip(word, other)]
    return meant


def is_one_slip(typed: str, word: str) -> bool:
    """A letter too many, too few or wrong, or two that have changed places."""
    one, other = typed, word
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    are_swapped = one[:2] == other[:2][::-1] and one[2:] == other[2:]
    return one[1:] == other or one == other[1:] or one[1:] == other[1:] or are_swapped


def _vectors_of(space: Space, words: Collection[str]) -> dict[str, str]:
    known = {word: _vectors.get((space.key, word), "") for word in words}
    if new := [word for word, vector in known.items() if not vector]:
        if len(_vectors) > REMEMBERED:
            _vectors.clear()
        for word, vector in zip(new, word_vectors(space, new), strict=True):
            known[word] = _vectors[space.key, word] = vector_text(vector)
    return known


def _nearest(space: Space, words: Sequence[str], vectors: dict[str, str]) -> Kin:
    """`vectors` are those of the words that the vocabulary lacks."""
    profile, of_type = space.profile, f"halfvec({space.profile.dimensions})"
    found = rows(
        f"""
        SELECT asked, near.*, ARRAY(
            SELECT whole FROM search_part WHERE text = near.text AND space_id = {space.id}
            LIMIT {MOST_WHOLES}
        )
        FROM unnest(%s::text[], %s::text[]) AS query (asked, given),
            LATERAL (SELECT coalesce(given::halfvec, (
                SELECT vector FROM search_word WHERE space_id = {space.id} AND text = asked
            ))::{of_type} own OFFSET 0) known,
            LATERAL (
                SELECT text, -({space.vector_sql} <#> own) FROM search_word
                WHERE space_id = {space.id} AND own IS NOT NULL
                ORDER BY {space.vector_sql} <#> own LIMIT {profile.word_neighbours}
            ) near
        """,
        [list(words), [vectors.get(word) for word in words]],
    )
    kin: Kin = defaultdict(dict)
    for word, near, cosine, wholes in found:
        if (worth := profile.kinship(cosine)) < LEAST_WORTH:
            continue
        for other in {near, *wholes} - {word}:
            kin[word][other] = max(worth, kin[word].get(other, 0))
    return kin
