"""Taking the menus and banners out of a web page.

Losing an amount is worse than keeping a menu. So a bill or a table loses only its menus and its
cookie notice, and elsewhere a part with an amount goes only with a warning.
"""

import re
import warnings

from lxml.html import HtmlElement

from brain.common.text import fold, one_line
from brain.language.lexicon import DOCUMENTS, either

LEFT_OUT = "A menu or banner that shows an amount was left out. The original has it."
MIN_SENTENCE = 60  # characters of a paragraph that counts as prose
MIN_ARTICLE = 600  # characters of prose, from which a page is surely an article
MAX_NOTICE = 2500  # characters of a cookie notice

_CURRENCY = r"(?:[€$£¥₹₺]|\b(?:EUR|USD|GBP|CHF|[SDN][EKO]K|PLN|CZK|INR|[Ee]uros?|kr|zł|Kč)\b)"
_AMOUNT = re.compile(
    rf"{_CURRENCY}\.?\s?\d|\d\s?{_CURRENCY}|(?<![\d.])\d+(?:[.,]\d{{3}})*[.,](?:\d\d|-)(?![.\d])"
    r"|\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3}"  # an IBAN
)
_TOTAL = re.compile(
    r"tota[al]|gesamt|summ[ae]|betrag|bedrag|amount|montant|importe?\b|razem|\bdue\b"
)
_BILL = re.compile(
    rf"\b(?:{either(DOCUMENTS.invoice, DOCUMENTS.receipt, DOCUMENTS.order, DOCUMENTS.credit)}"
    r"|fa[ckt]?tur|fattur|rechnung|recibo|booking|reserv|your order|bestell|commande|pedido)"
)
_MENU = re.compile(r"\b(?:nav|navbar|navigation|topnav|menu|menubar|breadcrumbs?|skip link)\b")
_CONSENT = re.compile(
    r"cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp\b|\bcc (?:window|banner)"
)
_ASKS_CONSENT = re.compile(
    r"\b(?:accept|agree|allow|reject|akzept|zustimm|akkoord|acept|accett|aceit|akcept|godk)"
)
_BANNER = re.compile(
    r"\b(?:ads?|advert\w*|banner|promo\w*|sponsor\w*|newsletter|subscribe|signup|paywall|popup"
    r"|share|sharing|social|related|recommended|trending|sidebar|comments?|modal)\b"
)
_FRAME = re.compile(
    r"\b(?:footer|header|masthead|topbar|contentinfo|complementary|dialog|search)\b"
)
_CONTAINERS = (
    *("div", "section", "aside", "nav", "header", "footer", "form", "dialog", "ul", "ol", "p"),
    *("menu", "center"),
)


def is_record(body: HtmlElement, title: str) -> bool:
    """Whether it is a bill, an order or a table, and no piece of prose. Call `menus_drop` first."""
    text = _words(body)
    has_amounts = bool(_AMOUNT.search(text))
    if not has_amounts and not _has_table(body):
        is_brief = _prose(body) < len(text) / 2 and not body.xpath(".//article")
        return is_brief and is_named_a_bill(body, title)
    is_article = bool(body.xpath(".//article")) or _prose(body) > len(text) / 2
    if not is_article or _has_total(body):
        return True
    return has_amounts and is_named_a_bill(body, title) and _prose(body) < MIN_ARTICLE


def is_named_a_bill(body: HtmlElement, title: str) -> bool:
    headings = [_words(each) for each in body.xpath("(.//h1 | .//h2)[1]")]
    return bool(_BILL.search(fold(" ".join([title, *headings]))))


def _has_total(element: HtmlElement) -> bool:
    for line in element.iter("tr", "p", "div", "li", "dl", "footer", "aside"):
        words = _words(line) if len(line) <= 8 else ""
        if len(words) < 80 and _AMOUNT.search(words) and _TOTAL.search(fold(words)):
            return True
    return False


