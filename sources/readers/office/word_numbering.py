"""The numbers that Word shows before paragraphs. A docx holds only the rules for them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sources.readers.office import symbols
from sources.readers.office.numerals import CYRILLIC, numeral
from sources.readers.office.package import Element, attribute

DEPTHS = range(9)
_FIRSTS = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "russianLower": CYRILLIC[0],
    "russianUpper": CYRILLIC[0].upper(),
}


@dataclass
class _List:
    """Lists with one definition count together, which is how Word continues a numbering."""

    definition: str
    levels: dict[int, Element]
    starts: dict[int, int]
    restarts: set[int]  # the depths that start anew where this list first uses them


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `w:val` of a descendant, such as "pPr/pStyle"."""
    return attribute(child(element, path), "val", default)


def child(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find("{*}" + path.replace("/", "/{*}"))


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class Numbering:
    def __init__(self, numbering: Element, styles: Element) -> None:
        self.styles = _by(styles, "style", "styleId")
        self.definitions = _by(numbering, "abstractNum", "abstractNumId")
        self.numbers = _by(numbering, "num", "numId")
        self.lists = {name: self._list(number) for name, number in self.numbers.items()}
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, so ask once for each, in their order."""
        chosen, depth = self._place(paragraph)
        if chosen is None or (level := chosen.levels.get(depth)) is None:
            return ""
        counts = self._count(chosen, depth)
        pattern = value(level, "lvlText")
        if value(level, "numFmt") == "bullet":
            return symbols.bullet(pattern, attribute(child(level, "rPr/rFonts"), "ascii"))

        def number(match: re.Match[str]) -> str:
            named = int(match[1]) - 1
            style = value(chosen.levels.get(named), "numFmt")
            if style in ("none", "bullet"):
                return ""
            if is_on(child(level, "isLgl")) and style != "decimalZero":  # Article IV, and then 4.1
                style = "decimal"
            return numeral(counts.get(named, 1), _FIRSTS.get(style, "1"))

        return re.sub(r"%([1-9])", number, pattern).strip()

    def _count(self, chosen: _List, depth: int) -> dict[int, int]:
        counts = self.counts[chosen.definition]
        for above in range(depth):
            counts.setdefault(above, chosen.starts.get(above, 1))
        if depth in chosen.restarts or depth not in counts:
            counts[depth] = chosen.starts[depth]
            chosen.restarts.discard(depth)
        else:
            counts[depth] += 1
        for below in DEPTHS[depth + 1 :]:
            if depth < int(value(chosen.levels.get(below), "lvlRestart") or below):
                counts.pop(below, None)
        return counts

    def _place(self, paragraph: Element) -> tuple[_List | None, int]:
        """Its list and depth: its own, or else those of its style or that style's ancestors."""
        name, depth = value(paragraph, "pPr/numPr/numId"), value(paragraph, "pPr/numPr/ilvl")
        lineage: list[str] = []
        style = value(paragraph, "pPr/pStyle")
        while style in self.styles and style not in lineage:
            lineage.append(style)
            name = name or value(self.styles[style], "pPr/numPr/numId")
            depth = depth or value(self.styles[style], "pPr/numPr/ilvl")
            style = value(self.styles[style], "basedOn")
        chosen = self.lists.get(name)
        if chosen and not value(paragraph, "pPr/numPr/ilvl"):
            tied = {value(level, "pStyle"): at for at, level in chosen.levels.items()}
            for style in lineage:
                if style in tied:
                    return chosen, tied[style]
                if value(self.styles[style], "pPr/numPr/ilvl"):
                    break
        return chosen, int(depth or 0)

    def _list(self, number: Element) -> _List:
        name = value(number, "abstractNumId")
        if style := value(self.definitions.get(name), "numStyleLink"):
            linked = self.numbers.get(value(self.styles.get(style), "pPr/numPr/numId"))
            name = value(linked, "abstractNumId")
        levels = {}
        for depth, level in _by(self.definitions.get(name), "lvl", "ilvl").items():
            levels[int(depth or 0)] = level
        overridden = {}
        for depth, override in _by(number, "lvlOverride", "ilvl").items():
            if (level := child(override, "lvl")) is not None:
                levels[int(depth or 0)] = level
            if start := value(override, "startOverride"):
                overridden[int(depth or 0)] = int(start)
        starts = {at: int(value(level, "start") or 0) for at, level in levels.items()}
        return _List(name, levels, starts | overridden, set(overridden))


def _by(parent: Element | None, tag: str, key: str) -> dict[str, Element]:
    children = [] if parent is None else parent.iterchildren("{*}" + tag)
    return {attribute(each, key): each for each in children}
