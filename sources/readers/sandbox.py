"""Readers run in a child process under a time and a memory cap, so no file takes a worker down.

A child serves one file after another, and ends when it has been idle for a while.
"""

import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

from sources import readers
from sources.readers import contract
from sources.readers.contract import Document, File, Unreadable

MAX_SECONDS = 120  # for a file, or for each page of one that has pages
MAX_MEMORY = 3_000_000_000
IDLE_SECONDS = 30
_ASKED_TO_STOP = (-signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP)


class Stopped(Exception):
    """The reader was told to stop, which says nothing about the file."""


class _Child:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self.line = Connection(ours.detach())
        self.watched = psutil.Process(self.process.pid)
        threading.Thread(target=self.process.wait, daemon=True).start()

    def accepts(self, file: File) -> bool:
        """False if it has ended, as it may at any moment while idle."""
        with suppress(OSError, EOFError):
            self.line.send(file)
            return self.line.recv() is None
        return False

    def result(self) -> Document | Unreadable:
        deadline = time.monotonic() + MAX_SECONDS
        try:
            while True:
                if self.line.poll(0.02):
                    message: Document | Unreadable | None = self.line.recv()
                    if message is not None:
                        return message
                    deadline = time.monotonic() + MAX_SECONDS
                if time.monotonic() > deadline:
                    raise Unreadable(f"Reading it took longer than the limit of {MAX_SECONDS} s.")
                if self.watched.memory_info().rss > MAX_MEMORY:
                    raise Unreadable(_too_big())
        except (OSError, EOFError, psutil.Error) as error:
            if self.was_stopped():
                raise Stopped("Reading was stopped. Try again.") from error
            raise Unreadable("The reader crashed on this file.") from error

    def was_stopped(self) -> bool:
        """A service manager or Ctrl-C signals all our processes, and this one may be first."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        return self.process.returncode in _ASKED_TO_STOP

    def end(self) -> None:
        self.process.kill()
        self.line.close()


_idle: queue.LifoQueue[_Child] = queue.LifoQueue()


def read(file: File) -> Document:
    child = _child_with(file)
    try:
        result = child.result()
    except BaseException:
        child.end()
        raise
    _idle.put(child)
    if isinstance(result, Unreadable):
        raise result
    return result


def _child_with(file: File) -> _Child:
    with suppress(queue.Empty):
        while not (child := _idle.get_nowait()).accepts(file):
            child.end()
        return child
    if not (child := _Child()).accepts(file):
        stopped = child.was_stopped()
        child.end()
        if stopped:
            raise Stopped("Reading was stopped. Try again.")
        raise Unreadable("The reader could not be started. The worker's log has the cause.")
    return child


def _too_big() -> str:
    return f"Reading it took more memory than the limit of {MAX_MEMORY // 10**6} MB."


def _serve(line: Connection) -> None:
    contract.on_progress.append(lambda: line.send(None))
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    while line.poll(IDLE_SECONDS):
        file = line.recv()
        contract.progress()
        try:
            line.send(readers.read(file))
        except Unreadable as error:
            line.send(error)
        except MemoryError:
            line.send(Unreadable(_too_big()))


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that its exit status tells
    with suppress(EOFError, ConnectionError):
        _serve(Connection(int(sys.argv[1])))
