"""S/MIME's opaque signatures (smime.p7m). The content is taken out, not verified."""

from asn1crypto import cms

from sources.readers.contract import Document, File, Unreadable

_PKCS7 = bytes.fromhex("06092a864886f70d0107")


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
