"""The keyword half of search: how much of a query a chunk covers, rare words counting most."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.postgres.search import SearchQuery
from django.db import connection
from django.db.models import Expression, FloatField, QuerySet
from django.db.models.expressions import RawSQL

from areas.text import fold
from brain.ledger.spelling.amounts import amounts_in
from brain.search.models import Chunk
from brain.search.terms import COMPOUNDING, amount_term, code_terms, words_of
from sources.language import LANGUAGES, language_of

MAX_TERMS = 32
PART = 0.8  # what a match inside a compound is worth


class _Query(SearchQuery):
    """Lexemes as they stand. Stemming them a second time could change them."""

    template = "%(expressions)s::tsquery"


@dataclass(frozen=True)
class _Term:
    exact: str  # a tsquery
    loose: str  # the same, or inside a compound


def _joined(lexemes: Iterable[str], by: str = " | ") -> str:
    return by.join("'" + each.replace("\\", "\\\\").replace("'", "''") + "'" for each in lexemes)


def with_phrases(chunks: QuerySet[Chunk], query: str) -> tuple[QuerySet[Chunk], bool]:
    """Only those that hold each quoted phrase, and whether the query has any."""
    phrases = [
        words for text in re.findall(r'["“„]([^"“”]+)["”“]', query) if (words := words_of(text))
    ]
    for words in phrases[:5]:
        chunks = chunks.filter(
            terms=SearchQuery(" ".join(words), config="simple", search_type="phrase")
        )
    return chunks, bool(phrases)


def coverage(chunks: QuerySet[Chunk], query: str) -> tuple[Expression, SearchQuery | None]:
    """An expression from 0 to 1, and a query for the chunks where it is above 0."""
    terms = _terms(query)
    total = chunks.count()
    counts = [chunks.filter(terms=_Query(term.loose)).count() for term in terms]
    weights = [math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5)) for count in counts]
    found = [(t, w / sum(weights)) for t, w, n in zip(terms, weights, counts, strict=True) if n]
    case = "CASE WHEN terms @@ %s::tsquery THEN %s WHEN terms @@ %s::tsquery THEN %s ELSE 0 END"
    values = [v for term, share in found for v in (term.exact, share, term.loose, PART * share)]
    covered = RawSQL(" + ".join(["0::float", *[case] * len(found)]), values, FloatField())
    return covered, _Query(" | ".join(term.loose for term, _ in found)) if found else None


def _terms(query: str) -> list[_Term]:
    """A query is too short to tell its language by, so each word is stemmed in all of them."""
    whole = [[term] for term in code_terms(query)]
    for amount in reversed(amounts_in(query)):
        whole.append([amount_term(amount), *words_of(amount.text) * amount.text.isdecimal()])
        query = f"{query[: amount.start]} {query[amount.end :]}"
    words = list(dict.fromkeys(words_of(query)))[:MAX_TERMS]
    stems = _stems(words)
    language = language_of(query) or "english"
    telling = [word for word in words if language in stems[word]] or words * (not whole)
    terms = [_Term(_joined(each), _joined(each)) for each in whole[:MAX_TERMS]]
    for word in telling:
        exact = [word, f"={word}", *(f"{name}~{stem}" for name, stem in stems[word].items())]
        parts = [f"{name}+{stem}" for name, stem in stems[word].items() if name in COMPOUNDING]
        terms.append(_Term(_joined(exact), _joined(exact + parts * (len(word) >= 5))))
    return terms


def _stems(words: list[str]) -> dict[str, dict[str, str]]:
    """By word and language. A language's stop words have none."""
    stems: dict[str, dict[str, str]] = defaultdict(dict)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT word, name, unnest(tsvector_to_array(to_tsvector(name::regconfig, word))) "
            "FROM unnest(%s::text[]) word, unnest(%s::text[]) name",
            [words, list(LANGUAGES)],
        )
        for word, name, stem in cursor.fetchall():
            stems[word][name] = stem
    return stems


def match_spans(text: str, query: str) -> list[tuple[int, int, str]]:
    """Where a snippet has the query's words and amounts, near enough for showing."""
    asked = [word for word in words_of(query) if len(word) > 3 or word.isdecimal()]
    cores = [word[: max(len(word) - 2, 5)] for word in asked]
    amounts = {each.value for each in amounts_in(query)}
    spans = [(each.start, each.end) for each in amounts_in(text) if each.value in amounts]
    for word in re.finditer(r"[^\W_]+", text):
        folded = fold(word[0])
        if folded in asked or any(len(core) > 4 and core in folded for core in cores):
            spans.append(word.span())
    return [(start, end, "match") for start, end in spans]
