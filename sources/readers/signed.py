"""S/MIME's opaque signatures (smime.p7m). The content is taken out, not verified."""

import re
from contextlib import suppress

from asn1crypto import cms

from sources.readers.contract import Document, File, Unreadable

_PKCS7 = bytes.fromhex("06092a864886f70d0107")
_MIME_HEADERS = re.compile(
    rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){0,200}?content-type:\s*([\w/.+-]+)", re.IGNORECASE
)


def matches(file: File) -> bool:
    return file.data.startswith(b"\x30") and _PKCS7 in file.data[:20]


def read(file: File) -> Document:
    inner = File(file.name.removesuffix(".p7m") or "content", signed_content(file.data))
    return Document("signed", f"Signed: {inner.name}", attachments=[inner])


def signed_content(data: bytes) -> bytes:
    envelope = cms.ContentInfo.load(data)
    if envelope["content_type"].native != "signed_data":
        raise Unreadable("It is encrypted. Save a decrypted copy from your mail program.")
    content = envelope["content"]["encap_content_info"]["content"].native
    if not isinstance(content, bytes):
        raise Unreadable("It is a signature without the content that it signs.")
    return content


def signed_message(file: File) -> bytes | None:
    """The body and attachments, as MIME, if this attachment is the signed mail itself."""
    if ".eml" in file.name.lower():
        return None
    if matches(file):
        with suppress(Unreadable, ValueError):  # else it stays an attachment, with the cause
            content = signed_content(file.data)
            return content if _MIME_HEADERS.match(content) else None
        return None
    headers = _MIME_HEADERS.match(file.data[:100_000])
    if headers and headers[1].lower().endswith((b"multipart/signed", b"pkcs7-mime")):
        return file.data
    return None
