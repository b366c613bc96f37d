"""Finding the chunks that may answer a query, and saying what was lacking for that."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from brain.common.sql import rows
from brain.search.backends.embedding import backend_of, embed
from brain.search.index.spaces import spaces_live
from brain.search.models import Kind, Space
from brain.search.profiles import (
    ModelUnavailable,
    Profile,
    profile_asked,
    require_embedding,
)
from brain.search.query import keywords, kin, ordering, references
from brain.search.query.candidates import Question, candidates_for
from brain.search.query.ordering import Candidate
from brain.search.query.parsing import Term, terms_in
from brain.search.query.references import Reference
from brain.search.query.selection import ChunkSelection, planner_hints

MOST_KEYWORDS = 4  # a longer query is a sentence
SETTLED_LEAD = 0.15
MAX_BACKLOG_COUNTED = 1000
NO_PHRASE = "No passage has that exact phrase, so these are the nearest."
_beside = ThreadPoolExecutor(16, thread_name_prefix="query")


@dataclass(frozen=True)
class Meaning:
    """The space to look in and the query's vector there, or else why not."""

    space: Space | None = None
    vector: NDArray[np.float32] | None = None
    problem: str = ""


@dataclass(frozen=True)
class Gathered:
    chunks: list[Candidate]
    terms: list[Term]
    profile: Profile
    keyword_only: bool
    phrased: bool
    notices: list[str]
    references: list[Reference]  # of the query, that occur
    absent: list[Reference]


def gather(selection: ChunkSelection, query: str, limit: int) -> Gathered:
    """Each chunk is scored by itself."""
    # The model runs while the database looks up the words.
    live = spaces_live()
    embedding = _beside.submit(_meaning, query, live)
    notices = []
    with planner_hints():
        phrased = keywords.with_phrases(selection, query)
        if phrased and not phrased.chunks.exists():
            # A question may quote what a text says in its own language.
            phrased = None
            notices.append(NO_PHRASE)
        terms = keywords.weighed_terms(terms_in(query), selection)
        if phrased:
            terms = keywords.looked_up(terms, phrased)
        named = references.references_in(query)
        absent = references.absent(named, selection)
        backlog = _backlog_notice(selection, live[0] if live else None)

        meaning = embedding.result()
        profile = meaning.space.profile if meaning.space else Profile(name="")
        question = Question(terms, _weighed(profile, 0), meaning.space, meaning.vector)
        is_a_sentence = len(query.split()) > MOST_KEYWORDS
        question, chunks = _scored(question, phrased or selection, limit, is_a_sentence)
        if meaning.problem:
            notices.append(f"Keyword search only: {meaning.problem}.")
        elif live and meaning.space != live[0]:
            notices.append(_backlog_notice(selection, meaning.space))
        else:
            notices.append(backlog)
    return Gathered(
        chunks=chunks,
        terms=question.terms,
        profile=question.profile,
        keyword_only=bool(meaning.problem),
        phrased=bool(phrased),
        notices=notices,
        references=[each for each in named if each not in absent],
        absent=absent,
    )


def _scored(
    question: Question, selection: ChunkSelection, limit: int, is_a_sentence: bool
) -> tuple[Question, list[Candidate]]:
    """The vector of a sentence says more. So its words weigh less, and are often not needed."""

    def scored() -> list[Candidate]:
        found = candidates_for(question, selection, limit)
        return ordering.chunks_scored(found, question.terms, question.profile)

    space = question.space
    if not space or not kin.has_vocabulary(space) or selection.kinds == (Kind.JOURNAL,):
        return question, scored()
    if is_a_sentence and _is_settled(chunks := scored(), question):
        return question, chunks
    like = kin.kin_of(space, [term.word for term in question.terms])
    terms = keywords.with_kin(question.terms, like, selection)
    profile = _weighed(space.profile, space.profile.sentence_share if is_a_sentence else 1)
    question = replace(question, terms=terms, profile=profile)
    return question, scored()


def _weighed(profile: Profile, share: float) -> Profile:
    return profile.model_copy(update={"word_weight": profile.word_weight * share})


def _is_settled(chunks: list[Candidate], question: Question) -> bool:
    """Whether one item matches well, and clearly better than any other."""
    copies = [copy(chunk) for chunk in chunks]
    items = ordering.items_scored(copies, question.terms, question.profile)
    if not items or not items[0].is_strong(question.profile):
        return False
    return len(items) == 1 or items[0].score - items[1].score >= SETTLED_LEAD


def _meaning(query: str, live: list[Space]) -> Meaning:
    try:
        require_embedding()
        if not live:  # until a worker has made one
            asked = profile_asked()
            backend_of(asked).check(asked)
            return Meaning()
        [vector] = embed(live[0].profile, [query], query=True)
        return Meaning(live[0], vector)
    except ModelUnavailable as error:
        if len(live) > 1:
            # If the old model is gone, the new one's vectors so far are better than none.
            return _meaning(query, live[1:])
        return Meaning(problem=str(error))


def _backlog_notice(selection: ChunkSelection, space: Space | None) -> str:
    count = _waiting_count(selection, space) if space else selection.sizes.total()
    if count == 0:
        return ""
    some = str(count)
    if count >= MAX_BACKLOG_COUNTED:
        some = f"{MAX_BACKLOG_COUNTED:,} or more"
    return f"Still indexing: {some} of the passages can only be found by keyword for now."


def _waiting_count(selection: ChunkSelection, space: Space) -> int:
    """How many chunks of the selection's areas and kinds have no vector yet."""
    only_own = ""
    if Kind.JOURNAL in selection.kinds:  # not other people's entries
        only_own = f"AND chunk_id IN (SELECT id FROM ({selection.sql}) c)"
    [(count,)] = rows(
        "SELECT count(*) FROM (SELECT FROM search_embedding WHERE space_id = %s "
        "AND area_id = ANY(%s) AND vector IS NULL AND kind || '' = ANY(%s) "
        f"{only_own} LIMIT %s) waiting",
        [space.id, selection.areas, list(selection.kinds), MAX_BACKLOG_COUNTED],
    )
    return int(count)
