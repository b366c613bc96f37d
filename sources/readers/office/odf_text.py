"""The paragraphs, lists and tables of an OpenDocument file as lines, with changes accepted."""

from dataclasses import dataclass

from brain.common.text import one_line
from sources.readers import addresses
from sources.readers.office import symbols
from sources.readers.office.odf_numbering import Counter
from sources.readers.office.odf_styles import Styles
from sources.readers.office.odf_tables import Budget, sheet_of
from sources.readers.office.package import TICKED, UNTICKED, Element, attribute, marked, tag_of

# What was deleted, what describes a picture, and what a program keeps for itself.
_NOT_SHOWN = {
    *("tracked-changes", "forms", "title", "desc", "binary-data", "number", "page-number"),
    *("table-of-content-source", "sequence-decls", "hidden-paragraph"),
}
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}


@dataclass(frozen=True)
class _Place:
    """Within a list."""

    counter: Counter
    style: str
    level: int


@dataclass(frozen=True)
class _Look:
    font: str = ""
    strike: str = "none"
    position: str = ""
    display: str = ""


class Text:
    def __init__(self, styles: Styles, root: Element) -> None:
        self.styles, self.budget = styles, Budget()
        self.notes: list[str] = []  # footnotes and comments, as they are met
        self.headings = Counter()
        self.by_id: dict[str, Counter] = {}
        self.by_style: dict[str, Counter] = {}  # the latest list of each
        self.controls = {}
        for control in root.iterfind(".//{*}forms//*"):
            self.controls[attribute(control, "id")] = control

    def cell(self, element: Element) -> str:
        return one_line(" ".join(self.lines(element)), 50_000)

    def lines(self, parent: Element, place: _Place | None = None) -> list[str]:
        lines = []
        for element in parent:
            tag = tag_of(element)
            if tag in _NOT_SHOWN or tag == "annotation" or attribute(element, "display") == "none":
                continue
            if tag in ("p", "h"):
                lines += self._paragraph(element, is_listed=place is not None)
            elif tag == "list":
                lines += self._list(element, place)
            elif tag == "table":
                lines += sheet_of(element, self.cell, self.budget).grid.lines()
            else:
                lines += self.lines(element)
        return lines

    def _paragraph(self, element: Element, is_listed: bool) -> list[str]:
        text = self._words(element, self._look(_Look(), "paragraph", element))
        if tag_of(element) == "h" and not is_listed:
            text = f"{self._heading_number(element)} {text}"
        lines = [" ".join(line.split()) for line in text.split("\n")]
        return list(filter(None, lines))

    def _heading_number(self, heading: Element) -> str:
        outline, style = self.styles.outline, attribute(heading, "style-name")
        is_off = not self.styles.setting("paragraph", style, "list-style-name", "outline")
        if outline is None or is_off or attribute(heading, "is-list-header") == "true":
            return ""
        level = int(attribute(heading, "outline-level") or 1)
        label = self.headings.label(outline, level, attribute(heading, "start-value"))
        return "" if label == symbols.BULLET else label

    def _list(self, element: Element, outer: _Place | None) -> list[str]:
        style = attribute(element, "style-name")
        if outer:
            place = _Place(outer.counter, style or outer.style, outer.level + 1)
        else:
            first = attribute(next(element.iter("{*}p", "{*}h"), None), "style-name")
            style = style or self.styles.setting("paragraph", first, "list-style-name")
            place = _Place(self._counter(element, style), style, 1)
        lines = []
        for item in element:
            label = ""
            # An item that only holds a deeper list has no number, and neither has a list's header.
            starts_with_text = len(item) and any(tag_of(each) in ("p", "h") for each in item[:2])
            if tag_of(item) == "list-item" and starts_with_text and tag_of(item[0]) != "list":
                rules = self.styles.lists.get(attribute(item, "style-override") or place.style)
                label = place.counter.label(rules, place.level, attribute(item, "start-value"))
            own = self.lines(item, place)
            if own and label:
                own[0] = f"{label} {own[0]}"
            lines += own
        return lines

    def _counter(self, element: Element, style: str) -> Counter:
        counter = self.by_id.get(attribute(element, "continue-list"))
        if counter is None and attribute(element, "continue-numbering") == "true":
            counter = self.by_style.get(style)
        counter = self.by_style[style] = counter or Counter()
        if name := attribute(element, "id"):
            self.by_id[name] = counter
        return counter

    def _look(self, outer: _Look, family: str, element: Element) -> _Look:
        style = attribute(element, "style-name")
        return _Look(
            font=self.styles.setting(family, style, "font-name", outer.font),
            strike=self.styles.setting(family, style, "text-line-through-style", outer.strike),
            position=self.styles.setting(family, style, "text-position", outer.position),
            display=self.styles.setting(family, style, "display", outer.display),
        )

    def _words(self, element: Element, look: _Look) -> str:
        text = _written(element.text, look)
        for child in element:
            text += self._piece(child, look) + _written(child.tail, look)
        return text

    def _piece(self, element: Element, look: _Look) -> str:
        match tag := tag_of(element):
            case "s" | "tab" | "line-break":
                return _SPACES[tag]
            case "span":
                return self._words(element, self._look(look, "text", element))
            case "a":
                words = self._words(element, look)
                return words + addresses.suffix(attribute(element, "href"), words)
            case "note":
                mark = f"[{element.findtext('{*}note-citation', '')}]"
                self.notes.append(f"{mark} {self.cell(element)}")
                return mark
            case "annotation":
                self.notes.append(f"Comment: {self.cell(element)}")
                return ""
            case "control":
                return _control(self.controls.get(attribute(element, "control")))
            case "fieldmark" if attribute(element, "type").endswith("FORMCHECKBOX"):
                settings = {attribute(each, "name"): attribute(each, "value") for each in element}
                return TICKED if settings.get("Checkbox_Checked") == "true" else UNTICKED
            case "title":  # here it is a field, whose text is shown
                return self._words(element, look)
        if tag in _NOT_SHOWN:
            return ""
        if "drawing" in str(element.tag):  # a frame or shape, with paragraphs of its own
            lines = self.lines(element)
            return "\n".join(["", *lines, ""]) if lines else ""
        return self._words(element, look)


def _written(text: str | None, look: _Look) -> str:
    if not text or look.display == "none":
        return ""
    font = look.font if look.font == "Wingdings 2" else look.font.rstrip("0123456789")
    return marked(
        symbols.shown(text.replace("\n", " "), font),
        is_struck=look.strike != "none",
        is_raised=look.position[:1] not in ("", "0", "-") and not look.position.startswith("sub"),
    )


def _control(control: Element | None) -> str:
    if control is None:
        return ""
    if tag_of(control) not in ("checkbox", "radio"):
        return attribute(control, "current-value")
    is_ticked = attribute(control, "current-state") == "checked"
    is_ticked |= attribute(control, "current-selected") == "true"
    return f"{TICKED if is_ticked else UNTICKED} {attribute(control, 'label')} "
