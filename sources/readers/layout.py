"""From words with places to rows of text, so that a label stays with its amount."""

from dataclasses import dataclass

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


def add_page(document: Document, rows: list[list[Word]], picture: bytes | None = None) -> None:
    page, pieces = Page(len(document.text), picture=picture), list[str]()
    at = page.start
    for row in rows:
        for previous, word in zip([None, *row], row, strict=False):
            # Fonts change in mid-word, and some programs draw a space on top of a letter.
            touching = previous and abs(word.left - previous.right) < 0.08 * word.height
            gap = "" if touching or not pieces else " " if previous else "\n"
            at += len(gap)
            place = [round(10_000 * min(max(side, 0), 1)) for side in word.box]
            page.words.append([at, at + len(word.text), *place])
            pieces += [gap, word.text]
            at += len(word.text)
    document.pages.append(page)
    document.text += "".join(pieces) + "\n\n"
