"""The parts of a mail's text: what is new, forwarded, quoted history or signature."""

import datetime
import re
from dataclasses import dataclass, field

from brain.language.lexicon import MAIL, MAIL_BY_LOCALE, either
from sources.readers.contract import QUOTED, SIGNATURE
from sources.readers.letter_heads import (
    RULE,
    Head,
    announces_forward,
    attribution,
    header_block,
    unknown_header_block,
)
from sources.readers.letter_heads import is_scaffolding as is_scaffolding

# As mail servers and lists add them to a subject.
_TAGS = rf"(?:\s*(?:\[[^]]*\]|{either(MAIL.external_tags)}\s*:))*\s*"
FORWARD_PREFIX = re.compile(rf"{_TAGS}{either(MAIL.forward_prefixes)}\s*:", re.IGNORECASE)
PREFIXES = re.compile(
    rf"^(?:{_TAGS}{either(MAIL.reply_prefixes, MAIL.forward_prefixes)}\s*:)+\s*", re.IGNORECASE
)
_REPLY_PREFIX = re.compile(rf"{_TAGS}({either(MAIL.reply_prefixes)})\s*:", re.IGNORECASE)
_PASSING_ON = re.compile(rf"\b{either(MAIL.passing_on)}", re.IGNORECASE)
_CLOSING = re.compile(
    rf"{either(MAIL.closings)}[,.!]?|--|{either(MAIL.sent_from_device)}", re.IGNORECASE
)
_NEWS = re.compile(r"p\.? ?s\b|n\.?b\b|.*(?:[€$£]\s?\d|\d\s?(?:€|eur))", re.IGNORECASE)
MAX_SIGNATURE_LINES = 15


@dataclass
class Letter:
    """The headers are those of the innermost forwarded message, or those pasted on top."""

    sender: str = ""
    title: str = ""
    date: datetime.date | None = None
    forwarded: bool = False
    marks: list[tuple[int, int, str]] = field(default_factory=list)


def parse_letter(text: str, subject: str = "", *, is_mail: bool, replies: bool = False) -> Letter:
    """In a text that shows no sign of being mail, nothing is marked."""
    return _Walk(text, subject, is_mail, replies).letter()


