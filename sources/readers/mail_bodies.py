"""Choosing and mending a mail's text, where it comes both plain and as HTML."""

import re

from sources.readers.html import html_text
from sources.readers.links import with_addresses_of, without_addresses

_TAGS = "html|head|body|meta|style|div|p|table|tr|td|span|font|center|h[1-6]|ul|a|b|strong|img|br"
_OPENS_WITH_TAG = re.compile(rf"\s*<(?:!doctype|!--|\?xml|(?:{_TAGS})[\s/>])", re.IGNORECASE)
_PAGE = re.compile(r"<!doctype html|<html[\s>]|<body[\s>]", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_TAGS})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
# What is left when a program makes the plain version by taking out the tags, or not even that.
_MARKUP = re.compile(
    rf"{_TAG.pattern}|&(?:nbsp|amp|euro|pound|zwnj|\wuml|\wacute|#\d+);"
    r"|\{\s*[a-z-]+\s*:[^{}]{1,500}\}",
    re.IGNORECASE,
)


def plain_text(text: str) -> str:
    """Some programs put HTML in the plain part. Tags that a person writes about stay."""
    tags = _TAG.findall(text)
    if len(tags) < 2:
        return text
    if _OPENS_WITH_TAG.match(text):
        return html_text(text)
    if (page := _PAGE.search(text)) and text.rstrip().lower().endswith(("</html>", "</body>")):
        return text[: page.start()] + html_text(text[page.start() :])
    if all(_LINE_BREAK.match(tag) for tag in tags):
        return _LINE_BREAK.sub("\n", text)
    return text


def best_version(texts: list[str]) -> str:
    """Plain text comes first and keeps quoting, but may only say "view this as HTML"."""
    first, last = texts[0], texts[-1]
    if len(_MARKUP.findall(first)) > len(_MARKUP.findall(last)):
        return best_version(texts[1:])
    fullest = max(texts, key=lambda text: len(without_addresses(text)))
    words = without_addresses(fullest)
    lacks = set(re.findall(r"\d{2,}", words)) - set(re.findall(r"\d{2,}", first))
    if fullest != first and (lacks or len(first) < len(words) / 3):
        return fullest
    return with_addresses_of(first, last)
