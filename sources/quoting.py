"""Quoted history that the earlier mails of a thread already hold."""

import re
from collections.abc import Iterator, Sequence

from sources.models import Reading, Source
from sources.readers.contract import QUOTED
from sources.readers.letters import is_scaffolding
from sources.selectors import thread_of

KEPT = 2000  # characters at the start of the history, which show what is being answered
SHORTEST_REPEAT = 1000
COMPARED = 2  # mails. Each holds the history before it too.
_NOT_LETTERS = re.compile(r"[\W_]+")


class Said:
    """By its letters alone, since quoting wraps lines anew."""

    def __init__(self, mails: Sequence[Source]) -> None:
        readings = Reading.objects.filter(source__in=mails).order_by("-created_at")
        self._letters = _letters("".join(readings.values_list("text", flat=True)))
        self._at = 0

    def has(self, line: str) -> bool:
        """Also if it is only "On Monday, Sam wrote:" or the like."""
        wanted = _letters(line)
        at = self._letters.find(wanted, self._at)  # most lines follow the one before
        if at < 0:
            at = self._letters.find(wanted, 0, self._at + len(wanted))
        if at >= 0:
            self._at = at
        return at >= 0 or is_scaffolding(line.lstrip("> "))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def repeats_in(reading: Reading) -> list[tuple[int, int]]:
    """The long stretches of its quoted history that can be read in earlier mails."""
    quoted = [(start, end) for start, end, kind in reading.marks if kind == QUOTED]
    if sum(end - start for start, end in quoted) < KEPT + SHORTEST_REPEAT:
        return []
    thread = thread_of(reading.source)
    if reading.source not in thread:
        return []
    said = Said(thread[: thread.index(reading.source)][-COMPARED:])
    repeats = []
    for start, end in quoted:
        if start == quoted[0][0]:
            start = reading.text.find("\n", start + KEPT, end) + 1 or end
        for run in _runs(reading.text, start, end, said):
            if run[1] - run[0] >= SHORTEST_REPEAT:
                repeats.append(run)
    return repeats


def _runs(text: str, start: int, end: int, said: Said) -> Iterator[tuple[int, int]]:
    at = start
    for line in text[start:end].splitlines(keepends=True):
        if not said.has(line.rstrip()):
            yield start, at
            start = at + len(line)
        at += len(line)
    yield start, at
