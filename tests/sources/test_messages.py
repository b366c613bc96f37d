"""Mail bodies, links, Base64, signed Outlook mail and WhatsApp's spellings."""

# ruff: noqa: E501

import base64
import json
import random
from email.message import EmailMessage

import pytest
from asn1crypto import cms

from sources.readers import read
from sources.readers.contract import File
from sources.readers.html import html_text
from sources.readers.outlook import as_mail
from tests.support.making import mail, pdf

PDF = pdf(["Gutter cleaning"])
ONE_LINE, WRAPPED = base64.b64encode(PDF).decode(), base64.encodebytes(PDF).decode()


def both(plain, html):
    message = EmailMessage()
    message["Subject"] = "Boiler"
    message.set_content(plain)
    message.add_alternative(html, "html")
    return read(File("", message.as_bytes()))


def body(document):
    return document.text.partition("\n\n")[2]


@pytest.mark.parametrize(
    "plain",
    [
        "<!DOCTYPE html><style>td{padding:12px}</style><table><tr><td>It costs €5</td></tr></table>",
        "View online\n<div style='width:600px'>It costs <b>€5</b></div>",
        "td { padding: 12px } It costs €5",
        "It&nbsp;costs &euro;5",
    ],
)
def test_markup_in_the_plain_part_loses_to_the_html_part(plain):
    assert body(both(plain, "<p>It costs €5</p>")) == "It costs €5"


@pytest.mark.parametrize(
    ("plain", "text"),
    [
        ("<p>It costs <b>€5</b></p>", "It costs €5"),
        ("Dear Piet,<br><br>It costs €5", "Dear Piet,\n\nIt costs €5"),
        ("Put <td> inside <tr>, not <p>.", "Put <td> inside <tr>, not <p>."),
    ],
)
def test_a_plain_part_by_itself_is_rendered_only_if_it_is_html(plain, text):
    assert body(read(File("", mail(plain)))) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('Pay <a href="https://a.example/p?id=x&utm_source=m"><b>here</b> </a>now', "Pay here <https://a.example/p?id=x> now"),
        ('<a href="https://www.a.example/">a.example</a> <a href="#top">up</a> <a href="javascript:x()">go</a>', "a.example up go"),
        ('<a href="https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fa.example%2Fp&data=1">Pay</a>', "Pay <https://a.example/p>"),
        ('Ask <a href="mailto:eva@a.example?subject=x">Eva</a>', "Ask Eva <eva@a.example>"),
        ('<a href="https://a.example/p">€ 12</a>,50', "€ 12,50\nLink: <https://a.example/p>"),
        ('<table><tr><td><a href="https://a.example/t">Tiles</a><td>9,50<tr><td>Total<td>9,50</table>', "Tiles  9,50\nTotal  9,50\nLink: Tiles <https://a.example/t>"),
    ],
)  # fmt: skip
def test_a_link_keeps_its_address_and_splits_no_figure(html, text):
    assert html_text(html) == text


def test_a_newsletter_keeps_its_real_link_and_not_its_trackers():
    tracked = "".join(f'<p><a href="https://click.n.example/{n}">More</a>' for n in range(9))
    text = html_text(f'{tracked}<p><a href="https://n.example/terms">Terms</a>')
    assert (text.count("https:"), "n.example/terms" in text) == (1, True)


def test_the_plain_version_gets_the_address_and_stays_the_same_mail():
    plain = "Register your boiler\nhere.\n\nThanks"
    linked = both(
        plain, '<p>Register your boiler <a href="https://a.example/88">here</a>.<p>Thanks'
    )
    assert body(linked) == (
        "Register your boiler\nhere.\nLink: Register your boiler here <https://a.example/88>\n\nThanks"
    )
    assert linked.meta["digest"] == read(File("", mail(plain))).meta["digest"]


@pytest.mark.parametrize(
    ("name", "around", "encoded"),
    [
        ("a.txt", "Before\n\n{}\nafter", WRAPPED.strip()),
        ("a.txt", "Before\n> {}\n> Piet", WRAPPED.strip().replace("\n", "\n> ")),
        ("a.md", "See [this]({}) one", f"data:application/pdf;base64,{ONE_LINE}"),
        ("a.json", '{{"file": "{}", "total": 5}}', ONE_LINE.replace("/", "\\/")),
        ("a.json", '{{"file": "{}"}}', json.dumps(WRAPPED.strip())[1:-1]),
        ("a.xml", "<a><b>{}</b><c>5</c></a>", WRAPPED.strip().replace("\n", "&#13;\n  ")),
    ],
    ids=range(6),
)
def test_base64_becomes_an_attachment(name, around, encoded):
    document = read(File(name, around.format(encoded).encode()))
    assert document.text == around.format("[Attachment: embedded-1.pdf]")
    assert [file.data for file in document.attachments] == [PDF]


