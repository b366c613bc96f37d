"""Finding the conversations in an export, one at a time, so that its size does not matter."""

import codecs
import json
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import IO, Any

from sources.readers import contract
from sources.readers.chats.chatgpt import CHATGPT
from sources.readers.chats.claude import CLAUDE
from sources.readers.chats.conversation import Program, Stored
from sources.readers.contract import Unreadable

PIECE = 262_144  # bytes that are read at once, and in which an export must show what it is
MAX_CONVERSATION = 100_000_000  # characters of JSON
FILE_NAME = re.compile(r"conversations(?:-\d+)?\.json")

_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_SIGNS = (
    (
        re.compile(r'"mapping"\s*:\s*\{\s*"[^"]+"\s*:\s*\{\s*"(?:id|message|parent|children)"'),
        CHATGPT,
    ),
    (re.compile(r'"chat_messages"\s*:\s*\[\s*[{\]]'), CLAUDE),
)
# Other programs use those words too.
_SPEAKER = re.compile(
    r'"author"\s*:\s*\{|"current_node"|"sender"\s*:\s*"(?:human|assistant)"|"account"'
)
_BETWEEN = re.compile(r"[\s,]*")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def program_of(stream: IO[bytes]) -> Program | None:
    """None if it is no export. Leaves the stream at its start."""
    if not stream.seekable():
        return None
    program = None
    with suppress(*_ZIP_FAULTS), closing(_files(stream)) as files:
        for file in files:
            if program := _program(file.read(PIECE)):
                break
    stream.seek(0)
    return program


def _program(head: bytes) -> Program | None:
    if not head[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"[", b"{")):
        return None
    text = head.decode(json.detect_encoding(head), "replace")
    if _OPENING.match(text) and _SPEAKER.search(text):
        for sign, program in _SIGNS:
            if sign.search(text):
                return program
    return None


def _files(stream: IO[bytes], may_nest: bool = True) -> Generator[IO[bytes], None, None]:
    """The file itself, or those of a zip that hold conversations."""
    stream.seek(0)
    is_zip = stream.read(4) == b"PK\x03\x04"
    stream.seek(0)
    if not is_zip:
        yield stream
        return
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda each: each.filename):
            *folders, name = member.filename.split("/")
            # An export through OpenAI's privacy portal is a zip of zips.
            is_inner = may_nest and name.startswith("Conversations") and name.endswith(".zip")
            if len(folders) <= 1 and (is_inner or FILE_NAME.fullmatch(name)):
                with archive.open(member) as file:
                    yield from _files(file, may_nest=False) if is_inner else [file]


def stored_conversations(stream: IO[bytes]) -> Iterator[Stored]:
    room = contract.MAX_MAILBOX_BYTES
    try:
        for file in _files(stream):
            for stored in _Items(file):
                if file.tell() > room:
                    limit = contract.MAX_MAILBOX_BYTES // 10**9
                    raise Unreadable(f"The export is larger than the limit of {limit} GB.")
                yield stored
            room -= file.tell()
    except UnicodeError as error:
        raise Unreadable(
            "The export is not in UTF-8. Use the file as it was downloaded."
        ) from error
    except _ZIP_FAULTS as error:
        raise Unreadable("The export is damaged or cut short. Download it again.") from error


class _Items:
    """Those of a JSON list, or the one object that a file holds. Raises ValueError."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        head = file.read(PIECE)
        self.decoder = codecs.getincrementaldecoder(json.detect_encoding(head))()
        self.text = self.decoder.decode(head).lstrip()
        self.position = 0

    def __iter__(self) -> Iterator[Stored]:
        if not self.text.startswith("["):
            yield self._item()
        else:
            self.position = 1
            while (character := self._next_character()) != "]":
                if not character:
                    raise ValueError("The list does not end.")
                yield self._item()
            self.position += 1
        if self._next_character():
            raise ValueError("More follows the list.")

    def _next_character(self) -> str:
        while True:
            if between := _BETWEEN.match(self.text, self.position):
                self.position = between.end()
            if self.position < len(self.text) or not self._read_more():
                return self.text[self.position : self.position + 1]

    def _item(self) -> Any:
        while True:
            try:
                item, self.position = json.JSONDecoder().raw_decode(self.text, self.position)
                return item
            except json.JSONDecodeError:
                if len(self.text) > MAX_CONVERSATION or not self._read_more():
                    raise

    def _read_more(self) -> bool:
        """As much again as is held, so that a long item is parsed only a few times."""
        rest = self.text[self.position :]
        data = self.file.read(max(PIECE, len(rest)))
        self.text, self.position = rest + self.decoder.decode(data), 0
        return bool(data)
