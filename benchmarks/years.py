"""Pages, tools and review in a brain of the usual size, or with an argument so many times that.

`aged.py` says what it holds. Pages and tools are called in this process, through Django's test
client and the tools' own entry, and a time is the median of 9 calls. "After a change" is the median
of 3 first calls, each after a payment was typed.
"""

import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seeding import inside

if TYPE_CHECKING:
    from areas.access import Caller

PAGES = (
    *("/", "/notes/", "/notes/house/job-7-chimney/", "/notes/house/cleaning/"),
    *("/notes/house/meter/", "/notes/house/meter/history/", "/ledger/costs/house/"),
    *("/ledger/contracts/house/", "/ledger/timeline/house/", "/agenda/", "/changes/"),
    *("/sources/", "/review/", "/settings/", "/search/?q=who+repairs+the+gutter"),
)
TOOLS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("brain_list", {}),
    ("brain_search", {"query": "who repairs the gutter"}),
    ("brain_search", {"query": "invoice", "limit": 50}),
    ("brain_read", {"area": "house", "name": "job-7-chimney"}),
    ("brain_read", {"area": "house", "name": "cleaning"}),
    ("brain_read", {"area": "house", "name": "meter"}),
    ("brain_read", {"area": "house", "name": "meter", "pending": True}),
    ("brain_costs", {}),
    ("brain_costs", {"pending": True}),
    ("brain_costs", {"party": "Helder"}),
    ("brain_timeline", {}),
    ("brain_agenda", {}),
    ("brain_changes", {}),
)


