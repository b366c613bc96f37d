"""The addresses behind a PDF's links. They follow the pages, so that rows stay as they are."""

import ctypes
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from brain.common.text import one_line
from sources.readers.addresses import unshown
from sources.readers.layout import Row
from sources.readers.pdf_text import Box, Placer


def link_lines(page: Any, number: int, rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Each address that the page does not show, and a line with the words that lead to it."""
    boxes = _boxes(page)
    if not boxes:
        return
    words = [word for row in rows for word in row]
    page_text = "".join(word.text for word in words)
    for target, places in boxes.items():
        if address := unshown(target, page_text):
            linked = [word.text for word in words if any(_covers(box, word.box) for box in places)]
            label = one_line(" ".join(linked), 100)
            link = f"{label} ({address})" if label else address
            yield address, f"Link on page {number}: {link}\n"


def _boxes(page: Any) -> dict[str, list[Box]]:
    """By address. A link that runs over two lines has two boxes."""
    boxes: dict[str, list[Box]] = {}
    position, link, rect = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page.raw, position, ctypes.byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
            continue
        size = raw.FPDFAction_GetURIPath(page.pdf.raw, action, None, 0)
        address = ctypes.create_string_buffer(size + 1)
        raw.FPDFAction_GetURIPath(page.pdf.raw, action, address, size)
        raw.FPDFLink_GetAnnotRect(link, rect)
        left, right = sorted((rect.left, rect.right))
        bottom, top = sorted((rect.bottom, rect.top))
        place = Placer(page)((left, bottom, right, top))
        boxes.setdefault(address.value.decode(errors="replace"), []).append(place)
    return boxes


def _covers(link: Box, word: Box) -> bool:
    x, y = (word[0] + word[2]) / 2, (word[1] + word[3]) / 2
    return link[0] <= x <= link[2] and link[1] <= y <= link[3]
