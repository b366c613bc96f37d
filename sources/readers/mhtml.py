"""A web page that was saved as one file (.mhtml, .mht), by a browser or by Word."""

import re
from email.message import Message

import lxml.html

from sources.readers import mail
from sources.readers.contract import Document, File, Unreadable
from sources.readers.decoding import decode
from sources.readers.html import html_charset, html_tree, page_document

_LOCATION = re.compile(rb"^(?:snapshot-)?content-location:", re.IGNORECASE | re.MULTILINE)
_HEADERS_END = re.compile(rb"\r?\n\r?\n")


def matches(file: File) -> bool:
    """It is built like a mail, but nobody sent it, and it says where it was saved from."""
    start = file.data[:8000].lstrip()
    if not _LOCATION.search(start) and not file.name.lower().endswith((".mht", ".mhtml")):
        return False
    headers = mail.parsed(_HEADERS_END.split(start, maxsplit=1)[0])
    was_sent = "@" in headers.get("From", "") or "To" in headers or "Received" in headers
    return not was_sent and headers.get_content_type() in ("multipart/related", "text/html")


def read(file: File) -> Document:
    saved = mail.parsed(file.data)
    pages = [part for part in saved.walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise Unreadable("The saved page holds no text.")
    html = _html(pages[0])
    tree = html_tree(html)
    for part in pages[1:]:
        _frame_insert(tree, part)
    address = saved.get("Snapshot-Content-Location") or pages[0].get("Content-Location", "")
    # Its Date is when it was saved, which says nothing about the page.
    document = page_document(tree, html, address)
    document.title = document.title or mail.header_text(saved.get("Subject", ""))[:300]
    if any("CloseBoundary" in type(defect).__name__ for defect in saved.defects):
        document.warnings.append("The file is cut short, so part of the page may be missing.")
    return document


def _html(part: Message) -> str:
    data = mail.payload(part)
    return decode(data, part.get_content_charset() or html_charset(data))


def _frame_insert(tree: lxml.html.HtmlElement, part: Message) -> None:
    """Where the page shows it. Word's letterheads and Excel's sheets go at the end."""
    content = html_tree(_html(part)).find("body")
    if content is None:
        return
    content.tag = "div"
    names = (f"cid:{part.get('Content-ID', '').strip('<>')}", part.get("Content-Location"))
    for frame in tree.iter("iframe"):
        if frame.get("src", "") in names:
            frame.tag, frame.text = "div", ""
            frame.append(content)
            return
    tree.body.append(content)
