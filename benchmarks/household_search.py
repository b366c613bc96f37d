"""How often /api/search/ puts the right household paper first.

Usage: household_search.py QUERIES FOLDER... [--cards FILE]

QUERIES has a JSON object a line: query, group, and the files that answer. The folders' papers go
into one area, beside five notes that have only a title. A hit counts if it is one of the files, or
an attachment of one. With --cards, an agent then sends each file's card, from a JSON object by
file name, and all is asked again.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import httpx
from harness import agent, call, running, settle, sign_in
from retrieval import rows

NOTES = ("Bathroom", "Attic", "Toilet", "Kitchen", "Roof")
NO_PAPERS = ("README.md", "expected.json", "questions.json", "queries.jsonl")


def load(api: httpx.Client, folders: list[Path]) -> dict[str, str]:
    """Returns the file names by id."""
    for title in NOTES:
        note = {"area": "house", "type": "room", "title": title}
        api.post("/api/notes/", json=note).raise_for_status()
    names = {}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name not in NO_PAPERS:
                file = {"file": (path.name, path.read_bytes())}
                added = api.post("/api/sources/", data={"area": "house"}, files=file)
                names[added.raise_for_status().json()["id"]] = path.name
    settle(api)
    return names


def measure(api: httpx.Client, queries: Path, names: dict[str, str]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for query in rows(queries):
        reply = api.get("/api/search/", params={"q": query["query"]}).raise_for_status().json()
        right = []
        for hit in reply["results"][:3]:
            own_and_parent = {names.get(hit["id"]), names.get(hit["parent"])}
            right.append(not own_and_parent.isdisjoint(query["files"]))
        for group in (query["group"], "answerable") if query["files"] else ("nothing",):
            counts[group].update(all=1, first=any(right[:1]), three=any(right), weak=reply["weak"])
            counts[group]["hits"] += len(reply["results"])
    for group, count in sorted(counts.items()):
        print(
            f"{group:11} {count['all']:3} queries: first {count['first']:3}, "
            f"top three {count['three']:3}, weak {count['weak']:2}, "
            f"{count['hits'] / count['all']:.1f} hits each"
        )


def main(queries: Path, folders: list[Path], cards: Path | None) -> None:
    with tempfile.TemporaryDirectory() as home, running(home) as api, agent(api, home) as mcp:
        sign_in(api, home)
        names = load(api, folders)
        measure(api, queries, names)
        if cards:
            by_name = json.loads(cards.read_text(encoding="utf-8"))
            for source, name in names.items():
                call(mcp, "brain_propose", source=source, operations=[], card=by_name[name])
            settle(api)
            print("With cards")
            measure(api, queries, names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cards", type=Path)
    main(**vars(parser.parse_args()))
