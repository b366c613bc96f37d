"""The exports of ChatGPT and Claude: as a source's text, and in the journal."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from areas.access import caller_for_user
from areas.models import Membership, User
from brain.common.errors import Forbidden, Invalid
from brain.journal import conversations
from brain.journal.importers.chats import chats_import
from brain.journal.models import JournalEntry, Thread
from sources.readers import chats
from sources.readers.chats import exports
from sources.readers.contract import File
from tests.support.making import zipped

NOON = 1773576000  # 2026-03-15 12:00 UTC


def node(parent, role, *parts, **more):
    message = {"author": {"role": role}, "content": {"parts": list(parts)}, **more}
    return {"message": message, "parent": parent}


def chatgpt(identity="1", title="Küche", last="answer"):
    hidden = {"is_visually_hidden_from_conversation": True}
    picture = {"content_type": "image_asset_pointer"}
    cited = "92 cm.\ue200cite\ue202turn0search1\ue201"
    mapping = {
        "root": {"message": None, "parent": None},
        "context": node("root", "user", "About me", metadata=hidden),
        "question": node("context", "user", picture, "Höhe? TOKEN=abc123xyz", create_time=NOON),
        "rejected": node("question", "assistant", "80 cm", create_time=NOON + 999),
        "call": node("question", "assistant", "search()", recipient="web"),
        "result": node("call", "tool", "Ten hits"),
        "answer": node("result", "assistant", cited, create_time=NOON + 60),
        "thanks": node("answer", "user", "Danke"),
    }
    return {"id": identity, "title": title, "mapping": mapping, "current_node": last}


def claude():
    def message(key, parent, sender, minute, **more):
        at = f"2026-03-15T12:0{minute}:00.000000Z"
        return {
            "uuid": key,
            "parent_message_uuid": parent,
            "sender": sender,
            "created_at": at,
        } | more

    pasted = [{"file_name": "", "extracted_content": "Fence, € 940"}]
    blocks = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "text", "text": "Fair."},
        {"type": "tool_use", "name": "artifacts", "input": {"title": "Reply", "content": "Yes"}},
    ]
    messages = [
        message("a", "0", "human", 0, text="Is it fair?", attachments=pasted),
        message("b", "a", "assistant", 1, text="Rejected"),
        message("c", "a", "assistant", 2, text="Hmm Fair.", content=blocks),
    ]
    return {"uuid": "1", "name": "", "chat_messages": messages}


def export(*stored):
    return json.dumps(stored, ensure_ascii=False).encode()


def imported(caller, data):
    return chats_import(caller, io.BytesIO(data), "export")


def said(name):
    found = JournalEntry.objects.filter(thread__name=name).order_by("number")
    return [(each.label, each.text, each.created_at.timestamp() - NOON) for each in found]


def test_a_source_shows_the_branch_that_was_kept():
    file = File("", zipped({"users.json": "[]", "conversations.json": export(claude())}))
    assert chats.matches(file)
    document = chats.read(file)
    lines = [line for line in document.text.split("\n") if line and ", 2026-" not in line]
    assert (document.kind, lines[1:]) == (
        "claude",
        ["Is it fair?", "[File: pasted text]", "Fence, € 940", "Fair.", "[Document: Reply]", "Yes"],
    )


def test_a_later_export_adds_only_what_is_new(owner):
    conversations.message_save(owner, "An agent's", "user", "Küche")
    assert imported(owner, export(chatgpt("1"), chatgpt("2"))) == (
        "2 conversations went into your journal. 2 keys or passwords were masked before storage."
    )
    first = [("user", "[Picture]\nHöhe? TOKEN=[masked]", 0), ("assistant", "92 cm.", 60)]
    assert (len(said("Küche")), said("Küche (2)"), said("Küche (3)")) == (1, first, first)
    later = {
        "conversations-000.json": export(chatgpt("2")),
        "conversations-001.json": export(chatgpt("1", "Renamed", last="thanks")),
    }
    assert imported(owner, zipped(later)) == (
        "0 conversations went into your journal; 1 got new messages; 1 was there already."
    )
    assert (said("Küche (2)"), Thread.objects.count()) == ([*first, ("user", "Danke", 60)], 3)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"%PDF-1.4",
        b"PK\x03\x04 cut short",
        b'{"mapping": {"name": {"id": 1}}}',
        zipped({"conversations.json": '[{"with": "Eva"}]'}),
    ],
    ids=range(5),
)
def test_another_file_is_left_as_it_was(data):
    stream = io.BytesIO(data)
    assert (chats_import(None, stream, "conversations.json"), stream.tell()) == (None, 0)


def test_an_export_is_read_in_pieces(monkeypatch):
    stored = [chatgpt(str(number), "ü" * number) for number in range(40)]
    monkeypatch.setattr(exports, "PIECE", 101)
    assert list(exports.stored_conversations(io.BytesIO(export(*stored)))) == stored


def test_damage_is_reported_and_the_rest_goes_in(owner):
    assert "1 could not be read" in imported(owner, export(chatgpt("1"), {"mapping": 5}))
    with pytest.raises(Invalid, match=r"cut short.*1 conversation went"):
        imported(owner, export(chatgpt("2"), chatgpt("3"))[:-30])
    assert Thread.objects.count() == 2


def test_a_reader_cannot_import(owner):
    user = User.objects.create_user("sam")
    Membership.objects.create(user=user, area=owner.area("dev"), level="reader")
    with pytest.raises(Forbidden):
        imported(caller_for_user(user, "test"), export(claude()))


def test_the_journal_page_takes_an_export(web):
    files = [SimpleUploadedFile("a.json", export(claude())), SimpleUploadedFile("b.txt", b"Hoi")]
    page = web.post("/journal/", {"files": files}, follow=True).text
    assert "1 conversation went into your journal." in page
    assert "b.txt: It is no export" in page
    assert "Is it fair?" in page


def test_the_command_takes_a_file_or_the_unpacked_folder(owner, tmp_path):
    (file := tmp_path / "conversations.json").write_bytes(export(claude()))
    for path, counts in ((file, "2 added"), (tmp_path, "0 added")):
        call_command("import", "claude", str(path), stdout=(out := io.StringIO()))
        assert out.getvalue().startswith(counts)
    file.write_text("[]")
    with pytest.raises(CommandError, match="Not everything went in"):
        call_command("import", "chatgpt", str(file), stdout=out, stderr=out)
