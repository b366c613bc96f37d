import re

from playwright.sync_api import expect

from sources.intake.folders import scan_all
from sources.models import Mailbox, Source, WatchedFolder
from tests.sources import test_mailbox
from tests.support.making import creation, pdf, propose, read_source, work

server, imap, set_up = test_mailbox.server, test_mailbox.imap, test_mailbox.set_up


def test_the_refresh_leaves_open_panels_and_typed_text_alone(visit, page, owner):
    source = read_source(owner)
    propose(owner, creation("shed"), source=source)
    work()
    Source.objects.update(state="extracting")
    visit(source.get_absolute_url())
    for summary in ("Added by mistake?", "Refile in another area", "Extract again"):
        page.locator("summary", has_text=summary).click()
    instruction = page.get_by_label("Instruction for the extractor")
    instruction.fill("Only the dates")
    Source.objects.update(state="done")
    expect(page.locator(".heading .tag")).to_have_text("Done")
    expect(page.get_by_role("button", name="Purge for good")).to_be_visible()
    expect(page.get_by_role("button", name="Refile")).to_be_visible()
    expect(instruction).to_have_value("Only the dates")
    expect(instruction).to_be_focused()


def test_a_mail_account_is_checked_at_once_and_removed_after_a_question(visit, page, set_up, imap):
    set_up()
    test_mailbox.deliver(imap, "a", "b")
    page.set_viewport_size({"width": 375, "height": 700})
    visit("/sources/automatic/")
    page.get_by_role("button", name="Check now").click()
    expect(page.get_by_text("New mails: 2.")).to_be_visible()
    expect(page.get_by_text("Last success")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Remove anna.*\?"))
    assert Mailbox.objects.exists()
    page.get_by_role("button", name="Remove the account").click()
    expect(page.get_by_text("The account is removed.")).to_be_visible()
    assert not Mailbox.objects.exists()


def test_a_watched_folder_keeps_what_was_typed_and_shows_its_state(visit, page, tmp_path):
    visit("/sources/automatic/")
    house, dev = (page.get_by_label(title, exact=True) for title in ("House", "Dev"))
    house.fill("scans")
    house.press("Enter")
    expect(page.get_by_text("not the full path")).to_be_in_viewport()
    expect(house).to_have_value("scans")
    house.fill(str(tmp_path))
    house.press("Enter")
    expect(page.get_by_text("No success yet")).to_be_visible()
    dev.fill("/half")
    scan_all()
    expect(page.get_by_text("Last success")).to_be_visible(timeout=10_000)
    expect(dev).to_have_value("/half")
    house.fill("")
    house.press("Enter")
    expect(page.get_by_role("button", name="Stop watching")).to_be_visible()
    assert WatchedFolder.objects.exists()
    page.get_by_role("button", name="Stop watching").click()
    expect(page.get_by_text("No folder is watched for House.")).to_be_visible()


def test_the_add_page_keeps_its_ticks_on_an_error(visit, page):
    visit("/sources/new/")
    ticks = [page.get_by_label("Dev"), page.get_by_label("Store for search only")]
    for tick in ticks:
        tick.check()
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("Choose a file or paste some text first.")).to_be_visible()
    for tick in ticks:
        expect(tick).to_be_checked()


def test_the_add_button_and_the_drop_zone_fit_a_phone(visit, page):
    visit("/sources/new/")
    for width in (375, 360, 320):  # a scroll bar can take 15 of them
        page.set_viewport_size({"width": width, "height": 700})
        add = page.get_by_role("link", name="Add", exact=True).bounding_box()
        assert abs(add["y"] - page.locator("#search").bounding_box()["y"]) < 10
        assert page.locator("[data-drop]").evaluate("zone => zone.scrollWidth <= zone.clientWidth")


def test_a_hit_low_on_a_page_opens_with_its_mark_in_view(visit, page, owner):
    rows = [f"Regel {number} over de woning" for number in range(34)]
    read_source(owner, pdf([*rows, ("Plafondverf wit", "32,95")]), filename="bon.pdf")
    page.set_viewport_size({"width": 1280, "height": 500})
    visit("/search/?q=plafondverf")
    page.locator("main a[href*='#passage']").first.click()
    expect(page.locator("figure.page rect").first).to_be_in_viewport()
