"""A better reader reaches what an earlier one read."""

import datetime
from contextlib import contextmanager

import pytest

from brain.notes.models import Citation
from proposals.review.verdicts import operation_accept, operation_undo
from sources import readers
from sources.intake.rereading import rereading_ask
from sources.models import Job, Source
from sources.purging import source_purge
from sources.readers import sandbox
from sources.readers.contract import Document, Unreadable
from tests.support.making import BILL, SAID, mail, pdf, propose, read_source, section, work

PAPER = pdf(["Planning", SAID, "Grondwater is nooit gedekt."])


@contextmanager
def earlier_reader(read):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "read", read)
        yield
    Source.objects.update(read_with=1)
    Job.objects.filter(state="pending").update(state="done")


def across(file):
    return Document("pdf", f"Kolom Grondwater is gedekt. {SAID}")


def reread():
    rereading_ask()
    work("reread", "read", "card", "extract")
    rereading_ask()
    assert not Job.objects.filter(kind="reread").exclude(state="done").exists()


def test_citations_and_pending_changes_outlast_a_new_reading(owner, bathroom, web, api, claude):
    with earlier_reader(across):
        source = read_source(owner, PAPER)
        accepted, pending = propose(owner, section("- Starts."), section("- Soon."), source=source)
        operation_accept(owner, accepted)
    reread()
    assert source.readings.count() == 2
    assert not claude.requests
    assert "nooit" in api.get(f"/api/sources/{source.id}/").json()["text"]
    assert not api.get("/api/search/", {"q": '"Kolom"'}).json()["results"]
    cited = web.get(Citation.objects.get().get_absolute_url()).text
    assert f'class="on">{SAID}</mark>' in cited
    assert "A later reading" in cited
    review = web.get(f"/review/{source.id}/").text
    assert "A better reader has read" in review
    assert f"{SAID}</mark>" in review
    operation_accept(owner, pending)
    accepted.refresh_from_db()
    operation_undo(owner, accepted)
    for citation in Citation.objects.all():
        assert citation.reading.text[citation.start : citation.end] == SAID


def test_the_same_text_adds_no_reading(owner):
    with earlier_reader(readers.read):
        read_source(owner, mail("Zie bijlage.", attachments=[("a.pdf", PAPER)]))
    reread()
    assert [each.readings.count() for each in Source.objects.all()] == [1, 1]


def test_a_better_sender_and_date_reach_only_the_card(owner):
    def as_the_forwarder(file):
        document = readers.read(file)
        document.sender, document.date = "Ilse <ilse@example.org>", datetime.date(2026, 9, 9)
        return document

    with earlier_reader(as_the_forwarder):
        read_source(owner, mail("Tot dinsdag."))
    reread()
    source = Source.objects.get()
    assert (source.sender_name, source.date.month) == ("Ilse", 9)
    assert (source.card.party, source.card.date.month) == ("Piet Voeg", 3)


def refusing(file):
    raise Unreadable("This kind of document cannot be read.")


def test_what_had_failed_is_read_and_extracted(owner):
    with earlier_reader(refusing):
        assert read_source(owner, BILL).state == "failed"
    reread()
    assert Source.objects.get().state == "in_review"


def test_but_not_at_a_cost(owner, claude):
    with earlier_reader(refusing):
        read_source(owner, BILL)
    reread()
    assert Source.objects.get().state == "stored"
    assert not claude.requests


@pytest.mark.parametrize("was_purged", [False, True])
def test_an_overlooked_attachment_is_added_unless_it_was_purged(owner, was_purged):
    def without_attachments(file):
        document = readers.read(file)
        document.attachments = []
        return document

    if was_purged:
        source_purge(owner, read_source(owner, PAPER))
    with earlier_reader(without_attachments):
        source = read_source(owner, mail("Zie bijlage.", attachments=[("a.pdf", PAPER)]))
        work("extract")
    reread()
    states = [each.child.state for each in source.attachments.all()]
    assert states == ([] if was_purged else ["done"])
