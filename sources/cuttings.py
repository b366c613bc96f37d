"""Small pictures made from a page: a thumbnail, or only the rows that are cited."""

import bisect
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import UUID

from django.urls import reverse

from brain.common.errors import NotFound
from sources.models import Page, Reading, Source
from sources.pictures import Box, boxes_of, page_picture

if TYPE_CHECKING:
    from PIL import Image

MAX_SPANS = 40
THUMBNAIL_SIDE, STRIP_GAP = 240, 10  # pixels
MARKER = "#fcf2d4"
SIDE_MARGIN = 80  # beside a strip, in ten-thousandths of the page


@dataclass(frozen=True)
class Cutting:
    number: int
    url: str
    page_url: str


def thumbnail_of(reading: Reading) -> bytes | None:
    """None if it has no pages, or they cannot be drawn, as with a locked PDF."""
    if not reading.pages:
        return None
    try:
        return scaled(page_picture(reading.source, reading.id, 1), THUMBNAIL_SIDE)
    except NotFound:
        return None


def scaled(jpeg: bytes, side: int) -> bytes:
    from PIL import Image

    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((side, side))
    return _as_jpeg(picture)


def cuttings_of(reading: Reading, spans: Sequence[tuple[int, int]]) -> list[Cutting]:
    """For each page that they are on, the address of a picture of only those rows."""
    by_page: dict[int, list[str]] = {}
    for start, end in sorted(set(spans))[:MAX_SPANS] if reading.pages else []:
        is_a_caption = bool(reading.source.caption) and start >= reading.text.rfind("Caption: ")
        if not is_a_caption:
            by_page.setdefault(bisect.bisect_right(reading.pages, start), []).append(
                f"{start}-{end}"
            )
    cuttings = []
    for number, on_it in by_page.items():
        page = reverse("source_picture", args=[reading.source_id, reading.id, number])
        cuttings.append(Cutting(number, f"{page}?rows={','.join(on_it)}", page))
    return cuttings


def rows_picture(
    source: Source, reading_id: UUID, number: int, spans: Sequence[tuple[int, int]]
) -> bytes:
    """Strips of the page, one under the other, each as wide as the words that are cited."""
    from PIL import Image, ImageChops

    whole = Image.open(io.BytesIO(page_picture(source, reading_id, number)))
    words = Page.objects.values_list("words", flat=True).get(reading=reading_id, number=number)
    boxes = [box for start, end in spans[:MAX_SPANS] for box in boxes_of(words, start, end, "")]
    if not boxes:
        raise NotFound("Those words have no place on this page.")
    strips = []
    for left, top, right, bottom in _bands(boxes):
        across, down = whole.width / 10_000, whole.height / 10_000
        sides = (left * across, top * down, right * across + 1, bottom * down + 1)
        strips.append(whole.crop(sides).convert("RGB"))
    height = sum(strip.height + STRIP_GAP for strip in strips) - STRIP_GAP
    sheet, top = Image.new("RGB", (max(strip.width for strip in strips), height), "white"), 0
    for strip in strips:
        sheet.paste(ImageChops.multiply(strip, Image.new("RGB", strip.size, MARKER)), (0, top))
        top += strip.height + STRIP_GAP
    return _as_jpeg(sheet)


def _bands(boxes: list[Box]) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom. Rows that touch are one band."""
    bands: list[tuple[int, int, int, int]] = []
    for box in sorted(boxes, key=lambda each: each.top):
        left, right = (
            max(box.left - SIDE_MARGIN, 0),
            min(box.left + box.width + SIDE_MARGIN, 10_000),
        )
        top, bottom = max(box.top, 0), min(box.top + box.height, 10_000)
        if bands and top <= bands[-1][3]:
            last = bands.pop()
            left, top = min(left, last[0]), last[1]
            right, bottom = max(right, last[2]), max(bottom, last[3])
        bands.append((left, top, right, bottom))
    return bands


def _as_jpeg(picture: "Image.Image") -> bytes:
    output = io.BytesIO()
    picture.save(output, "JPEG", quality=82)
    return output.getvalue()