def test_base64_that_cannot_be_read_leaves_a_marker_and_the_next_word():
    noise = base64.encodebytes(random.Random(1).randbytes(570)).decode()
    assert body(read(File("", mail(f"{noise}Piet")))) == "[Encoded data, 570 bytes]\nPiet"


@pytest.mark.parametrize(
    "text",
    ["9f86d081884C7D65" * 20, "-" * 300, "ACGT" * 80, f"https://a.example/p?t={ONE_LINE[:400]}"],
    ids=range(4),
)
def test_other_long_words_stay(text):
    assert read(File("a.txt", text.encode())).text == text


def signed_forms():
    inner = EmailMessage()
    inner.set_content("The plan is attached.")
    inner.add_attachment(PDF, "application", "pdf", filename="plan.pdf")
    clear = (
        b'Content-Type: multipart/signed;\r\n boundary="s"\r\n\r\n--s\r\n%b\r\n--s\r\n'
        b"Content-Type: application/pkcs7-signature\r\n\r\nx\r\n--s--\r\n"
    ) % inner.as_bytes()
    content = {"content_type": "data", "content": inner.as_bytes()}
    data = {
        "version": "v1",
        "digest_algorithms": [],
        "encap_content_info": content,
        "signer_infos": [],
    }
    return [clear, cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()]


@pytest.mark.parametrize("content", signed_forms(), ids=["clear", "opaque"])
@pytest.mark.parametrize("own", ["", "The plan is attached.", "Scanned by the gateway."])
def test_outlook_keeps_a_signed_mail_in_one_attachment(content, own):
    document = read(
        File("", as_mail({"Subject": "Plan"}, own, [(File("smime.p7m", content), False)]))
    )
    assert document.attachments == [File("plan.pdf", PDF)]
    assert (document.text.count("The plan is attached."), own in document.text) == (1, True)


@pytest.mark.parametrize(
    "stamp",
    [
        "\u200e[3/16/26, 9:14:05\u202fAM]",
        "[16.03.26, 09:14:05]",
        "[9:14 p.\xa0m., 16/3/2026]",
        "[2026-03-16 09:14:05]",
        "[2026/3/16 下午9:14:05]",
        "[16/3/2569 09:14:05]",
        "16/03/26, 9:14:05 pm:",
        "16/03/2026 à 09:14 -",
        "2026-03-16, 09 h 14 -",
        "16/03/2026 9:14 da manhã -",
        "16.03.26, 9:14 nachm. -",
        "16.3.2026 klo 9.14 -",
        "16. 03. 26 9:14 –",
        "2026. 03. 16. 9:14 -",
        "16.03.2026 ÖÖ 9:14 -",
        "16.03.26 г., 9:14 ч. -",
        "2026년 3월 16일 오후 9:14 -",
        "١٦\u200f/٣\u200f/٢٠٢٦، ٩:١٤ م -",
        "Mar 16, 2026, 9:14 AM -",
        "09:14, 16/03/2026 -",
    ],
)
def test_whatsapp_spellings(stamp):
    chat = f"{stamp} Joris: Morgen om 8:00: goed?\nToch?\n{stamp} \u202a+31\xa06 1234\u202c: Ja"
    document = read(File("chat.txt", chat.encode()))
    assert (document.kind, str(document.date)) == ("whatsapp", "2026-03-16")
    assert document.meta["people"] == ["Joris", "+31 6 1234"]


def test_a_chats_lines_start_with_their_day_if_they_have_one():
    assert read(File("", b"[09:14, 16-03-2026] Eva: Ja")).text == "[16-03-2026, 09:14] Eva: Ja"
    copied = read(File("", b"[16/03, 09:14] Eva: Ja"))
    assert (copied.kind, copied.date) == ("whatsapp", None)


def test_a_log_is_no_chat():
    log = b"2026-03-16 09:14:05: INFO: started\n2026-03-16 09:14:06: ERROR: stopped"
    assert read(File("a.log", log)).kind == "text"
