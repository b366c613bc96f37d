"""What Word shows but does not store as text: numbers, tick boxes and links."""

import pytest

from sources.readers import read
from sources.readers.contract import File
from tests.support.office import docx


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def item(text, number=None, depth=0, properties=""):
    if number is not None:
        properties += f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def level(depth, style, pattern, start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def definition(name, *levels):
    return f'<w:abstractNum w:abstractNumId="{name}">{"".join(levels)}</w:abstractNum>'


def instance(number, name, override=""):
    override = override and f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{name}"/>{override}</w:num>'


def style(name, content):
    return f'<w:style w:type="paragraph" w:styleId="{name}">{content}</w:style>'


def field(instruction, shown="", data=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    halves = instruction[:14], instruction[14:]  # Word cuts an instruction anywhere
    instructions = "".join(f"<w:r><w:instrText>{half}</w:instrText></w:r>" for half in halves)
    result = shown and mark("separate", "") + run(shown)
    return mark("begin", f"<w:ffData>{data}</w:ffData>") + instructions + result + mark("end", "")


def lines(body, **parts):
    return list(filter(None, read(File("", docx(body, **parts))).text.split("\n")))


NUMBERING = "".join(
    [
        definition(
            1,
            level(0, "decimal", "%1."),
            level(1, "decimal", "%1.%2"),
            level(2, "lowerLetter", "(%3)"),
            level(3, "lowerRoman", "%4)", start=4),
        ),
        definition(
            2,
            level(0, "upperRoman", "Article %1", start=9, more='<w:pStyle w:val="Clause"/>'),
            level(1, "decimalZero", "%1.%2", more='<w:pStyle w:val="Sub"/><w:isLgl/>'),
            level(2, "upperLetter", "%3", start=26, more='<w:lvlRestart w:val="0"/>'),
        ),
        definition(3, level(0, "bullet", "•")),
        definition(4, '<w:numStyleLink w:val="Clause"/>'),
        *(instance(1, 1), instance(2, 2), instance(3, 3), instance(4, 4), instance(5, 1)),
        instance(6, 1, '<w:startOverride w:val="7"/>'),
        instance(7, 1, level(0, "upperLetter", "Annex %1")),
    ]
)
STYLES = "".join(
    [
        style("Clause", '<w:pPr><w:numPr><w:numId w:val="2"/></w:numPr></w:pPr>'),
        style("Sub", '<w:basedOn w:val="Clause"/>'),
        style("SubBold", '<w:basedOn w:val="Sub"/>'),
    ]
)
CLAUSE, SUB = '<w:pStyle w:val="Clause"/>', '<w:pStyle w:val="SubBold"/>'
# Each item's list, depth and other properties, and then its number.
LISTS = {
    "levels": [
        *((1, 0, "", "1."), (1, 1, "", "1.1"), (1, 2, "", "(a)"), (1, 3, "", "iv)")),
        *((1, 2, "", "(b)"), (1, 1, "", "1.2"), (1, 2, "", "(a)"), (1, 0, "", "2.")),
        (1, 1, "", "2.1"),
    ],
    "interrupted": [(1, 0, "", "1."), (None, 0, "", ""), (3, 0, "", "*"), (5, 0, "", "2.")],
    "overrides": [(1, 0, "", "1."), (6, 0, "", "7."), (6, 0, "", "8."), (7, 0, "", "Annex I")],
    "a skipped level": [(1, 1, "", "1.1"), (1, 0, "", "2.")],
    "styles": [
        *((None, 0, CLAUSE, "Article IX"), (None, 0, SUB, "9.01"), (2, 2, "", "Z")),
        *((0, 0, CLAUSE, ""), (4, 0, "", "Article X"), (2, 2, "", "AA")),
    ],
}


@pytest.mark.parametrize("name", LISTS)
def test_clauses_have_the_numbers_that_word_shows(name):
    body = "".join(item("Rent", *place) for *place, _ in LISTS[name])
    expected = [f"{number} Rent".strip() for *_, number in LISTS[name]]
    assert lines(body, numbering=NUMBERING, styles=STYLES) == expected


def test_a_deleted_clause_does_not_count_and_one_in_a_table_does():
    gone = f"<w:del>{run('Pets')}</w:del>"
    deleted = item("", 1, properties="<w:rPr><w:del/></w:rPr>").replace(run(""), gone)
    table = f"<w:tbl><w:tr><w:tc>{item('Deposit', 1)}</w:tc></w:tr></w:tbl>"
    body = item("Rent", 1) + deleted + table + item("Notice", 1)
    assert lines(body, numbering=NUMBERING) == ["1. Rent", "2. Deposit", "3. Notice"]


def control(state, content):
    box = f'<w14:checkbox><w14:checked w14:val="{state}"/></w14:checkbox>'
    return f"<w:sdt><w:sdtPr>{box}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def legacy_box(state):
    return field(" FORMCHECKBOX ", data=f"<w:checkBox>{state}</w:checkBox>")


WINGDINGS = '<w:rFonts w:ascii="Wingdings"/>'
BOXES = {
    "control": (control(1, run("x")), control(0, run("o"))),
    "control of symbols": (control("true", symbol("Wingdings", "F0FC")), control(0, "")),
    "form field": (
        legacy_box('<w:default w:val="0"/><w:checked/>'),
        legacy_box('<w:default w:val="1"/><w:checked w:val="0"/>'),
    ),
    "default": (legacy_box('<w:default w:val="1"/>'), legacy_box("")),
    "symbol": (symbol("Wingdings", "F0FE"), symbol("Wingdings 2", "00A3")),
    "font": (run("ý", WINGDINGS), run("\uf0a8", WINGDINGS)),
}


@pytest.mark.parametrize("name", BOXES)
def test_tick_boxes_show_their_state(name):
    ticked, unticked = BOXES[name]
    body = f"<w:p>{ticked}{run(' Yes ')}{unticked}{run(' No')}</w:p>"
    assert lines(body) == ["☒ Yes ☐ No"]


def test_a_drop_down_shows_its_choice():
    entries = '<w:result w:val="1"/><w:listEntry w:val="monthly"/><w:listEntry w:val="yearly"/>'
    choice = field(" FORMDROPDOWN ", data=f"<w:ddList>{entries}</w:ddList>")
    assert lines(f"<w:p>{run('Paid ')}{choice}</w:p>") == ["Paid yearly"]


@pytest.mark.parametrize("where", ["body", "footer"])
@pytest.mark.parametrize(
    ("link", "text"),
    [
        (
            f'<w:hyperlink r:id="link">{run("he")}{run("re")}</w:hyperlink>',
            "here (https://pay.example/r/88)",
        ),
        (f'<w:hyperlink r:id="link">{run("pay.example/r/88")}</w:hyperlink>', "pay.example/r/88"),
        (f'<w:hyperlink w:anchor="_Toc1">{run("Rent")}</w:hyperlink>', "Rent"),
        (
            field(r'HYPERLINK "https://a.example/?b" \l "c" \o "Tip"', "here"),
            "here (https://a.example/?b#c)",
        ),
        (field(r'HYPERLINK \l "_Toc1"', "Rent"), "Rent"),
        (
            f'<w:fldSimple w:instr="HYPERLINK mailto:p@a.example">{run("Piet")}</w:fldSimple>',
            "Piet (mailto:p@a.example)",
        ),
    ],
    ids=range(6),
)
def test_a_link_keeps_an_address_that_its_words_do_not_show(where, link, text):
    assert lines(**{"body": "", where: f"<w:p>{link}</w:p>"}) == [text]


def test_a_merged_label_is_on_each_row_and_a_merged_amount_on_one():
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr>{item(text)}</w:tc>"

    start, covered = '<w:vMerge w:val="restart"/>', cell("", "<w:vMerge/>")
    first = cell("Attic", start) + cell("Paint") + cell("€ 900", start)
    body = f"<w:tbl><w:tr>{first}</w:tr><w:tr>{covered}{cell('Floor')}{covered}</w:tr></w:tbl>"
    assert lines(body) == ["Attic  Paint  € 900", "Attic  Floor  (shared with the row above)"]
