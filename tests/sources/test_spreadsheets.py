"""The same workbook reads alike as xlsx, xls and ods."""

import datetime
import io
from dataclasses import dataclass

import openpyxl
import pytest
import xlwt
from openpyxl.comments import Comment
from openpyxl.utils import get_column_letter

from sources.readers import read
from sources.readers.contract import File, Unreadable
from sources.readers.statements.rows import KEY
from tests.support.office import opendocument


@dataclass
class Tab:
    name: str
    rows: list
    is_hidden: bool = False
    hidden_rows: tuple = ()
    hidden_columns: tuple = ()
    merges: tuple = ()  # first row, last row, first column and last column, from 0


def xlsx(*tabs, change=lambda book: None):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for tab in tabs:
        sheet = book.create_sheet(tab.name)
        sheet.sheet_state = "veryHidden" if tab.is_hidden else "visible"
        for row in tab.rows:
            sheet.append(row)
        for row in tab.hidden_rows:
            sheet.row_dimensions[row + 1].hidden = True
        for column in tab.hidden_columns:
            sheet.column_dimensions[get_column_letter(column + 1)].hidden = True
        for top, bottom, left, right in tab.merges:
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    change(book)
    book.save(output)
    return output.getvalue()


def xls(*tabs):
    book, output = xlwt.Workbook(), io.BytesIO()
    for tab in tabs:
        sheet = book.add_sheet(tab.name, cell_overwrite_ok=True)
        sheet.visibility = int(tab.is_hidden)
        for merge in tab.merges:
            sheet.merge(*merge)
        for number, row in enumerate(tab.rows):
            for column, value in enumerate(row):
                style = "DD-MM-YY" if isinstance(value, datetime.date) else "General"
                sheet.write(number, column, value, xlwt.easyxf(num_format_str=style))
        for row in tab.hidden_rows:
            sheet.row(row).hidden = True
        for column in tab.hidden_columns:
            sheet.col(column).hidden = True
    book.save(output)
    return output.getvalue()


def ods_cell(value, attributes=""):
    if isinstance(value, datetime.date):
        attributes += f' office:value-type="date" office:date-value="{value}"'
        value = f"{value:%m/%d/%y}"
    elif isinstance(value, int | float):
        attributes += f' office:value-type="float" office:value="{value}"'
    return f"<table:table-cell {attributes}><text:p>{value or ''}</text:p></table:table-cell>"


def ods(*tabs):
    body, states = "", {False: "visible", True: "collapse"}
    for tab in tabs:
        body += f'<table:table table:name="{tab.name}" table:style-name="hidden{tab.is_hidden}">'
        for column in range(9):
            state = states[column in tab.hidden_columns]
            body += f'<table:table-column table:visibility="{state}"/>'
        spans = {}
        for top, bottom, left, right in tab.merges:
            spans[top, left] = f'table:number-rows-spanned="{bottom - top + 1}" '
            spans[top, left] += f'table:number-columns-spanned="{right - left + 1}"'
        for number, row in enumerate(tab.rows):
            body += f'<table:table-row table:visibility="{states[number in tab.hidden_rows]}">'
            for column, value in enumerate(row):
                body += ods_cell(value, spans.get((number, column), ""))
            body += '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        body += '<table:table-row table:number-rows-repeated="1048000"/></table:table>'
    style = (
        '<style:style style:name="hiddenTrue" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>'
    )
    return opendocument("spreadsheet", body, style)


each_format = pytest.mark.parametrize("make", [xlsx, xls, ods])


@each_format
def test_what_is_hidden_is_left_out_with_a_warning(make):
    rows = [["Carport", 3900, 5200], ["Old price", 1, 4800], ["Due", 2, datetime.date(2026, 3, 4)]]
    quote = Tab("Quote", rows, hidden_rows=(1,), hidden_columns=(1, 7))
    document = read(File("", make(quote, Tab("Draft", [["Carport", 4100]], is_hidden=True))))
    assert document.kind == make.__name__
    assert document.text == "Sheet: Quote\nCarport | 5200\nDue | 2026-03-04"
    assert document.warnings == [
        "Hidden sheets are left out: “Draft”.",
        "Hidden cells of “Quote” are left out: row 2; column B.",
    ]


