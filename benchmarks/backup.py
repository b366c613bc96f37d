"""Time `brain backup` while `up` runs, and `brain restore` on an empty home.

Usage: backup.py [CHUNKS]. Fifty texts are embedded for real, and the rest is filler with synthetic
vectors. The filler has no originals, which would add their own size to the file.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BRAIN, environment, running, settle, sign_in
from scale import sentence
from seeding import inside


def timed(home: Path, command: str, file: Path) -> float:
    began = time.perf_counter()
    subprocess.run(
        [BRAIN, command, file], env=environment(str(home)), check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - began


def main(top: Path, chunks: int = 100_000) -> None:
    dice, home, file = random.Random(1), top / "home", top / "backup.zip"
    texts = [" ".join(sentence(dice) for _ in range(8)) for _ in range(50)]
    with inside(str(home)), running(str(home)) as api:
        import filler

        sign_in(api, str(home))
        for text in texts:
            api.post("/api/sources/", json={"area": "house", "text": text}).raise_for_status()
        settle(api)
        filler.fill_to(chunks, filler.Writer(texts))
        took = timed(home, "backup", file)
    print(f"backup of {chunks:,} chunks: {took:.0f} s, {file.stat().st_size / 1e6:.0f} MB")
    print(f"restore: {timed(top / 'restored', 'restore', file):.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
