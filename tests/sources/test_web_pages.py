"""Web pages: an article loses its surroundings, and a bill loses nothing."""

# ruff: noqa: E501

import quopri

import pytest

from sources.readers import mhtml, read
from sources.readers.contract import File
from sources.readers.page_clutter import LEFT_OUT
from tests.support.making import mail

SENTENCE = "Turn the pump off, hold a cloth under the valve and open it a quarter turn."
LONG = "".join(f"<p>Step {n} of the job. {SENTENCE}</p>" for n in range(12))
MENU = '<nav><a href="/">Home</a> <a href="/d">Deals</a></nav>'
COOKIES = (
    '<div id="onetrust-banner-sdk">We and our partners store data. <button>Accept</button></div>'
)
TABLE = "<table><tr><td>Valve<td>12,50<tr><td>Key<td>3,00</table>"


def page(body, head=""):
    return read(File("", f"<html><head>{head}</head><body>{body}</body></html>".encode()))


@pytest.mark.parametrize(
    "body",
    [
        f"{MENU}{COOKIES}<article><h1>Bleeding</h1><p>{SENTENCE}</p></article><footer>Careers</footer>",
        f"<header>Deals</header><div role=main><h1>Bleeding</h1><p>{SENTENCE} A key is €3.</div><aside>Careers</aside>",
        f"<ul class=main-menu><li><a href=/>Home</a></ul><div><p>Our partners use cookies. <button>I agree</button></div><div class=has-sidebar><h1>Bleeding</h1><p>{SENTENCE}</div><div id=footer>Careers</div>",
        f"{MENU}<main><article><h1>Bleeding</h1>{LONG}{TABLE}<div class=share>Deals</div></article><div id=comments><p>Careers. {SENTENCE}</div></main><footer>Home</footer>",
        f"<div><a href=/>Home</a> <a href=/a>Deals</a></div><div><div><h1>Bleeding</h1>{LONG}</div><div>Meet our partners</div></div><div><a href=/c>Careers</a></div>",
        f"<div><a href=/>Home</a> | <a href=/a>Deals</a> | <a href=/c>Careers</a></div><div>Our partners use cookies. Accept all</div><h1>Bleeding</h1><p>{SENTENCE}",
    ],
    ids=["short", "role", "classes", "comments", "unmarked", "short and unmarked"],
)  # fmt: skip
def test_an_article_loses_its_menus_and_banners(body):
    text = page(body).text
    assert ("Bleeding" in text, text.count("quarter turn") in (1, 12)) == (True, True)
    assert ("Valve  12,50" in text) == (TABLE in body)
    assert [word for word in ("Home", "Deals", "partners", "Careers") if word in text] == []


@pytest.mark.parametrize(
    "body",
    [
        f"<header>Voeg BV</header><main><h1>Faktura 117</h1>{TABLE}</main><footer>Pay in 14 days</footer>",
        f"<header>Voeg BV</header><article><h1>Thank you</h1>{LONG}</article><aside class=sidebar><p>Total € 12,50</p>Pay in 14 days</aside>",
        "<div class=header>Voeg BV</div><div class=cookie-row>Cookies 12,50 €</div><div class=banner>Pay in 14 days</div>",
        "<div class=header>Voeg BV</div><ul class=menu><li>Soup 12,50</ul><div class=promo>Pay in 14 days</div>",
    ],
    ids=range(4),
)  # fmt: skip
def test_a_bill_loses_only_the_menu_and_cookie_notice(body):
    text = page(MENU + COOKIES + body).text
    assert [each for each in ("Voeg BV", "12,50", "Pay in 14 days") if each not in text] == []
    assert ("Deals" in text, "partners" in text) == (False, False)


@pytest.mark.parametrize(
    "body",
    [
        f"<article>{LONG}<section id=social-security><h2>Social security</h2>Keep this</section></article>",
        f"<article>{LONG}<div class=cookies>If you accept cookies: Keep this</div></article>",
        f"<article>{LONG}</article><div><ul><li>Keep this</ul></div>",
        f"<h1>Thread</h1><div class=comment><p>Keep this. {SENTENCE}</div><div class=comment><p>{SENTENCE}</div>",
        "<nav><a href=/a>Keep this</a></nav>",
    ],
    ids=["chapter", "policy", "ingredients", "forum", "bookmarks"],
)  # fmt: skip
def test_what_only_resembles_clutter_stays(body):
    assert "Keep this" in page(body).text


