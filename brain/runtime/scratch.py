"""A throwaway brain with the user's settings, for a command that must not touch their data."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from brain.runtime.environment import read_env_file
from brain.runtime.home import home_open


@contextmanager
def scratch_home() -> Iterator[None]:
    """Enter it before the settings are loaded."""
    read_env_file(home_open().path / ".env")
    with tempfile.TemporaryDirectory(prefix="brain-scratch-") as folder:
        os.environ |= {"BRAIN_HOME": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        try:
            yield
        finally:
            shutil.rmtree(home_open().sockets, ignore_errors=True)
