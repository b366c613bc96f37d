"""Speed and memory of search at 10,000 and 100,000 chunks, through MCP over HTTP.

Usage: search.py FOLDER, with the files that retrieval.py takes.

The documents are added and embedded for real. The other chunks are filler: shuffled words with
synthetic vectors, spread over all areas. Every third query is sent, one at a time, by a plain HTTP
client on the same machine; a time runs from the request to the whole reply. Memory is the sum of
the proportional set sizes of all processes, PostgreSQL's included.
"""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import httpx
import psutil
from harness import agent, call, running, settle, sign_in, spread
from retrieval import rows
from seeding import inside

ROOMS = ("floor", "walls", "ceiling", "door", "window")
SIZES = (10_000, 100_000)


def timed(mcp: httpx.Client, tool: str, **arguments: Any) -> float:
    began = time.perf_counter()
    call(mcp, tool, **arguments)
    return 1000 * (time.perf_counter() - began)


def measure_search(api: httpx.Client, mcp: httpx.Client, queries: list[str]) -> list[str]:
    """Returns the queries that skip the reranker."""
    call(mcp, "brain_search", query="what loads the models?")
    times = {query: timed(mcp, "brain_search", query=query) for query in queries}
    groups: dict[bool, list[str]] = defaultdict(list)
    for query in times:  # the tool's reply does not say, so the route is asked afterwards
        reply = api.get("/api/search/", params={"q": query, "limit": 7}).json()
        groups[reply["reranked"]].append(query)
    for reranked, asked in sorted(groups.items()):
        how = f"{'reranked' if reranked else 'not reranked'} ({len(asked) / len(times):.0%})"
        print(f"  brain_search, {how}: {spread([times[query] for query in asked])}")
    print(f"  brain_search, all: {spread(list(times.values()))}")
    for narrow in ({"area": "blog"}, {"kind": "note"}, {"type": "text"}):
        some = [timed(mcp, "brain_search", query=query, **narrow) for query in groups[False][:30]]
        print(f"  with {narrow}: {spread(some)}")
    reads = [timed(mcp, "brain_read", area="house", name="room") for _ in range(100)]
    print(f"  brain_read: {spread(reads)}")
    return groups[False]


def measure_import(
    api: httpx.Client, mcp: httpx.Client, queries: list[str], texts: list[str]
) -> None:
    idle = [timed(mcp, "brain_search", query=query) for query in queries]
    head = "From x Thu Jan  1 00:00:00 2026\nFrom: a@example.org\nDate: 1 Jan 2026 10:00 +0000\n"
    mbox = "".join(f"{head}Subject: Mail {n}\n\n{n} {text}\n\n" for n, text in enumerate(texts))
    api.post("/api/sources/", data={"area": "house"}, files={"file": ("a.mbox", mbox.encode())})
    busy: list[float] = []
    while api.get("/api/status/").json()["pending_jobs"] and len(busy) < 2000:
        for _ in range(20):
            busy.append(timed(mcp, "brain_search", query=queries[len(busy) % len(queries)]))
    print(f"  not reranked, idle: {spread(idle)}; importing {len(texts)} mails: {spread(busy)}")


def memory(home: str) -> None:
    postgres = int((Path(home) / "postgres" / "postmaster.pid").read_text().split()[0])
    roots = (psutil.Process(), psutil.Process(postgres))
    everything = {roots[1], *(each for root in roots for each in root.children(recursive=True))}
    print(f"  memory: {sum(each.memory_full_info().pss for each in everything) / 1e6:.0f} MB")


def measure_embedding() -> None:
    from brain.search.backends.embedding import embed
    from brain.search.index.spaces import spaces_live
    from brain.search.models import Chunk

    profile = spaces_live()[0].profile
    texts = [chunk.for_models for chunk in Chunk.objects.order_by("id")[:600]]
    embed(profile, texts[:2])
    began = time.perf_counter()
    embed(profile, texts)
    print(f"embedding: {len(texts) / (time.perf_counter() - began):.0f} chunks/s")


def load(api: httpx.Client, mcp: httpx.Client, texts: list[str]) -> None:
    """The documents, and a note with ten lines and five invoices, from five sources."""
    for text in texts:
        api.post("/api/sources/", json={"area": "blog", "text": text}).raise_for_status()
    note = {"area": "house", "name": "room", "type": "room", "title": "Room"}
    api.post("/api/notes/", json=note).raise_for_status()
    for n in range(5):
        said = f"Factuur F-{n}: totaal € {n + 100},00."
        source = api.post("/api/sources/", json={"area": "house", "text": said}).json()["id"]
        settle(api)
        edits = [{"text": f"- Chose option {letter} for the {ROOMS[n]}."} for letter in "AB"]
        changes: list[dict[str, Any]] = [
            {"kind": "replace_section", "section": "Decisions", "edits": edits},
            {"kind": "record_invoice", "party": "Firm", "reference": f"F-{n}", "gross": n + 100},
        ]
        common = {"note": "room", "rationale": "It says so.", "passages": [said]}
        call(mcp, "brain_propose", source=source, operations=[common | each for each in changes])
    for each in api.get("/api/operations/?status=pending").json()["results"]:
        api.post(f"/api/operations/{each['id']}/accept/").raise_for_status()
    settle(api)


def main(folder: Path, home: str) -> None:
    texts = [each["text"] for each in rows(folder / "corpus.jsonl")]
    queries = [each["query"] for each in rows(folder / "queries.jsonl")][::3]
    with inside(home):
        import filler

        writer = filler.Writer(texts)
        with running(home) as api, agent(api, home) as mcp:
            sign_in(api, home)
            load(api, mcp, texts)
        measure_embedding()
        for size in SIZES:
            filler.fill_to(size, writer)
            print(f"{size:,} chunks")
            with running(home) as api, agent(api, home) as mcp:
                sign_in(api, home)
                quick = measure_search(api, mcp, queries)
                if size == SIZES[-1]:
                    mails = [" ".join(writer.text()[0] for _ in range(3)) for _ in range(500)]
                    measure_import(api, mcp, quick, mails)
                    settle(api)
                    memory(home)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    print(__doc__.split("\n\n")[-1])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), scratch)
