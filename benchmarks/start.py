"""Seconds from `bin/brain up` to the first page: once on an empty home, then five times warm."""

import statistics
import tempfile
import time

from harness import running


def start(home: str) -> float:
    began = time.monotonic()
    with running(home):
        return time.monotonic() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        first, *warm = (start(scratch) for _ in range(6))
    print(__doc__)
    print(f"empty home: {first:.1f}")
    print(f"warm: median {statistics.median(warm):.1f}, slowest {max(warm):.1f} (target: under 10)")
