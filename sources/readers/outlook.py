"""Outlook's .msg, rewritten as a standard mail and read as one."""

import datetime
import hashlib
import re
import struct
from collections.abc import Mapping, Sequence
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime

import compressed_rtf
import olefile

from brain.common.text import clean, one_line
from sources.readers import mail, signed
from sources.readers.contract import MAX_DEPTH, Document, File, Unreadable
from sources.readers.decoding import decode
from sources.readers.html import html_text
from sources.readers.links import with_addresses_of, without_addresses
from sources.readers.rtf import rtf_text

_PROPERTIES = "__properties_version1.0"
_CHARSETS = {20127: "ascii", 28591: "cp1252", 28605: "iso-8859-15", 65001: "utf-8"}


def matches(file: File) -> bool:
    return file.data.startswith(olefile.MAGIC)


def read(file: File) -> Document:
    with olefile.OleFileIO(file.data) as ole:
        if ole.exists("EncryptedPackage"):
            raise Unreadable("This Office file needs a password. Save a copy without one.")
        if not ole.exists(_PROPERTIES):
            raise Unreadable("Old Office files cannot be read. Save it as .docx, .pptx or PDF.")
        return mail.read(File("", _Storage(ole, [], 32).as_mail()))


class _Storage:
    """A message, recipient or attachment: numbered properties, in a folder of the file."""

    def __init__(
        self, ole: olefile.OleFileIO, path: list[str], skip: int, charset: str = ""
    ) -> None:
        self.ole, self.path = ole, path
        table = self._stream(_PROPERTIES)[skip:]
        entries = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers = {
            tag: value if kind == 0x40 else value % 2**32 for kind, tag, value in entries
        }
        page = self.numbers.get(0x3FFD) or self.numbers.get(0x3FDE)
        self.charset = _CHARSETS.get(page, f"cp{page}") if page else charset

    def _stream(self, name: str) -> bytes:
        path = [*self.path, name]
        return self.ole.openstream(path).read() if self.ole.exists(path) else b""

    def binary(self, tag: int) -> bytes:
        return self._stream(f"__substg1.0_{tag:04X}0102")

    def text(self, *tags: int) -> str:
        for tag in tags:
            wide = self._stream(f"__substg1.0_{tag:04X}001F").decode("utf-16-le", "replace")
            if text := clean(
                wide
                or decode(self._stream(f"__substg1.0_{tag:04X}001E").rstrip(b"\0"), self.charset)
            ):
                return text
        return ""

    def children(self, prefix: str) -> list["_Storage"]:
        folders = self.ole.listdir(streams=False, storages=True)
        own = (p for p in folders if p[:-1] == self.path and p[-1].startswith(prefix))
        return [_Storage(self.ole, path, 8, self.charset) for path in sorted(own)]

    def address(self, name: int, *tags: int) -> str:
        # Inside Exchange, the plain address property holds a directory name instead.
        found = next((text for tag in tags if "@" in (text := self.text(tag))), "")
        return f"{self.text(name)} <{found}>" if found else self.text(name)

    def as_mail(self) -> bytes:
        if len(self.path) > 2 * MAX_DEPTH:
            raise Unreadable(f"It holds messages more than {MAX_DEPTH} levels deep.")
        people = self.children("__recip_")
        headers = {
            "From": self.address(0x0C1A, 0x5D01, 0x0C1F, 0x0065),
            **{
                name: ", ".join(
                    p.address(0x3001, 0x39FE, 0x3003)
                    for p in people
                    if p.numbers.get(0x0C15) == kind
                )
                or self.text(shown)
                for name, kind, shown in (("To", 1, 0x0E04), ("Cc", 2, 0x0E03))
            },
            "Date": _date(self.numbers.get(0x0039) or self.numbers.get(0x0E06)),
            "Subject": self.text(0x0037),
            "Message-ID": self.text(0x1035),
            "In-Reply-To": self.text(0x1042),
            "References": self.text(0x1039),
        }
        # The headers that it travelled with know the sender's time zone.
        sent = mail.headers_of(
            self.text(0x007D), ("Date", "Message-ID", "References", "List-Unsubscribe")
        )
        html = decode(self.binary(0x1013), self.charset) or self.text(0x1013)
        body = body_of(self.text(0x1000), html)
        if not body and (packed := self.binary(0x1009)):
            body = rtf_text(compressed_rtf.decompress(packed))
        return as_mail(
            headers | sent, body, [each.as_part() for each in self.children("__attach_")]
        )

    def as_part(self) -> tuple[File, bool]:
        name, inner = self.text(0x3707, 0x3704, 0x3001), [*self.path, "__substg1.0_3701000D"]
        if self.ole.exists([*inner, _PROPERTIES]):
            message = _Storage(self.ole, inner, 24, self.charset)
            return File(f"{message.text(0x0037) or 'message'}.eml", message.as_mail()), False
        return File(name, self.binary(0x3701)), bool(self.text(0x3712))


def _date(ticks: int | None) -> str:
    if not ticks or ticks > 2**61:
        return ""
    start = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
    return format_datetime(start + datetime.timedelta(microseconds=ticks // 10))


def body_of(plain: str, html: str) -> str:
    """Outlook makes the plain version itself, so it can lack only the links' addresses."""
    if not plain.strip():
        return html_text(html)
    return with_addresses_of(plain.strip(), html_text(html)) if "href" in html else plain.strip()


def as_mail(headers: Mapping[str, str], body: str, parts: Sequence[tuple[File, bool]]) -> bytes:
    """The same input gives the same bytes. A part is a file, and whether the body embeds it."""
    lines = (
        f"{name}: {Header(one_line(value, 10_000), 'utf-8').encode()}\n"
        for name, value in headers.items()
        if value.strip()
    )
    head = "".join(lines).encode()
    if len(parts) == 1 and (content := signed.signed_message(parts[0][0])):
        return head + _with_body(content, body)
    return head + _content(body, parts)


def _with_body(signed_content: bytes, body: str) -> bytes:
    """Outlook keeps all of a signed mail in one attachment. Its body mostly repeats the text."""
    text = mail.read(File("", signed_content)).text
    if set(re.findall(r"\w+", without_addresses(clean(body)))) <= set(re.findall(r"\w+", text)):
        return signed_content
    boundary = hashlib.sha256(signed_content).hexdigest().encode()
    pieces = [b"Content-Type: multipart/mixed; boundary=" + boundary + b"\n"]
    pieces += [b"\n" + _content(body, []), b"\n" + signed_content, b"--\n"]
    return (b"\n--" + boundary).join(pieces)


def _content(body: str, parts: Sequence[tuple[File, bool]]) -> bytes:
    message = EmailMessage()
    message.set_content(clean(body), cte="base64")
    for file, embedded in parts:
        how = "inline" if embedded else "attachment"
        name = one_line(file.name).replace("/", "-") or "attachment"
        message.add_attachment(
            file.data, "application", "octet-stream", filename=name, disposition=how
        )
    if parts:
        message.set_boundary(hashlib.sha256(clean(body).encode()).hexdigest())
    return message.as_bytes()
