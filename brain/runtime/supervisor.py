"""Child processes that are restarted when they die and never outlive their successor."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from brain.common import memory
from brain.runtime.causes import LogReader, process_end
from brain.runtime.home import Home, log_rotate

GRACE_SECONDS = 5


@dataclass
class Child:
    name: str
    command: list[str]
    process: subprocess.Popen[bytes] | None = None
    output: LogReader | None = None  # of this process, and not of those before it
    started_at: float = 0
    pause: float = 0  # before the next start; grows while the child keeps dying at once
    start_after: float = 0


@dataclass
class Supervisor:
    home: Home
    children: list[Child] = field(default_factory=list)

    @property
    def _record(self) -> Path:
        return self.home.run / "children.json"

    def log(self, child: Child) -> Path:
        return self.home.logs / f"{child.name}.log"

    def add(self, name: str, command: list[str]) -> Child:
        child = Child(name, command)
        self.children.append(child)
        self._start(child)
        return child

    def revive(self) -> list[tuple[Child, str]]:
        """Restart what has died. Returns each new death with its cause."""
        deaths, now = [], time.monotonic()
        for child in self.children:
            if child.process and (code := child.process.poll()) is not None:
                _signal_group(child.process.pid, signal.SIGKILL)
                brief = now - child.started_at < 10
                longest = 2 if code < 0 else 30  # one that was killed may be sound
                child.pause = min(child.pause * 2 + 0.5, longest) if brief else 0
                child.process, child.start_after = None, now + child.pause
                assert child.output
                deaths.append((child, process_end(code, child.output.news())))
            if child.process is None and now >= child.start_after:
                self._start(child)
        return deaths

    def stop(self) -> None:
        """Newest first, so that the broker outlasts its clients."""
        for child in reversed(self.children):
            if child.process:
                child.process.terminate()  # a worker first hands back its jobs
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(GRACE_SECONDS)
                _signal_group(child.process.pid, signal.SIGKILL)
                child.process.wait()
        self._record.unlink(missing_ok=True)

    def end_leftovers(self) -> None:
        """End the children of an earlier supervisor that was killed."""
        for process in filter(None, self._recorded().values()):
            with suppress(psutil.Error):
                _signal_group(process.pid, signal.SIGKILL)
                deadline = time.monotonic() + GRACE_SECONDS
                while _holds_on(process) and time.monotonic() < deadline:
                    time.sleep(0.02)

    def dead(self) -> list[str]:
        """For another process to ask."""
        return [name for name, process in self._recorded().items() if process is None]

    def _recorded(self) -> dict[str, psutil.Process | None]:
        found: dict[str, psutil.Process | None] = {}
        with suppress(FileNotFoundError, ValueError):
            for name, pid, created in json.loads(self._record.read_text()):
                found[name] = None
                with suppress(psutil.Error):
                    if abs((process := psutil.Process(pid)).create_time() - created) < 1:
                        found[name] = process
        return found

    def _start(self, child: Child) -> None:
        log_rotate(self.log(child))
        child.output = LogReader(self.log(child))
        with self.log(child).open("ab") as output:
            child.process = subprocess.Popen(
                child.command,
                cwd=self.home.run,
                # With the fault handler, a crash in native code leaves its cause in the log.
                env={
                    **memory.ENVIRONMENT,
                    **os.environ,
                    "BRAIN_HOME": str(self.home.path),
                    "PYTHONFAULTHANDLER": "1",
                },
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        child.started_at = time.monotonic()
        pids = {each.name: each.process.pid for each in self.children if each.process}
        record = [[name, pid, psutil.Process(pid).create_time()] for name, pid in pids.items()]
        with suppress(OSError):  # on a full disk
            self._record.write_text(json.dumps(record))


def _holds_on(process: psutil.Process) -> bool:
    """A killed process keeps its port until its last thread has ended."""
    return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1


def _signal_group(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, number)
