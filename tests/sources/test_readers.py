import base64
import datetime

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from sources.readers import read
from sources.readers.contract import File, Unreadable
from tests.support.making import mail, pdf

DUTCH = "Café-tegels: € 4.200,00\nvóór 17 maart"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_any_encoding(encoding, line_end):
    assert read(File("a.txt", DUTCH.replace("\n", line_end).encode(encoding))).text == DUTCH


def test_one_stray_byte_does_not_garble_utf8():
    assert read(File("a.txt", DUTCH.encode() + b"\xe9")).text.startswith(DUTCH)


def test_markdown_is_titled_by_its_heading():
    document = read(File("a.md", b"---\ntags: x\n---\n# Roof plan\n\nText"))
    assert (document.kind, document.title) == ("markdown", "Roof plan")


def test_a_pasted_email_keeps_all_its_text_and_gives_its_headers():
    pasted = "From: Piet <p@voeg.example>\nSent: 3 Mar 2026 10:00\nSubject: Tegels\nHoi Anna"
    document = read(File("", pasted.encode()))
    assert (document.text, document.title) == (pasted, "Tegels")
    assert (document.sender, document.date) == ("Piet <p@voeg.example>", datetime.date(2026, 3, 3))


def test_mail_is_known_by_content_and_dated_as_its_sender_saw_it():
    document = read(File("noname", mail(DUTCH, "Prijs € ü", [("offerte ü.pdf", b"data")])))
    assert (document.kind, document.title) == ("email", "Prijs € ü")
    assert document.date == datetime.date(2026, 3, 3)
    assert DUTCH in document.text
    assert document.attachments == [File("offerte ü.pdf", b"data")]


@pytest.mark.parametrize(
    ("label", "actual"),
    [
        ("x-unknown", "utf-8"),
        ("iso-8859-1", "cp1252"),
        ("iso-8859-1", "utf-8"),
        ("utf-8", "cp1252"),
        ("rot13", "utf-8"),
    ],
)
def test_mail_with_a_wrong_charset(label, actual):
    raw = f"Subject: Café\nContent-Type: text/plain; charset={label}\n\n{DUTCH}".encode(actual)
    assert read(File("a.eml", raw)).text == f"Subject: Café\n\n{DUTCH}"


def test_padding_after_a_soft_line_break_and_colour_codes_are_dropped():
    raw = (
        b"Subject: a\nContent-Transfer-Encoding: quoted-printable\n\n4.2=  \n00 \x1b[32meuro\x1b[0m"
    )
    assert read(File("a.eml", raw)).text.endswith("\n4.200 euro")


def test_a_character_split_over_two_encoded_words():
    raw = b"Subject: =?utf-8?q?Caf=C3?=\n =?utf-8?b?qQ==?= open\n\nx"
    assert read(File("a.eml", raw)).title == "Café open"


def test_html_only_mail_loses_its_markup():
    html = "<style>p{x:y}</style><script>run()</script><p>Prijs &euro; 5</p>"
    text = read(File("", f"Subject: a\nContent-Type: text/html\n\n{html}".encode())).text
    assert text == "Subject: a\n\nPrijs € 5"


@pytest.mark.parametrize("encoded", [False, True])
def test_an_attached_mail_is_a_file_of_its_own(encoded):
    inner = mail(DUTCH, "Binnenin")
    part = (
        b"Content-Transfer-Encoding: base64\n\n" + base64.encodebytes(inner)
        if encoded
        else b"\n" + inner
    )
    raw = b"Subject: Fwd\nContent-Type: multipart/mixed; boundary=b\n\n"
    raw += b"--b\nContent-Type: message/rfc822\n%s\n--b--\n"
    [attached] = read(File("", raw % part)).attachments
    assert read(attached).title == "Binnenin"
    assert DUTCH in read(attached).text


def test_a_mail_that_was_cut_short_says_so():
    raw = mail("Hoi", attachments=[("a.bin", bytes(900))])
    assert "cut short" in read(File("", raw[:-300])).warnings[0]


def test_pdf_rows_keep_their_amounts_and_pages_are_placed():
    document = read(
        File("x.bin", pdf([("Tegels", "1.200,00"), ("Voegen", "80,00")], [], ["Einde"]))
    )
    assert document.text.startswith("Tegels 1.200,00\nVoegen 80,00")
    assert document.text[document.pages[2].start :] == "Einde"
    start, end, left, top, *_ = document.pages[0].words[1]
    assert (document.text[start:end], left // 100, top // 100) == ("1.200,00", 70, 6)


def test_pdf_passwords():
    assert read(File("", pdf(["Open"], encrypt=StandardEncryption("", "owner")))).text == "Open"
    locked = pdf(["Geheim"], encrypt="sesam")
    assert read(File("", locked, "sesam")).text == "Geheim"
    for password in ("", "x"):
        with pytest.raises(Unreadable, match="needs a password"):
            read(File("", locked, password))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n", "no text"),
        (bytes(range(256)), "kind of file"),
        (b"%PDF-1.7 x", "damaged"),
    ],
)
def test_what_cannot_be_read_gets_a_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(File("a", data))
