"""Recall of /api/search/ per group of queries, with every document added as a source.

Usage: retrieval.py FOLDER, which holds corpus.jsonl (id, text) and queries.jsonl (query,
relevant, group).
"""

import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import httpx
from harness import running, settle, sign_in


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def measure(client: httpx.Client, folder: Path) -> None:
    names = {}
    for document in rows(folder / "corpus.jsonl"):
        added = client.post("/api/sources/", json={"area": "blog", "text": document["text"]})
        names[added.raise_for_status().json()["id"]] = document["id"]
    settle(client)
    ranks, seconds, weak = defaultdict(list), defaultdict(list), 0
    for query in rows(folder / "queries.jsonl"):
        began = time.monotonic()
        reply = client.get("/api/search/", params={"q": query["query"], "limit": 5}).json()
        seconds[reply["reranked"]].append(time.monotonic() - began)
        weak += reply["weak"]
        if reply["notice"] and not reply["notice"].endswith("so these are the nearest."):
            raise SystemExit(reply["notice"])
        found = [names[hit["id"]] for hit in reply["results"]]
        ranks[query["group"]].append(
            [*found, *[""] * 5, query["relevant"]].index(query["relevant"])
        )
    for group, places in ranks.items():
        at_1, at_5 = (100 * statistics.mean(place < n for place in places) for n in (1, 5))
        print(f"{group:16} {len(places):4} queries  recall@1 {at_1:5.1f}  recall@5 {at_5:5.1f}")
    for reranked, times in sorted(seconds.items()):
        how = "reranked" if reranked else "not reranked"
        print(f"{how}: {len(times)} queries, median {1000 * statistics.median(times):.0f} ms")
    print(f"called weak, though they have an answer: {weak}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, running(scratch) as api:
        sign_in(api, scratch)
        measure(api, Path(sys.argv[1]))
