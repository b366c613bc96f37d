"""What a web page says of itself. Nothing is guessed: a date in its text or address is not used."""

import datetime
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement

from brain.common.text import one_line
from brain.language.dates import calendar_day
from brain.language.stamps import stamped_day
from sources.readers.links import web_address

MAX_ADDRESS = 2000

# The comments that browsers and SingleFile leave in a saved page.
_SAVED_FROM = re.compile(r"(?:saved from url=\(\d+\)|with SingleFile\s+url: )(http\S+)")
_ARTICLE = re.compile(r"Article|Posting|Report|Recipe|HowTo|Review")
_DATE_NAMES = (
    *("article:published_time", "og:article:published_time", "datepublished", "pubdate"),
    *("publishdate", "publish_date", "publish-date", "publication_date", "parsely-pub-date"),
    *("citation_publication_date", "dcterms.issued", "dc.date.issued"),
)
_AUTHOR_NAMES = ("author", "article:author", "citation_author", "dc.creator", "parsely-author")
# Teasers for other articles, and readers' comments, have authors and dates of their own.
_OWN = (
    "[not(ancestor::aside or ancestor::nav or ancestor::article[2] or ancestor::*"
    "[self::div or self::section or self::li]"
    "[contains(@class, 'comment') or contains(@id, 'comment') or contains(@class, 'related')])]"
)
_PUBLISHED = re.compile(
    r"publi|posted|pubdate|entry-date|post-date|geplaatst|veröffentlicht|pubblicat", re.IGNORECASE
)
_REVISED = re.compile(r"updat|modif|edited|aktualis|bijgewerkt|gewijzigd|mis à jour", re.IGNORECASE)
_BY = re.compile(r"(?:(?:written |posted )?by|door|von|par|por|di|av|af|author):? ", re.IGNORECASE)
_NAME = re.compile(
    r"[A-ZÀ-Ž][\w.'’-]*(?: (?:van|von|de[nr]?|la|da|di|ten?))*(?: [A-ZÀ-Ž][\w.'’-]*){1,3}"
)


@dataclass
class Facts:
    title: str
    address: str
    author: str
    published: datetime.date | None


def facts_of(tree: HtmlElement, html: str, address: str = "") -> Facts:
    """`address` is where the page is known to be from."""
    metas: dict[str, str] = {}
    for meta in tree.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        metas.setdefault(name.lower(), one_line(meta.get("content", ""), MAX_ADDRESS))
    described = list(_linked_data(tree))
    articles = [each for each in described if _ARTICLE.search(str(each.get("@type")))]
    # A list of articles has no one author or date.
    article = articles[0] if len({str(each.get("headline")) for each in articles}) == 1 else {}
    title = tree.xpath("string(//title[not(ancestor::svg)])") or metas.get("og:title", "")
    return Facts(
        one_line(title),
        _address(tree, html, metas, address),
        one_line(_names(article.get("author"), described) or _author(tree, metas), 120),
        _day(article.get("datePublished")) or _published(tree, metas),
    )


def _address(tree: HtmlElement, html: str, metas: dict[str, str], known: str) -> str:
    saved = _SAVED_FROM.search(html[:5000])
    canonical = tree.xpath("string(//link[@rel='canonical']/@href)")
    for each in (known, saved[1] if saved else "", canonical, metas.get("og:url", "")):
        if (address := web_address(each)) and len(address) <= MAX_ADDRESS:
            return address
    return ""


def _linked_data(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in tree.xpath("//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            for each in _listed(json.loads(script.text or "", strict=False)):
                if isinstance(each, dict):
                    things = _listed(each.get("@graph", each))
                    yield from (thing for thing in things if isinstance(thing, dict))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _names(authors: object, described: list[dict[str, Any]]) -> str:
    """An author is a name, has one, or refers to something else that the page describes."""
    names = []
    for author in _listed(authors):
        if isinstance(author, dict):
            same = [each for each in described if each.get("@id") == author.get("@id", "none")]
            author = author.get("name") or (same[0].get("name") if same else None)
        if isinstance(author, str) and not web_address(author):
            names.append(author)
    return ", ".join(names)


def _author(tree: HtmlElement, metas: dict[str, str]) -> str:
    for name in _AUTHOR_NAMES:
        if metas.get(name) and not web_address(metas[name]):
            return metas[name]
    marked = "@rel='author' or @itemprop='author' or @class='author' or @class='author-name'"
    for element in tree.xpath(f"//body//*[{marked}]{_OWN}"):
        words = one_line(element.text_content())
        by = _BY.match(words)
        name = words[by.end() :] if by else words
        if 0 < len(name) < 60 and not re.search(r"\d", name):
            return name
    for line in _bylines(tree):
        words = one_line(line.text_content())
        by = _BY.match(words)
        named = _NAME.match(words, by.end()) if by else None
        # "By Easter Monday the work is done" goes on as a sentence.
        if named and re.match(r"$| ?[,|·•–—-]| (?:on|op|am|le) ", words[named.end() :]):
            return named[0]
    return ""


def _bylines(tree: HtmlElement) -> list[HtmlElement]:
    found = tree.xpath(f"//*[contains(@class, 'byline')]{_OWN} | (//h1)[1]/following-sibling::*[1]")
    return [each for each in found if len(one_line(each.text_content())) < 100]


def _published(tree: HtmlElement, metas: dict[str, str]) -> datetime.date | None:
    for name in _DATE_NAMES:
        if day := _day(metas.get(name)):
            return day
    days = set()
    for element in tree.xpath(f"//body//*[self::time or @itemprop='datePublished']{_OWN}"):
        if _is_publication(element):
            written = element.get("datetime") or element.get("content") or element.text_content()
            days.add(_day(written))
    for line in _bylines(tree):
        words = line.text_content()
        if not days and _PUBLISHED.search(words) and not _REVISED.search(words):
            days.add(_day(words))
    return days.pop() if len(days) == 1 else None


def _is_publication(element: HtmlElement) -> bool:
    """A <time> by itself may be of an event that the page announces."""
    attributes = " ".join(f"{name} {value}" for name, value in element.items())
    if _PUBLISHED.search(attributes):
        return True
    before = element.xpath("string(preceding::text()[normalize-space()][1])").rstrip()[-30:]
    if _REVISED.search(f"{attributes} {before}"):
        return False
    line = element.getparent()
    in_byline = "byline" in line.get("class", "") or _BY.match(one_line(line.text_content()))
    return bool(_PUBLISHED.search(before) or (in_byline and len(line.text_content()) < 200))


def _day(written: object) -> datetime.date | None:
    """In the publisher's own time zone."""
    if not isinstance(written, str):
        return None
    if iso := re.match(r"\s*(\d{4})-?(\d\d)-?(\d\d)(?!\d)", written):
        year, month, day = map(int, iso.groups())
        return calendar_day(year, month, day) if year > 1970 else None  # else it was never set
    return stamped_day(written[:200], either_order=True)