def menus_drop(body: HtmlElement) -> list[str]:
    """Those and the cookie notice, which no page needs. Returns the text of what went."""
    dropped = []
    for element in _parts(body):
        if not _is_within(element, body) or element.xpath(".//h1 | .//main | .//article"):
            continue
        if _is_menu(element) or _is_cookie_notice(element):
            dropped.append(_drop(element))
    return dropped


def _is_menu(element: HtmlElement) -> bool:
    is_marked = element.tag == "nav" or element.get("role") == "navigation"
    if not is_marked and not _MENU.search(_names(element)):
        return False
    # A restaurant has a menu too, and an order's number may stand in a trail of links.
    unlinked = " ".join(element.xpath(".//text()[not(ancestor::a)]"))
    if _AMOUNT.search(unlinked) or re.search(r"\d{3}", unlinked) or _has_table(element):
        return False
    if is_marked:
        return _prose(element) < MIN_ARTICLE
    return _is_mostly_links(element) and len(_AMOUNT.findall(_words(element))) < 2


def _is_cookie_notice(element: HtmlElement) -> bool:
    is_named = _CONSENT.search(_names(element))
    if not is_named and not element.xpath("button | */button | a[@href='#']"):
        return False
    words = fold(_words(element))
    if len(words) > MAX_NOTICE or _has_total(element):
        return False
    in_content = element.xpath("ancestor::article | ancestor::main | ancestor::table")
    asks = _ASKS_CONSENT.search(words)
    if is_named:  # as are a baker's cookies
        return bool(asks or not (in_content or _AMOUNT.search(_words(element))))
    is_alone = len(words) < 400 and len(words) < len(_words(element.getroottree().getroot())) / 2
    return bool(asks and "cookie" in words and is_alone and not _AMOUNT.search(_words(element)))


def surroundings_drop(body: HtmlElement) -> list[str]:
    """All but the article. Returns the text of what went."""
    core = _marked_core(body)
    if core is None:
        core = _found_core(body)
    is_long = _prose(core) >= MIN_ARTICLE
    doomed = _around(core, body)
    for element in _parts(core):
        if _is_furniture(element, core):
            doomed.append(element)
    dropped = []
    for element in doomed:
        if not _is_within(element, body) or _has_table(element):
            continue
        is_banner = _BANNER.search(_names(element)) or _is_mostly_links(element)
        in_article = core is not body and _is_within(element, core)
        if is_banner or (is_long and not in_article) or not _AMOUNT.search(_words(element)):
            dropped.append(_drop(element))
    return dropped


def _marked_core(body: HtmlElement) -> HtmlElement | None:
    """The one article, or else the main part, if the page's prose is mostly there."""
    paths = (
        ".//article[not(ancestor::article or ancestor::aside)]",
        ".//main | .//*[@role='main']",
    )
    for path in paths:
        found: list[HtmlElement] = body.xpath(path)
        headed = [each for each in found if each.xpath(".//h1")]
        if len(headed) == 1:
            found = headed
        if len(found) == 1 and _words(found[0]) and _prose(found[0]) >= _own_prose(body) * 0.7:
            return found[0]
    return None


def _own_prose(body: HtmlElement) -> int:
    """Without that of sidebars, footers and comments."""
    aside = 0
    counted: list[HtmlElement] = []
    for element in _parts(body):
        if not (counted and _is_within(element, counted[-1])) and _is_furniture(element, body):
            counted.append(element)
            aside += _prose(element)
    return _prose(body) - aside


