"""Accents that are drawn as characters of their own, over or under a letter, as TeX does."""

import ctypes
import math
import unicodedata
from typing import Any

from pypdfium2 import raw

# What is drawn, by the combining mark that it stands for.
_DRAWN = {
    "\u0300": "`ˋ",
    "\u0301": "´ˊ",
    "\u0302": "ˆ^",
    "\u0303": "˜~",
    "\u0304": "¯ˉ",
    "\u0306": "˘",
    "\u0307": "˙",
    "\u0308": "¨",
    "\u030a": "˚°",
    "\u030b": "˝",
    "\u030c": "ˇ",
    "\u0327": "¸",
    "\u0328": "˛",
}
_MARKS = {ord(sign): mark for mark, signs in _DRAWN.items() for sign in signs + mark}
_DOTTED = {"ı": "i", "ȷ": "j"}
_NEARBY = 200  # characters: PDFium may move an accent to the end of its line


def joined_accents(layer: Any, codes: dict[int, int]) -> dict[int, int]:
    """An accent that stands on no letter, such as one typed for an apostrophe, stays as it is."""
    if _MARKS.keys().isdisjoint(codes.values()):
        return codes
    joined = dict(codes)
    for index, code in codes.items():
        if code not in _MARKS or (under := _letter_under(layer, codes, index)) is None:
            continue
        letter = chr(joined[under])
        accented = unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + _MARKS[code])
        if len(accented) == 1:
            joined[under] = ord(accented)
            del joined[index]
    return joined


def _letter_under(layer: Any, codes: dict[int, int], accent: int) -> int | None:
    sideways = round(raw.FPDFText_GetCharAngle(layer.raw, accent) / (math.pi / 2)) % 2 == 1
    start, end, _ = _extent(layer.get_charbox(accent), sideways)
    middle, baseline = (start + end) / 2, _baseline(layer, accent, sideways)
    for distance in range(1, _NEARBY):
        for index in (accent + distance, accent - distance):
            if not _is_letter(codes.get(index, 0)):
                continue
            start, end, height = _extent(layer.get_charbox(index, loose=True), sideways)
            if start < middle < end:
                lift = abs(_baseline(layer, index, sideways) - baseline)  # as over a capital
                if lift < 0.45 * height:
                    return index
    return None


def _is_letter(code: int) -> bool:
    return code not in _MARKS and code < 0x2000 and chr(code).isalpha()


def _extent(box: tuple[float, ...], sideways: bool) -> tuple[float, float, float]:
    """Start and end along the line, and height."""
    left, bottom, right, top = box
    return (bottom, top, right - left) if sideways else (left, right, top - bottom)


def _baseline(layer: Any, index: int, sideways: bool) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer.raw, index, x, y)
    return x.value if sideways else y.value
