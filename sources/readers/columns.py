"""Columns of prose are read downwards. All else that stands side by side keeps its rows.

A gutter is a strip that a run of rows leaves white. Such a run is cut into blocks at headings and
holes, and a block is reordered only if every one of its columns is prose.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from sources.readers import prose
from sources.readers.layout import Row, Word, rows_of
from sources.readers.prose import BREAK, MIN_LINES, Column

GUTTER = 0.6  # the narrowest, in heights of the text
INDENT = 4  # the deepest, likewise
HOLE = 2.6  # a step of more line distances than this is more than a blank line
NO_CHANCE = 5  # this many lines do not start a word at one place by accident
MOST_WORDS = 8000  # a page with more is a map or a plan, which would take long to search
_LEFT = attrgetter("left")
_MARKER = re.compile(r"\W|[(§]?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]+)[.)]?")


class Rule(NamedTuple):
    """A line drawn along the text, in the frame of the words."""

    left: float
    right: float
    y: float


Rules = Callable[[], list[Rule]]  # asked for only where it matters, which is on few pages


def in_reading_order(rows: list[Row], rules: Rules = list) -> list[Row]:
    best: range = range(0)
    best_columns: list[Column] = []
    for edge, block in _blocks(rows, rules):
        if len(block) > len(best):
            columns = _columns(rows[block.start : block.stop])
            # By any other edge the run is a chance part of something larger, such as a table.
            is_a_gutter = any(abs(each.left - edge) < 0.5 * each.height for each in columns)
            if is_a_gutter and prose.are_prose(columns):
                best, best_columns = block, columns
    if not best_columns:
        return rows
    ordered = in_reading_order(rows[: best.start], rules)
    for column in best_columns:
        ordered += in_reading_order(column.lines, rules)  # a heading may span two of three columns
    return ordered + in_reading_order(rows[best.stop :], rules)


def _blocks(rows: list[Row], rules: Rules) -> Iterator[tuple[float, range]]:
    """Stretches of rows that may be columns, each with the edge that it was found by."""
    if len(rows) < MIN_LINES or sum(map(len, rows)) > MOST_WORDS:
        return
    height = median(row[0].height for row in rows)
    for edge in _edges(rows, height):
        is_clear = [_leaves_white(row, edge - GUTTER * height, edge) for row in rows]
        for clear, group in groupby(range(len(rows)), is_clear.__getitem__):
            numbers = list(group)
            if clear and len(numbers) >= MIN_LINES and _starts_at(edge, rows, numbers):
                run = range(numbers[0], numbers[-1] + 1)
                for block in _Run(rows, edge, rules).blocks(run):
                    yield edge, block


def _edges(rows: list[Row], height: float) -> list[float]:
    """Where a column other than the first may start: there, several words follow some white."""
    margin = min(row[0].left for row in rows) + prose.MIN_WIDTH * height
    starts: list[float] = []
    phrases: list[float] = []
    for row in rows:
        whites = [math.inf] + [word.left - before.right for before, word in pairwise(row)]
        for index, white in enumerate(whites):
            if white > GUTTER * height and row[index].left > margin:
                starts.append(row[index].left)
                # In a justified line every space may be wide, but they are all alike.
                stands_out = white > 1.2 * min(whites[max(index - 1, 0) : index + 2])
                if (stands_out or len(row) == 1) and prose.is_wordy(row[index : index + 6]):
                    phrases.append(row[index].left)
    edges: list[float] = []
    for start in sorted(starts):
        is_new = not edges or start - edges[-1] > 0.3 * height
        # A clause's number may hang to the left of its words.
        if is_new and any(0 <= left - start < INDENT * height for left in phrases):
            edges.append(start)
    return [edge - 0.01 * height for edge in edges]


def _starts_at(edge: float, rows: list[Row], numbers: list[int]) -> bool:
    """Whether any of these rows has a word there. Most runs have none, and cost no more."""
    for number in numbers:
        row = rows[number]
        at = bisect_left(row, edge, key=_LEFT)
        if at < len(row) and row[at].left - edge < 0.5 * row[at].height:
            return True
    return False


def _leaves_white(row: Row, left: float, right: float) -> bool:
    before = bisect_left(row, right, key=_LEFT)
    if before == 0:
        return True
    last = row[before - 1]
    # The space between two words of a large heading may be as wide as a gutter.
    is_space = before < len(row) and row[before].left - last.right < GUTTER * last.height
    return last.right <= left and not is_space


class _Run:
    """Rows with a gutter to the left of `edge`."""

    def __init__(self, rows: list[Row], edge: float, rules: Rules) -> None:
        self.rows, self.edge, self.rules = rows, edge, rules

    def blocks(self, run: range) -> Iterator[range]:
        if not (sides := self._sides(run)):
            return
        left, right = sides
        if not left.wrapped_lines:
            return
        for section in self._sections(run, left, right):
            if not self._is_table(section):
                for block in self._between_holes(section, left, right):
                    yield self._trimmed(block, left, right)

    def _halves(self, number: int) -> tuple[Row, Row]:
        row = self.rows[number]
        at = bisect_left(row, self.edge, key=_LEFT)
        return row[:at], row[at:]

    def _sides(self, run: range) -> tuple[Column, Column] | None:
        left: list[Word] = []
        right: list[Word] = []
        for before, after in map(self._halves, run):
            left += before
            right += after
        return (Column(rows_of(left)), Column(rows_of(right))) if left and right else None

    def _bands(self, run: range, pitch: float) -> list[range]:
        """The run, cut wherever white goes across both sides."""
        cuts = [run.start]
        for number in run[1:]:
            if self.rows[number][0].y - self.rows[number - 1][0].y > BREAK * pitch:
                cuts.append(number)
        return [range(start, stop) for start, stop in pairwise([*cuts, run.stop])]

    def _sections(self, run: range, left: Column, right: Column) -> Iterator[range]:
        """The run without its lists of details, cut above each heading of both sides."""
        start = run.start
        for band in self._bands(run, left.pitch):
            before, after = self._halves(band.start)
            is_short = bool(before) and not after and before[-1].right < left.right - left.height
            is_heading = is_short and not prose.runs_on(before, self._halves(band[:2][-1])[0])
            if self._is_list_of_details(band):
                yield range(start, band.start)
                start = band.stop
            elif is_heading and _heads_both(before[0].y, left, right):
                yield range(start, band.start)
                start = band.start
        yield range(start, run.stop)

    def _is_list_of_details(self, band: range) -> bool:
        """Such as an address beside an invoice's number and date."""
        pairs = [halves for halves in map(self._halves, band) if all(halves)]
        sides = self._sides(band)
        if len(pairs) < 2 or not sides:
            return False
        has_sentences = any(prose.ends_a_sentence(half) for pair in pairs for half in pair)
        return not has_sentences and not any(side.wrapped_lines for side in sides)

    def _is_table(self, section: range) -> bool:
        if not (sides := self._sides(section)):
            return False
        columns = _columns(self.rows[section.start : section.stop])
        has_cells = any(prose.are_cells(*pair) for pair in [sides, *pairwise(columns)])
        return has_cells or self._is_ruled(section, *sides)

    def _is_ruled(self, section: range, left: Column, right: Column) -> bool:
        """A line goes through the text and is not the only one. A box around it is no table."""
        body = [line[0].y for line in left.wrapped_lines + right.wrapped_lines]
        if not body:
            return False
        top, bottom = min(body), max(body) + left.pitch
        inner, near = set(), set()
        for rule in self.rules():
            reaches_gutter = rule.left < right.left - 1 and rule.right > left.right + 1
            is_long = rule.right - rule.left > INDENT * left.height
            if (
                reaches_gutter
                and is_long
                and top - 2 * left.pitch < rule.y < bottom + 2 * left.pitch
            ):
                rows_above = sum(self.rows[number][0].y < rule.y for number in section)
                near.add(rows_above)
                if top < rule.y < bottom:
                    inner.add(rows_above)
        return bool(inner) and len(near) >= 2

    def _between_holes(self, section: range, left: Column, right: Column) -> Iterator[range]:
        start = section.start
        for band in self._bands(section, left.pitch)[1:]:
            above, under = self.rows[band.start - 1][0].y, self.rows[band.start][0].y
            middle = (above + under) / 2
            if _is_in_a_hole(middle, left) or _is_in_a_hole(middle, right):
                yield range(start, band.start)
                start = band.start
        yield range(start, section.stop)

    def _trimmed(self, block: range, left: Column, right: Column) -> range:
        while block and self._belongs_together(block[0], left, right):
            block = block[1:]
        while block and self._belongs_together(block[-1], left, right):
            block = block[:-1]
        return block

    def _belongs_together(self, number: int, left: Column, right: Column) -> bool:
        """A label and its amount, or the two ends of a running header."""
        before, after = self._halves(number)
        if not before or not after:
            return False
        is_short = before[-1].right < left.left + 0.7 * left.width
        if is_short and before[-1].text.endswith(":") and not after[-1].text.endswith(":"):
            return not prose.is_wordy(after)
        is_far = after[0].left > right.left + 0.3 * right.width
        if is_far and not _starts_a_column(after, right):
            return True
        return prose.is_figure(after) and not after[-1].text.endswith(".")


