"""Why a service died, in the words of its log."""

import re
import signal
from pathlib import Path

LONGEST = 300
KILLED = "it was killed, as happens when the machine runs out of memory"
# PostgreSQL outlives the crash of one of its processes. It writes this, and restarts the rest.
_RESET = "terminating any other active server processes"
_PANIC = re.compile(r"PANIC: +(.+)")
_ENDED = re.compile(r"LOG: +(.+ \(PID \d+\) (?:was terminated by|exited with) .+)")
_FATAL = re.compile(r"FATAL:  (?!the database system is|terminating connection)(.+)")
_BEFORE_LOGGING = re.compile(r"^postgres: (.+(?:\n(?!postgres: |\d{4}-).+)*)", re.MULTILINE)
_PYTHON_CRASH = re.compile(r"^Fatal Python error: .+", re.MULTILINE)


class LogReader:
    """Follows a log from where it ends now."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.position = path.stat().st_size if path.exists() else 0

    def news(self) -> str:
        """The whole lines that were written since the last call."""
        try:
            with self.path.open("rb") as file:
                if self.path.stat().st_size < self.position:  # it was rotated
                    self.position = 0
                file.seek(self.position)
                written = file.read()
        except FileNotFoundError:
            return ""
        whole = written[: written.rfind(b"\n") + 1]
        self.position += len(whole)
        return whole.decode(errors="replace")


def postgres_crashes(log: str) -> list[str]:
    """The cause of each crash that the server outlived."""
    causes = []
    for before in log.split(_RESET)[:-1]:
        found = _PANIC.findall(before) or _ENDED.findall(before)
        causes.append(found[-1][:LONGEST] if found else "one of its processes crashed")
    return causes


def postgres_end(log: str) -> str:
    """Why the server as a whole ended, or did not start."""
    for pattern in (_PANIC, _BEFORE_LOGGING, _FATAL, _ENDED):
        if found := pattern.findall(log):
            return " ".join(found[-1].split())[:LONGEST]
    if "shutdown request" in log:
        return "another program told it to stop"
    from_loader = log.strip() and not re.search("LOG:|FATAL:", log)
    return _last_line(log) if from_loader else KILLED


def process_end(status: int, log: str) -> str:
    """`status` is as `subprocess` gives it: below zero for a signal."""
    if crash := _PYTHON_CRASH.search(log):
        return crash[0][:LONGEST]
    if status == -signal.SIGKILL:
        return KILLED
    if status < 0:
        return f"signal {-status}, {signal.strsignal(-status)}"
    if status == 0:
        return "another program told it to stop"
    return _last_line(log) or f"exit status {status}, and nothing in its log"


def _last_line(log: str) -> str:
    """Of a traceback, that is the error."""
    return log.strip().rpartition("\n")[2].strip()[:LONGEST]
