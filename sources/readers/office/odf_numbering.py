"""The numbers before the list items and headings of an OpenDocument text."""

import re
from dataclasses import dataclass, field

from sources.readers.office import symbols
from sources.readers.office.numerals import numeral
from sources.readers.office.package import Element, attribute, tag_of

DEEPEST = 10


@dataclass
class Counter:
    """Of one list, with those nested in it and those that continue it."""

    counts: dict[int, int] = field(default_factory=dict)  # by level, from 1

    def label(self, style: Element | None, level: int, start: str = "") -> str:
        """Counts an item, which is given the number `start` if there is one."""
        rules = (
            {} if style is None else {int(attribute(each, "level", "1")): each for each in style}
        )
        level = min(level, DEEPEST)
        for above in range(1, level):
            self.counts.setdefault(above, _start(rules.get(above)))
        following = self.counts[level] + 1 if level in self.counts else _start(rules.get(level))
        self.counts = {at: count for at, count in self.counts.items() if at < level}
        self.counts[level] = int(start) if start else following
        rule = rules.get(level)
        if rule is None or tag_of(rule).endswith(("bullet", "image")):
            properties = None if rule is None else rule.find("{*}text-properties")
            font = attribute(properties, "font-name") or attribute(properties, "font-family")
            return symbols.bullet(attribute(rule, "bullet-char"), font.strip("'"))
        return self._written(rules, level).strip()

    def _written(self, rules: dict[int, Element], level: int) -> str:
        def number(at: int) -> str:
            first = attribute(rules.get(at), "num-format")
            repeats = attribute(rules.get(at), "num-letter-sync") == "true"
            if first and attribute(rules[level], "is-legal") == "true":
                first = "1"
            return numeral(self.counts.get(at, 1), first, repeats) if first else ""

        rule = rules[level]
        if pattern := attribute(rule, "num-list-format"):  # LibreOffice's own, such as "%1%(%2%)"
            return re.sub(r"%(\d+)%", lambda match: number(int(match[1])), pattern)
        first_shown = max(level + 1 - int(attribute(rule, "display-levels", "1")), 1)
        numbers = ".".join(filter(None, map(number, range(first_shown, level + 1))))
        return attribute(rule, "num-prefix") + numbers + attribute(rule, "num-suffix")


def _start(rule: Element | None) -> int:
    return int(attribute(rule, "start-value", "1"))
