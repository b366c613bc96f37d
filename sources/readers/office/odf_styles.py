"""The styles of an OpenDocument file, which say what is hidden, struck out or numbered."""

from sources.readers.office.package import Element, attribute, tag_of

_UNSET = "\0"  # an empty setting is one too: it switches off what an ancestor set


class Styles:
    def __init__(self, *collections: Element | None) -> None:
        self.styles: dict[tuple[str, str], Element] = {}
        self.lists: dict[str, Element] = {}
        self.outline: Element | None = None  # how headings are numbered
        self._known: dict[tuple[str, str, str], str] = {}
        for collection in collections:
            for style in [] if collection is None else collection:
                name = attribute(style, "name")
                if tag_of(style) == "style":
                    self.styles[attribute(style, "family"), name] = style
                elif tag_of(style) == "list-style":
                    self.lists[name] = style
                elif tag_of(style) == "outline-style":
                    self.outline = self.lists[name] = style

    def setting(self, family: str, name: str, key: str, default: str = "") -> str:
        """Of a style, or else of its nearest ancestor that has it."""
        if (family, name, key) not in self._known:
            self._known[family, name, key] = self._inherited(family, name, key)
        found = self._known[family, name, key]
        return default if found == _UNSET else found

    def _inherited(self, family: str, name: str, key: str) -> str:
        seen = set()
        while (family, name) in self.styles and name not in seen:
            seen.add(name)
            style = self.styles[family, name]
            for holder in (style, *style):
                if (found := attribute(holder, key, _UNSET)) != _UNSET:
                    return found
            name = attribute(style, "parent-style-name")
        return _UNSET
