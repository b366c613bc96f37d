"""Finding a passage in a reading, despite what copying does to text."""

import bisect
import difflib
import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from uuid import UUID

from sources.models import Reading
from sources.readers.contract import QUOTED

_MARKS = str.maketrans(
    dict.fromkeys('‘’‚‛`´′"“”„‟«»″‹›', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f", "")
)
_GAP = re.compile(r"(?:\n(?:[ \t]*>)*|\s)+")
_PIECE = re.compile(rf"(?P<gap>{_GAP.pattern})|(?P<plain>[!#-&(-_a-~]+)|.")
# A gap between digits stays, or the columns "2 50" would pass for "250". A hyphen beside a digit
# stays too: it may be a minus sign.
_IGNORED = re.compile(r"(?<=[^\W\d_]) ?-+ ?(?=[^\W\d_])|(?<!\d) | (?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,'’\u00a0\u2009\u202f]\d+)*")
_MINUS = re.compile(r"(?<!\w)[-−–][€$£]?\d")
_BULLET = re.compile(r"\s*[-–—]\s+(?=[^\W\d_])")
# Between two letters or digits, a text can be cut without changing how it folds.
_INSIDE_A_WORD = re.compile(r"(?<=[^\W_])(?=[^\W_])")
_WORD = re.compile(r"\w+")
BLOCK = 2000  # characters
MIN_LENGTH = 3


@dataclass(frozen=True)
class Passage:
    reading: UUID
    start: int
    end: int
    text: str  # as the source has it
    page: int | None = None
    other: UUID | None = None  # its source, if that is not what was extracted or an attachment

    @property
    def query(self) -> str:
        """After the address of its source, this shows the passage in the reading that had it."""
        return f"cite={self.reading.hex}-{self.start}-{self.end}#passage"


class Haystack:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._origins: dict[int, list[int]] = {}  # by block, of those that were hit

    @cached_property
    def _blocks(self) -> tuple[str, list[int], list[int]]:
        """The folded text, and where each block starts in that and in the original."""
        text, starts = self.reading.text, [0]
        while cut := _INSIDE_A_WORD.search(text, starts[-1] + BLOCK):
            starts.append(cut.start())
        starts.append(len(text))
        folded = [_fold(text[start:end]) for start, end in pairwise(starts)]
        return "".join(folded), [0, *accumulate(map(len, folded))], starts

    def _origin(self, at: int) -> int:
        """Where a character of the folded text came from. That is slow to know of all."""
        _, folded_starts, starts = self._blocks
        block = bisect.bisect_right(folded_starts, at) - 1
        if block not in self._origins:
            self._origins[block] = _origins(self.reading.text[starts[block] : starts[block + 1]])
        return starts[block] + self._origins[block][at - folded_starts[block]]

    def find(self, wanted: str, *, quoted: bool = False) -> Passage | None:
        """Outside quoted history, or with `quoted` inside it."""
        found = self._find(wanted, quoted)
        if not found and (bullet := _BULLET.match(wanted)):
            # After a line that ends in a letter, a bullet is folded away as hyphenation.
            return self._find(wanted[bullet.end() :], quoted)
        return found

    def _find(self, wanted: str, quoted: bool) -> Passage | None:
        history = [(start, end) for start, end, kind in self.reading.marks if kind == QUOTED]
        needle = _fold(wanted)
        if len(needle) < MIN_LENGTH:
            return None
        folded, text = self._blocks[0], self.reading.text
        for at in _occurrences(folded, needle):
            start, end = self._origin(at), self._origin(at + len(needle) - 1) + 1
            if any(a <= start < b for a, b in history) != quoted:
                continue
            signed = _MINUS.match(text, max(start - 1, 0)) and start
            if not (signed or _splits_value(text, start) or _splits_value(text, end)):
                page = bisect.bisect_right(self.reading.pages, start) or None
                return Passage(self.reading.id, start, end, text[start:end], page)
        return None


def passage_find(
    haystacks: Iterable[Haystack], wanted: str, *, quoted: bool = False
) -> Passage | None:
    return next(
        filter(None, (haystack.find(wanted, quoted=quoted) for haystack in haystacks)), None
    )


def nearest_line(haystacks: Iterable[Haystack], wanted: str) -> str:
    """What may have been meant by a passage that was not found."""
    words = set(_WORD.findall(wanted.casefold()))
    lines = [line for each in haystacks for line in re.split(r"\n|(?<=[.?!]) ", each.reading.text)]
    likely = heapq.nlargest(
        20, lines, lambda line: len(words.intersection(_WORD.findall(line.casefold())))
    )
    close = difflib.get_close_matches(wanted[:300], [line[:300] for line in likely], 1, 0.5)
    return close[0].strip() if close else ""


def _occurrences(text: str, needle: str) -> Iterator[int]:
    at = text.find(needle)
    while at >= 0:
        yield at
        at = text.find(needle, at + 1)


def _splits_value(text: str, at: int) -> bool:
    """Whether a cut here leaves half a number or word: "200,00" is not in "4.200,00"."""
    if any(n.start() < at < n.end() for n in _NUMBER.finditer(text, max(at - 3, 0), at + 3)):
        return True
    pair = text[max(at - 1, 0) : at + 1]
    # Only in scripts that have case. Most others put no spaces between words.
    return len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)


class _Folded(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFKC", chr(code).translate(_MARKS)).casefold()
        return self[code]


_FOLDED = _Folded()


def _fold(text: str) -> str:
    """The text as it is compared."""
    return _IGNORED.sub("", _GAP.sub(" ", text).translate(_FOLDED))


def _origins(text: str) -> list[int]:
    """Where in the text each character of its folded form came from."""
    pieces: list[str] = []
    origins: list[int] = []
    for match in _PIECE.finditer(text):
        piece = " " if match["gap"] else match[0].translate(_FOLDED)
        pieces.append(piece)
        origins.extend(range(*match.span()) if match["plain"] else [match.start()] * len(piece))
    kept: list[int] = []
    position = 0
    for gap in _IGNORED.finditer("".join(pieces)):
        kept += origins[position : gap.start()]
        position = gap.end()
    return kept + origins[position:]


def highlighted(text: str, spans: Iterable[tuple[int, int, str]]) -> list[tuple[str, str]]:
    """Cut a text into (piece, labels of the spans that cover it). Spans may overlap."""
    spans = list(spans)
    cuts = sorted({0, len(text), *(min(at, len(text)) for span in spans for at in span[:2])})
    return [
        (text[a:b], " ".join(dict.fromkeys(name for start, end, name in spans if start <= a < end)))
        for a, b in pairwise(cuts)
    ]
