import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError, connection, transaction

from sources.models import Source
from sources.readers import contract
from sources.services import source_add
from tests.support.making import mail, pdf, read_source, work

QUOTE = pdf(["Voeg B.V.", "Offerte 2601 badkamer", ("Totaal", "€ 4.200,00")])


def upload(api, name, data, area="house"):
    return api.post(
        "/api/sources/", {"area": area, "file": SimpleUploadedFile(name, data)}, "multipart"
    )


def test_a_source_is_stored_once_per_area_and_comes_back_unchanged(api):
    first, again = upload(api, "a.pdf", QUOTE), upload(api, "b.pdf", QUOTE)
    assert (first.status_code, again.status_code) == (201, 200)
    assert (
        first.json()["id"] == again.json()["id"] != upload(api, "a.pdf", QUOTE, "dev").json()["id"]
    )
    original = api.get(
        f"/api/sources/{first.json()['id']}/original/", HTTP_ACCEPT="application/pdf"
    )
    assert original.getvalue() == QUOTE


def test_it_moves_through_its_states_and_says_when_no_worker_runs(api, bathroom):
    added = upload(api, "a.pdf", QUOTE).json()
    assert added["state"] == "reading"
    assert "No worker is running" in added["detail"]
    for stage, state in (("read", "extracting"), ("extract", "in_review")):
        work(stage)
        assert api.get(f"/api/sources/{added['id']}/").json()["state"] == state
    [operation] = api.get("/api/operations/").json()["results"]
    api.post(f"/api/operations/{operation['id']}/accept/")
    done = api.get(f"/api/sources/{added['id']}/").json()
    assert (done["state"], done["text"]) == (
        "done",
        "Voeg B.V.\nOfferte 2601 badkamer\nTotaal € 4.200,00",
    )


def test_attachments_are_sources_shared_between_emails_and_a_bad_one_is_kept(owner):
    junk = bytes(range(256))
    first = read_source(owner, mail("Een", attachments=[("x.bin", junk), ("q.pdf", QUOTE)]))
    second = read_source(owner, mail("Twee", attachments=[("kopie.pdf", QUOTE)]))
    bad, quote = (each.child for each in first.attachments.all())
    assert second.attachments.get().child == quote
    assert (bad.state, bytes(bad.original.data)) == ("failed", junk)
    assert "cannot be read" in bad.detail
    assert (quote.date, quote.sender, quote.readings.count()) == (first.date, first.sender, 1)
    work()
    assert not quote.proposals.exists()
    assert Source.objects.get(id=quote.id).state == "in_review"


def test_a_failed_source_shows_its_cause_and_can_be_retried(web, owner, monkeypatch):
    source, _ = source_add(owner, "house", QUOTE)
    with monkeypatch.context() as patch:
        patch.setattr(contract, "MAX_DEPTH", -1)
        work()
    shown = web.get(source.get_absolute_url()).text
    assert "levels deep" in shown
    assert "Retry" in shown
    for _ in range(2):
        web.post(f"/sources/{source.id}/retry/")
    work()
    source.refresh_from_db()
    assert (source.state, source.detail, source.proposals.count()) == ("in_review", "", 1)
    assert not source.jobs.filter(state="failed").exists()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE sources_source SET sha256 = 'x'",
        "UPDATE sources_source SET sender = 'someone else'",
        "UPDATE sources_source SET read_at = NULL",
        "UPDATE sources_source SET added_via = 'x'",
        "UPDATE sources_original SET data = 'x'",
        "UPDATE sources_reading SET text = 'x'",
        "UPDATE notes_revision SET proposed_by = 'x'",
        "UPDATE notes_line SET text = 'x'",
        "DELETE FROM sources_original",
        "DELETE FROM sources_source",
        "DELETE FROM notes_revision",
    ],
)
def test_the_database_itself_refuses_edits(owner, bathroom, statement):
    read_source(owner)
    with pytest.raises(IntegrityError, match="never edited"), transaction.atomic():
        connection.cursor().execute(statement)


def test_archiving_is_logged(web, owner):
    source = read_source(owner)
    web.post(f"/sources/{source.id}/status/", {"status": "archived"})
    assert (
        "Status changed from active to archived by owner" in web.get(source.get_absolute_url()).text
    )


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"area": "house"}, 400, "either one file or a text"),
        ({"area": "house", "text": " "}, 400, "empty"),
        ({"area": "house", "txet": "x"}, 400, "txet"),
        ({"area": "house", "text": "x", "date": "soon"}, 400, "date"),
        ({"area": "shed", "text": "x"}, 404, "house, dev, blog"),
        ([], 400, "dictionary"),
    ],
)
def test_bad_input_names_the_cause(api, body, status, message):
    response = api.post("/api/sources/", body)
    assert (response.status_code, Source.objects.count()) == (status, 0)
    assert message in response.text


def test_text_with_a_nul_is_kept_and_read(api):
    added = api.post("/api/sources/", {"area": "house", "text": "Tegels\0 besteld"}).json()
    work("read")
    assert api.get(f"/api/sources/{added['id']}/").json()["text"] == "Tegels besteld"


def test_one_bad_file_in_an_upload_does_not_stop_the_others(web):
    files = [SimpleUploadedFile("leeg.txt", b""), SimpleUploadedFile("q.pdf", QUOTE)]
    page = web.post(
        "/sources/new/", {"area": "house", "files": files, "text": "a\r\nb"}, follow=True
    )
    assert "leeg.txt was not added. The file is empty." in page.text
    assert sorted(bytes(s.original.data) for s in Source.objects.all()) == [QUOTE, b"a\nb"]


def test_an_original_is_only_ever_a_download(web, owner):
    source = read_source(owner, b"<script>run()</script>", filename='a"\r\nX: y.html')
    response = web.get(f"/sources/{source.id}/original/")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="a\\" X: y.html"'


def test_lists_are_paged(api, owner):
    for number in range(3):
        source_add(owner, "house", f"text {number}")
    first = api.get("/api/sources/?limit=2").json()
    second = api.get(first["next"]).json()
    assert (len(first["results"]), len(second["results"]), second["next"]) == (2, 1, None)


def test_a_wrong_address_is_never_mistaken_for_success(api):
    assert api.post("/api/sources", {"area": "house", "text": "x"}).status_code == 308
    assert "no such route" in api.get("/api/sources/abc/").json()["detail"]