def _starts_a_column(words: Row, side: Column) -> bool:
    """Such as the third, when the second has ended."""
    level = 0
    for line in side.lines:
        start = words[0].left - 0.3 * side.height
        has_word = any(0 <= word.left - start < 0.6 * side.height for word in line)
        level += has_word and _leaves_white(line, start - 0.3 * side.height, start)
    return level > len(side.lines) / 3 and level >= MIN_LINES


def _heads_both(y: float, left: Column, right: Column) -> bool:
    """Whether a short heading on the left starts a new section, and is not just the column's."""
    first, last = right.lines[0][0], right.lines[-1][0]
    above = [line for line in left.lines if line[0].y < y - 0.5 * left.height]
    if not above or y < first.y - 0.5 * left.pitch:
        return True
    if y < last.y + left.pitch:
        return _is_in_a_hole(y, right)
    # Under the end of the right side. If a sentence breaks off above it, that went on over there.
    if prose.is_wordy(above[-1]) and not prose.text_of(above[-1]).endswith(prose.STOPS):
        return True
    are_balanced = above[-1][0].y - last.y < HOLE * left.pitch
    return are_balanced and not first.text[0].islower()


def _is_in_a_hole(y: float, column: Column) -> bool:
    for above, under in column.breaks():
        if above < y < under:
            return under - above > HOLE * column.pitch
    return False


def _columns(rows: list[Row]) -> list[Column]:
    """The words between each two gutters."""
    words = sorted((word for row in rows for word in row), key=_LEFT)
    height = median(word.height for word in words)
    spaces = [word.left - before.right for row in rows for before, word in pairwise(row)]
    space = median(spaces or [0])
    strips: list[list[Word]] = [[]]
    reach = words[0].right
    for index, word in enumerate(words):
        white = word.left - reach
        # The spaces of a few justified or typewritten lines may fall under one another by chance.
        fellow = index + NO_CHANCE - 1
        is_an_edge = fellow < len(words) and words[fellow].left - word.left < 0.1 * height
        is_gutter = white > GUTTER * height and (is_an_edge or white > 1.5 * space)
        if is_gutter and not _are_markers(strips[-1]):
            strips.append([])
        strips[-1].append(word)
        reach = max(reach, word.right)
    return [Column(rows_of(strip)) for strip in strips]


def _are_markers(words: list[Word]) -> bool:
    """Bullets and the numbers of clauses, which belong to the text on their right."""
    return all(_MARKER.fullmatch(word.text) for word in words)
