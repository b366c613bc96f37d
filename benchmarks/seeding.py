"""Filling a scratch brain through its services, for the scripts beside this file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from harness import environment


@contextmanager
def inside(home: str) -> Iterator[None]:
    """Django, set up on that home. Once per process."""
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ |= environment(home) | {"DJANGO_SETTINGS_MODULE": "brain.settings"}
    from brain.runtime import database

    with database.running():
        database.prepare(strict=True)
        yield
