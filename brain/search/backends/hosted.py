"""Running a model in the host, which the web server, the worker and every `brain mcp` share."""

import fcntl
import os
import socket
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

from django.conf import settings

from brain.common import memory
from brain.common.text import one_line
from brain.search.backends import host
from brain.search.profiles import ModelUnavailable

ATTEMPTS = 2  # a host may end for being idle just as it is asked
LONGEST_SECONDS = 900
_free: deque[Connection] = deque()  # while one is open, the host knows that it has a user


def call(function: str, *arguments: Any) -> Any:
    """`function` is "package.module:name". Raises `ModelUnavailable`."""
    for _ in range(ATTEMPTS):
        try:
            result, fault = _ask(function, arguments)
        except (EOFError, OSError) as error:
            cause = error
            connections_close()
            continue
        if fault:
            raise ModelUnavailable(one_line(fault, 400))
        return result
    log = settings.HOME.logs / "models.log"
    detail = f" ({cause})" if str(cause) else ""
    raise ModelUnavailable(f"the process that runs the models failed{detail}; see {log}")


def connections_close() -> None:
    with suppress(IndexError):
        while True:
            _free.pop().close()


def _ask(function: str, arguments: tuple[Any, ...]) -> Any:
    try:
        connection = _free.pop()
    except IndexError:
        connection = _connect()
    try:
        connection.send((function, arguments))
        if not connection.poll(LONGEST_SECONDS):
            raise TimeoutError("it gave no answer")
        reply = connection.recv()
    except BaseException:
        connection.close()
        raise
    _free.append(connection)
    return reply


def _connect() -> Connection:
    with (settings.HOME.run / "host.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        path = settings.HOME.model_socket()
        with suppress(FileNotFoundError, ConnectionRefusedError):
            return Client(str(path))
        _start(path)
        return Client(str(path))


def _start(path: Path) -> None:
    """It is handed a socket that listens already, so nobody has to wait for it to be ready."""
    path.unlink(missing_ok=True)
    log = settings.HOME.logs / "models.log"
    with socket.socket(socket.AF_UNIX) as listener, log.open("ab") as output:
        listener.bind(str(path))
        listener.listen()
        options = [str(listener.fileno()), str(host.IDLE_SECONDS)]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", host.__name__, *options],
            env={**memory.ENVIRONMENT, **os.environ, "PYTHONFAULTHANDLER": "1"},
            pass_fds=[listener.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # it serves others too, and must not get this one's Ctrl-C
        )
    threading.Thread(target=process.wait, daemon=True).start()
