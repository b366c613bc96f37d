"""For a process that runs for long, and is mostly idle."""

import ctypes
import gc
import threading
import time
from contextlib import suppress

# With a heap for each thread, the GNU C library keeps what each of them once needed.
ENVIRONMENT = {"MALLOC_ARENA_MAX": "2"}
TIDYING_SECONDS = 60


def settle() -> None:
    """Call it once the code is loaded. The collector then skips that, which stalled a page."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)  # the ORM makes many short-lived objects
    threading.Thread(target=_tidy, name="memory", daemon=True).start()


def _tidy() -> None:
    with suppress(AttributeError):  # only the GNU C library has to be asked to give memory back
        trim = ctypes.CDLL(None).malloc_trim
        while True:
            trim(0)
            time.sleep(TIDYING_SECONDS)