def seconds_of(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def readers(caller: "Caller") -> dict[str, Callable[[], str]]:
    from django.test import Client

    from mcp_tools.server import server
    from sources.models import Mail

    client = Client(headers={"Host": "localhost"})
    client.force_login(caller.user)

    def page(path: str) -> Callable[[], str]:
        def get() -> str:
            if client.get(path).status_code != 200:
                raise SystemExit(f"{path} failed.")
            return ""

        return get

    def tool(name: str, arguments: dict[str, Any]) -> Callable[[], str]:
        return lambda: server.entries[name].reply(caller, arguments, "http://localhost:8000")

    found = {path: page(path) for path in PAGES}
    for name, arguments in TOOLS:
        found[" ".join([name, *(f"{k}={v}" for k, v in arguments.items())])] = tool(name, arguments)
    last_mail = {"id": str(Mail.objects.latest("sent_at").source_id)}
    found["brain_read_source, the thread's last mail"] = tool("brain_read_source", last_mail)
    return found


def measure_reading(caller: "Caller") -> None:
    from brain.common import memory
    from brain.common.text import tokens_in
    from brain.ledger.services import entry_add
    from brain.notes.selectors import note_get

    def change() -> None:
        values = {"party": "Kiosk", "gross": "3.00", "currency": "EUR", "date": "2026-01-05"}
        entry_add(caller, note_get(caller, "house", "job-4-stairs"), "payment", values)

    calls = readers(caller)
    memory.settle()  # as the web server does
    print(f"{'':58}{'ms':>6}{'after a change':>16}{'tokens':>8}")
    for what, call in calls.items():
        call()
        usual = statistics.median(seconds_of(call) for _ in range(9))
        first = []
        for _ in range(3):
            change()
            first.append(seconds_of(call))
        tokens, after = tokens_in(call()) or "", statistics.median(first)
        print(f"{what:58}{usual * 1000:6.0f}{after * 1000:16.0f}{tokens:8}", flush=True)


def proposal(caller: "Caller", count: int, first_note: int) -> Callable[[], str]:
    """Invoices of the largest supplier, each for another note. Call the result to propose them."""
    from aged import SUPPLIER, THINGS

    from mcp_tools.server import server
    from sources import jobs
    from sources.services import source_add

    said, operations = [], []
    for place in range(first_note, first_note + count):
        number, gross, note = 70_000 + place, 1000 + place, place % 98
        said.append(f"Factuur N-{number} van 3 maart 2026: € {gross},00.")
        entry = {
            "party": SUPPLIER,
            "reference": f"N-{number}",
            "gross": gross,
            "date": "2026-03-03",
        }
        where = {"kind": "record_invoice", "note": f"job-{note}-{THINGS.split()[note % 12]}"}
        operations.append(entry | where | {"rationale": "It says so.", "passages": said[-1:]})
    source, _ = source_add(caller, "house", "\n".join(said))
    jobs.run_next(jobs.READ)
    sent = {"source": str(source.id), "operations": operations}
    return lambda: server.entries["brain_propose"].reply(caller, sent, "")


def longest_wait(caller: "Caller", call: Callable[[], object]) -> tuple[float, float]:
    """How long the call takes, and how long a reviewer waits at most for the area's lock."""
    from django.db import connection, transaction

    from areas.access import area_lock

    waits, done = [0.0], threading.Event()

    def review() -> None:
        while not done.wait(0.01):
            with transaction.atomic():
                waits.append(seconds_of(lambda: area_lock(caller.area("house"))))
        connection.close()

    reviewer = threading.Thread(target=review)
    reviewer.start()
    took = seconds_of(call)
    done.set()
    reviewer.join()
    return took, max(waits)


def measure_review(caller: "Caller") -> None:
    from django.test import Client

    from proposals.review import batches
    from proposals.selectors import operation_list

    runs = [longest_wait(caller, proposal(caller, 30, 30 * turn)) for turn in range(3)]
    took, waited = (statistics.median(each) for each in zip(*runs, strict=True))
    print(f"Proposing 30 invoices: {took:.2f} s, and a reviewer waits {waited * 1000:.0f} ms")
    for number in range(160):
        proposal(caller, 1, 90 + number)()
    pending = operation_list(caller).filter(status="pending")
    client = Client(headers={"Host": "localhost"})
    client.force_login(caller.user)
    paths = {"/": "/", "/review/": "/review/", "/review/bulk/": "/review/bulk/"}
    paths["A source's review"] = pending.reverse()[0].get_absolute_url()
    for what, path in paths.items():
        times = [seconds_of(lambda path=path: client.get(path)) for _ in range(3)]  # type: ignore[misc]
        print(f"{what}, with 250 changes pending: {statistics.median(times) * 1000:.0f} ms")
    batch = batches.batch_of(pending)
    took = seconds_of(lambda: batches.batch_accept(caller, batch.ids, batch.seen))
    print(f"Accepting a batch of {len(batch.ids)}: {took:.1f} s")


def measure_long_texts(caller: "Caller") -> None:
    import random
    import tracemalloc

    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from brain.notes.diff import word_diff
    from brain.transfer.vault_export import vault_write
    from sources.models import Reading
    from sources.passages import Haystack

    chance = random.Random(1)
    words = ["".join(chance.choices("abcdeé", k=chance.randint(2, 8))) for _ in range(2000)]
    reading = Reading(text=" ".join(chance.choices(words, k=317_000)) + "\nTotaal 87,47.")
    took = seconds_of(lambda: Haystack(reading).find("Totaal 87,47"))
    tracemalloc.start()
    Haystack(reading).find("Totaal 87,47")
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"A passage in {len(reading.text):,} characters: {took:.2f} s, {peak:.0f} MB")
    old = chance.choices(words, k=3170)
    new = [word if place % 50 else "anders" for place, word in enumerate(old)]
    took = seconds_of(lambda: word_diff(" ".join(old), " ".join(new)))
    print(f"Comparing two wordings of {len(' '.join(old)):,} characters: {took * 1000:.0f} ms")
    with tempfile.TemporaryDirectory() as folder, CaptureQueriesContext(connection) as queries:
        took = seconds_of(lambda: vault_write(caller, Path(folder)))
    print(f"Export: {took:.1f} s, {len(queries)} queries")


def main(scale: int) -> None:
    import aged

    from areas.access import caller_for_owner

    caller = caller_for_owner("benchmark")
    aged.fill(caller, scale)
    measure_reading(caller)
    measure_review(caller)
    measure_long_texts(caller)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, inside(home):
        main(int(sys.argv[1]) if sys.argv[1:] else 1)
