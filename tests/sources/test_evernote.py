import base64
import hashlib

import pytest

from sources.readers import evernote
from sources.readers.contract import File, Unreadable
from tests.support.making import pdf

PDF = pdf(["Gutter cleaning"])
GUTTERS = f"""<note><title>Gutters / roof</title><created>20260302T120000Z</created>
<tag>house</tag><tag>roof</tag>
<note-attributes><author>Ilse</author><source-url>https://a.example/g</source-url></note-attributes>
<content><![CDATA[<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE en-note SYSTEM "http://xml.evernote.com/pub/enml2.dtd"><en-note>
<div><en-todo checked="true"/>Call &amp; ask</div><div><en-todo/>Pay</div>
<ul style="--en-todo:true;"><li style="--en-checked:true;"><div>Ladder</div></li></ul>
<table><tr><td><div>Cleaning</div></td><td><div>€ 95</div></td></tr></table>
<en-media hash="{hashlib.md5(PDF).hexdigest()}" type="application/pdf"/><div>After\x08</div>
<div style="--en-task-group:true;">Content not supported</div></en-note>]]></content>
<task><title>Check</title><taskStatus>open</taskStatus><dueDate>20260401T120000Z</dueDate></task>
<resource><data encoding="base64">{base64.encodebytes(PDF).decode()}</data>
<resource-attributes><file-name>quote.pdf</file-name></resource-attributes></resource></note>"""
SECRET = """<note><title>Safe</title>
<content>&lt;en-note>&lt;en-crypt>RU5DMA==&lt;/en-crypt>&lt;/en-note></content></note>"""


def export(*notes, on="20260501T080000Z"):
    head = '<?xml version="1.0"?>\n<!DOCTYPE en-export SYSTEM "evernote-export4.dtd">\n'
    file = File("all", f'{head}<en-export export-date="{on}">{"".join(notes)}</en-export>'.encode())
    assert evernote.matches(file)
    return file


def test_each_note_is_a_source_with_its_own_attachments():
    collection = evernote.read(export(GUTTERS, SECRET))
    assert collection.collection
    assert all(map(evernote.matches, collection.attachments))
    note, secret = map(evernote.read, collection.attachments)
    assert (note.title, note.sender, str(note.date)) == ("Gutters / roof", "Ilse", "2026-03-02")
    assert note.meta == {"url": "https://a.example/g", "tags": ["house", "roof"]}
    assert (note.collection, note.attachments) == (False, [File("quote.pdf", PDF)])
    assert [line for line in note.text.split("\n") if line][4:] == [
        *("Tags: house, roof", "☒ Call & ask", "☐ Pay", "* ☒ Ladder", "Cleaning  € 95"),
        *("[Attachment: quote.pdf]", "After", "☐ Check (due 2026-04-01)"),
    ]
    assert (secret.text, len(secret.warnings)) == ("Safe\n\n[Encrypted text]", 1)


def test_an_unchanged_note_is_the_same_file_in_a_later_export():
    first = evernote.read(export(GUTTERS, SECRET)).attachments
    later = evernote.read(export(SECRET, "\n", GUTTERS, on="20260601T080000Z")).attachments
    assert first == later[::-1]


def test_an_export_that_is_cut_short_is_refused():
    with pytest.raises(Unreadable, match="cut short"):
        evernote.read(File("", export(GUTTERS, SECRET).data[:-40]))
