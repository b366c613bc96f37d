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
_HEADINGS = ("h2", "h3", "h4")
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
    is_named = _MENU.search(_names(element))
    if not (is_marked or is_named or _is_bar_of_links(element)):
        return False
    # A restaurant has a menu too, and an order's number may stand in a trail of links.
    unlinked = " ".join(element.xpath(".//text()[not(ancestor::a)]"))
    if _AMOUNT.search(unlinked) or re.search(r"\d{3}", unlinked) or _has_table(element):
        return False
    if is_marked:
        return _prose(element) < MIN_ARTICLE
    if len(_AMOUNT.findall(_words(element))) > 1:
        return False
    return _is_mostly_links(element) or (_is_above_heading(element) and not _prose(element))


def _is_bar_of_links(element: HtmlElement) -> bool:
    has_links = len(element.findall("a") or element.findall("li/a")) >= 3
    return has_links and _is_mostly_links(element) and _is_above_heading(element)


def _is_above_heading(element: HtmlElement) -> bool:
    return bool(element.xpath("following::h1[1]")) and not element.xpath("preceding::h1[1]")


def _is_cookie_notice(element: HtmlElement) -> bool:
    is_named = _CONSENT.search(_names(element))
    floats = element.tag != "p" and element.getparent().tag == "body"
    if not (is_named or floats or element.xpath("button | */button | a[@href='#']")):
        return False
    words = fold(_words(element))
    if len(words) > MAX_NOTICE or _has_total(element):
        return False
    asks, has_amount = _ASKS_CONSENT.search(words), _AMOUNT.search(_words(element))
    if not is_named:
        is_brief = len(words) < 400 and len(element.findall(".//p")) <= 1
        return bool(asks and "cookie" in words and is_brief and not has_amount)
    # A baker's cookies and a privacy policy's have such names too.
    if has_amount or element.xpath("ancestor::article | ancestor::main | ancestor::table"):
        return bool(asks and element.xpath(".//button | .//input | .//a[@href='#']"))
    return True


def surroundings_drop(body: HtmlElement) -> list[str]:
    """All but the article. Returns the text of what went."""
    core = _marked_core(body)
    if core is None:
        core = _found_core(body)
    is_long = _prose(core) >= MIN_ARTICLE
    doomed = _around(core, body) + _furniture(core)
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
    own_prose = _prose(body) - sum(map(_prose, _furniture(body)))
    for path in paths:
        found: list[HtmlElement] = body.xpath(path)
        headed = [each for each in found if each.xpath(".//h1")]
        if len(headed) == 1:
            found = headed
        if len(found) == 1 and _words(found[0]) and _prose(found[0]) >= own_prose * 0.7:
            return found[0]
    return None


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
            if _is_furniture(sibling) or _is_mostly_links(sibling) or not _may_belong(sibling):
                outside.append(sibling)
        core = core.getparent()
    return outside


def _may_belong(element: HtmlElement) -> bool:
    """Beside an article may stand its byline, its last words or a recipe's ingredients."""
    if element.tag in ("p", "blockquote", "h2", "h3"):
        return True
    in_main = element.xpath("ancestor::main | ancestor::*[@role='main']")
    return bool(in_main or next(element.iter("li", "dd", "pre"), None) is not None)


def _furniture(core: HtmlElement) -> list[HtmlElement]:
    """The outermost sidebars, footers, banners and comments in it."""
    prose, length = _prose(core), len(_words(core))
    found: list[HtmlElement] = []
    for element in _parts(core):
        if (found and _is_within(element, found[-1])) or not _is_furniture(element):
            continue
        # Layouts have names such as "with-sidebar".
        may_be_layout = element.tag not in ("aside", "footer") and not _is_comment(element)
        is_most = _prose(element) > prose / 2 or len(_words(element)) > length * 0.7
        if not (may_be_layout and is_most):
            found.append(element)
    if sum(map(_prose, found)) == prose:  # in a forum, the comments are all that there is
        return [each for each in found if not _is_comment(each)]
    return found


def _is_comment(element: HtmlElement) -> bool:
    return "comment" in _names(element)


def _is_furniture(element: HtmlElement) -> bool:
    names = _names(element)
    is_frame = element.tag in ("aside", "header", "footer", "dialog") or _FRAME.search(names)
    is_banner = _BANNER.search(names)
    if not (is_frame or is_banner) or element.xpath(".//h1 | .//main"):
        return False
    # An article has its own boxes, headings and footnotes.
    in_article = element.xpath("ancestor::article | ancestor::section")
    return bool(is_banner) or not in_article or _is_mostly_links(element)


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
    names = f"{element.get('class', '')} {element.get('role', '')}"
    identity = element.get("id", "")
    # A chapter's id is made of its heading, which may be "Social security".
    heading = (
        _words(element[0]) if identity and len(element) and element[0].tag in _HEADINGS else ""
    )
    if identity == "comments" or _letters(identity).lower() not in _letters(heading).lower():
        names += f" {identity}"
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
