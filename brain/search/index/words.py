"""The vocabulary: a vector for each word that a note or source has.

A chunk's vector blurs the one row of a receipt that is asked for. A word's does not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.db import transaction
from django.db.models import Max
from numpy.typing import NDArray

from brain.common.sql import rows
from brain.language.detection import COMMON_WORDS
from brain.search.backends.embedding import backend_of, embed_words
from brain.search.index.terms import words_of
from brain.search.models import Chunk, Kind, Space
from brain.search.profiles import Profile

SHORTEST, LONGEST = 3, 40  # letters
SHORTEST_COMPOUND, SHORTEST_FIRST_HALF = 8, 4
KNOWN_WHOLE = 2  # tokens. A model knows a word that has no more.
CHUNKS_AT_ONCE = 100
# All single words look somewhat alike to a model. The mean of these stands for that likeness.
_SAMPLE = """
table window garden monday river doctor bread yellow slowly because invoice engine winter sister
promise hammer ticket walking seven council tafel gisteren betalen fiets onder gemeente kleur
schrijven aanvraag kelder vrijdag misschien zeitung wohnung fahren leider vertrag kuchen morgen
strasse maison demain travail chaque voiture compte rouge envoyer ventana trabajo strada comune
jansen okafor lindqvist bramwell utrecht kestrel www bijl nvt incl
"""


@dataclass(frozen=True)
class NewWords:
    halves: dict[str, tuple[str, ...]] = field(default_factory=dict)  # for each. Most have none.
    vectors: dict[str, NDArray[np.float32]] = field(default_factory=dict)


def is_wordlike(word: str) -> bool:
    """Not in a script without case. Most of those put no spaces between words."""
    return SHORTEST <= len(word) <= LONGEST and word.isalpha() and word.islower()


def words_in(chunks: Iterable[Chunk]) -> set[str]:
    """The journal is one person's, so it adds nothing to what all share."""
    texts = [chunk.for_models for chunk in chunks if chunk.kind != Kind.JOURNAL]
    return set(filter(is_wordlike, words_of(" ".join(texts)))) - COMMON_WORDS


def word_vectors(space: Space, words: Sequence[str]) -> NDArray[np.float32]:
    """The space needs its centre. Raises `ModelUnavailable`."""
    centre = np.frombuffer(space.word_centre or b"", np.float32)
    vectors = embed_words(space.profile, words) - centre
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def words_embed(space: Space, chunks: Iterable[Chunk]) -> NewWords:
    """Those that the space lacks. Call it outside a transaction, and then `words_store`."""
    if not space.profile.word_weight or not (new := _lacking(space, words_in(chunks))):
        return NewWords()
    if not space.word_centre:
        centre = embed_words(space.profile, _SAMPLE.split()).mean(axis=0).tobytes()
        Space.objects.filter(id=space.id, word_centre=None).update(word_centre=centre)
        space.refresh_from_db(fields=["word_centre"])
    halves = _halves(space.profile, new)
    wanted = [*new, *_lacking(space, set().union(*halves.values()) - set(new))]
    return NewWords(halves, dict(zip(wanted, word_vectors(space, wanted), strict=True)))


def _lacking(space: Space, words: set[str]) -> list[str]:
    query = "SELECT text FROM search_word WHERE space_id = %s AND text = ANY(%s)"
    stored = rows(query, [space.id, list(words)]) if words else []
    return sorted(words - {text for (text,) in stored})


