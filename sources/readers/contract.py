"""What every reader takes and gives. Readers know nothing of Django or the database."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# Raise this when a reader gives a better text for files that it read before. Every stored source
# is then read again: see `sources/intake/rereading.py`.
EDITION = 2

MAX_BYTES = 50_000_000
MAX_MAILBOX_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 500_000_000  # all that comes out of one file, at every depth
MAX_PARTS = 2000  # attachments and archive members of one file
MAX_DEPTH = 10
MAX_PAGES = 2000
MAX_PIXELS = 120_000_000
MAX_CHARACTERS = 20_000_000
MAX_PICTURES = 20  # scanned pages of one file that are kept for a model to look at

LOCKED = "This PDF needs a password."
COLLECTIONS = ("mbox", "zip", "enex")  # the kinds whose members are sources by themselves
QUOTED, SIGNATURE = "quoted", "signature"

# Readers call these after each page. The sandbox uses that to tell slow from stuck.
on_progress: list[Callable[[], None]] = []


class Unreadable(Exception):
    """The message names the cause, for the person who added the file."""


@dataclass(frozen=True)
class Answer:
    """What a person said of one layout of a bank's table. Blank is not said."""

    positive: str = ""  # a positive amount is money "in" or "out"; or only "statement" or "table"
    order: str = ""  # of a date's parts: "dmy", "mdy" or "ymd"


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    password: str = ""
    show_page: int = 0  # of a PDF: only draw this page, and read nothing
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by layout


@dataclass
class Page:
    start: int  # in the document's text
    # Per word: start and end in the text, then left, top, right and bottom in ten-thousandths
    # of the page as it is shown.
    words: list[list[int]] = field(default_factory=list)
    picture: bytes | None = None  # an upright JPEG, of a scan or photo


@dataclass
class Document:
    kind: str
    text: str
    title: str = ""
    sender: str = ""
    date: datetime.date | None = None
    pages: list[Page] = field(default_factory=list)
    marks: list[tuple[int, int, str]] = field(default_factory=list)  # QUOTED or SIGNATURE spans
    attachments: list[File] = field(default_factory=list)
    collection: bool = False  # its attachments are unrelated, each a source by itself
    meta: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def progress() -> None:
    for listener in on_progress:
        listener()


def check_size(size: int) -> None:
    if size == 0:
        raise Unreadable("The file is empty.")
    if size > MAX_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
