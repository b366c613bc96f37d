"""conda-forge's PostgreSQL, pgvector and Valkey, kept in the user's cache.

Those builds choose their instructions at run time, so they run on any processor.
"""

import fcntl
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from brain.runtime.home import APP_NAME, StartError

# Another major version of PostgreSQL would not open the data folder of an existing home.
WANTED = ("postgresql 18.*", "pgvector >=0.8.1,<0.9", "valkey-server 9.*")
PINS = Path(__file__).with_name("server_pins.toml")
SIZES = "sizes.json"  # of the files that the servers need, as they were installed
PUBLIC_CACHE = Path("/var/cache") / APP_NAME


def cache() -> Path:
    return Path(platformdirs.user_cache_dir(APP_NAME)).absolute()


def fetched() -> Path:
    """The folder that holds the programs. They are downloaded if it does not."""
    folder = cache() / _folder_name()
    _ensure(folder)
    return folder / "bin"


def public_copy() -> Path:
    """For an account that cannot enter root's cache. That cache is not opened up for it."""
    folder = PUBLIC_CACHE / _folder_name()
    if not _is_whole(folder):
        _ensure(folder, "--like", str(fetched().parent))
    return folder / "bin"


def _folder_name() -> str:
    """It changes with the pins, so an upgrade never alters programs that are running."""
    recipe = repr((WANTED, PINS.read_bytes(), sys.platform, platform.machine()))
    return f"servers-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"


def _is_whole(folder: Path) -> bool:
    """A cache cleaner may have taken any of its files."""
    try:
        sizes = json.loads((folder / SIZES).read_text())
        return all(os.lstat(f"{folder}/{name}").st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _sizes_record(folder: Path) -> None:
    sizes = {}
    for part in ("bin", "lib", "share"):
        for path in (folder / part).rglob("*"):
            if not path.is_dir():
                sizes[str(path.relative_to(folder))] = path.lstat().st_size
    (folder / SIZES).write_text(json.dumps(sizes))


def _ensure(folder: Path, *options: str) -> None:
    if _is_whole(folder):
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = (folder.parent / "servers.lock").open("a")
    except OSError as error:
        mend = "Set XDG_CACHE_HOME to a folder you can write to."
        if options:
            mend = "Run the brain as an ordinary user."
        raise StartError(
            f"The servers cannot be kept in {folder.parent}: {error.strerror}. {mend}"
        ) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another process that is fetching the servers…", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_whole(folder):
            _install(folder, options, lock.fileno())


def _install(folder: Path, options: tuple[str, ...], lock: int) -> None:
    # Built aside and renamed, so that an interrupted download leaves nothing that looks whole.
    draft = folder.with_name("servers.new")
    shutil.rmtree(draft, ignore_errors=True)
    command = [sys.executable, "-P", "-m", "brain.runtime.conda_forge", "install"]
    result = subprocess.run(
        [*command, str(draft), str(folder), *options],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        pass_fds=[lock],  # if this process is killed, the lock lasts as long as the download
        umask=0o022,
        check=False,
    )
    if result.returncode:
        cause = result.stdout.strip() or f"the download ended with status {result.returncode}"
        raise StartError(
            f"PostgreSQL and Valkey could not be fetched from conda-forge: {cause}\n"
            "This needs a network and 400 MB of disk. To use servers that you have installed, "
            "set BRAIN_POSTGRES_BIN and BRAIN_VALKEY_BIN."
        )
    _sizes_record(draft)
    shutil.rmtree(folder, ignore_errors=True)  # what a cache cleaner left of it
    draft.rename(folder)
