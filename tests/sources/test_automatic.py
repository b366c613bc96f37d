"""Automatic import says what happened, asks before it removes, and outlasts a wrong clock."""

import io
import re
import socket
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from areas.models import Membership, User
from sources.intake.folders import folder_watch, scan_all
from sources.mailbox import connection, polling
from sources.models import ImportBatch, Mailbox, MailFolder, Source, WatchedFile, WatchedFolder
from sources.purging import source_purge
from sources.readers import contract
from sources.refiling import source_refile
from sources.services import BATCH_FROM, mail_key
from tests.sources import test_mailbox
from tests.sources.test_imports import scan
from tests.sources.test_mailbox import deliver, poll
from tests.sources.test_purge import tables_with
from tests.support.making import mail, pdf, read_source

server, imap, set_up = test_mailbox.server, test_mailbox.imap, test_mailbox.set_up
RAW = re.compile(r"Errno|\[SSL|_ssl\.c|WRONG_VERSION|timed out")


@pytest.fixture
def change(set_up):
    def send(**fields):
        form = {"folders-INITIAL_FORMS": 1, "folders-0-id": MailFolder.objects.get().id}
        form |= {f"folders-0-{name}": value for name, value in fields.items()}
        return set_up(Mailbox.objects.get().id, password="", **form)

    return send


def titles_in(area):
    poll()
    return sorted(Source.objects.filter(area__name=area).values_list("title", flat=True))


def test_a_change_of_area_copies_older_mail_only_when_asked(set_up, change, imap, owner, web):
    dev = owner.area("dev").id
    set_up()
    deliver(imap, "old", "zebra")
    poll()
    source_purge(owner, Source.objects.get(title="zebra"))
    assert tables_with(mail_key(mail("Over zebra.", "zebra"))) == []
    assert "Older mail is not copied" in web.get(change(area=dev).url).text
    deliver(imap, "new")
    assert titles_in("dev") == ["new"]
    change(area=dev, senders="voeg.example")  # which has the folder fetched again
    assert titles_in("dev") == ["new"]
    assert "is being copied to Dev" in web.get(change(area=dev, copy_older="on").url).text
    assert titles_in("dev") == ["new", "old"]


def test_a_mail_that_was_added_by_hand_and_then_sent_away_is_not_fetched(set_up, imap, owner):
    source_purge(owner, read_source(owner, mail("Over a.", "a")))
    source_refile(owner, read_source(owner, mail("Over b.", "b")), "dev")
    set_up()
    deliver(imap, "a", "b", "c")
    assert titles_in("house") == ["Purged source", "c"]


def test_a_mail_folder_is_removed_after_a_question(set_up, imap, owner):
    second = {"folders-1-name": "INBOX", "folders-1-area": owner.area("dev").id}
    set_up(**second)
    inbox, other = MailFolder.objects.all()
    form = second | {"folders-INITIAL_FORMS": 2, "folders-0-id": other.id, "folders-1-id": inbox.id}
    form["folders-1-DELETE"] = "on"
    assert "Stop fetching INBOX?" in set_up(inbox.mailbox_id, **form).text
    assert MailFolder.objects.count() == 2
    set_up(inbox.mailbox_id, confirmed="INBOX", **form)
    assert MailFolder.objects.get() == other


def test_connection_faults_are_put_in_words(set_up, server, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.3)
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        for fields, words in (
            ({"security": "tls"}, "No encrypted connection could be made"),
            ({"port": closed.getsockname()[1]}, "Nothing answers on that port"),
            ({"port": silent.getsockname()[1]}, "did not answer in time"),
            ({"security": "tls", "port": server.tls_port}, "no authority"),
        ):
            page = set_up(host="127.0.0.1", **fields).text
            assert words in page
            assert not RAW.search(page)


def test_mail_is_fetched_after_the_clock_was_set_back(set_up, imap):
    set_up()
    deliver(imap, "a")
    for ahead, expected in ((timedelta(minutes=1), 0), (timedelta(hours=1), 1)):
        Mailbox.objects.update(next_poll_at=timezone.now() + ahead)
        polling.poll_due()
        assert Source.objects.count() == expected


def test_a_file_is_taken_after_the_clock_was_set_back(owner, tmp_path):
    (tmp_path / "a.txt").write_text("Een")
    folder_watch(owner, "house", str(tmp_path))
    scan_all()
    WatchedFile.objects.update(seen_at=timezone.now() + timedelta(days=1))
    scan_all()
    assert scan() == ["a.txt"]


def test_faults_of_files_are_put_in_words(owner, tmp_path):
    (gone := tmp_path / "gone").mkdir()
    folder_watch(owner, "house", str(gone))
    gone.rmdir()
    scan_all()
    assert WatchedFolder.objects.get().last_error.startswith(f"{gone}: No such file or folder")
    (loop := tmp_path / "loop").symlink_to(loop)
    said = io.StringIO()
    with pytest.raises(CommandError, match="Problems: 2"):
        call_command("add", str(loop), str(gone), "--area", "house", stderr=said)
    assert "a link that leads to no file" in said.getvalue()


def test_adding_nothing_new_leaves_no_batch(owner, web, api, tmp_path):
    for number in range(BATCH_FROM):
        (tmp_path / f"{number}.txt").write_text(f"Bericht {number}")
    for _ in range(2):
        call_command("add", str(tmp_path), "--area", "house")
    with pytest.raises(CommandError):
        call_command("add", str(tmp_path / "none"), "--area", "house", "--search-only")
    again = {"area": "house", "text": "Bericht 1", "search_only": True}
    web.post("/sources/new/", again)
    api.post("/api/sources/", again)
    assert ImportBatch.objects.get().sources.count() == BATCH_FROM


def test_a_refused_text_is_kept_though_a_file_went_in(web, monkeypatch):
    monkeypatch.setattr(contract, "MAX_BYTES", 10)
    form = {"area": "house", "text": "Far too long a text", "files": io.BytesIO(b"Een")}
    page = web.post("/sources/new/", form).text
    assert "Added 1 source." in page
    assert "Far too long a text</textarea>" in page


def test_a_reader_is_offered_nothing_that_would_be_refused(owner, client):
    sources = [read_source(owner, each) for each in ("Een", bytes(99), pdf(["X"], encrypt="a"))]
    reader = User.objects.create_user("reader")
    Membership.objects.create(user=reader, area=owner.area("house"), level="reader")
    client.force_login(reader)
    for path in ("/sources/", "/sources/new/", *(each.get_absolute_url() for each in sources)):
        main = client.get(path).text.split("<main")[1].split("</main>")[0]
        assert "<button" not in main.replace("<button>Filter</button>", ""), path
    Membership.objects.create(user=reader, area=owner.area("dev"), level="editor")
    assert "Retry them all" not in client.get("/sources/").text
    assert "Add a source" not in client.get("/sources/?area=house&state=stored").text
