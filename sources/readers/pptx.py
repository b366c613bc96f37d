"""PowerPoint presentations: each slide that is shown, with its tables and speaker notes."""

from sources.readers import archive
from sources.readers.contract import Document, File


def matches(file: File) -> bool:
    return archive.holds(file, "ppt/presentation")


def read(file: File) -> Document:
    from sources.readers.office import powerpoint, slides

    package = archive.opened(file)
    return slides.document_of("pptx", powerpoint.slides_of(package), package)