@each_format
@pytest.mark.parametrize("amount", [1000, "€ 1.000,00", "all in for 950 euro"])
@pytest.mark.parametrize("label", ["Attic", 2026, "Room 2"])
def test_a_merged_label_is_on_each_row_and_a_merged_amount_on_one(make, label, amount):
    rows = [["Plan"], [label, "Paint", amount], [None, "Floor"], [], ["Hall", "Door", 80]]
    tab = Tab("A", rows, merges=((0, 0, 0, 2), (1, 3, 0, 0), (1, 2, 2, 2)))
    assert read(File("", make(tab))).text.split("\n")[1:] == [
        "Plan",
        f"{label} | Paint | {amount}",
        f"{label} | Floor | (shared with the row above)",
        "Hall | Door | 80",
    ]


@each_format
def test_a_merge_shows_though_its_first_row_is_hidden(make):
    rows = [["Attic", "Paint", 900], [None, "Floor"]]
    tab = Tab("A", rows, hidden_rows=(0,), merges=((0, 1, 0, 0), (0, 1, 2, 2)))
    assert read(File("", make(tab))).text == "Sheet: A\nAttic | Floor | 900"


@each_format
def test_a_banks_workbook_is_a_statement_with_all_its_payments(make):
    rows = [
        ["Datum", "Tegenrekening", "Bedrag", "Omschrijving", "Saldo"],
        [datetime.date(2026, 3, 4), "NL20INGB0001234567", -1605.5, "Roof", 394.5],
        [datetime.date(2026, 3, 5), "", 23.15, "Refund", 417.65],
    ]
    data = make(Tab("Bank", rows, hidden_rows=(2,)), Tab("Lists", [["EUR"]], is_hidden=True))
    document = read(File("", data))
    assert len(document.meta[KEY]["rows"]) == 2
    assert "Row 1: 2026-03-04 | -1605.50 |" in document.text
    assert "Row 2: 2026-03-05 | +23.15 |" in document.text
    assert "are part of the statement: row 3" in document.warnings[-1]


def test_cells_keep_their_links_and_only_visible_ones_their_comments():
    def annotate(book):
        book["A"]["A1"].hyperlink = "https://shop.example/tap"
        book["A"]["B1"].hyperlink = "https://shop.example"
        for sheet, place in (("A", "A1"), ("A", "A2"), ("B", "A1")):
            book[sheet][place].comment = Comment(f"Ask about {sheet}", "Piet")

    tabs = Tab("A", [["Tap", "shop.example"], ["x"]], hidden_rows=(1,)), Tab("B", [], True)
    assert read(File("", xlsx(*tabs, change=annotate))).text.split("\n")[1:] == [
        "Tap (https://shop.example/tap) | shop.example",
        "Comment on A1: Ask about A",
    ]


def repeated(columns, rows, text="7"):
    cell = ods_cell(text, f'table:number-columns-repeated="{columns}"')
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return File("", opendocument("spreadsheet", f"<table:table>{row}</table:table>"))


def test_repeated_cells_are_written_out():
    assert read(repeated(2, 2)).text.endswith("\n7 | 7\n7 | 7")


@pytest.mark.parametrize(
    "size", [(10**9, 1), (1, 10**9), (16_000, 10**6), (99, 99, "x" * 9000)], ids=range(4)
)
def test_repeats_beyond_the_limits_are_refused(size):
    with pytest.raises(Unreadable, match="than the limit"):
        read(repeated(*size))


def test_a_workbook_with_nothing_visible_says_why():
    with pytest.raises(Unreadable, match="Hidden sheets are left out"):
        read(File("", xlsx(Tab("A", []), Tab("B", [[1]], is_hidden=True))))
