"""Pages as pictures, with boxes around given spans of their text."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.urls import reverse

from brain.common.errors import NotFound, Unavailable
from sources.models import Page, Reading, Source
from sources.readers import sandbox
from sources.readers.contract import MAX_PICTURES, File, Unreadable

MAX_SHOWN = 8
MARGIN = 25  # around a box, in ten-thousandths of the page


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int
    height: int
    label: str


@dataclass(frozen=True)
class MarkedPage:
    number: int
    url: str
    boxes: list[Box]
    is_first_cited: bool = False


def pages_marked(reading: Reading, spans: Sequence[tuple[int, int, str]]) -> list[MarkedPage]:
    """The pages that the spans are on, or else the first. Of photos, all."""
    if not reading.pages:
        return []
    numbers = {bisect.bisect_right(reading.pages, at) for a, b, _ in spans for at in (a, b - 1)}
    most = MAX_SHOWN
    if reading.source.kind == "image":  # photos are there to be seen, whatever their words
        most = MAX_PICTURES
        numbers |= set(range(1, most + 1))
    pages = reading.layout.filter(number__in=numbers or {1}).defer("picture")[:most]
    marked: list[MarkedPage] = []
    for page in pages:
        url = reverse("source_picture", args=[reading.source_id, reading.id, page.number])
        boxes = [box for span in dict.fromkeys(spans) for box in boxes_of(page.words, *span)]
        is_first = bool(boxes) and not any(each.boxes for each in marked)
        marked.append(MarkedPage(page.number, url, boxes, is_first and boxes[0].label == "passage"))
    return marked


def boxes_of(words: list[list[int]], start: int, end: int, label: str) -> list[Box]:
    """One per row."""
    rows: list[list[int]] = []
    for _, _, left, top, right, bottom in (w for w in words if w[0] < end and start < w[1]):
        if rows and rows[-1][1] < (top + bottom) / 2 < rows[-1][3]:
            a, b, c, d = rows[-1]
            rows[-1] = [min(a, left), min(b, top), max(c, right), max(d, bottom)]
        else:
            rows.append([left, top, right, bottom])
    return [
        Box(a - MARGIN, b - MARGIN, c - a + 2 * MARGIN, d - b + 2 * MARGIN, label)
        for a, b, c, d in rows
    ]


def page_picture(source: Source, reading_id: UUID, number: int) -> bytes:
    """A scan as it was read, turned upright. Another PDF's page is drawn when it is asked for."""
    pages = Page.objects.filter(
        reading__source=source, reading=reading_id, number=min(number, 10**6)
    )
    if (page := pages.defer("words").first()) and page.picture:
        return bytes(page.picture)
    try:
        if page and source.kind == "pdf":
            file = File(source.filename, bytes(source.original.data), show_page=number)
            return sandbox.read(file).pages[0].picture or b""
    except sandbox.Stopped as error:
        raise Unavailable(str(error)) from error
    except Unreadable as error:
        raise NotFound(f"This page cannot be shown. {error}") from error
    raise NotFound("There is no picture of this page.")
