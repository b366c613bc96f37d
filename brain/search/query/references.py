"""References in a query, such as F2026-0163: whether they occur, and which paper each names."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from brain.common.sql import rows
from brain.common.text import lowered
from brain.language.amounts import amounts_in, packed
from brain.language.dates import dates_in
from brain.language.lexicon import IDENTIFIERS, either
from brain.search.index.terms import code_terms, words_of
from brain.search.query.parsing import FOLLOWED_BY, tsquery_of
from brain.search.query.selection import ChunkSelection

LEAST_DIGITS, LEAST_BARE_DIGITS = 3, 7
MOST_REFERENCES = 5
JOINED_WORD = re.compile(r"[^\W_]+(?:[-/._][^\W_]+)*")  # which may be a reference
_MEASURE = re.compile(r"\d+(?:[.x]\d+)*-?[a-z]+\d?", re.IGNORECASE)  # 1500kg, 1990s, 60x120cm
_SIZE_OR_YEARS = re.compile(r"\d+(?:x\d+)+|\d{4}[-/]\d\d|(?:1\d|20)\d\d[-/](?:1\d|20)\d\d")
_LABEL = rf"\b{either(IDENTIFIERS.labels)}[\s.:#°]*"
_LEADING_LABEL = re.compile(rf"^{either(IDENTIFIERS.labels)}[-.:]*(?=\d)", re.IGNORECASE)
# What each sign that a paper bears the reference is worth. A reminder has some of them too.
IN_FILE_NAME, IN_TITLE, AFTER_LABEL = 0.7, 0.3, 0.6


@dataclass(frozen=True)
class Reference:
    text: str
    is_alone: bool  # it is all of the query

    @property
    def tsquery(self) -> str:
        """Whole, or in its parts, since a paper may put spaces between them."""
        in_parts = tsquery_of(words_of(self.text), FOLLOWED_BY)
        return " | ".join(filter(None, [f"({in_parts})", tsquery_of(code_terms(self.text))]))

    @property
    def serial(self) -> str:
        """Its last digits, by which people shorten it."""
        return str(re.findall(r"\d+", self.text)[-1])


def references_in(query: str) -> list[Reference]:
    found = []
    for text in dict.fromkeys(JOINED_WORD.findall(query)):
        if _is_reference(text):
            found.append(Reference(text, is_alone=packed(text) == packed(query)))
    return found[:MOST_REFERENCES]


def _is_reference(text: str) -> bool:
    if text.isdecimal():
        return LEAST_BARE_DIGITS <= len(text) < 100
    if not LEAST_DIGITS <= sum(map(str.isdecimal, text)) <= len(text) < 100:
        return False
    if _MEASURE.fullmatch(text) or _SIZE_OR_YEARS.fullmatch(text):
        return False
    is_a_date = any(each.end - each.start == len(text) for each in dates_in(text))
    return not is_a_date and not any(each.text == text for each in amounts_in(text))


def absent(references: list[Reference], selection: ChunkSelection) -> list[Reference]:
    lacking = []
    for reference in references:
        query = f"SELECT FROM ({selection.sql}) c WHERE terms @@ (SELECT %s::tsquery) LIMIT 1"
        if not rows(query, [reference.tsquery]):
            lacking.append(reference)
    return lacking


def respelt(query: str, lacking: list[Reference], selection: ChunkSelection) -> str:
    """With each as a paper prints it, such as "RE 77.310-4" for RE773104.

    No index knows that. So this reads every chunk, once nothing else is left to try.
    """
    for reference in lacking:
        code = packed(_LEADING_LABEL.sub("", reference.text)) or packed(reference.text)
        # Letters may come before it, as in an IBAN, but no more digits on either side.
        spaced = r"\W{0,2}".join(code)
        pattern = rf"(?i)((?:\w*[[:alpha:]])?(?<!\d){spaced}(?!\d))"
        found = rows(
            f"SELECT substring(text FROM %s) FROM search_chunk WHERE id IN "
            f"(SELECT id FROM ({selection.sql}) c) AND text ~ %s LIMIT 1",
            [pattern, pattern],
        )
        if found:
            query = query.replace(reference.text, " ".join(found[0][0].split()))
    return query


def bearers(reference: Reference, chunks: Collection[int]) -> dict[UUID, float]:
    """Of these chunks' sources, how surely each is the paper with that number."""
    found = rows(
        "SELECT source.id, filename, title || ' ' || card_title, string_agg(text, ' ') "
        "FROM search_chunk chunk JOIN sources_source source ON source.id = source_id "
        "WHERE chunk.id = ANY(%s) AND terms @@ %s::tsquery GROUP BY source.id",
        [list(chunks), reference.tsquery],
    )
    code = packed(reference.text)
    spelt = r"[\W_]?".join(map(re.escape, lowered(code)))
    labelled = re.compile(rf"{_LABEL}{spelt}\b")
    sureness = {}
    for source, filename, titles, text in found:
        signs = IN_FILE_NAME * (code in packed(filename)) + IN_TITLE * (code in packed(titles))
        sureness[source] = signs + AFTER_LABEL * bool(labelled.search(lowered(text)))
    return sureness
