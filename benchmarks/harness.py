"""A real `brain up` on a scratch home, for the scripts beside this file."""

import os
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

BRAIN = Path(__file__).resolve().parents[1] / "bin" / "brain"


def environment(home: str, **settings: str) -> dict[str, str]:
    """Never the user's own database, and never the Claude API."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    extractor = "rules" if os.environ.get("BENCHMARK_EXTRACTOR") == "rules" else "none"
    ours = {"BRAIN_HOME": home, "BRAIN_EXTRACTOR": extractor, "BRAIN_URL": ""}
    return inherited | ours | {"BRAIN_BACKUP_DIR": ""} | settings


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def client_at(port: int) -> httpx.Client:
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)


@contextmanager
def started(
    home: str, port: int, *options: str, **settings: str
) -> Iterator[subprocess.Popen[bytes]]:
    """Yields as soon as the first page has been served, or at once if it serves none."""
    command, env = [str(BRAIN), "up", "--port", str(port), *options], environment(home, **settings)
    with (
        client_at(port) as client,
        subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as up,
    ):
        try:
            while (not options or "web" in options) and not _serving(client):
                if up.poll() is not None:
                    raise SystemExit("brain up failed")
                time.sleep(0.05)
            yield up
        finally:
            up.terminate()


@contextmanager
def running(home: str) -> Iterator[httpx.Client]:
    with started(home, port := free_port()), client_at(port) as client:
        yield client


def _serving(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/login/").is_success
    return False


def token(home: str, scope: str, **settings: str) -> str:
    command = [str(BRAIN), "token", "create", "benchmark", "--scope", scope]
    return subprocess.check_output(command, env=environment(home, **settings), text=True).strip()


def sign_in(client: httpx.Client, home: str) -> None:
    client.headers["Authorization"] = f"Bearer {token(home, 'review')}"


def agent(api: httpx.Client, home: str, toolset: str = "") -> httpx.Client:
    """For `call`."""
    headers = {
        "Authorization": f"Bearer {token(home, 'propose')}",
        "Accept": "application/json, text/event-stream",
    }
    url = f"{api.base_url}/api/mcp/{toolset}"
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)


def call(mcp: httpx.Client, tool: str, **arguments: object) -> str:
    params = {"name": tool, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    result = mcp.post("", json=message).raise_for_status().json()["result"]
    if result["isError"]:
        raise SystemExit(result["content"][0]["text"])
    return str(result["content"][0]["text"])


def settle(client: httpx.Client) -> None:
    while client.get("/api/status/").json()["pending_jobs"]:
        time.sleep(0.5)


def spread(times: list[float]) -> str:
    ordered = sorted(times)
    return f"median {statistics.median(times):.1f} ms, p95 {ordered[int(len(times) * 0.95)]:.1f} ms"


def doctor(home: str, **settings: str) -> list[str]:
    """Its report if it finds a problem."""
    env = environment(home, **settings)
    done = subprocess.run(
        [str(BRAIN), "doctor"], env=env, capture_output=True, text=True, check=False
    )
    return [done.stdout + done.stderr] if done.returncode else []
