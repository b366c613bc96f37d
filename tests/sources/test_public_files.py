import json
import unicodedata

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sources.readers.command import main
from tests.support.making import work

ELECTRONIC_INVOICES = {
    "invoice/AzureInterior.pdf",
    "invoice/EN16931_Elektron.pdf",
    "invoice/Facture_FR_BASICWL.pdf",
    "invoice/ZUGFeRD_1p0_COMFORT_Rabatte.pdf",
    "invoice/ubl-tc434-example8.xml",
}


def lacking(label, text):
    def plain(words):
        return " ".join(unicodedata.normalize("NFC", words).split())

    return [wanted for wanted in label["contains"] if plain(wanted) not in plain(text)]


@pytest.fixture
def labels(public_files):
    found = json.loads((public_files / "expected.json").read_text(encoding="utf-8"))
    assert found
    return found


@pytest.mark.slow
def test_brain_read_finds_the_expected_strings(labels, public_files, capsys):
    # The upload below reads them all, and a scan takes long.
    for label in labels[::5]:
        main([str(public_files / label["file"]), "--password", label.get("password", "")])
        assert lacking(label, capsys.readouterr().out) == [], label["file"]


@pytest.mark.slow
def test_an_upload_finds_every_expected_string(labels, public_files, api):
    def all_text(source_id):
        source = api.get(f"/api/sources/{source_id}/").json()
        return "\n".join(
            [source["text"], *(all_text(each["id"]) for each in source["attachments"])]
        )

    checked = set()
    for label in labels:
        data = (public_files / label["file"]).read_bytes()
        body = {"area": "house", "file": SimpleUploadedFile("upload", data)}
        body |= {"password": label["password"]} if "password" in label else {}
        added = api.post("/api/sources/", body, "multipart").json()["id"]
        work("read")
        assert lacking(label, all_text(added)) == [], label["file"]
        if (invoice := api.get(f"/api/sources/{added}/").json()["invoice"]) and "facts" in label:
            assert (float(invoice["gross"]), invoice["date"]) == (
                label["facts"]["total"],
                label["facts"]["date"],
            )
            assert invoice.get("agrees_with_page", True), label["file"]
            checked.add(label["file"])
    assert checked == ELECTRONIC_INVOICES
