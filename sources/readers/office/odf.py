"""An OpenDocument file as a document, by what its body is."""

import zipfile

from brain.common.text import clean
from sources.readers import archive
from sources.readers.contract import Document, File, Unreadable, progress
from sources.readers.office import slides, workbook
from sources.readers.office.odf_styles import Styles
from sources.readers.office.odf_tables import sheet_of
from sources.readers.office.odf_text import Text
from sources.readers.office.package import LOCKED, Element, attribute, large_pictures, parsed

_MARGINS = ("header", "header-first", "header-left", "footer", "footer-first", "footer-left")


def document_of(file: File) -> Document:
    package = archive.opened(file)
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable(LOCKED)
    content, common = parsed(package, "content.xml"), parsed(package, "styles.xml")
    text = Text(Styles(common.find("{*}styles"), content.find("{*}automatic-styles")), content)
    if (body := content.find("{*}body/{*}text")) is not None:
        return _writing(body, text, common, package)
    if (body := content.find("{*}body/{*}spreadsheet")) is not None:
        return _spreadsheet(body, text, file)
    if (body := content.find("{*}body/{*}presentation")) is not None:
        pages = [_slide(page, text) for page in body.iterfind("{*}page")]
        return slides.document_of("odp", pages, package)
    raise Unreadable(archive.OTHER_DOCUMENT)


def _writing(body: Element, text: Text, common: Element, package: zipfile.ZipFile) -> Document:
    lines = text.lines(body)
    # The margins have styles of their own, under names that the body uses too.
    margin = Text(Styles(common.find("{*}styles"), common.find("{*}automatic-styles")), common)
    margins = []
    for name in _MARGINS:
        for part in common.iterfind(f"{{*}}master-styles/*/{{*}}{name}"):
            margins += margin.lines(part)
    blocks = ["\n".join(each) for each in (lines, text.notes, dict.fromkeys(margins)) if each]
    pictures = large_pictures(package, _pictures(body))
    return Document("odt", clean("\n\n".join(blocks)), attachments=pictures)


def _spreadsheet(body: Element, text: Text, file: File) -> Document:
    sheets, warnings = [], []
    for table in body.iterfind("{*}table"):
        sheet = sheet_of(table, text.cell, text.budget, is_typed=True)
        style = attribute(table, "style-name")
        sheet.is_hidden = text.styles.setting("table", style, "display") == "false"
        sheets.append(sheet)
        progress()
    if body.xpath(
        ".//*[@*[local-name()='formula'] and not(*) and not(@*[contains(name(), 'value')])]"
    ):
        warnings.append(workbook.UNSAVED_FORMULAS)
    return workbook.document_of("ods", sheets, file, warnings)


def _slide(page: Element, text: Text) -> slides.Slide:
    visibility = text.styles.setting("drawing-page", attribute(page, "style-name"), "visibility")
    slide = slides.Slide(visibility == "hidden", pictures=_pictures(page))
    for notes in page.findall("{*}notes"):
        slide.notes += text.lines(notes)
        page.remove(notes)
    slide.lines = text.lines(page)
    return slide


def _pictures(element: Element) -> list[str]:
    return [attribute(picture, "href") for picture in element.iter("{*}image")]