def _halves(profile: Profile, words: list[str]) -> dict[str, tuple[str, ...]]:
    """A model knows "verf" and "roller", but not "verfroller". It is cut where the fewest tokens
    are left, which is mostly between its two words."""
    cuts = {}
    for word in words:
        if len(word) >= SHORTEST_COMPOUND:
            places = range(SHORTEST_FIRST_HALF, len(word) - SHORTEST + 1)
            cuts[word] = [(word[:place], word[place:]) for place in places]
    texts = list({*cuts, *(half for own in cuts.values() for cut in own for half in cut)})
    halves: dict[str, tuple[str, ...]] = dict.fromkeys(words, ())
    if not texts or not (counts := backend_of(profile).token_counts(profile, texts)):
        return halves
    tokens = dict(zip(texts, counts, strict=True))

    def cost(cut: tuple[str, str]) -> tuple[int, int]:
        return tokens[cut[0]] + tokens[cut[1]], abs(len(cut[0]) - len(cut[1]))

    for word, own in cuts.items():
        if tokens[word] > KNOWN_WHOLE:
            halves[word] = tuple(half for half in min(own, key=cost) if half not in COMMON_WORDS)
    return halves


def words_store(space: Space, new: NewWords, locked: Iterable[Chunk]) -> None:
    """Only those of chunks that are still there, so that a purge leaves none behind."""
    if not new.halves or not (wholes := new.halves.keys() & words_in(locked)):
        return
    # In one order, or two jobs with the same new words could deadlock.
    parts = sorted((half, whole) for whole in wholes for half in new.halves[whole])
    words = sorted(new.vectors.keys() & {*wholes, *(half for half, _ in parts)})
    rows(
        "INSERT INTO search_word (space_id, text, vector) "
        "SELECT %s, * FROM unnest(%s::text[], %s::halfvec[]) ON CONFLICT DO NOTHING",
        [space.id, words, [vector_text(new.vectors[word]) for word in words]],
    )
    rows(
        "INSERT INTO search_part (space_id, text, whole) "
        "SELECT %s, * FROM unnest(%s::text[], %s::text[]) ON CONFLICT DO NOTHING",
        [space.id, [half for half, _ in parts], [whole for _, whole in parts]],
    )


def vector_text(vector: NDArray[np.float32]) -> str:
    """As pgvector reads it."""
    return "[" + ",".join(["%.5f"] * len(vector)) % tuple(vector.tolist()) + "]"


def words_ask_again(spaces: Iterable[Space]) -> None:
    last = Chunk.objects.aggregate(last=Max("id"))["last"] or 0
    Space.objects.filter(id__in=[space.id for space in spaces]).update(words_lacking=last)


def words_catch_up(space: Space) -> None:
    """One step, newest first, for chunks that got their vectors without their words."""
    lacking = Chunk.objects.filter(id__lte=space.words_lacking).defer("terms").order_by("-id")
    chunks = list(lacking[:CHUNKS_AT_ONCE]) if space.profile.word_weight else []
    embedded = words_embed(space, chunks)
    with transaction.atomic():
        words_store(space, embedded, _still_there(chunks))
        Space.objects.filter(id=space.id, words_lacking=space.words_lacking).update(
            words_lacking=chunks[-1].id - 1 if chunks else 0
        )


def _still_there(chunks: list[Chunk]) -> list[Chunk]:
    query = "SELECT id FROM search_chunk WHERE id = ANY(%s) FOR KEY SHARE SKIP LOCKED"
    kept = {id for (id,) in rows(query, [[chunk.id for chunk in chunks]])}
    return [chunk for chunk in chunks if chunk.id in kept]


@transaction.atomic
def words_prune() -> None:
    """Drop those that no chunk has any longer."""
    rows("SET LOCAL enable_seqscan = off")  # else each word would read all chunks
    in_use = (
        "EXISTS (SELECT FROM search_chunk WHERE terms @@ quote_literal(own.{})::tsquery "
        "AND kind || '' <> 'journal' OFFSET 0)"
    )
    rows(f"DELETE FROM search_part own WHERE NOT {in_use.format('whole')}")
    rows(
        f"DELETE FROM search_word own WHERE NOT {in_use.format('text')} "
        "AND NOT EXISTS (SELECT FROM search_part WHERE text = own.text)"
    )
    rows("SET LOCAL enable_seqscan = DEFAULT")
