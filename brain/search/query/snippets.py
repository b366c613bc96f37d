"""Showing where a passage matches."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from brain.common.text import fold, one_line
from brain.language.amounts import amounts_in
from brain.search.index.terms import words_of
from brain.search.query.parsing import Term

LENGTH = 500
STRETCH = 400  # within which matches are counted
LEAD_IN = 60  # shown before the first of them
SHORTEST_STEM = 5
LEAST_KIN = 0.4  # the worth from which a word that is like the query's is marked
LONGEST_ROW = 200
Span = tuple[int, int, str]
_WORD = re.compile(r"[^\W_]+")
_ROW_END = re.compile(r"\n|(?<=[^\W\d_]{4}[.!?]) (?=[A-ZÀ-Þ])")


class Matcher:
    """The query's words, amounts and kin in a text, near enough for showing."""

    def __init__(self, query: str, terms: Sequence[Term]) -> None:
        self._terms = [term for term in terms if term.word]
        self._amounts = {amount.value for amount in amounts_in(query)}
        self._figures = {word for word in words_of(query) if not word.isalpha()}
        self._worths = lru_cache(None)(self._worths_of)

    def _worths_of(self, written: str) -> dict[object, float]:
        """What a word of the text earns, by the part of the query that it stands for."""
        word, worths = fold(written), dict[object, float]()
        if word in self._figures:
            worths[word] = 1 / (len(self._terms) + 1)
        for term in self._terms:
            is_a_form = len(term.word) >= SHORTEST_STEM and _rough_stem(term.word) in word
            worth = 1 if word == term.word or is_a_form else term.kin.get(word, 0)
            if worth >= LEAST_KIN:
                worths[term.word] = worth * term.share
        return worths

    def _matches(self, text: str) -> Iterator[tuple[int, int, dict[object, float]]]:
        for amount in amounts_in(text) if self._amounts else ():
            if amount.value in self._amounts:
                yield amount.start, amount.end, {amount.value: 1}
        for word in _WORD.finditer(text):
            if worths := self._worths(word[0]):
                yield word.start(), word.end(), worths

    def spans(self, text: str) -> list[Span]:
        """Those that overlap or have only a mark between them are one."""
        spans: list[Span] = []
        for start, end in sorted(match[:2] for match in self._matches(text)):
            if spans and start <= spans[-1][1] + 1 and " " not in text[spans[-1][1] : start]:
                start, earlier_end, _ = spans.pop()
                end = max(end, earlier_end)
            spans.append((start, end, "match"))
        return spans

    def score(self, text: str, *, besides: str = "") -> float:
        """What matches in `besides` counts for nothing."""
        known = self._best_worths(besides)
        return sum(worth for part, worth in self._best_worths(text).items() if part not in known)

    def _best_worths(self, text: str) -> dict[object, float]:
        best: dict[object, float] = {}
        for _, _, worths in self._matches(text):
            for part, worth in worths.items():
                best[part] = max(worth, best.get(part, 0))
        return best

    def snippet(self, text: str) -> str:
        """The stretch with the most matches."""
        text = " ".join(text.split())
        if len(text) > LENGTH and (start := _best_start(text, self.spans(text))):
            text = f"…{text[start:]}"
        return one_line(text, LENGTH)

    def best_row(self, text: str) -> str:
        """The row or sentence that matches. If the text matches by meaning alone, its start."""
        row = max(_ROW_END.split(text), key=self.score)
        row = " ".join((row if self.score(row) else text).split())
        if len(row) <= LONGEST_ROW:
            return row
        first = next(iter(self.spans(row)), (0,))[0]
        start = row.rfind(" ", 0, max(first - LEAD_IN, 0)) + 1
        part = row[start : start + LONGEST_ROW + 1]
        return (part.rpartition(" ")[0] or part) if len(part) > LONGEST_ROW else part


def _best_start(text: str, spans: list[Span]) -> int:
    """The beginning of a word, a little before the stretch with the most matches."""
    if not spans:
        return 0

    def matches_from(first: int) -> int:
        return sum(first <= start < end <= first + STRETCH for start, end, _ in spans)

    first_match = max((start for start, _, _ in spans), key=matches_from)
    latest = min(first_match - LEAD_IN, len(text) - STRETCH)
    return text.rfind(" ", 0, max(latest, 0)) + 1


def _rough_stem(word: str) -> str:
    """Without its last two letters, which are often an ending."""
    return word[: max(len(word) - 2, SHORTEST_STEM)]
