"""Memory, idle processor time and the speed of search, with one agent connected over stdio.

Usage: footprint.py FOLDER, with the files that retrieval.py takes.

Memory is the sum of the proportional set sizes of `brain up`, all that it runs, PostgreSQL, the
process of the models and `brain mcp`. Searches go through the official MCP client.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from harness import BRAIN, environment, running, settle, sign_in
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from retrieval import rows

SETTLING_SECONDS, IDLE_SECONDS = 130, 120


def processes(home: str) -> list[psutil.Process]:
    postgres = psutil.Process(int((Path(home) / "postgres/postmaster.pid").read_text().split()[0]))
    found = {postgres, *postgres.children(recursive=True)}
    for each in psutil.process_iter():
        with suppress(psutil.Error):
            if each.pid != os.getpid() and each.environ().get("BRAIN_HOME") == home:
                found |= {each, *each.children(recursive=True)}
    return list(found)


def report_memory(when: str, home: str) -> None:
    sizes: dict[str, float] = {}
    for each in processes(home):
        with suppress(psutil.Error):
            marks = (".host", ".web", "worker", "mcp", "up", "valkey-server", "postgres")
            words = [each.name(), *each.cmdline()]
            name = next((m for m in marks if any(word.endswith(m) for word in words)), "other")
            name = "postgres" if each.name() == "postgres" else name.lstrip(".")
            sizes[name] = sizes.get(name, 0) + each.memory_full_info().pss / 1e6
    parts = ", ".join(f"{name} {size:.0f}" for name, size in sorted(sizes.items()))
    print(f"Memory, {when}: {sum(sizes.values()):.0f} MB ({parts})", flush=True)


def processor_seconds(home: str) -> float:
    """With those of children that have ended, such as PostgreSQL's autovacuum."""
    total = 0.0
    for each in processes(home):
        with suppress(psutil.Error):
            total += sum(each.cpu_times()[:4])
    return total


async def search(home: str, queries: list[str]) -> None:
    server = StdioServerParameters(command=str(BRAIN), args=["mcp"], env=environment(home))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        times = []
        for query in queries:
            began = time.perf_counter()
            if (await session.call_tool("brain_search", {"query": query})).isError:
                raise SystemExit(f"The search for {query} failed.")
            times.append(1000 * (time.perf_counter() - began))
        first, *others = times
        median, mean = statistics.median(others), statistics.mean(others)
        print(
            f"Search: first {first:.0f} ms, then a median of {median:.0f} and a mean of {mean:.0f}"
        )
        report_memory("with one agent searching", home)


def main(folder: Path, home: str) -> None:
    with running(home) as api:
        sign_in(api, home)
        for document in rows(folder / "corpus.jsonl"):
            added = api.post("/api/sources/", json={"area": "blog", "text": document["text"]})
            added.raise_for_status()
        settle(api)
        asyncio.run(search(home, [each["query"] for each in rows(folder / "queries.jsonl")]))
        time.sleep(SETTLING_SECONDS)
        before = processor_seconds(home)
        time.sleep(IDLE_SECONDS)
        print(f"Idle: {(processor_seconds(home) - before) / IDLE_SECONDS:.2%} of a core")
        report_memory("idle", home)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), scratch)
