"""OpenDocument texts, presentations and contacts."""

import pytest

from sources.readers import read
from sources.readers.contract import File, Unreadable
from tests.support.office import opendocument, pptx


def lines(data):
    return list(filter(None, read(File("", data)).text.split("\n")))


def odf_list(*items, attributes='text:style-name="L"'):
    content = ""
    for each in items:
        each = each if each.startswith("<") else f"<text:p>{each}</text:p>"
        content += f"<text:list-item>{each}</text:list-item>"
    return f"<text:list {attributes}>{content}</text:list>"


def test_an_odt_has_its_numbers():
    levels = (
        '<text:{0} text:level="1" style:num-format="1" style:num-suffix="." text:start-value="3"/>'
        '<text:{0} text:level="2" style:num-format="a" text:display-levels="2"/>'
    ).format
    style = f'<text:list-style style:name="L">{levels("list-level-style-number")}</text:list-style>'
    outline = f"<text:outline-style>{levels('outline-level-style')}</text:outline-style>"
    nested = odf_list("Late", "Early", attributes="")
    body = [
        '<text:h text:outline-level="1">Lease</text:h>',
        '<text:h text:outline-level="2">Terms</text:h>',
        odf_list(f"<text:p>Rent</text:p>{nested}", attributes='text:style-name="L" xml:id="one"'),
        odf_list("Anew"),
        odf_list(nested, "Deposit", attributes='text:style-name="L" text:continue-list="one"'),
        "<text:p>Between</text:p>",
        odf_list("Notice", attributes='text:style-name="L" text:continue-numbering="true"'),
    ]
    data = opendocument("text", "".join(body), style, f"<office:styles>{outline}</office:styles>")
    assert lines(data) == [
        *("3. Lease", "3.a Terms", "3. Rent", "3.a Late", "3.b Early", "3. Anew", "3.c Late"),
        *("3.d Early", "4. Deposit", "Between", "5. Notice"),
    ]


def test_an_odt_reads_as_it_is_shown():
    body = """<office:forms><form:form><form:checkbox form:id="c" form:current-state="checked"
        form:label="Glazing"/></form:form></office:forms>
        <text:tracked-changes><text:deletion><text:p>Gone</text:p></text:deletion>
        </text:tracked-changes>
        <text:section text:display="none"><text:p>Draft</text:p></text:section>
        <text:p><text:span text:style-name="old">34,95</text:span><text:s/>22,50<text:note>
        <text:note-citation>1</text:note-citation><text:note-body><text:p>With VAT</text:p>
        </text:note-body></text:note> <text:a xlink:href="https://pay.example">here</text:a></text:p>
        <text:p><draw:control draw:control="c"/></text:p>
        <table:table><table:table-row><table:table-cell><text:p>Tiles</text:p><text:p>white</text:p>
        </table:table-cell><table:table-cell><text:p>80,00</text:p></table:table-cell>
        </table:table-row></table:table>"""
    struck = """<style:style style:name="old" style:family="text">
        <style:text-properties style:text-line-through-style="solid"/></style:style>"""
    footer = """<office:master-styles><style:master-page><style:footer><text:p>IBAN NL00</text:p>
        </style:footer></style:master-page></office:master-styles>"""
    assert lines(opendocument("text", body, struck, footer)) == [
        "[struck out: 34,95] 22,50[1] here (https://pay.example)",
        *("☒ Glazing", "Tiles white | 80,00", "[1] With VAT", "IBAN NL00"),
    ]


def test_an_opendocument_with_a_password_says_so():
    with pytest.raises(Unreadable, match="needs a password"):
        read(File("", opendocument("text", "", manifest="<encryption-data/>")))


def test_an_odp_has_its_notes_and_no_hidden_slides():
    frame = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>".format
    notes = f"<presentation:notes>{frame('Ask')}</presentation:notes>"
    body = f'<draw:page draw:style-name="off">{frame("Draft")}</draw:page>'
    body += f"<draw:page>{frame('Heat')}{notes}</draw:page>"
    style = """<style:style style:name="off" style:family="drawing-page">
        <style:drawing-page-properties presentation:visibility="hidden"/></style:style>"""
    document = read(File("", opendocument("presentation", body, style)))
    assert (document.kind, document.text) == ("odp", "Slide 2\nHeat\nSpeaker notes:\nAsk")
    assert document.warnings == ["Hidden slides are left out: 1."]


def paragraph(text, properties="", look="<a:rPr/>"):
    return f"<a:p>{properties}<a:r>{look}<a:t>{text}</a:t></a:r></a:p>"


def shape(paragraphs, role="body", attributes=""):
    about = f'<p:nvSpPr><p:cNvPr {attributes}/><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>'
    return f"<p:sp>{about}<p:txBody>{paragraphs}</p:txBody></p:sp>"


