"""Zip archives, and the guarded opening of the Office formats that are zips too."""

import io
import zipfile
import zlib
from contextlib import suppress

from brain.common.text import one_line
from sources.readers import contract
from sources.readers.contract import Document, File, Unreadable

OTHER_DOCUMENT = "This kind of document cannot be read. Save it as a PDF, and add that."


def matches(file: File) -> bool:
    return file.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def holds(file: File, prefix: str) -> bool:
    return matches(file) and any(name.startswith(prefix) for name in opened(file).namelist())


def opened(file: File) -> zipfile.ZipFile:
    """The sizes can be trusted, because zipfile never unpacks more than a member declares."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    if sum(member.file_size for member in archive.infolist()) > contract.MAX_UNPACKED_BYTES:
        limit = contract.MAX_UNPACKED_BYTES // 10**6
        raise Unreadable(f"It unpacks to more than the limit of {limit} MB.")
    if len(archive.infolist()) > contract.MAX_PARTS:
        raise Unreadable(f"It holds more than the limit of {contract.MAX_PARTS:,} files.")
    return archive


def read(file: File) -> Document:
    archive = opened(file)
    if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
        raise Unreadable(OTHER_DOCUMENT)
    document, names = Document("zip", "", collection=True), []
    for member in archive.infolist():
        path = _name(member)
        if (
            member.is_dir()
            or path.startswith("__MACOSX/")
            or path.endswith((".DS_Store", "Thumbs.db"))
        ):
            continue
        names.append(path)
        if member.flag_bits & 1:
            document.warnings.append(f"{path} needs a password, and was not read.")
        elif member.file_size > contract.MAX_BYTES:
            document.warnings.append(f"{path} is over the size limit, and was not read.")
        else:
            try:
                document.attachments.append(File(path.rpartition("/")[2], archive.read(member)))
            except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError):
                document.warnings.append(f"{path} could not be unpacked.")
    if not document.attachments:
        raise Unreadable(" ".join(document.warnings[:3]) or "The archive is empty.")
    document.text = "\n".join(["An archive of these files:", *names])
    return document


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return one_line(name.replace("\\", "/"))
