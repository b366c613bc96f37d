"""Whether text that stands side by side is columns of prose, or the cells of a table."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from sources.readers.layout import Row

MIN_LINES = 3
MIN_WIDTH = 7  # of a column, in heights of its text
BREAK = 1.25  # a step of more line distances than this leaves white between paragraphs
STOPS = (".", ":", "!", "?", "。")
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[)\"'”’»]*[.!?](?:\s|$)|[。！？]")
_NEW_SENTENCE = re.compile(r"[^\W\d_]{5}[.!?] [A-ZÀ-Ý]")  # a shorter word may be an abbreviation
_WITHOUT_SPACES = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")


@dataclass
class Column:
    lines: list[Row]

    def __post_init__(self) -> None:
        self.left = min(line[0].left for line in self.lines)
        self.right = max(line[-1].right for line in self.lines)
        self.width = self.right - self.left
        self.height = median(line[0].height for line in self.lines)
        self.pitch = pitch_of(self.lines)

    def is_full(self, line: Row, following: Row) -> bool:
        """The line ends because there was no room for the next word."""
        next_word = following[0].right - following[0].left
        return line[-1].right + next_word > self.left + 0.8 * self.width

    @cached_property
    def wrapped_lines(self) -> list[Row]:
        """Those that break off in mid-sentence, and go on in the next."""
        has_sentences, flows = any(map(ends_a_sentence, self.lines)), self._flows()
        wrapped = []
        for line, following in pairwise(self.lines):
            is_next = following[0].y - line[0].y < BREAK * self.pitch
            if not is_next or not self.is_full(line, following):
                continue
            if (flows and _is_open(line)) or runs_on(line, following, has_sentences):
                wrapped.append(line)
        return wrapped

    def _flows(self) -> bool:
        """Rows of a table are not justified, and start no sentence in mid-line."""
        flush = set()
        for line in self.lines:
            if _NEW_SENTENCE.search(text_of(line)) and _is_open(line):
                return True
            spare = self.width - (line[-1].right - line[0].left)
            if spare < 0.1 * self.height and not line[-1].text[-1].isdigit():
                flush.add(text_of(line))
        return len(flush) >= max(MIN_LINES, len(self.lines) / 2)

    def is_prose(self) -> bool:
        if len(self.lines) < MIN_LINES or self.width < MIN_WIDTH * self.height:
            return False
        if sum(map(_ends_in_a_cell_of_figures, self.lines)) > 0.3 * len(self.lines):
            return False
        return len(self.wrapped_lines) >= 0.25 * len(self.lines)

    def is_the_end_of_prose(self) -> bool:
        """The line or two that did not fit in the column before."""
        first = self.lines[0]
        carries_on = first[0].text[0].islower() or bool(self.wrapped_lines)
        return len(self.lines) < MIN_LINES and is_wordy(first) and carries_on

    def breaks(self) -> list[tuple[float, float]]:
        """The places of the lines above and under each white between paragraphs."""
        found = []
        for line, following in pairwise(self.lines):
            if following[0].y - line[0].y > BREAK * self.pitch:
                found.append((line[0].y, following[0].y))
        return found

    def also_breaks(self, above: float, under: float) -> bool:
        """Whether a paragraph ends here too, between these two places."""
        for line, following in pairwise(self.lines):
            if min(under, following[0].y) - max(above, line[0].y) > BREAK * self.pitch:
                return True
            if abs(following[0].y - under) < 0.3 * self.height:
                return not runs_on(line, following) and following[0].text[0].isupper()
        return False


def are_prose(columns: list[Column]) -> bool:
    *others, last = columns
    if not others or not all(column.is_prose() for column in others):
        return False
    widths = [column.width for column in others]
    if last.is_prose():
        widths.append(last.width)
    elif not last.is_the_end_of_prose() or not _starts_level(others[-1], last):
        return False
    wrapped = sum(len(column.wrapped_lines) for column in columns)
    # Labels that wrap stand in a much narrower column than what they label.
    return wrapped >= MIN_LINES and min(widths) > 0.4 * max(widths)


def are_cells(left: Column, right: Column) -> bool:
    """In a table both sides start anew together, and the shorter cell leaves a hole."""
    shared = [each for each in left.breaks() if right.also_breaks(*each)]
    shared += [each for each in right.breaks() if left.also_breaks(*each)]
    if len(shared) < 0.8 * (len(left.breaks()) + len(right.breaks())):
        return False
    starts = {round(under / left.pitch) for _, under in shared}
    return len(starts) >= 2 and (_has_a_hole(left, right) or _has_a_hole(right, left))


def pitch_of(lines: list[Row]) -> float:
    """The distance between the lines of a paragraph."""
    steps = sorted(following[0].y - line[0].y for line, following in pairwise(lines))
    height = median(line[0].height for line in lines)
    if not steps:
        return 1.2 * height
    return min(max(steps[len(steps) // 4], 0.5 * height), 3.5 * height)


def text_of(line: Row) -> str:
    return " ".join(word.text for word in line)


def is_wordy(line: Row) -> bool:
    text = text_of(line)
    has_words = len(line) >= 3 or len(_WITHOUT_SPACES.findall(text)) >= 8
    return has_words and sum(map(str.isalpha, text)) > 0.5 * len(text)


def is_figure(words: Row) -> bool:
    text = text_of(words)
    return sum(map(str.isdigit, text)) > 0 and sum(map(str.isalpha, text)) <= 3


def ends_a_sentence(line: Row) -> bool:
    """Anywhere in the line."""
    return bool(_SENTENCE_END.search(text_of(line)))


def runs_on(line: Row, following: Row, has_sentences: bool = False) -> bool:
    if not following or following[0] is line[0]:
        return False
    text, start = text_of(line), following[0].text[0]
    if not _is_open(line):
        return False
    if start.isalpha() and not start.isupper():
        return has_sentences or len(line) >= 5
    # German nouns, names and small print in capitals start a line like a new row of a table.
    ends_open = line[-1].text[0].islower() or text.endswith((",", "-"))
    return has_sentences and (ends_open or (text.isupper() and len(line) >= 5))


def _is_open(line: Row) -> bool:
    return is_wordy(line) and not line[-1].text.endswith(STOPS)


def _ends_in_a_cell_of_figures(line: Row) -> bool:
    for index in range(len(line) - 1, 0, -1):
        if line[index].left - line[index - 1].right > 1.5 * line[index].height:
            return is_figure(line[index:])
    return False


def _starts_level(left: Column, right: Column) -> bool:
    return abs(right.lines[0][0].y - left.lines[0][0].y) < 2.5 * left.pitch


def _has_a_hole(column: Column, beside: Column) -> bool:
    margin = 0.4 * column.pitch
    for above, under in column.breaks():
        if any(above + margin < line[0].y < under - margin for line in beside.lines):
            return True
    return False
