"""Stopping the brain is not the fault of what it was doing."""

import signal
import threading
from contextlib import suppress

import openpyxl
import psutil
import pytest

from tests.support.claude import HANG_UP, Reply, ScriptedClaude, call
from tests.support.machine import eventually

pytestmark = pytest.mark.slow


def reader_of(brain):
    for process in brain.descendants():
        with suppress(psutil.Error):
            if "sources.readers.sandbox" in process.cmdline():
                return process
    return None


@pytest.mark.parametrize("how", ["Ctrl-C", "a service manager signals every process"])
def test_a_spreadsheet_that_was_being_read_is_read_after_the_next_start(brain, tmp_path, how):
    book = openpyxl.Workbook()
    for row in range(8000):
        book.active.append([f"Regel {row}", "Tegels", row * 1.25])
    book.save(file := tmp_path / "kosten.xlsx")
    brain.env |= {"BRAIN_EMBEDDING_MODEL": "none", "BRAIN_EXTRACTOR": "none"}
    brain.up()
    api = brain.api()
    brain.run("add", file, "--area", "house")
    reader = eventually(lambda: reader_of(brain))
    if how != "Ctrl-C":
        for process in [reader, *brain.descendants()]:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGTERM)
    assert (brain.stop(), brain.survivors()) == (0, [])
    assert "kosten.xlsx" not in brain.run("search", "Regel 7999").stdout

    brain.up()
    brain.settle(api)
    with brain.database() as database:
        read = database.execute("SELECT state, crashes FROM sources_job WHERE kind = 'read'")
        assert read.fetchall() == [("done", 0)]
    assert "kosten.xlsx" in brain.run("search", "Regel 7999").stdout


def test_an_extraction_that_was_waiting_for_claude_goes_on_at_once(brain):
    released = threading.Event()
    with ScriptedClaude() as claude:
        brain.env |= {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
        brain.env["BRAIN_EMBEDDING_MODEL"] = "none"
        claude.script = [Reply([call("brain_list")]), lambda request: released.wait(90) and HANG_UP]
        brain.up()
        api = brain.api()
        source = api.post("sources/", json={"area": "house", "text": "Het dak lekt."}).json()["id"]
        eventually(lambda: len(claude.requests) == 2)
        assert brain.stop() == 0
        released.set()
        claude.script = [Reply([call("brain_propose", source=source, operations=[])])]
        brain.up()
        brain.settle(api)
    assert api.get(f"sources/{source}/").json()["state"] == "done"
    assert (claude.requests[2], claude.violations) == (claude.requests[1], [])
