"""PDF: the text layer, OCR where that is missing or junk, form values and embedded files."""

import io
import logging
import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pypdf
import pypdfium2
from pypdfium2 import raw

from brain.common.text import clean, one_line
from sources.readers import contract, einvoice
from sources.readers.contract import LOCKED, Document, File, Page, Unreadable
from sources.readers.layout import Word, add_page
from sources.readers.pdf_links import link_lines
from sources.readers.pdf_text import Box, Placer, is_junk, text_rows

logging.getLogger("pypdf").setLevel(logging.ERROR)  # it logs every oddity of a readable file
DPI = 200
Rows = list[list[Word]]


def matches(file: File) -> bool:
    """The mark may follow some junk, but a text that merely mentions it is no PDF."""
    head = file.data[:1024]
    return head.lstrip().startswith(b"%PDF-") or (
        b"%PDF-" in head and b"%%EOF" in file.data[-2048:]
    )


def read(file: File) -> Document:
    if file.show_page:
        return _drawn(file)
    try:
        document, password, complete = _read(file)
    except pypdfium2.PdfiumError:
        document, password, complete = _read(_rewritten(file))
    if not complete:
        # PDFium shows a page as empty when the file's index is off; pypdf can rebuild that.
        with suppress(Exception):
            document = max(document, _read(_rewritten(file))[0], key=lambda each: len(each.text))
    _read_extras(file, password, document)
    document.text = document.text.rstrip()
    return document


def _drawn(file: File) -> Document:
    pdf, output = _open(file)[0], io.BytesIO()
    try:
        pdf.init_forms()
        page = pdf[file.show_page - 1]
        scale = min(1400 / page.get_width(), 4000 / page.get_height())
        page.render(scale=scale).to_pil().convert("RGB").save(output, "JPEG", quality=82)
    finally:
        pdf.close()
    return Document("pdf", f"Page {file.show_page}", pages=[Page(0, picture=output.getvalue())])


def _read(file: File) -> tuple[Document, str, bool]:
    pdf, password = _open(file)
    document = Document("pdf", "")
    try:
        if len(pdf) > contract.MAX_PAGES:
            raise Unreadable(f"The PDF has {len(pdf)} pages; the limit is {contract.MAX_PAGES}.")
        return document, password, _read_pages(pdf, document)
    finally:
        pdf.close()


def _rewritten(file: File) -> File:
    output = io.BytesIO()
    pypdf.PdfWriter(clone_from=pypdf.PdfReader(io.BytesIO(file.data))).write(output)
    return replace(file, data=output.getvalue())


def _open(file: File) -> tuple[Any, str]:
    # Most encrypted files only have an owner's password, and open without one.
    for password in ("", file.password):
        try:
            return pypdfium2.PdfDocument(file.data, password=password or None), password
        except pypdfium2.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
    raise Unreadable(LOCKED)


def _read_pages(pdf: Any, document: Document) -> bool:
    """Returns False if pages came out with nothing on them, unless a second try would be slow."""
    hollow = False
    scanned: list[int] = []
    seen: set[Box] = set()
    links: dict[str, str] = {}  # by address, as one in a footer is on every page
    for number in range(1, len(pdf) + 1):
        try:
            page = pdf[number - 1]
        except pypdfium2.PdfiumError:
            document.warnings.append(f"Page {number} is damaged, and was not read.")
            add_page(document, [])
            hollow = True
            continue
        rows, picture = _read_page(page, seen)
        for address, line in link_lines(page, number, rows):
            links.setdefault(address, line)
        hollow |= not raw.FPDFPage_CountObjects(page.raw)
        page.close()
        if picture is not None:
            scanned.append(number)
        add_page(document, rows, picture if len(scanned) <= contract.MAX_PICTURES else None)
        contract.progress()
    document.text += "".join(links.values())
    if scanned:
        pages = ", ".join(map(str, scanned[:20])) + ("…" if len(scanned) > 20 else "")
        document.warnings.append(
            f"Text on page {pages} was read from a picture, so check amounts against the original."
        )
    return not hollow or bool(scanned)