class _Walk:
    """Goes down the lines, and into each forwarded message that it meets."""

    def __init__(self, text: str, subject: str, is_mail: bool, replies: bool) -> None:
        self.text, self.raw = text, text.split("\n")
        self.rows = [row.replace("\xa0", " ").lstrip("> \t").rstrip() for row in self.raw]
        self.depths = [row[: len(row) - len(row.lstrip("> "))].count(">") for row in self.raw]
        self.kinds = [""] * len(self.rows)
        self.found = Letter()
        self.is_mail = is_mail
        self.introduced = False  # some history was, so ">" means quoting from here on
        self._enter(subject, replies, depth=0)

    def _enter(self, subject: str, replies: bool, depth: int) -> None:
        """The lines that follow are those of the message with this subject."""
        self.subject, self.base = subject, depth
        self.announced = False
        self.says_forward = _says_forward(subject, self.text)
        self.is_reply = not self.says_forward and bool(replies or PREFIXES.match(subject))

    def letter(self) -> Letter:
        n = 0
        while n < len(self.rows):
            n = self._step(n)
        if self.is_mail:
            _mark_signature(self.rows, self.kinds)
            self.found.marks = _spans(self.raw, self.kinds)
        return self.found

    def _step(self, n: int) -> int:
        """Returns the line to go on from."""
        rows, depth = self.rows, self.depths[n]
        if not rows[n] and depth <= self.base:
            return n + 1
        if announces_forward(rows[n]) and depth <= self.base + 1 and not self.kinds[n - 1]:
            self.announced = self.is_mail = True
        headers = header_block(rows, n)
        headers = headers or unknown_header_block(rows, n, self.subject, self.announced)
        if headers:
            on_top = self._note_above(n)
            # Outlook puts the same headers above both. Only in a reply are they history.
            if self.announced or on_top or (self.is_mail and not self.is_reply):
                self._take(headers, forwarded=not on_top)
                self._enter(headers.title, False, depth)
                return n + headers.length
        if self.says_forward and not self.introduced and (after := self._forward_by_wrote(n)):
            return after
        if depth > self.base and not self.announced:
            if self.introduced or (self.is_mail and self.is_reply):
                self.kinds[n] = QUOTED  # elsewhere ">" may mean "more than"
            return n + 1
        if headers and (self.is_mail or RULE.fullmatch(rows[n - 1])):
            return self._mark_history(n, len(rows))
        return self._history_by_wrote(n) or n + 1

    def _note_above(self, n: int) -> bool:
        """Looks at what was typed above pasted headers. Returns whether there is nothing."""
        if self.is_mail or n >= 30:
            return False
        above = " ".join(row for row in self.rows[:n] if not RULE.fullmatch(row))
        # Pasted without a subject, only the note on top tells a forward from a reply.
        if len(above) < 300 and _PASSING_ON.search(above):
            self.announced = True
        return not above.strip()

    def _take(self, head: Head, *, forwarded: bool) -> None:
        self.found = Letter(head.sender, head.title, head.date, forwarded)
        self.is_mail = True

    def _forward_by_wrote(self, n: int) -> int | None:
        """Outlook for Mac introduces a forward as it does the history of a reply."""
        head = attribution(self.rows, n, expected=True)
        if not head or not head.sender or not self._is_stamped(n, head):
            return None
        self._take(head, forwarded=True)
        self.found.title = FORWARD_PREFIX.sub("", self.subject, count=1).strip()
        after = n + head.length
        self._enter(self.found.title, True, self._depth_from(after))
        return after

    def _history_by_wrote(self, n: int) -> int | None:
        before_quote = max(self.depths[n + 1 : n + 4], default=0) > self.base
        head = attribution(self.rows, n, expected=self.is_reply or before_quote)
        if not head:
            return None
        # Where ">" shows what is quoted, there may be answers between and below.
        if self._depth_from(n + head.length) > self.base:
            return self._mark_history(n, n + head.length)
        return self._mark_history(n, len(self.rows)) if self._is_stamped(n, head) else None

    def _is_stamped(self, n: int, head: Head) -> bool:
        """Prose can sound like an attribution too, but has no address or time of day."""
        line = " ".join(self.rows[n : n + head.length])
        return bool(re.search(r"@|\d:\d\d|\d{4}\D{1,8}\d\d?\.\d\d\b", line))

    def _depth_from(self, start: int) -> int:
        for n in range(start, len(self.rows)):
            if self.raw[n].strip():
                return self.depths[n]
        return self.base

    def _mark_history(self, n: int, end: int) -> int:
        start = n - 1 if n and RULE.fullmatch(self.rows[n - 1]) else n
        self.kinds[start:end] = [QUOTED] * (end - start)
        self.introduced = self.is_mail = True
        return end


def _says_forward(subject: str, text: str) -> bool:
    """The prefix "VS:" forwards in Danish and answers in Finnish. The text shows which."""
    if not FORWARD_PREFIX.match(subject):
        return False
    if not (reply := _REPLY_PREFIX.match(subject)):
        return True
    for words in MAIL_BY_LOCALE.values():
        its_words = rf"\b{either(words.sender_labels)}\*?:|\b{either(words.wrote)}"
        if reply[1].lower() in words.forward_prefixes and re.search(its_words, text, re.IGNORECASE):
            return True
    return False


def _mark_signature(rows: list[str], kinds: list[str]) -> None:
    """From a closing formula to the end, but not past a postscript or an amount."""
    own = [n for n, row in enumerate(rows) if row and not kinds[n]][-MAX_SIGNATURE_LINES:]
    start = next((n for n in own[1:] if _CLOSING.fullmatch(rows[n])), len(rows))
    for n in range(start, len(rows)):
        if kinds[n] or _NEWS.match(rows[n]) or RULE.fullmatch(rows[n]):
            break
        if announces_forward(rows[n]) or header_block(rows, n):
            break
        if attribution(rows, n, expected=True):  # of a forward, as history has its mark
            break
        kinds[n] = SIGNATURE


def _spans(raw: list[str], kinds: list[str]) -> list[tuple[int, int, str]]:
    spans: list[tuple[int, int, str]] = []
    at, previous = 0, ""
    for row, kind in zip(raw, kinds, strict=True):
        if row.strip():
            if kind:
                spans.append((spans.pop()[0] if kind == previous else at, at + len(row), kind))
            previous = kind
        at += len(row) + 1
    return spans
