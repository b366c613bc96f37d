"""Adding on a phone and from another page, and filing by key."""

from urllib.parse import unquote

from playwright.sync_api import expect

from proposals.models import Operation
from sources.models import Source
from tests.support.making import mail, picture, read_source, saved, work

RECEIPT = [
    ("Baird Roofing Ltd", ""),
    ("Invoice F-1207", ""),
    ("Date: 2 March 2026", ""),
    ("Total due", "EUR 84.50"),
]


def test_a_photo_gets_from_add_to_accepted_in_five_taps(visit, page, settings):
    settings.EMBEDDING_MODEL = "none"
    page.set_viewport_size({"width": 390, "height": 760})
    visit("/")
    problems = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {each["errorId"] for each in problems["installabilityErrors"]} <= {"in-incognito"}
    page.get_by_role("link", name="Add", exact=True).click()
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Take a photo").click()
    assert chooser.value.element.get_attribute("capture") == "environment"
    taken = {
        "name": "image.jpg",
        "mimeType": "image/jpeg",
        "buffer": saved(picture(RECEIPT), "JPEG"),
    }
    chooser.value.set_files(taken)
    page.get_by_role("button", name="Add", exact=True).click()
    page.wait_for_url("**/?onward")
    work("read", "card")
    page.get_by_role("button", name="House").click()
    expect(page.get_by_text("Filed in House:")).to_be_visible()
    work("extract")
    page.wait_for_url("**/review/**")
    card = page.locator(".change", has=page.locator(".facts"))
    expect(card.locator(".cutting img")).to_be_in_viewport()
    page.wait_for_function(
        "() => document.querySelector('.change.active .cutting img').naturalWidth"
    )
    first = card.locator("[data-editor] input").first
    assert (first.get_attribute("name"), first.get_attribute("inputmode")) == (
        "value-gross",
        "decimal",
    )
    accept = card.get_by_role("button", name="Accept")
    expect(accept).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    accept.click()
    expect(page.get_by_text("All changes from this source are decided.")).to_be_visible()
    assert Operation.objects.get(kind="record_invoice").status == "accepted"


def test_one_key_files_a_source(visit, page, owner, settings):
    settings.EMBEDDING_MODEL = "none"
    read_source(owner, mail("Een."), area="dev")
    first, second = (read_source(owner, mail(text, text), area="") for text in ("Twee.", "Drie."))
    work("card")
    visit("/sources/unfiled/")
    page.keyboard.press("f")
    expect(page.get_by_role("heading", name="1 to file")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("3")
    expect(page.get_by_text("Nothing to file")).to_be_visible()
    assert [Source.objects.get(id=each.id).area.name for each in (first, second)] == ["dev", "blog"]


def test_the_bookmarklet_hands_over_a_page_from_a_strict_site(visit, page):
    visit("/sources/new/")
    script = unquote(page.get_by_role("link", name="Add to brain").get_attribute("href"))
    address = "https://garden.example/moss?page=2"
    html = (
        "<title>Mös</title><meta charset='utf-8'><input type='hidden' value='session-key'>"
        "<article><p>Bürste the moss off in dry weather.</p></article>"
    )
    headers = {
        "Content-Type": "text/html; charset=utf-8",
        "Content-Security-Policy": "default-src 'none'; form-action 'none'",
        "Cross-Origin-Opener-Policy": "same-origin",
    }
    page.route(address, lambda route: route.fulfill(body=html, headers=headers))
    page.goto(address)
    with page.context.expect_page() as opened:
        page.evaluate(script.removeprefix("javascript:"))
    add = opened.value
    expect(add.get_by_text(f"Ready to add {address}")).to_be_visible()
    assert not Source.objects.exists()
    add.get_by_role("button", name="Add", exact=True).click()
    expect(add.get_by_text("Added 1 source.")).to_be_visible()
    work("read")
    source = Source.objects.get()
    assert (source.url, source.title) == (address, "Mös")
    assert "Bürste the moss" in source.latest_reading().text
    assert b"session-key" not in bytes(source.original.data)
