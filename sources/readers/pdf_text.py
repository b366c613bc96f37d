"""The text layer of a PDF page, as rows of placed words."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain
from typing import Any

from pypdfium2 import raw

from brain.common.text import clean, fold
from sources.readers.columns import Rule, in_reading_order
from sources.readers.layout import Word, rows_of
from sources.readers.pdf_accents import joined_accents

Box = tuple[float, float, float, float]  # left, bottom, right, top, in the page's own units
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def text_rows(page: Any) -> list[list[Word]]:
    """Text that runs in another direction, such as a note in the margin, follows the main text."""
    by_direction, layer = defaultdict(list), page.get_textpage()
    place = Placer(page)
    for text, turns, box, origin in _words(layer.raw, _codes(layer)):
        start, end, top, bottom = _in_frame(box, turns)
        x, y = origin
        down = (-y, -x, y, x)[turns]
        by_direction[turns].append(Word(text, start, end, down, max(bottom - top, 1), place(box)))
    layer.close()
    rows = []
    for turns, words in sorted(by_direction.items(), key=lambda each: -len(each[1])):
        rows += in_reading_order(rows_of(words), cache(partial(_rules, page, turns)))
    return rows


def _in_frame(box: Box, turns: int) -> Box:
    """Start, end, top and bottom, where the text runs from left to right and y grows downwards."""
    left, bottom, right, top = box
    return (
        (left, right, -top, -bottom),
        (-top, -bottom, -right, -left),
        (-right, -left, bottom, top),
        (bottom, top, left, right),
    )[turns]


def _rules(page: Any, turns: int) -> list[Rule]:
    """The upper and lower edges of what is drawn, as a table's lines may be boxes or shading."""
    rules = []
    for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        start, end, top, bottom = _in_frame(shape.get_bounds(), turns)
        rules += [Rule(start, end, top), Rule(start, end, bottom)]
    return rules


class Placer:
    """From the page's own units to fractions of the page as it is shown."""

    def __init__(self, page: Any) -> None:
        self.left, self.bottom, right, top = page.get_bbox()
        self.width, self.height = max(right - self.left, 1), max(top - self.bottom, 1)
        self.turns = page.get_rotation() // 90

    def __call__(self, box: Box) -> Box:
        left, right = (box[0] - self.left) / self.width, (box[2] - self.left) / self.width
        top, bottom = (
            1 - (box[3] - self.bottom) / self.height,
            1 - (box[1] - self.bottom) / self.height,
        )
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return left, top, right, bottom


def _codes(layer: Any) -> dict[int, int]:
    """The characters by their index, with loose accents put on their letters."""
    handle = layer.raw
    codes = {index: raw.FPDFText_GetUnicode(handle, index) for index in range(layer.count_chars())}
    return joined_accents(layer, codes)


def _words(
    layer: Any, codes: dict[int, int]
) -> Iterator[tuple[str, int, Box, tuple[float, float]]]:
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    letters, box, first = "", [0.0] * 4, 0
    for index, code in chain(codes.items(), [(-1, ord(" "))]):  # a space ends the last word
        # PDFium's marks for a hyphen at the end of a line, and for an unknown letter.
        letter = "-" if code in (2, 0xFFFE) else chr(code) if 0 < code < 0x110000 else "\ufffd"
        apart = blank = letter.isspace()
        if not blank:
            raw.FPDFText_GetLooseCharBox(layer, index, rect)
            # Read once, as each look at the structure is slow and this runs for every letter.
            left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
            gap = max(left - box[2], box[0] - right, bottom - box[3], box[1] - top)
            apart = gap > 0.25 * max(top - bottom, right - left) or letters[-1:] == "\n"
            smaller = top - bottom < 0.85 * (box[3] - box[1]) and left > box[0]
            apart |= smaller and (letters[-1:] + letter).isdigit() and bottom > box[1] + 1
        if apart and letters:
            raw.FPDFText_GetCharOrigin(layer, first, x, y)
            turns = round(raw.FPDFText_GetCharAngle(layer, first) / (math.pi / 2)) % 4
            text = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if text := clean(re.sub(r"[\x01-\x08\x0e-\x1f]", "\ufffd", text)).strip():
                yield (
                    text.translate(_LIGATURES),
                    turns,
                    (box[0], box[1], box[2], box[3]),
                    (x.value, y.value),
                )
            letters = ""
        if blank:
            continue
        if letters:
            box = [min(box[0], left), min(box[1], bottom), max(box[2], right), max(box[3], top)]
        else:
            box, first = [left, bottom, right, top], index
        letters += letter + ("\n" if code in (2, 0xFFFE) else "")


def is_junk(text: str) -> bool:
    """A font without a table of its letters gives symbols, or words that nobody could say."""
    text = re.sub(r"\s|([._=-])\1{2,}", "", text)
    if len(re.findall(r"[\ufffd\ue000-\uf8ff]|\(cid:", text)) > 0.1 * len(text):
        return True
    if len(text) > 20 and sum(map(str.isalnum, text)) < 0.5 * len(text):
        return True
    latin = re.findall("[a-z]", fold(text))
    mostly_latin = len(latin) > 40 and len(latin) > 0.5 * sum(map(str.isalpha, text))
    return mostly_latin and sum(letter in "aeiouy" for letter in latin) < 0.22 * len(latin)
