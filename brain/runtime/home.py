"""BRAIN_HOME: where one brain keeps its data, settings, sockets and logs."""

import fcntl
import hashlib
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

APP_NAME = "second-brain"


class StartError(Exception):
    """The brain cannot start. The message says why and what to do."""


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def postgres(self) -> Path:
        return self.path / "postgres"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def postgres_log(self) -> Path:
        return self.logs / "postgres.log"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def prepared(self) -> Path:
        """Exists once `up` has migrated the database."""
        return self.run / "prepared"

    @property
    def model_lock(self) -> Path:
        """Held while `up` fetches the embedding model."""
        return self.run / "model.lock"

    @property
    def sockets(self) -> Path:
        """A short path, since a socket's is limited to about 100 bytes and a home's is not.

        TMPDIR is ignored: every process has to arrive at the same folder.
        """
        digest = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]
        return Path("/tmp") / f"{APP_NAME}-{os.geteuid()}-{digest}"

    @property
    def postgres_sockets(self) -> Path:
        return self.sockets / "postgres"

    @property
    def valkey_socket(self) -> Path:
        return self.sockets / "valkey" / "valkey.sock"

    def model_socket(self) -> Path:
        """In a folder that only this account can enter. Apart, as it outlives the database's."""
        folder = self.sockets.with_name(f"{self.sockets.name}-models")
        try:
            _folder_make(folder, 0o700, os.geteuid())
        except StartError as error:
            raise PermissionError(str(error)) from None
        return folder / "host.sock"


def home_open() -> Home:
    """The home that the environment names, created on first use."""
    named = os.environ.get("BRAIN_HOME") or platformdirs.user_data_dir(APP_NAME)
    home = Home(Path(named).expanduser().resolve())
    try:
        for folder in (home.path, home.logs, home.run):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(home.path, os.W_OK):
            raise PermissionError(13, "Permission denied")
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise StartError(
            f"BRAIN_HOME {home.path} cannot be used: {cause}. "
            "Set BRAIN_HOME to a folder you can write to."
        ) from error
    return home


def secret_key(home: Home) -> str:
    file = home.path / "secret_key"
    with locked(home.run / "secret_key.lock"):
        if not file.exists() or not file.read_text().strip():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(48))
        return file.read_text().strip()


def socket_folder_make(home: Home, folder: Path, owner: int) -> None:
    """Whoever can enter this folder has the service, without a password."""
    # The outer folder can be passed through, for when PostgreSQL runs under another account.
    _folder_make(home.sockets, 0o711, os.geteuid())
    _folder_make(folder, 0o700, owner)


def _folder_make(path: Path, mode: int, uid: int) -> None:
    try:
        path.mkdir(mode)
    except FileExistsError:
        found = path.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (uid, os.geteuid()):
            raise StartError(f"{path} belongs to someone else. Remove it first.") from None
    path.chmod(mode)
    os.chown(path, uid, -1)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """An exclusive lock between processes, which the system releases if the holder dies."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def log_tail(path: Path, lines: int = 12) -> str:
    return "\n".join(path.read_text(errors="replace").splitlines()[-lines:])


def log_rotate(path: Path) -> None:
    if path.exists() and path.stat().st_size > 10_000_000:
        path.replace(path.with_suffix(".old.log"))
