"""Contacts (.vcf), as vCard 2.1, 3 and 4: a labelled line for each detail."""

import io
import quopri
import re
from typing import Any

from brain.common.text import clean, one_line
from sources.readers.contract import Document, File, Unreadable, progress
from sources.readers.decoding import decode, encoding_of

_START = re.compile(r"\s*BEGIN:VCARD\s*$", re.IGNORECASE | re.MULTILINE)
_CARD = re.compile(r"^BEGIN:VCARD.*?(?=^BEGIN:VCARD|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_FOLD_IN_A_LETTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
# Phones wrap a photo's base64 in ways that no rule allows, but none of its lines has a colon.
_BINARY = re.compile(
    r"^(?:(?:\w+\.)?(?:PHOTO|LOGO|SOUND|KEY)[;:]|[^:\n]*(?:BASE64|ENCODING=b)[;:])"
    r".*\n(?:[^:\n]*\n)*",
    re.IGNORECASE | re.MULTILINE,
)
_OWN_TYPE = re.compile(r";X-CUSTOM\([^)\n]*\)")  # Android's, in a syntax of its own
# vobject knows the name of this encoding only in capitals.
_QUOTED_PRINTABLE = re.compile(r"(?<=[;=])quoted-printable(?=[;:])", re.IGNORECASE)
_LABELS = {
    "FN": "Name",
    "N": "Name",
    "NICKNAME": "Nickname",
    "ORG": "Organisation",
    "TITLE": "Title",
    "ROLE": "Role",
    "TEL": "Phone",
    "EMAIL": "Email",
    "ADR": "Address",
    "LABEL": "Address",
    "URL": "Link",
    "BDAY": "Birthday",
    "ANNIVERSARY": "Anniversary",
    "X-ABDATE": "Date",
    "RELATED": "Related",
    "X-ABRELATEDNAMES": "Related",
    "IMPP": "Chat",
    "X-SOCIALPROFILE": "Profile",
    "CATEGORIES": "Groups",
    "NOTE": "Note",
}
_FOR_PROGRAMS = re.compile(
    r"VERSION|PRODID|REV|UID|CLASS|PROFILE|SORT-STRING|CLIENTPIDMAP|XML"
    r"|X-(?:AB|ADDRESSING|ANDROID|APPLE|EVOLUTION|IMAGE|IRMC|MS|SHARED-PHOTO).*|VND-.*"
)
_SAYS_NOTHING = {"", "pref", "internet", "voice", "quoted-printable", "8bit"}


def matches(file: File) -> bool:
    head = file.data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # also in UTF-16
    return bool(_START.match(clean(head.decode("latin-1"))))


def read(file: File) -> Document:
    document, blocks = Document("vcard", ""), []
    text = clean(decode(_FOLD_IN_A_LETTER.sub(b"", file.data)))
    for number, source in enumerate(_CARD.findall(_BINARY.sub("", text.strip() + "\n")), 1):
        card, is_whole = _parsed(source)
        if not is_whole:
            document.warnings.append(f"Contact {number} is damaged, and was not read in full.")
        if card and (lines := _lines(card)):
            blocks.append(lines)
        progress()
    if not blocks:
        raise Unreadable(" ".join(["The file holds no text.", *document.warnings[:3]]))
    document.text = "\n\n".join("\n".join(lines) for lines in blocks)
    if len(blocks) == 1:
        document.title = one_line(blocks[0][0].partition(": ")[2])
    return document


def _parsed(source: str) -> tuple[Any, bool]:
    """The card, and whether all its lines could be read. vobject would give up at the first."""
    from vobject import base

    errors = (base.VObjectError, ValueError, LookupError)
    source = _QUOTED_PRINTABLE.sub(lambda match: match[0].upper(), source)
    lines, is_whole = [], True
    for line, _ in base.getLogicalLines(io.StringIO(_OWN_TYPE.sub("", source)), allowQP=True):
        try:
            line = _with_charset(line.rstrip())
            base.textLineToContentLine(line)
            lines.append(line)
        except errors:
            is_whole = False
    try:
        return base.readOne("\n".join(lines), allowQP=True), is_whole
    except errors:
        return None, False


def _with_charset(line: str) -> str:
    head, _, value = line.partition(":")
    if "QUOTED-PRINTABLE" not in head or "CHARSET" in head.upper():
        return line
    return f"{head};CHARSET={encoding_of(quopri.decodestring(value.encode()))}:{value}"


def _lines(card: Any) -> list[str]:
    # Apple gives a detail its label in a second line, of the same group.
    own_labels = {each.group: each.value for each in card.contents.get("x-ablabel", [])}
    lines = []
    labels = dict(_LABELS)
    for name in map(str.upper, card.contents):
        if not _FOR_PROGRAMS.fullmatch(name):
            labels.setdefault(name, name.removeprefix("X-").capitalize())
    for name, label in labels.items():
        for detail in card.contents.get(name.lower(), []):
            kinds = [*detail.params.get("TYPE", []), *detail.singletonparams]
            kinds = ",".join(kinds).lower().split(",")
            kinds.append(own_labels.get(detail.group, "").strip("_$!<>"))
            said = ", ".join(kind for kind in kinds if kind not in _SAYS_NOTHING)
            if text := _text(detail.value):
                lines.append(f"{label} ({said}): {text}" if said else f"{label}: {text}")
    return list(dict.fromkeys(map(clean, lines)))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if hasattr(value, "street"):
        town = f"{_text(value.code)} {_text(value.city)}"
        return _text([value.box, value.extended, value.street, town, value.region, value.country])
    if isinstance(value, bytes):
        return ""
    text = one_line(str(value), 50_000).replace("\\:", ":")  # Google escapes colons too
    return text.removeprefix("tel:").removeprefix("mailto:")
