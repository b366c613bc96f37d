"""winmail.dat, in which Outlook packs a message's body and attachments."""

import logging

from tnefparse import TNEF

from brain.common.text import clean
from sources.readers import mail
from sources.readers.contract import Document, File
from sources.readers.decoding import decode
from sources.readers.outlook import as_mail, body_of
from sources.readers.rtf import rtf_text

logging.getLogger("tnefparse").setLevel(logging.ERROR)
_SUBJECT, _CONTENT_ID = 0x0037, 0x3712


def matches(file: File) -> bool:
    return file.data.startswith(b"\x78\x9f\x3e\x22")


def read(file: File) -> Document:
    packed = TNEF(file.data, do_checksum=False)

    def text(value: bytes | str | None) -> str:
        return clean(
            decode(value.rstrip(b"\0"), packed.codepage)
            if isinstance(value, bytes)
            else value or ""
        )

    subjects = [each.data for each in packed.msgprops if each.name == TNEF.ATTSUBJECT]
    subjects += [each.data for each in packed.mapiprops if each.name == _SUBJECT]
    body = body_of(text(packed.body), text(packed.htmlbody))
    parts = []
    for each in packed.attachments:
        each._name = text(each._name)  # the library would insist on UTF-8
        embedded = any(attribute.name == _CONTENT_ID for attribute in each.mapi_attrs)
        parts.append((File(text(each.long_filename()), each.data), embedded))
    headers = {"Subject": text(subjects[0]) if subjects else ""}
    document = mail.read(File("", as_mail(headers, body or rtf_text(packed.rtfbody or b""), parts)))
    document.kind = "winmail"
    return document
