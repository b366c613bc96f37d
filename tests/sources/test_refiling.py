import pytest

from areas.errors import Conflict, Invalid
from proposals.review import operation_accept, operation_undo
from sources.refiling import source_refile
from sources.selectors import source_family, thread_of
from tests.support.making import SAID, mail, pdf, propose, read_source, section, work


def test_it_moves_with_its_attachments_and_is_extracted_there(owner, bathroom, api_for, api):
    source = read_source(owner, mail(SAID, attachments=[("a.txt", b"zeldzaam woord")]))
    [stored] = propose(owner, section("- One."), source=source)
    operation_accept(owner, stored)
    with pytest.raises(Conflict, match="Undo its changes first"):
        source_refile(owner, source, "dev")
    operation_undo(owner, stored)
    with pytest.raises(Invalid, match="attachment"):
        source_refile(owner, source_family(source)[1], "dev")
    assert api.post(f"/api/sources/{source.id}/refile/", {"area": "dev"}).data["area"] == "dev"
    work("extract")
    house, dev = api_for("read", "house"), api_for("read", "dev")
    assert house.get("/api/operations/").data["results"] == []
    assert not house.get("/api/search/?q=zeldzaam&kind=source").data["results"]
    assert dev.get("/api/search/?q=zeldzaam").data["results"][0]["parent"] == str(source.id)
    assert {each["extractor"] for each in dev.get("/api/operations/").data["results"]} == {"rules"}
    assert str(source.events.get()) == "area changed from house to dev"


def test_a_shared_attachment_is_copied_and_the_thread_is_left(owner):
    terms = [("terms.pdf", pdf(["Voorwaarden"]))]
    first = read_source(owner, mail("Een", attachments=terms, Message_ID="<1@voeg.example>"))
    second = read_source(owner, mail("Twee", attachments=terms, In_Reply_To="<1@voeg.example>"))
    second = source_refile(owner, second, "dev")
    for source, area in ((first, "house"), (second, "dev")):
        _, attached = source_family(source)
        assert (attached.area.name, attached.latest_reading().text) == (area, "Voorwaarden")
    assert thread_of(first) == []


def test_a_duplicate_is_refused(owner):
    source, _ = (read_source(owner, "Tegels", area=area) for area in ("house", "dev"))
    with pytest.raises(Conflict, match="already"):
        source_refile(owner, source, "dev")


def test_page_pictures(owner, web):
    source = read_source(owner, pdf(["Een"], ["Twee"]))
    url = f"{source.get_absolute_url()}pages/{source.latest_reading().id}"
    assert web.get(f"{url}/2.jpg").content.startswith(b"\xff\xd8")
    assert [web.get(f"{url}/{n}.jpg").status_code for n in (0, 3, 10**20)] == [404] * 3