def test_an_amount_beside_an_article_is_kept_or_warned_of():
    beside = "<aside>Two years for € 49</aside>"
    short, long = (page(f"<article>{each}</article>{beside}") for each in (f"<p>{SENTENCE}", LONG))
    assert ("€ 49" in short.text, short.warnings) == (True, [])
    assert ("€ 49" in long.text, long.warnings) == (False, [LEFT_OUT])


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        ('<meta name=author content="Ana Ruiz"><meta property=article:published_time content="2025-09-03T23:30:00-08:00">', ""),
        ('<script type="application/ld+json">{"@graph": [{"@type": "BlogPosting", "datePublished": "2025-09-03", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ana Ruiz"}]}</script>', ""),
        ("", '<p class=byline>By Ana Ruiz, <time datetime="2025-09-03">Wednesday</time>, updated <time datetime="2026-01-01">since</time></p>'),
        ("", "<p>Published 3 September 2025 by <a rel=author>Ana Ruiz</a></p>"),
    ],
    ids=range(4),
)  # fmt: skip
def test_an_article_keeps_what_it_says_of_itself(head, byline):
    head += '<title>Air</title><link rel=canonical href="https://a.example/air">'
    document = page(
        f"<article><h1>Air</h1>{byline}<p>{SENTENCE} <a href=key>Key</a></article>", head
    )
    assert (document.title, document.sender, str(document.date)) == (
        "Air",
        "Ana Ruiz",
        "2025-09-03",
    )
    assert document.meta == {"url": "https://a.example/air"}
    assert "Key <https://a.example/key>" in document.text


def test_nothing_is_guessed():
    head = '<link rel=canonical href="javascript:x()"><meta property=article:modified_time content=2026-01-01>'
    document = page(
        f'<h1>Fair</h1><p>On <time datetime="2026-05-01">1 May 2026</time><p>{SENTENCE}', head
    )
    assert (document.sender, document.date, document.meta) == ("", None, {})


def test_a_bill_is_not_from_the_author_of_the_site():
    head = (
        "<meta name=author content=Agency><meta property=article:published_time content=2019-01-01>"
    )
    document = page(f"<h1>Invoice 117</h1>{TABLE}", head)
    assert (document.sender, document.date) == ("", None)


@pytest.mark.parametrize(
    ("saver", "location", "meta"),
    [
        ("From: <Saved by Blink>\nDate: Tue, 14 Apr 2026 09:12:00 +0200\n", "https://a.example/air", {"url": "https://a.example/air"}),
        ('From: "Gespeichert von Internet Explorer 11"\n', "http://a.example/air", {"url": "http://a.example/air"}),
        ("", "file:///C:/air.htm", {}),
    ],
)  # fmt: skip
def test_a_saved_page_is_read_as_a_page_with_its_frames(saver, location, meta):
    html = f'<meta charset=windows-1252>{MENU}<p>Gebühr</p><iframe src="cid:f"></iframe><p>End'
    saved = (
        f'{saver}MIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="m"\n\n--m\n'
        f"Content-Type: text/html\nContent-Location: {location}\n"
        f"Content-Transfer-Encoding: quoted-printable\n\n{quopri.encodestring(html.encode('cp1252')).decode()}\n"
        "--m\nContent-Type: text/css\n\np{margin:0}\n"
        f"--m\nContent-Type: text/html\nContent-ID: <f>\n\n{TABLE}\n--m--\n"
    )
    file = File("page", saved.replace("\n", "\r\n").encode())
    assert mhtml.matches(file)
    document = mhtml.read(file)
    assert document.text.split()[:6] == ["Gebühr", "Valve", "12,50", "Key", "3,00", "End"]
    assert (document.meta, document.date, document.attachments) == (meta, None, [])


def test_a_mail_with_pictures_is_no_saved_page():
    related = mail("Hoi").replace(b"text/plain", b"multipart/related")
    assert not mhtml.matches(File("a.mht", related))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<ol start=4><li>Pay<ol type=a><li>now<li>later</ol><li><p>Keep</ol>",
            "4. Pay a. now b. later 5. Keep",
        ),
        (
            "<ol style='list-style-type: upper-roman'><li>A<li value=9>B<li>C</ol>",
            "I. A IX. B X. C",
        ),
        ("<ol reversed><li>A<li>B</ol>", "2. A 1. B"),
        ("<p><input type=checkbox checked> Skip <input type=radio> Paint", "☒ Skip ☐ Paint"),
    ],
)
def test_clause_numbers_and_tick_boxes_read_as_they_show(body, text):
    assert " ".join(page(body).text.split()) == text
