"""Forwards and quoted history from other mail programs, and in other languages."""

# ruff: noqa: E501

import datetime

import pytest

from brain.language.stamps import stamped_day
from sources.readers import read
from sources.readers.contract import File
from tests.support.making import mail

EVA, DAY = "Eva Lind <eva@lind.example>", datetime.date(2026, 10, 6)
# The prefixes of a forward and a reply, and the headers.
HEADERS = [
    ("RV", "RE", f"De: {EVA}\nEnviado el: martes, 6 de octubre de 2026 10:05\nPara: Piet\nAsunto: Dak"),
    ("I", "R", f"Da: {EVA}\nInviato: martedì 6 ottobre 2026 10:05\nA: Piet\nOggetto: Dak"),
    ("ENC", "RES", f"De: {EVA}\nEnviada em: terça-feira, 6 de outubro de 2026 10:05\nAssunto: Dak"),
    ("PD", "ODP", f"Od: {EVA}\nWysłane: wtorek, 6 października 2026 10:05\nDo: Piet\nTemat: Dak"),
    ("VB", "SV", f"Från: {EVA}\nSkickat: den 6 oktober 2026 10:05\nTill: Piet\nÄmne: Dak"),
    ("VS", "SV", f"Fra: {EVA}\nSendt: tirsdag 6. oktober 2026 10.05\nTil: Piet\nEmne: Dak"),
    ("VL", "VS", f"Lähettäjä: {EVA}\nLähetetty: tiistai 6. lokakuuta 2026 10.05\nAihe: Dak"),
    ("FW", "RE", f"Od: {EVA}\nOdesláno: úterý 6. října 2026 10:05\nKomu: Piet\nPředmět: Dak"),
    ("İLT", "YNT", f"Gönderen: {EVA}\nGönderildi: 6 Ekim 2026 Salı 10:05\nKime: Piet\nKonu: Dak"),
    ("Fwd", "Re", f"Feladó: {EVA}\nDate: 2026. okt. 6., K, 10:05\nSubject: Dak"),
    ("Fwd", "Re", f"Από: {EVA}\nΣτάλθηκε: Τρίτη, 6 Οκτωβρίου 2026 10:05\nΠρος: Piet\nΘέμα: Dak"),
    ("Fwd", "Re", f"发件人： {EVA}\n发送时间： 2026年10月6日 10:05\n主题： Dak"),
    ("Fw", "Re", f'----- Original Message ----- From: {EVA}To: "p@v.example" <p@v.example>Sent: Tuesday, October 6, 2026, 10:05:11 AM GMT+2Subject: Dak'),
]  # fmt: skip
ATTRIBUTIONS = [
    'On 10/6/26, 10:05 AM, "Eva Lind" <eva@lind.example> wrote:',
    'On 2026-10-06, 10:05, "Eva Lind" <eva@lind.example <mailto:eva@lind.example>> wrote:',
    f"On Tue, Oct 6, 2026 at 10:05\u202fAM {EVA}\nwrote:",
    'Am 06.10.26, 10:05 schrieb "Eva Lind" <eva@lind.example>:',
    f"Op 06-10-2026 10:05 heeft {EVA} geschreven:",
    "Le 06/10/2026 10:05, « Eva Lind » <eva@lind.example> a écrit :",
    "El mar, 6 oct 2026 a las 10:05, Eva Lind (<eva@lind.example>) escribió:",
    "Il giorno mar 6 ott 2026 alle ore 10:05 Eva Lind <\neva@lind.example> ha scritto:",
    f"{EVA} escreveu em ter., 6/10/2026 à(s) 10:05:",
    f"Em ter., 6 de out. de 2026 às 10:05, {EVA} escreveu:",
    f"wt., 6 paź 2026 o 10:05 {EVA} napisał(a):",
    f"Wiadomość napisana przez {EVA} w dniu 06.10.2026, o godz. 10:05:",
    f"Den tis 6 okt. 2026 kl 10:05 skrev {EVA}:",
    f"tir. 6. okt. 2026 kl. 10.05 skrev {EVA}:",
    "ti 6. lokak. 2026 klo 10.05 Eva Lind (eva@lind.example) kirjoitti:",
    'Dne 06.10.26 10:05, "Eva Lind" <eva@lind.example> napsal(a):',
    f"{EVA}, 6 Eki 2026 Sal, 10:05 tarihinde şunu yazdı:",
    "Στις Τρί 6 Οκτ 2026 στις 10:05 μ.μ., ο/η \"Eva Lind\" <eva@lind.example> έγραψε:",
]  # fmt: skip


