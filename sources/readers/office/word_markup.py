"""Writes into a docx, as ordinary text, what Word works out or draws: numbers, boxes and links."""

import re
from dataclasses import dataclass, field

from lxml import etree

from brain.common.text import clean, one_line
from sources.readers import addresses
from sources.readers.office import grid, symbols
from sources.readers.office.package import (
    TICKED,
    UNTICKED,
    Element,
    Relationship,
    attribute,
    tag_of,
    target_of,
)
from sources.readers.office.word_numbering import Numbering, child, is_on, value

LIST_ITEM = "BrainListItem"  # a style, for items that need no blank line between them
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+(?:\\[a-z]\s+"[^"]*"\s+)*(?:"([^"]+)"|([^\s\\"]+))', re.I)
_ANCHOR = re.compile(r'\\l\s+"([^"]+)"')


@dataclass
class _Field:
    begin: Element
    instruction: str = ""
    words: list[str] = field(default_factory=list)


def spell_out(root: Element, numbering: Numbering, related: dict[str, Relationship]) -> None:
    # A text box is stored twice, for newer and older programs, and must count once.
    for choice in list(root.iter("{*}Choice")):
        if child(choice.getparent(), "Fallback") is not None:
            choice.getparent().remove(choice)
    for strike in root.iter("{*}dstrike"):  # Mammoth knows only single ones
        _rename(strike, "strike")
    _symbols(root)
    _tick_boxes(root)
    _links(root, related)
    _fields(root)
    _numbers(root, numbering)
    for table in root.iter("{*}tbl"):
        _merged_cells(table)


def _symbols(root: Element) -> None:
    for fonts in root.iter("{*}rFonts"):
        font = attribute(fonts, "ascii")
        if font.startswith("Wingdings"):
            for text in fonts.getparent().itersiblings("{*}t"):
                text.text = symbols.shown(text.text or "", font)
    for symbol in list(root.iter("{*}sym")):
        character = chr(int(attribute(symbol, "char", "20"), 16))
        if (shown := symbols.shown(character, attribute(symbol, "font"))) in (TICKED, UNTICKED):
            _rename(symbol, "t")
            symbol.text = shown


def _tick_boxes(root: Element) -> None:
    for control in list(root.iter("{*}sdt")):
        box, content = child(control, "sdtPr/checkbox"), child(control, "sdtContent")
        if box is None or content is None:
            continue
        sign = TICKED if is_on(child(box, "checked")) else UNTICKED
        box.getparent().remove(box)
        for shown in content.iter("{*}t", "{*}sym"):
            if not _is_deleted(shown):
                _rename(shown, "t")
                shown.text = sign
                break
        else:
            next(content.iter("{*}p"), content).append(_run(control, sign))


def _links(root: Element, related: dict[str, Relationship]) -> None:
    for link in list(root.iter("{*}hyperlink", "{*}fldSimple")):
        address = target_of(link, related, "hyperlink") or _address(attribute(link, "instr"))
        if anchor := attribute(link, "anchor"):
            address += f"#{anchor}"
        words = "".join(text.text or "" for text in link.iter("{*}t"))
        is_shown = words or next(link.iter("{*}drawing", "{*}pict"), None) is not None
        if is_shown and (suffix := addresses.suffix(address, words)):
            link.append(_run(link, suffix))
        _rename(link, "smartTag")  # of which Mammoth reads the content, and nothing else


def _fields(root: Element) -> None:
    """A field is a series of runs: its begin, instructions, a separator, its text and its end."""
    open_fields: list[_Field] = []
    for element in list(root.iter("{*}fldChar", "{*}instrText", "{*}t")):
        mark = attribute(element, "fldCharType")
        if mark == "begin":
            open_fields.append(_Field(element))
        elif not open_fields:
            continue
        elif mark == "end":
            if addition := _addition(open_fields.pop()):
                element.addnext(_run(element, addition)[0])
        elif tag_of(element) == "instrText":
            open_fields[-1].instruction += element.text or ""
            element.text = ""
        else:
            for each in open_fields:
                each.words.append(element.text or "")


def _addition(ended: _Field) -> str:
    if (box := child(ended.begin, "ffData/checkBox")) is not None:
        state = child(box, "checked")
        return TICKED if is_on(child(box, "default") if state is None else state) else UNTICKED
    words = "".join(ended.words)
    if (choices := child(ended.begin, "ffData/ddList")) is not None and not words:
        entries = choices.findall("{*}listEntry")
        chosen = int(value(choices, "result") or value(choices, "default") or 0)
        return attribute(entries[chosen], "val") if 0 <= chosen < len(entries) else ""
    return addresses.suffix(_address(ended.instruction), words)


def _address(instruction: str) -> str:
    if not (link := _HYPERLINK.match(instruction)):
        return ""
    anchor = _ANCHOR.search(instruction)
    return (link[1] or link[2]) + (f"#{anchor[1]}" if anchor else "")


def _numbers(root: Element, numbering: Numbering) -> None:
    for paragraph in list(root.iter("{*}p")):
        properties = child(paragraph, "pPr")
        if properties is None or _is_deleted(paragraph):
            continue
        has_words = next(paragraph.iter("{*}t"), None) is not None
        if not has_words and child(properties, "sectPr") is not None:
            continue  # a section break, which Word does not number
        if not (label := numbering.label(paragraph)) or not has_words:
            continue
        properties.addnext(_run(paragraph, f"{label} "))
        style = etree.Element(_name(paragraph, "pStyle"), {_name(paragraph, "val"): LIST_ITEM})
        properties.insert(0, style)


def _merged_cells(table: Element) -> None:
    above: dict[int, str] = {}  # by column, what the merge that is open there says
    for row in table.iterfind("{*}tr"):
        column = int(value(row, "trPr/gridBefore") or 0)
        for cell in row.iterfind("{*}tc"):
            merge = child(cell, "tcPr/vMerge")
            if merge is None:
                above.pop(column, None)
            elif attribute(merge, "val") == "restart":
                above[column] = grid.repeated(_label(cell), leads_its_row=column == 0)
            elif above.get(column):
                merge.getparent().remove(merge)
                del cell[1:]
                etree.SubElement(cell, _name(cell, "p")).append(_run(cell, above[column]))
            column += int(value(cell, "tcPr/gridSpan") or 1)


def _label(cell: Element) -> str:
    """Its words, without those that are struck out."""
    words = ""
    for element in cell.iter("{*}p", "{*}t", "{*}br", "{*}tab"):
        if tag_of(element) != "t":
            words += " "
        elif not _is_deleted(element) and not is_on(child(element.getparent(), "rPr/strike")):
            words += element.text or ""
    return one_line(words)


def _is_deleted(element: Element) -> bool:
    """By a tracked change."""
    if any(child(element, f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom")):
        return True
    for ancestor in element.iterancestors("{*}del", "{*}moveFrom", "{*}tr"):
        if tag_of(ancestor) != "tr" or child(ancestor, "trPr/del") is not None:
            return True
    return False


def _name(kin: Element, tag: str) -> str:
    return f"{{{etree.QName(kin).namespace}}}{tag}"


def _rename(element: Element, tag: str) -> None:
    element.tag = _name(element, tag)


def _run(kin: Element, text: str) -> Element:
    run = etree.Element(_name(kin, "r"))
    etree.SubElement(run, _name(kin, "t")).text = clean(text)
    return run
