"""The addresses behind links, written into a text as mail programs do: here <https://…>."""

import re
from collections import Counter
from contextlib import suppress
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import lxml.html

from brain.common.text import clean, one_line

MAX_LENGTH = 600
# More addresses of a sort than this, at one host, are a newsletter's or a site's own.
MAX_TRACKED, MAX_OPAQUE, MAX_WITHIN_SITE = 2, 8, 20
PLACE = "\ue002"  # stands around a link's number until the text is laid out

_PLACED = re.compile(rf"{PLACE}(\d+){PLACE}")
_ADDRESS = re.compile(r" ?<((?:https?://|mailto:|tel:)[^<>\s]+)>")
_LINK_LINE = re.compile(rf"^[> ]*Link:[^\n]{{0,100}}{_ADDRESS.pattern}$\n?", re.MULTILINE)
_CAMPAIGN = re.compile(r"(?:utm_\w+|mc_[ce]id|[fg]b?clid|_hs\w+|mkt_tok|trk\w*)=", re.IGNORECASE)
_TRACKED = re.compile(
    r"//(?:clicks?|links?|track\w*|trk|t|r|e|em|email|url\d+)\.|list-manage\.com|sendgrid\.net"
    r"|/(?:clicks?|track|redirect|c|CL0|r)[/?]",
)
_OPAQUE = re.compile(r"(?=[a-zA-Z]{0,30}\d)(?=\d{0,30}[a-zA-Z])[a-zA-Z0-9]{16}")
_HOUSEKEEPING = re.compile(r"unsubscribe|opt-?out|/sharer|/intent/tweet|shareArticle", re.I)
_WRAPPER = re.compile(
    r"https?://(?:[\w.]+\.safelinks\.protection\.outlook\.com/|www\.google\.\w+/url)"
)
_MONEY = re.compile(r"[€$£]|\d[.,]\d\d\b|\b[A-Z]{3}\b")


def web_address(href: str, base: str = "") -> str:
    """In full, or blank if it is no http or https address."""
    with suppress(ValueError):
        address = urljoin(base, one_line(href, len(href)))
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return address.replace(" ", "%20").replace("<", "%3C").replace(">", "%3E")
    return ""


def links_mark(tree: lxml.html.HtmlElement, base: str = "") -> list[tuple[str, str]]:
    """Leaves a number after each link that is worth its address. Returns labels and addresses."""
    anchors: dict[str, lxml.html.HtmlElement] = {}
    for anchor in tree.iter("a"):
        label = one_line(anchor.text_content())
        address = _address(anchor.get("href", "").strip(), base)
        if label and address and not _shows(label, address):
            anchors.setdefault(address, anchor)
    crowded = _crowded(list(anchors), base)
    links: list[tuple[str, str]] = []
    for address, anchor in anchors.items():
        if address not in crowded:
            label = one_line(_PLACED.sub("", anchor.text_content()), 80)
            _append(anchor, f"{PLACE}{len(links)}{PLACE}")
            links.append((label, address))
    return links


def _append(anchor: lxml.html.HtmlElement, mark: str) -> None:
    """Right after its last word, so that the mark gets no line of its own."""
    last = anchor.xpath(".//text()[normalize-space()]")[-1]
    words = clean(last).rstrip()
    setattr(
        last.getparent(),
        "tail" if last.is_tail else "text",
        words + mark + clean(last)[len(words) :],
    )


def _address(href: str, base: str) -> str:
    if re.match("mailto:.|tel:.", href):
        return re.sub(r"[\s<>]", "", clean(unquote(href.partition("?")[0])))[:MAX_LENGTH]
    if not href or href.startswith("#"):
        return ""
    address = web_address(href, base)
    if _WRAPPER.match(address):
        query = parse_qs(urlsplit(address).query)
        address = web_address((query.get("url") or query.get("q") or [address])[0])
    page, _, fragment = address.partition("#")
    path, _, parameters = page.partition("?")
    needed = "&".join(each for each in parameters.split("&") if not _CAMPAIGN.match(each))
    address = f"{path}?{needed}" if needed else path
    if address == base or len(address) > MAX_LENGTH or _HOUSEKEEPING.search(address):
        return ""
    return f"{address}#{fragment}" if fragment else address