def _read_page(page: Any, seen: set[Box]) -> tuple[Rows, bytes | None]:
    """The rows, and a picture of the page if any of them came from one."""
    rows, place = text_rows(page), Placer(page)
    text = " ".join(word.text for row in rows for word in row)
    pictures = [place(each.get_bounds()) for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum(_area(box) for box in pictures) > 0.6
    drawn = raw.FPDFPage_CountObjects(page.raw)
    # A scanner's stamp or a page number is no text layer, and letters may be drawn as shapes.
    sparse = len(text) < 200 and (covered or drawn > 150 + len(text))
    if drawn and (not text or sparse or is_junk(text)):
        found, picture = _recognise(page, (0, 0, 1, 1))
        read = sum(len(word.text) + 1 for row in found for word in row)
        if found and (is_junk(text) or read > 1.2 * len(text)):
            return found, picture
        return rows, picture if covered and rows else None
    extra: Rows = []
    for box in pictures:
        # Wide enough to be a letterhead or a pasted receipt. One that recurs is read once.
        wide = box[2] - box[0] > 0.4 or _area(box) > 0.1
        if wide and _area(box) > 0.03 and not _holds_text(box, rows):
            letterhead = _area(box) < 0.2 and (box[3] < 0.25 or box[1] > 0.75)
            if not (letterhead and box in seen):
                extra += _recognise(page, box)[0]
            seen.add(box)
    if extra or (covered and _invisible_text(page)):
        from sources.readers.ocr import as_jpeg

        return rows + extra, as_jpeg(_render(page))
    return rows, None


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _holds_text(box: Box, rows: Rows) -> bool:
    inside = (
        box[0] < w.box[0] < box[2] and box[1] < w.box[3] < box[3] for row in rows for w in row
    )
    return sum(inside) > 3


def _invisible_text(page: Any) -> bool:
    """The mark of a scan that the scanner has already read."""
    first = next(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), None)
    mode = first and raw.FPDFTextObj_GetTextRenderMode(first.raw)
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _render(page: Any) -> Any:
    # Photos are often put on a page of one point per pixel, or on a tiny one.
    side = math.sqrt(1.414 * page.get_width() * page.get_height())
    scale = min(max(DPI / 72, 1200 / side), 2400 / side, 10_000 / max(page.get_size()))
    return page.render(scale=scale).to_pil().convert("RGB")


def _recognise(page: Any, region: Box) -> tuple[Rows, bytes]:
    from sources.readers import ocr

    whole = _render(page)
    left, top, right, bottom = (min(max(side, 0), 1) for side in region)
    width, height = right - left, bottom - top
    if width * whole.width < 8 or height * whole.height < 8:
        return [], b""
    rows, upright = ocr.recognise(
        whole.crop(
            (left * whole.width, top * whole.height, right * whole.width, bottom * whole.height)
        ),
        turn=region == (0, 0, 1, 1),  # a part is shown in its page, as that lies
    )

    def on_page(word: Word) -> Word:
        a, b, c, d = word.box
        return replace(
            word, box=(left + a * width, top + b * height, left + c * width, top + d * height)
        )

    return [list(map(on_page, row)) for row in rows], ocr.as_jpeg(upright)


def _read_extras(file: File, password: str, document: Document) -> None:
    page_text = document.text
    try:
        reader = pypdf.PdfReader(io.BytesIO(file.data))
        if reader.is_encrypted:
            reader.decrypt(password)
        document.text += _form_values(reader.get_fields() or {})
        document.text += _typed_notes(reader)
        embedded = [File(one_line(each.name), each.content) for each in reader.attachment_list]
    except Exception:  # a broken form must not cost the pages
        document.warnings.append("Any form fields or embedded files could not be read.")
        return
    for each in embedded:
        if "invoice" in document.meta or not (invoice := einvoice.embedded_invoice(each)):
            document.attachments.append(each)
            continue
        differences = einvoice.disagreements(invoice, page_text)
        document.meta["invoice"] = replace(invoice, agrees_with_page=not differences).stored()
        document.text += f"\nEmbedded as {each.name}:\n"
        if differences:
            warning = (
                f"The embedded XML disagrees with the page, which lacks: {'; '.join(differences)}."
            )
            document.warnings.append(warning)
            document.text += f"{warning}\n"
        document.text += invoice.text()


def _typed_notes(reader: pypdf.PdfReader) -> str:
    return "".join(
        f"Note on page {number}: {clean(words)}\n"
        for number, page in enumerate(reader.pages, 1)
        for note in (each.get_object() for each in page.annotations or [])
        if isinstance(note, dict) and note.get("/Subtype") in ("/FreeText", "/Text")
        if isinstance(words := note.get("/Contents"), str) and words.strip()
    )


def _form_values(fields: dict[str, Any]) -> str:
    lines = []
    for name, field in fields.items():
        value = field.get("/V")
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        if isinstance(value, str) and value.strip() and value != "/Off":
            lines.append(
                f"{one_line(str(field.get('/TU') or name))}: {clean(value.removeprefix('/'))}\n"
            )
    return "".join(lines)
