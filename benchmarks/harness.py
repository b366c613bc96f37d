"""A real `brain up` on a scratch home, for the scripts beside this file."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

BRAIN = Path(__file__).resolve().parents[1] / "bin" / "brain"


def environment(home: str) -> dict[str, str]:
    """Never the user's own database, and never the Claude API."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    extractor = "rules" if os.environ.get("BENCHMARK_EXTRACTOR") == "rules" else "none"
    return {**inherited, "BRAIN_HOME": home, "BRAIN_EXTRACTOR": extractor, "BRAIN_URL": ""}


@contextmanager
def running(home: str) -> Iterator[httpx.Client]:
    """Yields a client as soon as the first page has been served."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
    command = [str(BRAIN), "up", "--port", str(port)]
    with client, subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as up:
        try:
            while not _serving(client):
                if up.poll() is not None:
                    raise SystemExit("brain up failed")
                time.sleep(0.05)
            yield client
        finally:
            up.send_signal(signal.SIGINT)


def _serving(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/login/").is_success
    return False


def sign_in(client: httpx.Client, home: str) -> None:
    command = [str(BRAIN), "token", "create", "benchmark", "--scope", "review"]
    token = subprocess.check_output(command, env=environment(home), text=True).strip()
    client.headers["Authorization"] = f"Bearer {token}"


def settle(client: httpx.Client) -> None:
    while client.get("/api/status/").json()["pending_jobs"]:
        time.sleep(0.5)
