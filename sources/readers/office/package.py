"""The parts of an Office file: XML in a zip."""

import posixpath
import zipfile
from dataclasses import dataclass
from typing import Any

from lxml import etree

from sources.readers.contract import File

Element = Any  # of lxml, which has no types
TICKED, UNTICKED = "☒", "☐"
MOST_NAMED = 10
LOCKED = "This Office file needs a password. Save a copy without one."


@dataclass(frozen=True)
class Relationship:
    kind: str  # the last word of its type, such as "hyperlink"
    target: str  # the name of a part, or else an address


def parsed(package: zipfile.ZipFile, name: str) -> Element:
    """A part that is not there has nothing in it."""
    if name not in package.namelist():
        return etree.Element("missing")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(package.read(name), parser)


def tag_of(element: Element) -> str:
    """Without its namespace, which differs between the strict and the usual form of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In any namespace, before one in none: a slide has both `id` and `r:id`."""
    if element is None:
        return default
    for key, value in element.items():
        if key.endswith("}" + name):
            return str(value)
    return str(element.get(name, default))


def relationships(package: zipfile.ZipFile, part: str) -> dict[str, Relationship]:
    folder, name = posixpath.split(part)
    found = {}
    for each in parsed(package, f"{folder}/_rels/{name}.rels").iter("{*}Relationship"):
        kind, target = each.get("Type", "").rpartition("/")[2], each.get("Target", "")
        if kind != "hyperlink":
            target = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
        found[each.get("Id")] = Relationship(kind, target)
    return found


def target_of(element: Element | None, related: dict[str, Relationship], kind: str) -> str:
    relationship = related.get(attribute(element, "id"))
    return relationship.target if relationship and relationship.kind == kind else ""


def targets(related: dict[str, Relationship], kind: str) -> list[str]:
    return [each.target for each in related.values() if each.kind == kind]


def large_pictures(package: zipfile.ZipFile, names: list[str]) -> list[File]:
    """Those that may be a pasted scan or photo."""
    from sources.readers import image

    pictures = []
    for name in dict.fromkeys(names):
        if name in package.namelist():
            picture = File(posixpath.basename(name), package.read(name))
            if image.matches(picture) and not image.is_ornament(picture, True):
                pictures.append(picture)
    return pictures


def named(names: list[str]) -> str:
    """For a warning."""
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def marked(text: str, *, is_struck: bool, is_raised: bool) -> str:
    """An old price must not read as the price, nor 12⁵⁰ as 1250."""
    if is_raised and text[:1].isdigit():
        text = {"2": "²", "3": "³"}.get(text, f"^{text}")
    return f"[struck out: {text}]" if is_struck and text.strip() else text
