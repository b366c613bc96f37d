"""Twenty agents at once, on two web processes and four workers that share no folder.

Usage: scale.py [SOURCES [SECONDS]]. PostgreSQL and Redis are started apart, or Valkey if there is
no redis-server on PATH. All sources but the first 200 are filler, with three chunks and synthetic
vectors each. Each agent searches, reads, adds a source, proposes from the inbox or thinks, then
pauses for up to a second.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
from faults import settled
from harness import call, client_at, free_port, spread, started, token
from seeding import inside

AGENTS = 20
ACTS = {"search": 8, "read": 5, "read_source": 3, "think": 2, "add": 1, "propose": 1}
TOPICS = ("tiles", "the roof", "a quote", "the boiler", "insulation", "the kitchen", "an invoice")
VERBS = ("was delivered", "is late", "costs more", "was approved", "needs a look", "is finished")


def sentence(dice: random.Random) -> str:
    return f"{dice.choice(TOPICS).capitalize()} {dice.choice(VERBS)} in week {dice.randrange(52)}."


def agent_run(
    number: int, port: int, secret: str, ids: list[str], until: float
) -> list[tuple[str, float]]:
    """Each act with its time. What failed has its error for a name."""
    dice, log = random.Random(number), []
    headers = {"Authorization": f"Bearer {secret}", "Accept": "application/json"}
    brain, think = (
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/mcp/{name}",
            headers=headers,
            timeout=60,
            trust_env=False,
        )
        for name in ("", "think")
    )
    while time.monotonic() < until:
        [act], began = dice.choices(list(ACTS), list(ACTS.values())), time.perf_counter()
        try:
            if act == "search":
                call(brain, "brain_search", query=sentence(dice))
            elif act == "read":
                call(brain, "brain_read", area="house", name="room")
            elif act == "read_source":
                call(brain, "brain_read_source", id=dice.choice(ids))
            elif act == "think":
                call(think, "think", reasoning=sentence(dice), sessionName="load:test:shared")
            elif act == "add":
                call(brain, "brain_add_source", area="house", text=f"{sentence(dice)} {began}")
            elif taken := re.search(
                r", id ([\da-f-]{36})", call(brain, "brain_inbox", instructions=False)
            ):
                call(brain, "brain_propose", source=taken[1], operations=[])
        except (SystemExit, httpx.HTTPError) as error:
            act = f"ERROR in {act}: {error}"
        log.append((act, 1000 * (time.perf_counter() - began)))
        time.sleep(dice.random())
    return log


def main(top: Path, sources: int = 10_000, seconds: int = 300) -> bool:
    dice, ports, broker = random.Random(1), [free_port(), free_port()], free_port()
    with ExitStack() as stack:
        stack.enter_context(inside(str(top / "server")))  # which keeps a PostgreSQL running
        import filler
        from django.conf import settings

        from areas.access import caller_for_owner
        from areas.tokens import token_create
        from brain.runtime.binaries import valkey_server
        from sources.models import Source

        options = ["--bind", "127.0.0.1", "--port", str(broker), "--save", ""]
        program = shutil.which("redis-server") or valkey_server()
        redis = subprocess.Popen([program, *options], stdout=subprocess.DEVNULL)
        stack.enter_context(redis)
        stack.callback(redis.terminate)
        shared = {
            "DATABASE_URL": f"postgresql://brain@/brain?host={settings.HOME.postgres_sockets}",
            "REDIS_URL": f"redis://127.0.0.1:{broker}/0",
            "BRAIN_SECRET_KEY": settings.SECRET_KEY,
            "BRAIN_EXTRACTOR": "rules",
            "BRAIN_LOG_FORMAT": "json",
            "BRAIN_BACKUPS_KEPT": "0",
        }
        for number, part in enumerate(("web", "web", "schedule", "read", "embed", "extract")):
            home = str(top / f"{part}-{number}")
            stack.enter_context(started(home, ports[number % 2], "--only", part, **shared))
        api, home = stack.enter_context(client_at(ports[0])), str(top / "client")
        api.headers["Authorization"] = f"Bearer {token(home, 'review', **shared)}"
        api.post("/api/notes/", json={"area": "house", "type": "room", "title": "Room"})
        texts = [" ".join(sentence(dice) for _ in range(8)) for _ in range(min(sources, 200))]
        ids = [
            api.post("/api/sources/", json={"area": "house", "text": t}).json()["id"] for t in texts
        ]
        settled(api, 600)
        filler.fill_to(3 * sources, filler.Writer(texts), per_source=3)
        owner = caller_for_owner("benchmark")
        secrets = [token_create(owner, f"agent {n}", "propose") for n in range(AGENTS)]
        until, count = time.monotonic() + seconds, Source.objects.count()
        with ThreadPoolExecutor(AGENTS) as pool:
            logs = pool.map(
                lambda n: agent_run(n, ports[n % 2], secrets[n], ids, until), range(AGENTS)
            )
        times = defaultdict(list)
        for act, took in (each for log in logs for each in log):
            times[act].append(took)
        acts = sum(map(len, times.values()))
        began, idle = time.monotonic(), settled(api, 600)
        failed = api.get("/api/status/").json()["failed_jobs"]
        print(f"{count:,} sources, {AGENTS} agents, {seconds} s, {acts:,} acts")
        for act, own in sorted(times.items()):
            print(f"  {act}: {len(own)}, {spread(own)}")
        print(
            f"The workers were done {time.monotonic() - began:.0f} s later. Failed jobs: {failed}."
        )
    return idle and not failed and set(times) <= set(ACTS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch), *map(int, sys.argv[1:])))