def quoted(document):
    return [document.text[start:end] for start, end, kind in document.marks if kind == "quoted"]


def received(body, subject):
    return read(File("", mail(body, subject, In_Reply_To="<1@lind.example>")))


@pytest.mark.parametrize(("forward", "reply", "headers"), HEADERS)
def test_the_subject_tells_a_forward_from_history(forward, reply, headers):
    older = f"{headers}\n\n6.100 kr."
    document = received(f"7.400 kr.\n\n{older}", f"{forward}: Dak")
    assert (document.sender, document.date, quoted(document)) == (EVA, DAY, [])
    document = received(f"7.400 kr.\n\n{older}", f"{reply}: Dak")
    assert (document.sender[:4], quoted(document)) == ("Piet", [older])


@pytest.mark.parametrize("quote", ["    ", "> "])
@pytest.mark.parametrize("line", ATTRIBUTIONS)
def test_so_it_does_under_wrote(line, quote):
    older = f"{line}\n\n{quote}6.100 kr."
    document = received(f"7.400 kr.\n{older}", "FW: Dak")
    assert (document.sender, document.date, quoted(document)) == (EVA, DAY, [])
    document = received(f"7.400 kr.\n{older}", "Re: Dak")
    assert (document.sender[:4], quoted(document)) == ("Piet", [older])


def test_a_forward_by_wrote_keeps_its_own_history_and_is_no_signature():
    older = 'On 1/10/2026 09:00, "Bob" <bob@b.example> wrote:\n\n        What is the price?'
    body = f"See below.\nRegards,\nPiet\n\n{ATTRIBUTIONS[0]}\n\n    Nine hundred.\n\n    {older}"
    document = received(body, "FW: Dak")
    marked = [document.text[start:end].strip() for start, end, _ in document.marks]
    assert (document.sender, marked) == (EVA, ["Regards,\nPiet", older])


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        f"----- Mensaje reenviado ----- De: {EVA}Para: Piet <p@v.example>Enviado: martes, 6 de octubre de 2026, 10:05:11 CESTAsunto: Para: ti",
        f"Zie hier.  ----- Doorgestuurd bericht ----- Van: {EVA}Aan: p@v.exampleVerzonden: dinsdag 6 oktober 2026 10:05:11 CESTOnderwerp: Dak",
        f"-----\xa0Message\xa0transmis ----- De : {EVA}À : Piet <p@v.example>Envoyé : mardi 6 octobre 2026 à 10:05:11 UTC+2Objet : Dak",
    ],
)  # fmt: skip
def test_yahoo_runs_the_headers_together(line, pasted):
    body = f"Kijk.\n  {line}\n Het dak lekt."
    document = read(File("", body.encode() if pasted else mail(body, "Dak")))
    assert (document.sender, document.date, quoted(document)) == (EVA, DAY, [])


@pytest.mark.parametrize("subject", ["Reis", "Re: Reis", "Fwd: Reis"])
@pytest.mark.parametrize(
    "body",
    [
        "Il suo viaggio:\nDa: Roma\nA: Milano\nData: 6 ottobre 2026 10:05\n\n€ 49",
        f"New booking\nGuest: {EVA}\nArrival: 6 October 2026 15:00\nRoom: 4\n\n€ 49",
        "El 6 de octubre de 2026 el ayuntamiento nos escribió:\nSe permite.",
        "The programme for 6 October 2026 from 10:00:\nCoffee.",
    ],
)
def test_what_only_resembles_an_older_message_is_news(subject, body):
    document = read(File("", mail(body, subject)))
    assert (document.sender[:4], document.marks) == ("Piet", [])


@pytest.mark.parametrize(
    ("text", "locales", "day"),
    [
        ("mar, 3 ene 2026", [], "2026-01-03"),
        ("3 lip 2026", ["pl"], "2026-07-03"),
        ("3. lip 2026.", ["hr"], "2026-06-03"),
        ("3 lip 2026", [], "None"),
        ("3. marrask. 2026", [], "2026-11-03"),
        ("3 мар. 2026 г.", [], "2026-03-03"),
    ],
)
def test_a_month_that_two_languages_read_differently_needs_the_language(text, locales, day):
    assert str(stamped_day(text, locales)) == day