def _found_core(body: HtmlElement) -> HtmlElement:
    """Where the markup does not tell, the smallest part with all that trafilatura would keep."""
    if _prose(body) < MIN_ARTICLE or len(body.xpath(".//a")) < 3:
        return body
    with warnings.catch_warnings(action="ignore"):  # about its downloader, which is not used
        import trafilatura  # it takes longer to load than most pages take to read

    page = body.getroottree().getroot()
    article = trafilatura.extract(page, include_comments=False, favor_precision=True) or ""
    lines = [_letters(line) for line in article.split("\n") if len(line) >= MIN_SENTENCE]
    whole = _letters(body.text_content())
    lines = [line for line in lines if line in whole]
    core = body
    while lines:
        for child in core.iterchildren(*_CONTAINERS, "table", "tbody", "tr", "td"):
            letters = _letters(child.text_content())
            if child.tag != "p" and all(line in letters for line in lines):
                core = child
                break
        else:
            break
    return core


def _around(core: HtmlElement, body: HtmlElement) -> list[HtmlElement]:
    """What lies outside the core, except the heading that belongs to it."""
    outside = []
    has_heading = bool(core.xpath(".//h1"))
    while core is not body:
        for sibling in core.getparent().iterchildren("*"):
            if sibling is core or (not has_heading and sibling.xpath("descendant-or-self::h1")):
                continue
            # A paragraph or list right beside the article may be its byline or its last words.
            is_text = sibling.tag in ("p", "ul", "ol", "dl", "pre", "blockquote", "h2", "h3")
            if not is_text or _is_furniture(sibling, body) or _is_mostly_links(sibling):
                outside.append(sibling)
        core = core.getparent()
    return outside


def _is_furniture(element: HtmlElement, core: HtmlElement) -> bool:
    names = _names(element)
    is_frame = element.tag in ("aside", "header", "footer", "dialog") or _FRAME.search(names)
    is_banner = _BANNER.search(names)
    if not (is_frame or is_banner) or element.xpath(".//h1 | .//main"):
        return False
    # Layouts have names such as "with-sidebar".
    may_be_layout = element.tag not in ("aside", "footer") and "comment" not in names
    if may_be_layout and _is_most_of(element, core):
        return False
    if is_banner:
        return True
    # An article has its own boxes, headings and footnotes.
    is_inside = element.xpath("ancestor::article | ancestor::main | ancestor::section")
    return not is_inside or _is_mostly_links(element)


def _is_most_of(element: HtmlElement, core: HtmlElement) -> bool:
    prose = _prose(element)
    if prose and prose > _prose(core) / 2:
        return True
    return len(_words(element)) > len(_words(core)) * 0.7


def shows_amount(texts: list[str]) -> bool:
    return any(_AMOUNT.search(text) for text in texts)


def _parts(root: HtmlElement) -> list[HtmlElement]:
    return list(root.iterdescendants(*_CONTAINERS))


def _is_within(element: HtmlElement, root: HtmlElement) -> bool:
    return root in element.iterancestors()


def _drop(element: HtmlElement) -> str:
    words = _words(element)
    element.clear(keep_tail=True)  # left in place, it keeps the words around it apart
    return words


def _names(element: HtmlElement) -> str:
    """Its classes, id and role as words: "siteNav top_bar" is "site nav top bar"."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "role"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]+", " ", names).lower()


def _words(element: HtmlElement) -> str:
    return " ".join(" ".join(element.itertext()).split())


def _letters(text: str) -> str:
    return re.sub(r"\W", "", one_line(text, len(text)))


def _prose(element: HtmlElement) -> int:
    lengths = [len(_words(each)) for each in element.iter("p")]
    return sum(length for length in lengths if length >= MIN_SENTENCE)


def _is_mostly_links(element: HtmlElement) -> bool:
    links = element.xpath("descendant-or-self::a | .//button")
    return sum(len(_words(each)) for each in links) > len(_words(element)) * 0.6


def _has_table(element: HtmlElement) -> bool:
    """One of data, and not one that only lays out the page."""
    for table in element.iter("table"):
        rows = table.xpath("(tr | */tr)[count(td | th) > 1][not(.//table)]")
        if len(rows) > 1 and not _is_mostly_links(table):
            return True
    return False
