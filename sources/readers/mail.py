"""Email (.eml): its headers and body as text, its attachments as files."""

import base64
import binascii
import datetime
import email
import hashlib
import mimetypes
import quopri
import re
from collections.abc import Sequence
from contextlib import suppress
from email import policy
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime

from brain.common.text import clean, one_line
from brain.language.dates import written_date
from sources.readers import image, signed
from sources.readers.contract import Document, File, Unreadable
from sources.readers.decoding import decode, encoding_of
from sources.readers.embedded import without_base64
from sources.readers.html import html_charset, html_text
from sources.readers.letters import parse_letter
from sources.readers.links import without_addresses
from sources.readers.mail_bodies import best_version, plain_text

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


def parsed(data: bytes) -> Message:
    return email.message_from_bytes(_bytes(data), policy=_POLICY)


def read(file: File) -> Document:
    message = parsed(file.data)
    headers = {name: header_text(message.get(name, "")) for name in _SHOWN}
    sent = _moment(headers["Date"])
    # The day as the sender saw it, which is what "tomorrow" in the text counts from.
    day = sent.date() if sent else written_date(headers["Date"])
    document = Document("email", "", one_line(headers["Subject"]), one_line(headers["From"]), day)
    body = clean(_body(message, document)).strip("\n").rstrip()
    digest = _digest(body, document.attachments)
    body, embedded = without_base64(body)
    document.attachments += embedded
    lines = [f"{name}: {value}" for name, value in headers.items() if value]
    lines += [f"Attachment: {attachment.name}" for attachment in document.attachments]
    head = "\n".join(lines) + "\n\n" if lines else ""
    document.text = (head + body).rstrip()
    related = header_text(f"{message['References']} {message['In-Reply-To']}")
    letter = parse_letter(body, headers["Subject"], is_mail=True, replies="<" in related)
    document.marks = [(a + len(head), b + len(head), kind) for a, b, kind in letter.marks]
    precedence = message.get("Precedence", "").lower()
    document.meta |= {
        "message_id": one_line(header_text(message.get("Message-ID", ""))),
        "references": list(dict.fromkeys(re.findall(r"<[^<>]{1,290}>", related)))[-100:],
        "sent_at": sent.isoformat() if sent else None,
        "bulk": "List-Unsubscribe" in message or precedence in ("bulk", "junk"),
        "digest": digest,
    }
    if letter.forwarded:
        document.meta["forwarded_by"] = document.sender
        document.sender, document.date = letter.sender, letter.date
    return document


def headers_of(block: str, names: Sequence[str]) -> dict[str, str]:
    start = re.search(r"^[!-9;-~]+:", block, re.MULTILINE)
    message = email.message_from_bytes(
        block[start.start() :].encode() if start else b"", policy=_POLICY
    )
    return {name: header_text(message[name]) for name in names if message[name]}


def _digest(body: str, attachments: list[File]) -> str:
    """The same for one mail in different encodings, or saved by different programs."""
    words = re.sub(r"<(?:https?|mailto):[^>]*>|[\W_]", "", without_addresses(body)).encode()
    files = sorted(hashlib.sha256(each.data).digest() for each in attachments)
    return hashlib.sha256(b"".join([words, *files])).hexdigest()


def _bytes(data: bytes) -> bytes:
    """Undo what an editor may have done to a saved mail."""
    encoding = encoding_of(data[:2000])
    if encoding.lower().startswith(("utf-16", "utf-32", "utf-8-sig")):
        data = data.decode(encoding, "replace").encode()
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
            return best_version(texts)
        return "\n\n".join(texts)
    if kind in _SIGNATURES:
        return ""
    data, name = payload(part), _filename(part)
    if kind.endswith("pkcs7-mime"):
        with suppress(Unreadable, ValueError):  # else it is kept as an attachment, with the cause
            return _body(
                email.message_from_bytes(signed.signed_content(data), policy=_POLICY), document
            )
    attached = part.get_content_disposition() == "attachment"
    readable = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if readable and not name and not attached and not data.startswith(b"%PDF-"):
        text = decode(data, part.get_content_charset() or html_charset(data))
        return html_text(text) if kind == "text/html" else plain_text(_unflowed(text, part))
    file = File(name or f"attachment{mimetypes.guess_extension(kind) or ''}", data)
    embedded = not attached and ("Content-ID" in part or "Content-Disposition" in part)
    if image.matches(file) and image.is_ornament(file, embedded):
        document.meta.setdefault("ornaments", []).append(file.name)
    elif file not in document.attachments:
        document.attachments.append(file)
    return ""


def _unflowed(text: str, part: Message) -> str:
    """In flowed text, a line that ends in a space goes on in the next."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    rows: list[str] = []
    for row in clean(text).split("\n"):
        if (
            rows
            and rows[-1].endswith(" ")
            and rows[-1] != "-- "
            and ">" not in (rows[-1][0], row[:1])
        ):
            rows[-1] = rows[-1][:-1] + joint + row
        else:
            rows.append(row)
    return "\n".join(rows)


def payload(part: Message) -> bytes:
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
    return one_line(re.split(r"[/\\]", header_text(text))[-1])


def header_text(value: str) -> str:
    joined = re.sub(r"(?<=\?=)\s+(?==\?)", "", value)
    # A character may be split over two encoded words, so each run is decoded as one.
    text = re.sub(f"(?:{_ENCODED_WORD.pattern})+", _encoded_words, joined, flags=re.IGNORECASE)
    return one_line(text, len(text))


def _encoded_words(run: re.Match[str]) -> str:
    pieces: list[tuple[str, bytes]] = []
    for label, encoding, letters in _ENCODED_WORD.findall(run[0]):
        try:
            if encoding in "bB":
                data = base64.b64decode(letters + "==")
            else:
                data = quopri.decodestring(letters.encode(), header=True)
        except ValueError:
            return run[0]
        if pieces and pieces[-1][0] == label:
            data = pieces.pop()[1] + data
        pieces.append((label, data))
    return "".join(decode(data, label) for label, data in pieces)


def _moment(value: str) -> datetime.datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return (
        moment.replace(tzinfo=moment.tzinfo or datetime.UTC) if 1900 < moment.year < 9000 else None
    )
