"""Keeping a reply within what an agent's context can spare, however old the brain is."""

from collections.abc import Sequence

from brain.common.errors import Invalid
from brain.common.text import shortened, tokens_in

MOST_TOKENS = 9000  # by our estimate, which leaves a tenth for its error and for links
LONGEST_ROW = 6000  # characters
CUT = "[This reply was too long, and lacks {} lines here. Ask for less, such as one note.]"


def shares(total: int, sizes: Sequence[int]) -> list[int]:
    """Of several lists, how many of each can be shown. What a short one leaves goes to the rest."""
    found = [0] * len(sizes)
    for turn, place in enumerate(sorted(range(len(sizes)), key=lambda place: sizes[place])):
        found[place] = max(min(sizes[place], total // (len(sizes) - turn)), 1)
        total -= found[place]
    return found


def text_page(text: str, page: int, most_tokens: int) -> str:
    """For a text that has no better place to be cut than the end of a line."""
    pages: list[list[str]] = [[text]]
    if tokens_in(text) > most_tokens:
        pages, room = [], 0
        for row in _rows(text):
            tokens = tokens_in(row)
            if tokens >= room:
                pages.append([])
                room = most_tokens
            pages[-1].append(row)
            room -= tokens + 2
    if page > len(pages):
        raise Invalid(f"This has {len(pages)} page(s). Ask for a page from 1 to {len(pages)}.")
    shown = "\n".join(pages[page - 1])
    if page == len(pages):
        return shown
    return (
        f"{shown}\n\nThis is page {page} of {len(pages)}, and the sources are listed last. "
        f"Call again with page={page + 1}, or ask for one section."
    )


def _rows(text: str) -> list[str]:
    rows = []
    for row in text.split("\n"):
        rows += [row[at : at + LONGEST_ROW] for at in range(0, len(row) or 1, LONGEST_ROW)]
    return rows


def bounded(text: str) -> str:
    """The last resort. A reply ends with its sources and its warnings, so the middle goes."""
    if tokens_in(text) <= MOST_TOKENS:
        return text
    rows = [shortened(row, LONGEST_ROW // 3) for row in text.split("\n")]
    end = _fitting(rows[::-1], MOST_TOKENS // 3)[::-1]
    start = _fitting(rows[: len(rows) - len(end)], MOST_TOKENS * 2 // 3 - tokens_in(CUT))
    lacking = len(rows) - len(start) - len(end)
    return "\n".join([*start, *([CUT.format(lacking)] if lacking else []), *end])


def _fitting(rows: list[str], tokens: int) -> list[str]:
    for place, row in enumerate(rows):
        tokens -= tokens_in(row) + 2
        if tokens < 0:
            return rows[:place]
    return rows
