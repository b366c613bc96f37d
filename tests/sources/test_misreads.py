"""Every case of the shared misreads that is about a text, or that no other test has.

The `facts` cases are in `test_rules_bills.py` and, with an `after`, in `test_statements.py`.
"""

import json

import pytest

from proposals.models import Operation
from proposals.review.verdicts import operation_accept
from sources.readers import read
from sources.readers.contract import QUOTED, File
from tests.support.machine import SHARED, require
from tests.support.making import read_source, work

FOLDER = SHARED / "data" / "misreads"
CASES = json.loads((FOLDER / "cases.json").read_bytes()) if FOLDER.is_dir() else []


def cases_with(*keys):
    """Without the folder there is one empty case, so that its absence is reported."""
    chosen = [case for case in CASES if case.keys() & keys] or [{"file": "none"}]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["file"])


@pytest.fixture(autouse=True)
def _folder():
    require(FOLDER.is_dir(), "../shared is not here")


def file_named(name):
    return File(name, (FOLDER / name).read_bytes())


def all_text(file):
    document = read(file)
    return " ".join([*document.text.split(), *map(all_text, document.attachments)])


@cases_with("contains", "absent")
def test_the_text(case):
    text = all_text(file_named(case["file"]))
    assert [words for words in case.get("contains", []) if words not in text] == []
    assert [words for words in case.get("absent", []) if words in text] == []


@cases_with("source")
def test_the_sender_date_and_kind(case):
    document = read(file_named(case["file"]))
    for name, wanted in case["source"].items():
        found = str(getattr(document, name))
        assert wanted in found if name == "sender" else wanted == found


@cases_with("quoted", "unquoted")
def test_what_is_history(case):
    document = read(file_named(case["file"]))
    history = [document.text[start:end] for start, end, kind in document.marks if kind == QUOTED]
    for words in case.get("quoted", []):
        assert any(words in passage for passage in history)
    for words in case.get("unquoted", []):
        assert document.text.count(words) > sum(passage.count(words) for passage in history)


@cases_with("no_entry")
def test_what_pays_no_invoice(case, owner, bathroom):
    read_source(owner, file_named(case["after"]).data)
    work("extract")
    for operation in Operation.objects.all():
        operation_accept(owner, operation)
    assert Operation.objects.get(kind="record_invoice").fact.gross == 605
    source = read_source(owner, file_named(case["file"]).data)
    work("extract", "match")
    source.refresh_from_db()
    assert source.state != "failed"
    assert [each.fact for each in source.operations.all() if each.fact] == []
