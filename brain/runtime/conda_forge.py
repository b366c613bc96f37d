"""Downloads the servers, and pins them. A program of its own, which `servers.py` runs.

py-rattler is large, does not heed Ctrl-C, and can crash Python as it exits.
Progress goes to stderr, and the cause of a failure to stdout.
"""

import argparse
import asyncio
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import tomllib
from pathlib import Path

import rattler
from rattler import BuildString, PackageRecord, PrefixRecord, RepoDataRecord, Subdir
from rattler.networking import RetryMiddleware

from brain.runtime import servers

CHANNEL = rattler.Channel("conda-forge")
CLIENT = rattler.Client([RetryMiddleware()], timeout=900)  # seconds for a file, on a slow line
REMINDER_SECONDS = 45
# Its patch releases mend the vector index, so a first start takes the newest.
UNPINNED = "pgvector"
PINS_HEADER = (
    "# Written by bin/lock. Each table is a platform, with the files that it gets from\n"
    "# conda-forge and their SHA-256. Other platforms get the newest that servers.py allows.\n"
)


class Progress(rattler.InstallerReporter):
    """One line that counts up in a terminal, and a few lines in a log."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.total = sum(sizes.values())
        self.names = list(sizes)
        self.received: dict[int, int] = {}
        self.shown = 0

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self.names.index(package_name)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        done = sum(self.received.values())
        percent = 100 * done // self.total
        step, ending = (1, "\r") if sys.stderr.isatty() else (20, "\n")
        if percent // step > self.shown // step:
            self.shown = percent
            print(f"  {done / 1e6:.0f} of {self.total / 1e6:.0f} MB", end=ending, file=sys.stderr)


async def install(draft: Path, final: Path, like: Path | None) -> None:
    """With `like`, take the packages of that folder. That needs no network."""
    records: list[RepoDataRecord]
    if like:
        print(f"Copying the servers to {final}, for PostgreSQL's own account…", file=sys.stderr)
        records = [PrefixRecord.from_path(path) for path in like.glob("conda-meta/*.json")]
    else:
        print(f"Fetching PostgreSQL, pgvector and Valkey into {final}, once…", file=sys.stderr)
        records = await _solve(_pinned(), draft / "index")
    sizes = {each.name.normalized: each.size or 0 for each in records}
    await rattler.install(
        records,
        draft,
        alternative_target_prefix=final,  # the programs hold the path that they will run from
        cache_dir=(like or draft) / "packages",  # inside, so that a new folder trusts no old file
        client=CLIENT,
        show_progress=False,
        reporter=Progress(sizes),  # type: ignore[abstract]  # its other events do nothing
    )
    shutil.rmtree(draft / "index", ignore_errors=True)


async def pin() -> None:
    """Pin this platform to the newest builds, and keep the pins of the others."""
    platforms = tomllib.loads(servers.PINS.read_text())
    files = {}
    with tempfile.TemporaryDirectory() as index:
        newest = await _solve([], Path(index))
    for record in newest:
        assert record.sha256
        if record.name.normalized != UNPINNED:
            path = f"{record.subdir}/{record.file_name}"
            files[path] = {"size": record.size, "sha256": record.sha256.hex()}
    platforms[str(Subdir.current())] = files
    text = PINS_HEADER
    for platform, files in sorted(platforms.items()):
        text += f"\n[{platform}]\n"
        for path, file in sorted(files.items()):
            text += f'"{path}" = {{ size = {file["size"]}, sha256 = "{file["sha256"]}" }}\n'
    servers.PINS.write_text(text)


async def _solve(pinned: list[RepoDataRecord], index: Path) -> list[RepoDataRecord]:
    return await rattler.solve(
        [CHANNEL],
        [*servers.WANTED, *(each.name.normalized for each in pinned)],
        gateway=rattler.Gateway(cache_dir=index, client=CLIENT),
        pinned_packages=pinned,
        virtual_packages=rattler.VirtualPackage.detect(),
    )


def _pinned() -> list[RepoDataRecord]:
    records = []
    files = tomllib.loads(servers.PINS.read_text()).get(str(Subdir.current()), {})
    for path, file in files.items():
        subdir, file_name = path.split("/")
        stem = file_name.removesuffix(".conda").removesuffix(".tar.bz2")
        name, version, build = stem.rsplit("-", 2)
        package = PackageRecord(name, version, BuildString(build), 0, subdir, size=file["size"])
        package.sha256 = bytes.fromhex(file["sha256"])
        channel = CHANNEL.base_url
        records.append(RepoDataRecord(package, file_name, channel + path, channel))
    return records


def _remind() -> None:
    while True:
        time.sleep(REMINDER_SECONDS)
        print("Still fetching. If nothing moves, check the network or proxy.", file=sys.stderr)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parser = argparse.ArgumentParser()
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("pin")
    installing = actions.add_parser("install")
    installing.add_argument("draft", type=Path)
    installing.add_argument("final", type=Path)
    installing.add_argument("--like", type=Path)
    options = parser.parse_args()
    threading.Thread(target=_remind, daemon=True).start()
    try:
        if options.action == "pin":
            asyncio.run(pin())
        else:
            asyncio.run(install(options.draft, options.final, options.like))
    except Exception as error:  # py-rattler's errors share no base class
        first, *deeper = " ".join(str(error).split()).split("Caused by:")
        print(" ".join([first.strip(), *(f"({each.strip()})" for each in deeper[-1:])]), flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