def _shows(text: str, address: str) -> bool:
    if address.startswith("tel:"):
        return re.sub(r"\D", "", address)[-7:] in re.sub(r"\D", "", text)
    bare = re.sub(r"^(?:https?://(?:www\.)?|mailto:)", "", address).rstrip("/")
    return bare.lower() in text.lower()


def _host(address: str) -> str:
    return address.partition("//")[2].partition("/")[0]


def _crowded(addresses: list[str], base: str) -> set[str]:
    sorts = {}
    for address in addresses:
        if _TRACKED.search(address):
            sorts[address] = (_host(address), MAX_TRACKED)
        elif _OPAQUE.search(address):
            sorts[address] = (_host(address), MAX_OPAQUE)
        elif base and _host(address) == _host(base):
            sorts[address] = (_host(address), MAX_WITHIN_SITE)
    counts = Counter(sorts.values())
    return {address for address, (host, most) in sorts.items() if counts[host, most] > most}


def links_write(rows: list[str], links: list[tuple[str, str]]) -> list[str]:
    """An address must not split an amount or a table's row, so there it goes below them."""
    if not links:
        return rows
    written: list[str] = []
    waiting: list[str] = []
    for row in rows:
        bare = re.sub(r" {3,}", "  ", _PLACED.sub("", row)).rstrip()
        has_cells = "  " in bare.lstrip("> ")
        has_figures = has_cells or bool(re.search(r"\d|[€$£]", bare))
        if not has_figures:
            written += waiting
            waiting = []
        words, *rest = _PLACED.split(row)
        for number, following in zip(rest[::2], rest[1::2], strict=True):
            label, address = links[int(number)]
            # "On 5 Feb, Jan wrote:" has figures, and needs its address where it stands.
            if has_figures and (has_cells or not address.startswith("mailto:")):
                waiting.append(_link_line(row, label, address))
            else:
                words += f" <{address.removeprefix('mailto:')}>"
            words += following
        written.append(words)
    return written + waiting


def _link_line(beside: str, label: str, address: str) -> str:
    quoting = beside[: len(beside) - len(beside.lstrip("> "))]
    if _MONEY.search(label) and re.search(r"\d", label):
        label = ""  # or the amount would stand in the text twice
    return quoting + " ".join(filter(None, ["Link:", label, f"<{address}>"]))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", _LINK_LINE.sub("", text)) if "<" in text else text


def with_addresses_of(plain: str, rich: str) -> str:
    """A mail's plain version, with the addresses that only its HTML version has."""
    rows = plain.split("\n")
    # Each version may have its own tracking address for the same link.
    hosts = {_host(address) for address in re.findall(r"https?://[^\s<>]+", plain)}
    for link in _ADDRESS.finditer(rich):
        address = link[1]
        is_twin = _host(address) in hosts and (_TRACKED.search(address) or _OPAQUE.search(address))
        if not address.startswith("http") or is_twin or _shows(plain, address):
            continue
        before = rich[max(link.start() - 80, 0) : link.start()].rpartition("\n")[2]
        words = before.rpartition(">")[2].removeprefix("Link:").split()
        label = " ".join(words[-4:])
        end = _paragraph_end(rows, " ".join(words[-2:]))
        rows.insert(end + 1, _link_line(rows[end], label, address))
    return "\n".join(rows)


def _paragraph_end(rows: list[str], words: str) -> int:
    """The last line of the first paragraph with these words, or else of the first of all."""
    filled = [n for n, row in enumerate(rows) if row.strip("> ")] or [0]
    end = next((n for n in filled if words in rows[n]), filled[0])
    while end + 1 < len(rows) and rows[end + 1].strip("> "):
        if rows[end + 1].startswith(">") != rows[end].startswith(">"):
            break
        end += 1
    return end
