"""The slides of a pptx or odp as one document."""

import zipfile
from dataclasses import dataclass, field

from brain.common.text import clean
from sources.readers.contract import Document, Unreadable
from sources.readers.office.package import large_pictures, named


@dataclass
class Slide:
    is_hidden: bool
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)  # names of parts


def document_of(kind: str, slides: list[Slide], package: zipfile.ZipFile) -> Document:
    blocks, hidden, pictures = [], [], []
    for number, slide in enumerate(slides, 1):
        if slide.is_hidden:
            hidden.append(str(number))
            continue
        pictures += slide.pictures
        notes = ["Speaker notes:", *slide.notes] if slide.notes else []
        if slide.lines or notes:
            blocks.append("\n".join([f"Slide {number}", *slide.lines, *notes]))
    document = Document(kind, clean("\n\n".join(blocks)))
    document.attachments = large_pictures(package, pictures)
    if hidden:
        document.warnings.append(f"Hidden slides are left out: {named(hidden)}.")
    if not blocks and not document.attachments:
        raise Unreadable(" ".join(["The file holds no text.", *document.warnings]))
    return document
