"""HTML. It is only ever turned into text: nothing is fetched and nothing runs."""

import copy
import re

import lxml.html
from inscriptis.html_engine import Inscriptis

from brain.common.text import clean
from sources.readers.contract import Document, File
from sources.readers.decoding import decode
from sources.readers.embedded import without_base64
from sources.readers.links import PLACE, links_mark, links_write
from sources.readers.office.numerals import numeral

_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*){0,9}<(?:!doctype html|html|head|body|meta|title)\b",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"\s*<(?:div|p|table|h[1-6]|ul|span|style|section)\b.*</\w+>", re.I | re.S)
_STRUCK = "//s | //del | //strike | //*[contains(@style, 'line-through')]"
_BLOCKS = {
    *("address", "article", "aside", "center", "dd", "details", "dl", "dt", "fieldset", "figure"),
    *("footer", "form", "header", "hr", "legend", "main", "nav", "section", "summary"),
}
_TYPED = ("text", "number", "date", "email", "tel")
_FIRST_NUMERALS = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
_LIST_STYLE = re.compile(rf"list-style(?:-type)?:[^;]*?({'|'.join(_FIRST_NUMERALS)})")
_OPEN, _CLOSE = "\ue000", "\ue001"
_OUR_MARKS = re.compile(f"[{_OPEN}{_CLOSE}{PLACE}]|&#(?:x0*e00[0-2]|0*5734[4-6]);?", re.IGNORECASE)


def matches(file: File) -> bool:
    head, name = decode(file.data[:4000]), file.name.lower()
    fragment = _FRAGMENT.match(head) and not name.endswith((".md", ".markdown"))
    return bool(
        _START.match(head) or fragment or (name.endswith((".html", ".htm")) and "<" in head)
    )


def read(file: File) -> Document:
    html = decode(file.data, html_charset(file.data))
    return page_document(html_tree(html), html)


def page_document(tree: lxml.html.HtmlElement, html: str, address: str = "") -> Document:
    """A page without its menus and banners, and with what it says of itself."""
    from sources.readers import page_clutter, page_facts  # mail and `matches` need neither

    facts = page_facts.facts_of(tree, html, address)
    lxml.html.etree.strip_elements(tree, "script", "style", "template", with_tail=False)
    whole = copy.deepcopy(tree)
    dropped = page_clutter.menus_drop(tree.body)
    if page_clutter.is_record(tree.body, facts.title):
        # A shop's pages name who built the site, and when. Its bills have their own party and date.
        if page_clutter.is_named_a_bill(tree.body, facts.title):
            facts.author, facts.published = "", None
    else:
        dropped += page_clutter.surroundings_drop(tree.body)
    if not tree.body.text_content().strip():  # a page of links, such as a list of bookmarks
        tree, dropped = whole, []
    text, files = without_base64(tree_text(tree, facts.address))
    about = {"Author": facts.author, "Published": facts.published, "Address": facts.address}
    lines = [f"{name}: {value}" for name, value in about.items() if value]
    parts = ["" if facts.title in text else facts.title, text, "\n".join(lines)]
    text = "\n\n".join(filter(None, parts))
    document = Document("html", text, facts.title, facts.author, facts.published, attachments=files)
    if facts.address:
        document.meta["url"] = facts.address
    if page_clutter.shows_amount(dropped):
        document.warnings.append(page_clutter.LEFT_OUT)
    return document


def html_charset(data: bytes) -> str | None:
    label = re.search(rb"<meta[^>]+charset=[\"']?([\w-]+)", data[:4000], re.IGNORECASE)
    return label[1].decode() if label else None


def html_text(html: str) -> str:
    return tree_text(html_tree(html))


def html_tree(html: str) -> lxml.html.HtmlElement:
    """It always has a body."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = _OUR_MARKS.sub("", clean(html))
    # The parser would drop whatever follows the first </html>.
    page = re.sub(r"</(?:html|body)\s*>", "", page, flags=re.IGNORECASE)
    tree = lxml.html.etree.fromstring(page.encode() + b"<p>", parser)
    if tree is None:
        tree = parser.makeelement("html")
    if tree.find("body") is None:
        tree.append(parser.makeelement("body"))
    return tree


def tree_text(tree: lxml.html.HtmlElement, base: str = "") -> str:
    """`base` is the address that its links are relative to. The tree is changed."""
    _prepare(tree)
    links = links_mark(tree, base)
    rows, depth = [], 0
    for row in clean(Inscriptis(tree).get_text()).split("\n"):
        depth += row.count(_OPEN)
        words = re.sub(r" {3,}", "  ", re.sub(f"[{_OPEN}{_CLOSE}]", "", row).strip())
        rows.append(f"{'>' * depth} {words}".strip() if words else "")
        depth -= row.count(_CLOSE)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(links_write(rows, links))).strip()


def _prepare(tree: lxml.html.HtmlElement) -> None:
    """Put into words what a browser shows by layout, and what would otherwise run together."""
    for element in tree.xpath(_STRUCK):  # an old price must not read as the price
        if element.text_content().strip():
            _wrap(element, "[struck out: ", "]")
    for element in list(tree.iter("*")):
        style = element.get("style", "").replace(" ", "").lower()
        quote = element.tag == "blockquote" and "border:none" not in style  # else a mere indent
        if quote or (element.tag == "div" and "border-left:" in style and _follows_colon(element)):
            _wrap(element, _OPEN, _CLOSE)
        elif element.tag == "sup" and (raised := element.text or "")[:1].isdigit():
            element.text = {"2": "²", "3": "³"}.get(raised, f"^{clean(raised)}")  # 12⁵⁰ is not 1250
        elif element.tag in ("td", "th"):
            element.set("valign", "top")
        elif element.tag == "select":
            chosen = element.xpath(".//option[@selected]") or element.xpath(".//option")[:1]
            element.text = " " + clean(", ".join(each.text_content() for each in chosen)) + " "
            del element[:]
        elif element.tag == "input" and element.get("type", "text") in _TYPED:
            element.tail = clean(f" {element.get('value', '')} {element.tail or ''}")
        elif element.tag == "input" and element.get("type", "").lower() in ("checkbox", "radio"):
            box = "☐" if element.get("checked") is None else "☒"
            element.tail = clean(f" {box} {(element.tail or '').lstrip()}")
        elif element.tag == "ol":
            _number(element)
        elif element.tag in _BLOCKS:
            element.tag = "div"


def _number(ordered: lxml.html.HtmlElement) -> None:
    """As a browser would. The library counts every list from 1, in digits."""
    items = ordered.findall("li")
    step = 1 if ordered.get("reversed") is None else -1
    number = _whole(ordered.get("start"), 1 if step == 1 else len(items))
    named = _LIST_STYLE.search(ordered.get("style", "").lower())
    first = _FIRST_NUMERALS[named[1]] if named else ordered.get("type", "1")
    for item in items:
        number = _whole(item.get("value"), number)
        line = (
            item[0]
            if len(item) and not (item.text or "").strip() and item[0].tag in ("p", "div")
            else item
        )
        line.text = f"{numeral(number, first)}. {clean(line.text or '').lstrip()}"
        item.tag = "div"
        number += step


def _whole(text: str | None, otherwise: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text) else otherwise


def _follows_colon(element: lxml.html.HtmlElement) -> bool:
    before = element.getprevious()
    return before is not None and bool(before.text_content().strip().endswith(":"))


def _wrap(element: lxml.html.HtmlElement, before: str, after: str) -> None:
    element.text = before + clean(element.text or "")
    if len(element):
        element[-1].tail = clean(element[-1].tail or "") + after
    else:
        element.text += after
