"""The slides of a pptx."""

import re
import zipfile
from collections.abc import Iterator
from itertools import groupby

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from brain.common.text import one_line
from sources.readers import addresses
from sources.readers.contract import progress
from sources.readers.office import symbols
from sources.readers.office.excel_cells import shown
from sources.readers.office.grid import Grid, Span
from sources.readers.office.numerals import numeral
from sources.readers.office.package import (
    Element,
    attribute,
    marked,
    parsed,
    relationships,
    tag_of,
    target_of,
    targets,
)
from sources.readers.office.slides import Slide

_PRESENTATION = "ppt/presentation.xml"
_TRUE = ("1", "true")
_FIRSTS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def slides_of(package: zipfile.ZipFile) -> list[Slide]:
    related, slides = relationships(package, _PRESENTATION), []
    for entry in parsed(package, _PRESENTATION).iterfind("{*}sldIdLst/{*}sldId"):
        part = _Part(package, target_of(entry, related, "slide"))
        slide = Slide(part.root.get("show") in ("0", "false"))
        shapes = part.root.findall("{*}cSld/{*}spTree/*")
        # They are stored from back to front, so the title may be anywhere.
        for shape in sorted(shapes, key=lambda each: _role(each) not in ("title", "ctrTitle")):
            slide.lines += part.lines(shape)
        for name in targets(part.related, "notesSlide"):
            notes = _Part(package, name)
            for shape in notes.root.iter("{*}sp"):
                if _role(shape) in ("body", ""):
                    slide.notes += notes.lines(shape)
        slide.pictures = targets(part.related, "image")
        slides.append(slide)
        progress()
    return slides


def _role(shape: Element) -> str:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")


class _Part:
    def __init__(self, package: zipfile.ZipFile, name: str) -> None:
        self.package, self.root = package, parsed(package, name)
        self.related = relationships(package, name)

    def lines(self, element: Element) -> Iterator[str]:
        properties = element.find("*/{*}cNvPr")
        if attribute(properties, "hidden") in _TRUE or _role(element) == "sldNum":
            return
        match tag_of(element):
            case "txBody":
                yield from self._paragraphs(element)
            case "tbl":
                yield from self._table(element).lines()
            case "chart":
                yield from _chart(parsed(self.package, target_of(element, self.related, "chart")))
            case "relIds" if diagram := self.related.get(attribute(element, "dm")):  # SmartArt
                for body in parsed(self.package, diagram.target).iterfind(".//{*}pt/{*}t"):
                    yield from self._paragraphs(body)
            case "AlternateContent" if len(element):  # the same thing, for several programs
                yield from self.lines(element[0])
            case _:
                for child in element:
                    yield from self.lines(child)
        if properties is not None and (address := addresses.unshown(self._link(properties), "")):
            yield f"({address})"

    def _link(self, properties: Element | None) -> str:
        click = None if properties is None else properties.find("{*}hlinkClick")
        return target_of(click, self.related, "hyperlink")

    def _paragraphs(self, body: Element) -> Iterator[str]:
        counts: dict[int, tuple[tuple[str, str], int]] = {}
        for paragraph in body.iterfind("{*}p"):
            if text := self._words(paragraph).strip():
                yield f"{_label(paragraph, counts)} {text}".strip()

    def _words(self, paragraph: Element) -> str:
        text = ""
        runs = paragraph.iterchildren("{*}r", "{*}fld", "{*}br")
        for address, linked in groupby(runs, lambda run: self._link(run.find("{*}rPr"))):
            words = "".join(map(_run_text, linked))
            text += words + addresses.suffix(address, words)
        return text

    def _table(self, table: Element) -> Grid:
        grid = Grid()
        for number, row in enumerate(table.iterfind("{*}tr")):
            cells: list[str] = []
            for column, cell in enumerate(row.iterfind("{*}tc")):
                cells.append(one_line(" ".join(self.lines(cell)), 50_000))
                height, width = int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1))
                if (height, width) != (1, 1) and not {cell.get("vMerge"), cell.get("hMerge")} & set(
                    _TRUE
                ):
                    grid.merges.append(
                        Span(range(number, number + height), range(column, column + width))
                    )
            grid.rows.append(cells)
        return grid


def _run_text(run: Element) -> str:
    if tag_of(run) == "br":
        return "\n"
    style = run.find("{*}rPr")
    text = symbols.shown(
        run.findtext("{*}t") or "", attribute(run.find("{*}rPr/{*}latin"), "typeface")
    )
    if re.search("[\uf020-\uf0ff]", text):
        font = attribute(run.find("{*}rPr/{*}sym"), "typeface")
        text = re.sub("[\uf020-\uf0ff]", lambda match: symbols.shown(match[0], font), text)
    return marked(
        text,
        is_struck=attribute(style, "strike", "noStrike") != "noStrike",
        is_raised=attribute(style, "baseline", "0")[:1] not in ("0", "-"),
    )


def _label(paragraph: Element, counts: dict[int, tuple[tuple[str, str], int]]) -> str:
    """A numbering goes on until a paragraph at its depth, or above it, has another."""
    depth = int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
    for deeper in [each for each in counts if each > depth]:
        del counts[deeper]
    previous, count = counts.pop(depth, (None, 0))
    if (numbering := paragraph.find("{*}pPr/{*}buAutoNum")) is None:
        character = attribute(paragraph.find("{*}pPr/{*}buChar"), "char")
        font = attribute(paragraph.find("{*}pPr/{*}buFont"), "typeface")
        return symbols.bullet(character, font) if character else ""
    style, start = scheme = numbering.get("type", ""), numbering.get("startAt", "1")
    count = count + 1 if scheme == previous else int(start)
    counts[depth] = scheme, count
    pattern = next((each for name, each in _ENDINGS.items() if style.endswith(name)), "{}.")
    return pattern.format(numeral(count, _FIRSTS.get(style[:7], "1")))


def _chart(chart: Element) -> Iterator[str]:
    """Its title, and a row for each value."""
    for title in chart.iterfind("{*}chart/{*}title"):
        if words := "".join(text.text or "" for text in title.iter("{*}t")):
            yield words
    for series in chart.iter("{*}ser"):
        name = series.findtext("{*}tx//{*}v") or ""
        categories = _points(series, "cat") or _points(series, "xVal")
        for index, amount in (_points(series, "val") or _points(series, "yVal")).items():
            yield " | ".join(filter(None, [name, categories.get(index), amount]))


def _points(series: Element, axis: str) -> dict[str, str]:

    style = series.findtext(f"{{*}}{axis}//{{*}}formatCode")
    points: dict[str, str] = {}
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        text = point.findtext("{*}v") or ""
        if style and re.fullmatch(r"-?\d+(?:\.\d+)?", text):
            number = float(text)
            text = shown(from_excel(number) if is_date_format(style) else number, style)
        points.setdefault(point.get("idx"), text)
    return points
