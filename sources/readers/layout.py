"""From words with places to rows of text, so that a label stays with its amount."""

from dataclasses import dataclass
from itertools import pairwise

from sources.readers.contract import Document, Page


@dataclass
class Word:
    text: str
    # In a frame where the text runs from left to right and y grows downwards.
    left: float
    right: float
    y: float
    height: float
    box: tuple[float, float, float, float]  # on the page as it is shown, in fractions of it
    is_whole: bool = False  # known not to be a part of its neighbour, however near that is


Row = list[Word]


def rows_of(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda each: each.y):
        # Measured from the row's middle word, so that a row cannot creep down the page.
        middle = rows[-1][len(rows[-1]) // 2] if rows else None
        if middle and word.y - middle.y <= 0.45 * min(word.height, middle.height):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _tracking(row: list[Word]) -> float:
    """In a line of s p a c e d letters, the usual gap between two of them."""
    singles = [(a, b) for a, b in pairwise(row) if len(a.text) == len(b.text) == 1]
    gaps = sorted(b.left - a.right for a, b in singles if a.text.isalpha() and b.text.isalpha())
    return (
        gaps[len(gaps) // 2] if len(gaps) >= 4 and gaps[len(gaps) // 2] < 0.6 * row[0].height else 0
    )


def _gap(previous: Word, word: Word, tracking: float) -> str:
    # Fonts change in mid-word, and some programs draw a space on top of a letter.
    spaced = len(previous.text) == len(word.text) == 1
    if word.is_whole or abs(word.left - previous.right - spaced * tracking) >= 0.08 * word.height:
        return " "
    raised = word.height < 0.85 * previous.height and (previous.text[-1] + word.text[0]).isdigit()
    return "^" if raised else ""  # small raised cents: 12⁵⁰ is not 1250


def add_page(document: Document, rows: list[list[Word]], picture: bytes | None = None) -> None:
    page, pieces = Page(len(document.text), picture=picture), list[str]()
    at = page.start
    for row in rows:
        tracking = _tracking(row)
        for previous, word in zip([None, *row], row, strict=False):
            gap = _gap(previous, word, tracking) if previous else "\n" if pieces else ""
            at += len(gap)
            place = [round(10_000 * min(max(side, 0), 1)) for side in word.box]
            page.words.append([at, at + len(word.text), *place])
            pieces += [gap, word.text]
            at += len(word.text)
    document.pages.append(page)
    document.text += "".join(pieces) + "\n\n"
