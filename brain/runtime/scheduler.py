"""Telling the worker when a chore is due. It is a thread of `brain up`, which spares a process."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import psycopg
import redis
from django.db import connection
from kombu.exceptions import OperationalError

from brain import wiring
from brain.celery import app

logger = logging.getLogger(__name__)


class Scheduler:
    """Its clock is one that cannot be set back."""

    def __init__(
        self, chores: Sequence[wiring.Chore], send: Callable[[wiring.Chore], None]
    ) -> None:
        self.send = send
        self.began = time.monotonic()
        self.turns = dict.fromkeys(chores, 0)
        self.database: psycopg.Connection | None = None

    def tick(self) -> float:
        """Sends what is due. Returns the seconds until the next."""
        passed = time.monotonic() - self.began
        for chore, last in self.turns.items():
            self.turns[chore] = int(passed // chore.seconds)
            if self.turns[chore] > last and self._has_work(chore):
                self.send(chore)
        return min(chore.seconds - passed % chore.seconds for chore in self.turns)

    def close(self) -> None:
        if self.database:
            self.database.close()
        self.database = None

    def _has_work(self, chore: wiring.Chore) -> bool:
        """Asking costs a fiftieth of a task that finds nothing to do."""
        if not chore.if_any:
            return True
        try:
            if not self.database:
                options = connection.get_connection_params()
                self.database = psycopg.connect(**options, autocommit=True)
            return bool(self.database.execute(f"SELECT FROM {chore.if_any} LIMIT 1").rowcount)
        except psycopg.Error:  # the pages and `doctor` tell of a database that is gone
            self.close()
            return False


def _send(chore: wiring.Chore) -> None:
    with suppress(OperationalError, redis.RedisError):  # its next turn comes all the same
        app.send_task(chore.task, expires=chore.seconds, retry=False, ignore_result=True)


@contextmanager
def scheduling() -> Iterator[None]:
    scheduler, stopping = Scheduler(wiring.CHORES, _send), threading.Event()

    def run() -> None:
        pause = 0.0
        while not stopping.wait(pause):
            try:
                pause = scheduler.tick()
            except Exception:
                logger.exception("The scheduler broke, and goes on")
                pause = 60
        scheduler.close()

    threading.Thread(target=run, name="scheduler", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
