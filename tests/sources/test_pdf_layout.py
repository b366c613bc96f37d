"""Columns, accents and links of PDFs, as several kinds of layout program draw them."""

import io

import pypdf
import pytest
from reportlab.lib.enums import TA_JUSTIFY, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, Table

from sources.readers import pdf_text, read
from sources.readers.contract import File

ENGLISH = [
    "Theft of a bicycle from a locked shed is covered up to the sum insured, provided that the "
    "police were told within two days and both keys can be shown to our assessor.",
    "Theft from a public street is never covered between midnight and six in the morning, "
    "whatever lock was used, and no payment is made for lamps, bags or batteries that were "
    "left on the bicycle.",
    "We may end this policy with two months of notice if three claims are made in one year, and "
    "will then return the premium for the time that remains.",
]
GERMAN = [
    "Der Mieter trägt die Kosten für kleine Reparaturen an Hähnen, Schaltern und Schlössern bis "
    "zu 100 Euro im Einzelfall, höchstens jedoch acht Prozent der Jahresmiete.",
    "Die Haltung von Hunden und Katzen bedarf der Zustimmung des Vermieters, die nur aus "
    "wichtigem Grund verweigert oder nach Anhörung der Nachbarn widerrufen werden darf.",
    "Bei Auszug sind sämtliche Schlüssel zurückzugeben, auch solche, die der Mieter während der "
    "Mietzeit auf eigene Rechnung für Angehörige hat anfertigen lassen.",
]


class Sheet:
    def __init__(self, size=10, alignment=TA_LEFT):
        self.output = io.BytesIO()
        self.canvas = Canvas(self.output)
        self.canvas.setFont("Helvetica", size)
        self.style = ParagraphStyle("", fontSize=size, leading=1.25 * size, alignment=alignment)

    def put(self, flowable, x, y, width):
        """Returns where it ends."""
        height = flowable.wrapOn(self.canvas, width, 800)[1]
        flowable.drawOn(self.canvas, x, y - height)
        return y - height

    def columns(self, texts, y, gutter=18, drop=0):
        width = (500 + gutter) / len(texts) - gutter
        ends = []
        for number, text in enumerate(texts):
            x = 50 + number * (width + gutter)
            ends.append(self.put(Paragraph(text, self.style), x, y - number * drop, width))
        return min(ends)

    def table(self, rows, widths, style):
        cells = [[Paragraph(cell, self.style) for cell in row] for row in rows]
        self.put(Table(cells, widths, style=style), 40, 780, sum(widths))

    def data(self):
        self.canvas.save()
        return self.output.getvalue()

    def text(self):
        return flat(read(File("", self.data())).text)


def flat(text):
    return " ".join(text.split())


def assert_is_read_across(sheet, monkeypatch):
    file = File("", sheet.data())
    text = read(file).text
    monkeypatch.setattr(pdf_text, "in_reading_order", lambda rows, rules: rows)
    assert text == read(file).text


@pytest.mark.parametrize("texts", [ENGLISH[:2], ENGLISH, GERMAN[:2], GERMAN], ids=range(4))
@pytest.mark.parametrize("alignment", [TA_LEFT, TA_JUSTIFY])
@pytest.mark.parametrize(("size", "gutter", "drop"), [(10, 18, 0), (9, 10, 4), (12, 30, 7)])
def test_columns_are_read_downwards(texts, alignment, size, gutter, drop):
    sheet = Sheet(size, alignment)
    sheet.columns(texts, 780, gutter, drop)
    assert sheet.text() == " ".join(texts)


@pytest.mark.parametrize(
    "heading",
    ["Part two", "Part two, about all that the tenant must do before handing in the keys"],
)
@pytest.mark.parametrize("below", [GERMAN[:2], GERMAN], ids=["two", "three"])
def test_headings_and_margins_keep_their_place(heading, below):
    sheet = Sheet()
    sheet.canvas.drawString(50, 800, "Wheel Mutual")
    sheet.canvas.drawRightString(550, 800, "Terms 2026")
    y = sheet.columns(ENGLISH[:2], 790)
    sheet.canvas.drawString(50, y - 22, heading)
    y = sheet.columns(below, y - 28)
    sheet.canvas.drawString(50, y - 14, "Premium a year")
    sheet.canvas.drawRightString(550, y - 14, "€ 84.00")
    sheet.canvas.drawCentredString(298, 40, "Page 1")
    parts = ["Wheel Mutual Terms 2026", *ENGLISH[:2], heading, *below]
    assert sheet.text() == " ".join([*parts, "Premium a year € 84.00 Page 1"])


