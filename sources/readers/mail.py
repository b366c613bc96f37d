"""Email (.eml): its headers and body as text, its attachments as files."""

import base64
import binascii
import datetime
import email
import mimetypes
import quopri
import re
from contextlib import suppress
from email import policy
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime

from inscriptis import get_text

from areas.text import clean, one_line
from sources.readers.contract import Document, File, Unreadable
from sources.readers.decoding import decode, wide_encoding

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_TRANSPORT = {"message-id", "mime-version", "received", "return-path", "content-type"}
_FIRST_LINE = re.compile(rb"From \S|[!-9;-~]+:")
_ENCODED_WORD = re.compile(r"=\?([^?\s*]+)[^?\s]*\?([bq])\?([^?]*)\?=", re.IGNORECASE)
_SIGNATURES = {
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
}


class _RawHeaders(policy.Compat32):
    """Hands out headers undecoded. The stock parsers raise on some, and garble 8-bit text."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        text = decode(value.encode("utf-8", "surrogateescape"))
        return re.sub(r"\r?\n(?=[ \t])", "", text)


_POLICY = _RawHeaders(max_line_length=0)


def matches(file: File) -> bool:
    head = _bytes(file.data[:200_000])
    if not _FIRST_LINE.match(head):
        return False
    block = re.split(rb"\r?\n\r?\n", head, maxsplit=1)[0]
    names = {name.decode().lower() for name in re.findall(rb"^([!-9;-~]+):", block, re.MULTILINE)}
    # A few headers typed above a text do not make a mail file: that is read as it stands.
    saved = file.name.lower().endswith(".eml") or names & _TRANSPORT
    return bool(saved and names & {"from", "to", "subject", "date"})


def read(file: File) -> Document:
    data = _bytes(file.data)
    if data.startswith(b"From ") and re.search(rb"\n\r?\nFrom \S.*\n[!-9;-~]+:", data):
        raise Unreadable("This is a mailbox with several messages. Add them as .eml files.")
    message = email.message_from_bytes(data, policy=_POLICY)
    headers = {name: _header(message.get(name, "")) for name in _SHOWN}
    document = Document(
        kind="email",
        text="",
        title=one_line(headers["Subject"]),
        sender=one_line(headers["From"]),
        date=_date(headers["Date"]),
        meta={
            "message_id": _header(message.get("Message-ID", "")),
            "references": re.findall(
                r"<[^<>]+>", _header(f"{message['References']} {message['In-Reply-To']}")
            ),
            "bulk": "List-Unsubscribe" in message
            or message.get("Precedence", "").lower() in ("bulk", "junk"),
        },
    )
    body = _body(message, document)
    lines = [f"{name}: {value}" for name, value in headers.items() if value]
    lines += [f"Attachment: {attachment.name}" for attachment in document.attachments]
    document.text = clean("\n".join(lines) + "\n\n" + body).strip()
    return document


def _bytes(data: bytes) -> bytes:
    """Undo what an editor may have done to a saved mail."""
    if wide_encoding(data):
        data = decode(data).encode()
    return (data if b"\n" in data else data.replace(b"\r", b"\n")).lstrip()


def _body(part: Message, document: Document) -> str:
    """The text of a part. Whatever is not text is added to the document's attachments."""
    kind = part.get_content_type()
    if kind.startswith("multipart/") and part.is_multipart():
        if any("CloseBoundary" in type(defect).__name__ for defect in part.defects):
            document.warnings.append("The message is cut short, so part of it may be missing.")
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        texts = [text for child in children if (text := _body(child, document)).strip()]
        if kind == "multipart/alternative" and texts:
            # Plain text comes first and keeps quoting, but may only say "view this as HTML".
            fullest = max(texts, key=len)
            return fullest if len(texts[0]) < len(fullest) / 3 else texts[0]
        return "\n\n".join(texts)
    if kind in _SIGNATURES:
        return ""
    data, name = _payload(part), _filename(part)
    readable = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if readable and not name and part.get_content_disposition() != "attachment":
        text = decode(data, part.get_content_charset())
        return html_text(text) if kind == "text/html" else text
    extension = mimetypes.guess_extension(kind) or ""
    document.attachments.append(File(name or f"attachment{extension}", data))
    return ""


def html_text(html: str) -> str:
    lines = (line.rstrip() for line in get_text(clean(html)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def _payload(part: Message) -> bytes:
    encoding = part.get("Content-Transfer-Encoding", "").strip().lower()
    if part.is_multipart():
        inner = (each for each in part.get_payload() if isinstance(each, Message))
        as_sent = policy.SMTP.clone(refold_source="none")
        data = b"\n".join(each.as_bytes(policy=as_sent) for each in inner)
        # The standard forbids encoding an attached mail, so the parser has not undone it.
        if encoding == "base64":
            with suppress(binascii.Error):
                return base64.b64decode(data)
    else:
        if encoding == "quoted-printable":
            del part["Content-Transfer-Encoding"]  # decoded below
        decoded = part.get_payload(decode=True)
        data = decoded if isinstance(decoded, bytes) else b""
    if encoding == "quoted-printable":
        # Spaces added in transit would hide a soft line break from the decoder.
        return quopri.decodestring(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data))
    return data


def _filename(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    text = collapse_rfc2231_value(name, fallback_charset="utf-8")
    return one_line(re.split(r"[/\\]", _header(text))[-1])


def _header(value: str) -> str:
    joined = re.sub(r"(?<=\?=)\s+(?==\?)", "", value)
    # A character may be split over two encoded words, so each run is decoded as one.
    text = re.sub(f"(?:{_ENCODED_WORD.pattern})+", _encoded_words, joined, flags=re.IGNORECASE)
    return one_line(text, len(text))


def _encoded_words(run: re.Match[str]) -> str:
    pieces: list[tuple[str, bytes]] = []
    for label, encoding, payload in _ENCODED_WORD.findall(run[0]):
        try:
            if encoding in "bB":
                data = base64.b64decode(payload + "==")
            else:
                data = quopri.decodestring(payload.encode(), header=True)
        except ValueError:
            return run[0]
        if pieces and pieces[-1][0] == label:
            data = pieces.pop()[1] + data
        pieces.append((label, data))
    return "".join(decode(data, label) for label, data in pieces)


def _date(value: str) -> datetime.date | None:
    """The day as the sender saw it, which is what "tomorrow" in the text counts from."""
    try:
        return parsedate_to_datetime(value).date()
    except (ValueError, OverflowError):
        return None
