"""Mailbox files, read as a stream so that their size does not matter."""

import io
import re
from collections.abc import Iterator
from typing import IO

from sources.readers import contract
from sources.readers.contract import Document, File, Unreadable

# "From sender date". A body line that merely starts with "From " has no timestamp in it.
_SEPARATOR = re.compile(
    rb"From (?:(?=.*\b\d{4}\b)\S* .*\d\d?:\d\d:\d\d.*|\S* +\w{3} \w{3} +\d+ \d+:\d+ .*"
    rb"|-? ?|\S+@\S+ ?)\r?\n"
)
_HEADER = re.compile(rb"[!-9;-~]+:")
_PIECE = 65_536


def _starts_mailbox(head: bytes) -> bool:
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    first = _SEPARATOR.match(head)
    return bool(first and _HEADER.match(head, first.end()))


def matches(file: File) -> bool:
    """One message with a "From " line on top is simply a mail."""
    if not _starts_mailbox(file.data[:2000]):
        return False
    found = messages(io.BytesIO(file.data))
    return bool(next(found, None) and next(found, None))


def read(file: File) -> Document:
    found = list(messages(io.BytesIO(file.data)))
    return Document(
        "mbox", f"A mailbox of {len(found)} messages.", attachments=found, collection=True
    )


def is_large_mailbox(stream: IO[bytes]) -> bool:
    """Too large to keep whole, so only its messages are kept. Leaves the stream at its start."""
    if not stream.seekable():
        return False
    head, size = stream.read(2000), stream.seek(0, io.SEEK_END)
    stream.seek(0)
    if size <= contract.MAX_BYTES or not _starts_mailbox(head):
        return False
    if size > contract.MAX_MAILBOX_BYTES:
        raise Unreadable(
            f"The mailbox is larger than the limit of {contract.MAX_MAILBOX_BYTES // 10**9} GB."
        )
    return True


def whole(stream: IO[bytes]) -> bytes:
    """Enough to tell that it is over the limit, if it is."""
    return stream.read(contract.MAX_BYTES + 1)


def messages(stream: IO[bytes]) -> Iterator[File]:
    """A message that is over the size limit comes out cut just past it."""
    number, message, held = 0, bytearray(), b""
    for line in iter(lambda: stream.readline(_PIECE), b""):
        if held and _HEADER.match(line):
            if number:
                yield _message(number, message)
            number, message, held = number + 1, bytearray(), b""
        if len(message) <= contract.MAX_BYTES:
            message += held
        held = b""
        if _SEPARATOR.fullmatch(line if number else line.removeprefix(b"\xef\xbb\xbf")):
            held = line  # a separator only if a header follows
        elif len(message) <= contract.MAX_BYTES:
            message += line[1:] if re.match(rb">+From ", line) else line
    if number:
        yield _message(number, message + held)


def _message(number: int, data: bytearray) -> File:
    blank = b"\r\n" if data.endswith(b"\r\n\r\n") else b"\n" if data.endswith(b"\n\n") else b""
    oversize = len(data) > contract.MAX_BYTES
    return File(f"message-{number}.eml", bytes(data if oversize else data.removesuffix(blank)))