def test_a_pptx_reads_as_it_is_presented():
    numbered = '<a:pPr lvl="{}"><a:buAutoNum type="{}" startAt="{}"/></a:pPr>'.format
    step, substep = numbered(0, "arabicPeriod", 4), numbered(1, "alphaLcParenR", 1)
    steps = paragraph("Dig", step) + paragraph("Deep", substep) + paragraph("Lay", step)
    link = paragraph("Sign up", look='<a:rPr><a:hlinkClick r:id="link"/></a:rPr>')
    first = f"<p:grpSp>{shape(steps + link)}</p:grpSp>" + shape(paragraph("Heat"), "title")
    first += shape(paragraph("Secret"), attributes='hidden="1"')

    def cell(text, attributes=""):
        return f"<a:tc {attributes}><a:txBody>{paragraph(text)}</a:txBody></a:tc>"

    rows = cell("Pipes", 'rowSpan="2"') + cell("900"), cell("", 'vMerge="1"') + cell("40")
    table = "<p:graphicFrame><a:tbl><a:tr>{}</a:tr><a:tr>{}</a:tr></a:tbl></p:graphicFrame>"
    notes = shape(paragraph("Ask")) + shape(paragraph("1"), "sldNum")
    data = pptx(first, shape(paragraph("Draft")), table.format(*rows), notes=notes, hidden=[2])
    assert lines(data) == [
        *("Slide 1", "Heat", "4. Dig", "a) Deep", "5. Lay", "Sign up (https://pay.example/r/88)"),
        *("Speaker notes:", "Ask", "Slide 3", "Pipes | 900", "Pipes | 40"),
    ]
    assert read(File("", data)).warnings == ["Hidden slides are left out: 2."]


def card(version, *details):
    return "\r\n".join(["BEGIN:VCARD", f"VERSION:{version}", *details, "END:VCARD", ""])


CARDS = {
    "2.1": (
        card(
            "2.1",
            "N;CHARSET=ISO-8859-2;ENCODING=QUOTED-PRINTABLE:Wa=B3=EAsa;=\r\nJan",
            "PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ\r\n SkZJRgAB\r\nAQAAAQ==\r\n",
            "TEL;WORK;VOICE:+48 22 000 0001",
            "NOTE;Quoted-Printable:Gate 4=0D=0Aring twice, loudly",
        ),
        ["Name: Jan Wałęsa", "Phone (work): +48 22 000 0001", "Note: Gate 4 ring twice, loudly"],
    ),
    "3": (
        card(
            "3.0",
            *("N:Veld;Zoë;;;", "FN:Zoë Veld", r"ORG:Voeg\, Zoon;Tegels"),
            "ADR;type=HOME;type=pref:;;Dorpsstraat 1;Ede;;6711\r\n  AA;",
            *("item1.EMAIL;type=INTERNET:z@voeg.example", "item1.X-ABLabel:_$!<Other>!$_"),
        ),
        [
            *("Name: Zoë Veld", "Organisation: Voeg, Zoon, Tegels"),
            *("Email (Other): z@voeg.example", "Address (home): Dorpsstraat 1, 6711 AA Ede"),
        ],
    ),
    "4": (
        card(
            "4.0",
            *("FN:Søren Møller", 'TEL;VALUE=uri;TYPE="voice,cell":tel:+45-0000-0001'),
            *("PHOTO:data:image/jpeg;base64,/9j/4AAQ", "X-IBAN:DK00 0001"),
        ),
        ["Name: Søren Møller", "Phone (cell): +45-0000-0001", "Iban: DK00 0001"],
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_contacts_of_each_version_are_decoded(encoding):
    data = "".join(source for source, _ in CARDS.values()).encode(encoding)
    assert lines(data) == [line for _, expected in CARDS.values() for line in expected]


def test_a_damaged_contact_does_not_cost_the_others():
    document = read(File("", ("BEGIN:VCARD\nFN:Cut\n" + CARDS["4"][0]).encode()))
    assert (document.kind, document.title) == ("vcard", "Søren Møller")
    assert document.warnings == ["Contact 1 is damaged, and was not read in full."]


def test_a_contact_is_read_past_what_phones_get_wrong():
    details = [
        "FN;ENCODING=QUOTED-PRINTABLE:J=FCrgen M=FCller",
        "a line that belongs nowhere",
        "TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=41):123",
        "NOTE:Küche",
    ]
    document = read(
        File(
            "",
            card("2.1", *details)
            .replace("VCARD", "VCARD ")
            .encode()
            .replace(b"\xc3", b"\xc3\r\n "),
        )
    )
    assert document.text == "Name: Jürgen Müller\nPhone: 123\nNote: Küche"
    assert "not read in full" in document.warnings[0]
