"""Word documents, as they read with tracked changes accepted."""

import io
import re
import zipfile

from lxml import etree

from brain.common.text import clean
from sources.readers import archive
from sources.readers.contract import Document, File
from sources.readers.office.package import Element, large_pictures, parsed, relationships, tag_of

_BODY = re.compile(r"word/(?:document\d*|footnotes|endnotes|comments)\.xml")
_MARGIN = re.compile(r"word/(?:head|foot)er\d*\.xml")
_NUMBERING = "word/numbering.xml"


def matches(file: File) -> bool:
    return archive.holds(file, "word/document")


def read(file: File) -> Document:
    import mammoth

    from sources.readers.html import html_text
    from sources.readers.office.word_markup import LIST_ITEM

    package = archive.opened(file)
    parts = _spelled_out(package)
    html = mammoth.convert_to_html(
        _repacked(package, parts),
        convert_image=lambda picture: [],
        style_map=f"comment-reference => sup\np.{LIST_ITEM} => div:fresh",
    ).value
    text = f"{html_text(html)}\n\n{_margins(parts)}"
    media = [name for name in package.namelist() if name.startswith("word/media/")]
    return Document("docx", text.strip(), attachments=large_pictures(package, media))


def _spelled_out(package: zipfile.ZipFile) -> dict[str, Element]:
    """The parts that hold text, by name."""
    from sources.readers.office.word_markup import spell_out
    from sources.readers.office.word_numbering import Numbering

    rules, styles = parsed(package, _NUMBERING), parsed(package, "word/styles.xml")
    parts = {}
    for name in sorted(package.namelist()):
        if _BODY.fullmatch(name) or _MARGIN.fullmatch(name):
            parts[name] = parsed(package, name)
            spell_out(parts[name], Numbering(rules, styles), relationships(package, name))
    return parts


def _repacked(package: zipfile.ZipFile, parts: dict[str, Element]) -> io.BytesIO:
    """Without the rules for numbering, or Mammoth would number the lists a second time."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name in package.namelist():
            if name in parts:
                copy.writestr(name, etree.tostring(parts[name]))
            elif name.endswith((".xml", ".rels")) and name != _NUMBERING:
                copy.writestr(name, package.read(name))
    return output


def _margins(parts: dict[str, Element]) -> str:
    """Mammoth leaves these out, and a letterhead is where the IBAN stands."""
    lines = []
    for name in filter(_MARGIN.fullmatch, parts):
        for paragraph in parts[name].iter("{*}p"):
            line = ""
            for piece in paragraph.iter("{*}t", "{*}tab", "{*}br"):
                line += (piece.text or "") if tag_of(piece) == "t" else " "
            lines.append(line.strip())
    return clean("\n".join(dict.fromkeys(filter(None, lines))))
