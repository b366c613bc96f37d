"""Evernote's exports (.enex).

An export of several notes is a collection of exports of one note. Such an export is that note.
"""

import base64
import datetime
import hashlib
import mimetypes
import re
from contextlib import suppress

from lxml import etree
from lxml.html import HtmlElement

from brain.common.text import clean, one_line
from sources.readers.contract import Document, File, Unreadable
from sources.readers.decoding import decode
from sources.readers.embedded import without_base64
from sources.readers.html import html_tree, tree_text
from sources.readers.links import web_address

TICKED, UNTICKED = "☒", "☐"
_ROOT = re.compile(r"\s*(?:<[?!][^>]*>\s*){0,9}<en-export[\s>]")
# HTML does not know that these close themselves.
_EMPTY_TAG = re.compile(r"<(en-todo|en-media|div|span|td|a)\b([^<>]*)/>")


def matches(file: File) -> bool:
    head = file.data[:2000]
    return b"en-export" in head.replace(b"\0", b"") and bool(_ROOT.match(clean(decode(head))))


def read(file: File) -> Document:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, huge_tree=True, strip_cdata=False
    )
    try:
        # Evernote writes control characters, which XML forbids.
        export = etree.fromstring(clean(decode(file.data)).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            f"The export is damaged or cut short at line {error.lineno}. Export it again."
        ) from error
    notes = export.findall("note")
    if not notes:
        raise Unreadable("The export holds no notes.")
    if len(notes) == 1:
        return _note(notes[0])
    members = [_alone(note) for note in notes]
    return Document(
        "enex", f"An Evernote export of {len(notes)} notes.", attachments=members, collection=True
    )


def _alone(note: etree._Element) -> File:
    """Without the export's own date, so that an unchanged note is the same file next time."""
    xml = etree.tostring(note, encoding="utf-8", with_tail=False)
    name = re.sub(r"[/\\]", "-", one_line(note.findtext("title", ""), 100)) or "Note"
    return File(f"{name}.enex", b"<en-export>" + xml + b"</en-export>")


def _note(note: etree._Element) -> Document:
    title = one_line(note.findtext("title", ""))
    author = one_line(note.findtext("note-attributes/author", ""))
    document = Document("evernote", "", title, author, _day(note.findtext("created", "")))
    address = web_address(note.findtext("note-attributes/source-url", ""))
    tags = [one_line(tag.text) for tag in note.findall("tag") if tag.text]
    names = _resources_attach(note, document)

    tree = html_tree(_EMPTY_TAG.sub(r"<\1\2></\1>", _content(note)))
    _into_words(tree, names, document)
    body, embedded = without_base64(tree_text(tree, address))
    document.attachments += embedded
    about = {
        "Author": author,
        "Created": document.date,
        "Address": address,
        "Tags": ", ".join(tags),
    }
    head = [title, *(f"{name}: {value}" for name, value in about.items() if value)]
    tasks = "\n".join(_task(task) for task in note.findall("task"))
    document.text = "\n\n".join(filter(None, ["\n".join(head).strip(), body, tasks]))
    if address:
        document.meta["url"] = address
    if tags:
        document.meta["tags"] = tags
    return document


def _content(note: etree._Element) -> str:
    content = note.find("content")
    if content is None:
        return ""
    if len(content):  # other programs write it without CDATA
        return "".join(etree.tostring(child, encoding="unicode") for child in content)
    return content.text or ""


def _resources_attach(note: etree._Element, document: Document) -> dict[str, str]:
    """Returns their names by the hash that the note refers to them with."""
    from sources.readers import image  # Pillow is slow to load, and `matches` does not need it

    names = {}
    for number, resource in enumerate(note.findall("resource"), 1):
        extension = mimetypes.guess_extension(resource.findtext("mime", "").strip()) or ""
        given = one_line(resource.findtext("resource-attributes/file-name", ""))
        name = re.split(r"[/\\]", given)[-1] or f"attachment-{number}{extension}"
        data = b""
        with suppress(ValueError):
            data = base64.b64decode(resource.findtext("data", ""))
        file = File(name, data)
        if not data:
            document.warnings.append(f"{name} is damaged or missing in the export.")
        elif image.matches(file) and image.is_ornament(file, _is_clipped(note)):
            document.meta.setdefault("ornaments", []).append(name)
        else:
            document.attachments.append(file)
            names[hashlib.md5(data, usedforsecurity=False).hexdigest()] = name
    return names


def _is_clipped(note: etree._Element) -> bool:
    """A clipped page brings its logos along. Other pictures were added on purpose."""
    return bool(note.findtext("note-attributes/source-url"))


def _into_words(tree: HtmlElement, names: dict[str, str], document: Document) -> None:
    """Evernote's own elements and styles."""
    for element in list(tree.iter("*")):
        style = element.get("style", "").replace(" ", "")
        if element.tag == "en-todo":
            element.text = f"{_box(element.get('checked') == 'true')} {element.text or ''}"
        elif element.tag == "en-media" and (name := names.get(element.get("hash", ""))):
            element.text = f" [Attachment: {name}] "
        elif element.tag == "en-crypt":
            element.text = "[Encrypted text]"
            document.warnings.append("Part of the note is encrypted, and was not read.")
        elif "--en-task-group:true" in style:  # a placeholder: the tasks follow the content
            element.clear(keep_tail=True)
        elif element.tag == "li" and _is_checklist(element.getparent()):
            line = element[0] if len(element) and not (element.text or "").strip() else element
            line.text = f"{_box('--en-checked:true' in style)} {clean(line.text or '')}"


def _is_checklist(element: HtmlElement) -> bool:
    return "--en-todo:true" in element.get("style", "").replace(" ", "")


def _box(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def _task(task: etree._Element) -> str:
    line = (
        f"{_box(task.findtext('taskStatus') == 'completed')} {one_line(task.findtext('title', ''))}"
    )
    due = _day(task.findtext("dueDate", ""))
    return f"{line} (due {due})" if due else line


def _day(stamp: str) -> datetime.date | None:
    """Evernote writes UTC, and shows local time."""
    try:
        return datetime.datetime.fromisoformat(stamp.strip()).astimezone().date()
    except (ValueError, OverflowError):
        return None
