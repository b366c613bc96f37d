"""Several photos that are the pages of one document. They are kept unchanged, in a marked zip."""

import io
import zipfile
from collections.abc import Sequence

from brain.common.text import one_line
from sources.readers import archive, image
from sources.readers.contract import MAX_PICTURES, Document, File, Unreadable

MARK = b"The pages of one document."  # the zip's comment, which is its last bytes


def matches(file: File) -> bool:
    return file.data.startswith(b"PK") and file.data.endswith(MARK)


def read(file: File) -> Document:
    package = archive.opened(file)
    return image.pictures_read([package.read(member) for member in package.infolist()])


def joined(photos: Sequence[File]) -> File:
    """The same photos give the same bytes, so that adding them twice makes one source."""
    if len(photos) > MAX_PICTURES:
        raise Unreadable(f"One document can have {MAX_PICTURES} photos, and not {len(photos)}.")
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as package:
        package.comment = MARK
        for number, photo in enumerate(photos, 1):
            if not image.matches(photo):
                raise Unreadable(f"{photo.name} is no photo, so it cannot be a page.")
            name = one_line(photo.name, 150).replace("/", " ").replace("\\", " ")
            package.writestr(zipfile.ZipInfo(f"{number:02} {name}"), photo.data)
    return File(f"{len(photos)} photos.zip", output.getvalue())
