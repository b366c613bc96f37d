"""What every reader takes and gives. Readers know nothing of Django or the database."""

import datetime
from dataclasses import dataclass, field
from typing import Any

MAX_BYTES = 50_000_000
MAX_PAGES = 2000
MAX_DEPTH = 10


class Unreadable(Exception):
    """The message names the cause, for the person who added the file."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    password: str = ""


@dataclass
class Document:
    kind: str
    text: str
    title: str = ""
    sender: str = ""
    date: datetime.date | None = None
    pages: list[int] = field(default_factory=list)  # where each page starts in the text
    attachments: list[File] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def check_size(size: int) -> None:
    if size == 0:
        raise Unreadable("The file is empty.")
    if size > MAX_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
