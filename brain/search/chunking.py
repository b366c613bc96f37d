"""Cutting text into pieces that the embedding model reads whole."""

import re
from collections.abc import Iterator

# About 110 tokens. Measured without the tokenizer, so that keywords work without the model.
MAX_WEIGHT = 400
_BREAKS = (r"(?<=\n\n)", r"(?<=[.!?]\s)|(?<=[。！？])", r"(?<=\n)", r"(?<= )", r"(?<=.)")
_HEAVY = re.compile(r"[\d\u2e80-\U0010ffff]|[^\w\s]")


def chunk_texts(text: str) -> list[str]:
    chunks: list[str] = []
    room = 0
    for piece in _pieces(re.sub(r"[ \t]{2,}", " ", text)):
        if (weight := _weight(piece)) > room:
            chunks.append("")
            room = MAX_WEIGHT
        chunks[-1] += piece
        room -= weight
    return [chunk.strip() for chunk in chunks if any(map(str.isalnum, chunk))]


def _weight(text: str) -> int:
    """Digits, marks and ideographs cost more tokens than the letters of a word do."""
    return len(text) + len(_HEAVY.findall(text))


def _pieces(text: str, level: int = 0) -> Iterator[str]:
    """Paragraphs if they fit, else sentences, lines, words or characters."""
    for piece in filter(None, re.split(_BREAKS[level], text)):
        if _weight(piece) <= MAX_WEIGHT or level == len(_BREAKS) - 1:
            yield piece
        else:
            yield from _pieces(piece, level + 1)
