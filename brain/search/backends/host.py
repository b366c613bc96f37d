"""The one process of a home that holds the models: `python -m brain.search.backends.host`.

Whoever needs a model starts it (`hosted.py`). It ends when it is idle or its last user has gone,
which gives all its memory back. It loads no Django.
"""

import os
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name

from brain.common import memory

IDLE_SECONDS = 120


class Host:
    def __init__(self, listener: socket.socket, idle_seconds: float) -> None:
        self.listener, self.idle_seconds = listener, idle_seconds
        self.changed = threading.Condition()
        self.has_had_a_user = False
        self.users = self.running = 0
        self.used_at = time.monotonic()

    def serve(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()
        with self.changed:
            while self.users or not self.has_had_a_user:
                left = self.used_at + self.idle_seconds - time.monotonic()
                if left <= 0 and not self.running:
                    break
                self.changed.wait(left if left > 0 else self.idle_seconds)

    def _accept(self) -> None:
        while True:
            connection = Connection(self.listener.accept()[0].detach())
            self._count(users=1)
            threading.Thread(target=self._answer, args=[connection], daemon=True).start()

    def _answer(self, connection: Connection) -> None:
        with connection, suppress(EOFError, OSError):
            while True:
                function, arguments = connection.recv()
                self._count(running=1)
                try:
                    reply = resolve_name(function)(*arguments), ""
                except Exception as error:  # each library has its own kinds
                    traceback.print_exc()
                    reply = None, str(error) or type(error).__name__
                self._count(running=-1)
                connection.send(reply)
        self._count(users=-1)

    def _count(self, *, users: int = 0, running: int = 0) -> None:
        with self.changed:
            self.users += users
            self.running += running
            self.has_had_a_user = True
            self.used_at = time.monotonic()
            if users < 0:
                self.changed.notify()


def main(descriptor: int, idle_seconds: float) -> None:
    listener = socket.socket(fileno=descriptor)
    path = Path(listener.getsockname())
    memory.settle()
    Host(listener, idle_seconds).serve()
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()
    os._exit(0)  # whoever has just connected is cut off, and starts the next one


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