def test_paragraphs_that_happen_to_end_together_do_not_end_the_column():
    sheet = Sheet()
    sheet.columns(["<br/><br/>".join(texts) for texts in (GERMAN, GERMAN[::-1])], 780)
    assert sheet.text() == " ".join(GERMAN + GERMAN[::-1])


def test_numbers_that_hang_stay_with_their_clauses():
    sheet, expected = Sheet(), []
    for x, part, texts in ((50, 1, ENGLISH), (310, 2, GERMAN)):
        y = 780
        for number, text in enumerate(texts, 1):
            sheet.canvas.drawString(x, y - 10, f"{part}.{number}")
            y = sheet.put(Paragraph(text, sheet.style), x + 28, y, 210) - 5
            expected.append(f"{part}.{number} {text}")
    assert sheet.text() == " ".join(expected)


def test_a_box_around_columns_does_not_make_a_table():
    sheet = Sheet()
    sheet.canvas.drawString(50, 790, "Terms")
    y = sheet.columns(ENGLISH[:2], 780)
    sheet.canvas.rect(45, y - 5, 510, 790 - y)
    sheet.canvas.drawString(50, y - 20, "Signed")
    assert sheet.text() == " ".join(["Terms", *ENGLISH[:2], "Signed"])


def test_spaces_that_fall_under_one_another_are_no_gutter():
    sheet = Sheet()
    lines = [
        "The shed is let to you for storing tools and it may not be used as",
        "a workshop. Paint, gas and any oil that burns must be kept in the",
        "yard. You are to hand back its key when you leave the flat for good.",
    ]
    sheet.canvas.setFont("Courier", 10)
    for number, line in enumerate(lines):
        words = line[:34], line[35:]
        for x, half in zip((50, 280), words, strict=True):
            spare = (221 - sheet.canvas.stringWidth(half)) / half.count(" ")
            sheet.canvas.drawString(x, 700 - 12 * number, half, wordSpace=spare)
    assert sheet.text() == " ".join(lines)


def test_a_last_column_of_one_line():
    sheet = Sheet()
    texts = [f"{ENGLISH[0]} {ENGLISH[1][:-1]}", "or in a basket that hung from it."]
    sheet.columns(texts, 780)
    assert sheet.text() == " ".join(texts)


def test_words_keep_their_places():
    sheet = Sheet()
    sheet.columns(ENGLISH[:2], 780)
    document = read(File("", sheet.data()))
    places = {document.text[start:end]: box for start, end, *box in document.pages[0].words}
    assert places["assessor."][2] < 5000 < places["street"][0]
    assert places["street"][3] < places["assessor."][1]


GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
TOP = [("VALIGN", (0, 0), (-1, -1), "TOP")]
UNEVEN = [(ENGLISH[0], GERMAN[0] * 2), (ENGLISH[1] * 2, GERMAN[1]), (ENGLISH[2], GERMAN[2])]
TABLES = {
    "amounts": ([(*row, "1.200,00") for row in UNEVEN], [210, 210, 80], TOP),
    "one row": ([(ENGLISH[0], GERMAN[0], "12,50")], [210, 210, 80], TOP),
    "labels": ([("What we do when it is stolen", text) for text in ENGLISH], [90, 300], TOP),
    "ruled": ([("Yes", "No"), *zip(GERMAN, GERMAN, strict=True)], [250, 250], GRID + TOP),
    "two ruled rows": (list(zip(GERMAN[:2], GERMAN[:2], strict=True)), [250, 250], GRID),
    "three unruled": ([(*row, row[0]) for row in UNEVEN], [170] * 3, TOP),
    "unruled": (UNEVEN, [250, 250], TOP),
    "aligned below": (UNEVEN, [250, 250], []),
    "no padding": (UNEVEN, [250, 250], [*TOP, ("TOPPADDING", (0, 0), (-1, -1), -3)]),
    "short sentences": (
        [("Who pays for a lost key?", "The tenant pays for it.")] * 5,
        [250] * 2,
        [],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_keeps_its_rows(name, monkeypatch):
    sheet = Sheet()
    sheet.table(*TABLES[name])
    assert_is_read_across(sheet, monkeypatch)


def test_an_address_beside_details_keeps_its_rows_above_columns():
    sheet = Sheet()
    address = ["Mrs Anna van der Veld", "Flat two, The Old Mill", "Upper Wrenfield on Sea"]
    details = ["Date of issue: 3 March 2026", "Your own reference: shed", "Payment due in 14 days"]
    y = sheet.columns(["<br/>".join(address), "<br/>".join(details)], 780)
    sheet.columns(ENGLISH[:2], y - 10)
    rows = [" ".join(pair) for pair in zip(address, details, strict=True)]
    assert sheet.text() == " ".join(rows + ENGLISH[:2])


@pytest.mark.parametrize(
    ("before", "letter", "accent", "after", "word"),
    [
        ("Geb", "u", "¨", "hr", "Gebühr"),
        ("", "E", "´", "cole", "École"),
        ("voil", "a", "`", "", "voilà"),
        ("fa", "c", "¸", "ade", "façade"),
        ("Espa", "n", "˜", "a", "España"),
        ("ma", "i", "ˆ", "tre", "maître"),
    ],
)
@pytest.mark.parametrize("place", [1, 2, 3], ids=["before", "after", "last"])
def test_a_loose_accent_joins_its_letter(before, letter, accent, after, word, place):
    sheet = Sheet()
    width = sheet.canvas.stringWidth
    x = 50 + width(f"so {before}")
    pieces = [(50, 700, f"so {before}"), (x, 700, letter), (x + width(letter), 700, f"{after} ok")]
    lift = 2.5 if letter.isupper() else 0
    pieces.insert(place, (x + (width(letter) - width(accent)) / 2, 700 + lift, accent))
    for piece in pieces:
        sheet.canvas.drawString(*piece)
    assert sheet.text() == f"so {word} ok"


def test_a_dotless_i_gets_its_accent_on_a_turned_page():
    sheet = Sheet()
    sheet.canvas.drawString(50, 700, "x")
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(sheet.data())), io.BytesIO()
    page = writer.pages[0]
    font = page["/Resources"]["/Font"]["/F1"]
    font[pypdf.generic.NameObject("/Encoding")] = pypdf.generic.NameObject("/StandardEncoding")
    content = pypdf.generic.ContentStream(None, None)
    # As TeX sets it: the accent, a step back, and the letter.
    content.set_data(rb"BT /F1 10 Tf 0 1 -1 0 90 300 Tm [(na) 28 (\310) 305 (\365ve)] TJ ET")
    page.replace_contents(content)
    writer.write(output)
    assert read(File("", output.getvalue())).text == "naïve"


def test_an_accent_beside_a_letter_is_left_alone():
    sheet, lines = Sheet(), ["Piet´s `code` at ~5 m^2 and 20°a", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"]
    for y, line in zip((700, 690, 710), [*lines, lines[1]], strict=True):
        sheet.canvas.drawString(50, y, line)
    assert sheet.text() == f"{lines[1]} {lines[0]} {lines[1]}"


def test_a_links_address_is_kept_once_unless_the_page_shows_it():
    sheet = Sheet()
    text = (
        'Pay <a href="https://pay.example/r/88">on our site</a> or see '
        '<a href="https://www.help.example/">help.example</a>'
    )
    for _ in range(2):
        sheet.columns([text], 780)
        sheet.canvas.showPage()
    page = "Pay on our site or see help.example"
    assert sheet.text() == f"{page} {page} Link on page 1: on our site (https://pay.example/r/88)"
