"""The embedded PostgreSQL server, shared by every process of one home."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
from psycopg import sql

from brain.runtime import binaries
from brain.runtime.binaries import Account
from brain.runtime.home import Home, StartError, locked, log_rotate, log_tail, socket_folder_make

NAME = "brain"  # of the database and of its user
_OPTIONS = (
    *("jit=off", "shared_buffers=256MB"),
    # initdb writes the machine's zone into the home, and another build may not know its name.
    *("timezone=UTC", "log_timezone=UTC"),
    # A failed statement would put its values in the log.
    *("log_min_error_statement=panic", "log_error_verbosity=terse"),
)
TUNING = [part for option in _OPTIONS for part in ("-c", option)]
START_SECONDS = 120  # crash recovery can take a while
OWN_FOLDER = "/proc/self/cwd"
OLDEST = 17  # the first with the builtin locale


@contextmanager
def shared(home: Home) -> Iterator[None]:
    """Keep the server running for the duration. The last process out stops it."""
    if not server_process(home):  # any download comes before the locks, where others wait unseen
        binaries.postgres_folder(binaries.postgres_account(home))
    with (home.run / "users.lock").open("a") as users:
        with locked(home.run / "postgres.lock"):
            fcntl.flock(users, fcntl.LOCK_SH)
        try:
            ensure_running(home)
            yield
        finally:
            with locked(home.run / "postgres.lock"):
                fcntl.flock(users, fcntl.LOCK_UN)
                with suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _stop(home)
                    fcntl.flock(users, fcntl.LOCK_UN)


def server_process(home: Home) -> psutil.Process | None:
    try:
        pid = (home.postgres / "postmaster.pid").read_text().partition("\n")[0]
        process = psutil.Process(int(pid))
        if process.status() == psutil.STATUS_ZOMBIE or process.name() != "postgres":
            return None
        # After a reboot the id may belong to another server, and a copied home names its twin's.
        return process if str(home.postgres_sockets) in process.cmdline() else None
    except (OSError, ValueError, psutil.Error):
        return None


def ensure_running(home: Home) -> None:
    with locked(home.run / "postgres.lock"):
        log = home.postgres_log
        starts, launched = 0, None
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            if server_process(home):
                with suppress(psycopg.OperationalError):
                    return _create_database(home)
            elif launched is None or launched.poll() is not None:
                # After a kill, a start fails until the old server's children have noticed.
                if starts == 5:
                    break
                time.sleep(starts * 0.5)
                starts, launched = starts + 1, _launch(home, log)
                deadline = time.monotonic() + START_SECONDS  # a download does not count
            time.sleep(0.03)
        raise StartError(f"PostgreSQL did not start. The end of {log}:\n{log_tail(log)}")


def _launch(home: Home, log: Path) -> subprocess.Popen[bytes]:
    account = binaries.postgres_account(home)
    programs = binaries.postgres_folder(account)
    _require_version(home, programs)
    if not (home.postgres / "PG_VERSION").exists():
        _initialise(home, programs, account)
    elif account and home.postgres.stat().st_uid != account.pw_uid:
        _hand_over(home.postgres, account)
    socket_folder_make(home, home.postgres_sockets, account.pw_uid if account else os.geteuid())
    # These name a dead server, but PostgreSQL would believe them if it lingers as a zombie.
    for stale in (home.postgres / "postmaster.pid", *home.postgres_sockets.glob(".s.PGSQL.*")):
        stale.unlink(missing_ok=True)
    log_rotate(log)
    command = [str(programs / "postgres"), "-D", _data_path(home.postgres, account)]
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*command, "-h", "", "-k", str(home.postgres_sockets), *TUNING],
            cwd=home.postgres,
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # it may outlive this process, and must not get its Ctrl-C
            **binaries.run_as(account),
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process


def _require_version(home: Home, programs: Path) -> None:
    command = [str(programs / "postgres"), "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if not (found := re.search(r"\(PostgreSQL\) (\d+)", result.stdout)):
        raise StartError(f"The PostgreSQL in {programs} does not run: {result.stderr.strip()}")
    version, stored = int(found[1]), home.postgres / "PG_VERSION"
    if stored.exists():
        needed = stored.read_text().strip()
        fits = needed == str(version)
    else:
        needed, fits = "18", version >= OLDEST
    if not fits:
        raise StartError(
            f"{programs} holds PostgreSQL {version}, and this home needs {needed}. "
            "Check BRAIN_POSTGRES_BIN."
        )


def _initialise(home: Home, programs: Path, account: Account | None) -> None:
    if home.postgres.exists() and any(home.postgres.iterdir()):
        raise StartError(f"{home.postgres} is not a PostgreSQL data folder. Move it away first.")
    # Built aside and renamed, so that an interrupted first start leaves no half-made cluster.
    draft = home.path / "postgres.new"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if account:
        _hand_over(draft, account)
    options = f"-U {NAME} -A trust -E UTF8 --locale=C --locale-provider=builtin"
    result = subprocess.run(
        [
            programs / "initdb",
            *("-D", _data_path(draft, account), *options.split(), "--builtin-locale=C.UTF-8"),
        ],
        cwd=draft,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
        **binaries.run_as(account),
    )
    if result.returncode:
        raise StartError(f"PostgreSQL could not set up {home.postgres}:\n{result.stderr.strip()}")
    draft.replace(home.postgres)


def _hand_over(folder: Path, account: Account) -> None:
    for path in (*folder.rglob("*"), folder):
        os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _data_path(folder: Path, account: Account | None) -> str:
    """How PostgreSQL, started with `folder` as its working directory, can name that folder."""
    if binaries.can_reach(account, folder):
        return str(folder)
    if Path(OWN_FOLDER).exists():
        # This link leads straight in, so root's private folders above can stay closed.
        return OWN_FOLDER
    raise StartError(f"PostgreSQL's account cannot reach {folder}. Run as an ordinary user.")


def _environment() -> dict[str, str]:
    return {"PATH": os.defpath, "LC_ALL": "C"}


def _create_database(home: Home) -> None:
    with psycopg.connect(
        host=str(home.postgres_sockets), port=5432, user=NAME, dbname="postgres", autocommit=True
    ) as connection:
        if connection.execute("SELECT FROM pg_database WHERE datname = %s", [NAME]).rowcount:
            return
        create = sql.SQL("CREATE DATABASE {} TEMPLATE template0 LC_CTYPE {}")
        # Under plain C, curly quotes stick to search tokens. The name differs by platform.
        for ctype in ("C.UTF-8", "en_US.UTF-8", "C"):
            with suppress(psycopg.errors.WrongObjectType):
                connection.execute(create.format(sql.Identifier(NAME), ctype))
                return


def _stop(home: Home) -> None:
    # A fast shutdown first, then an immediate one. Neither loses a committed transaction.
    for stop_signal in (signal.SIGINT, signal.SIGQUIT):
        if process := server_process(home):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(stop_signal)
                deadline = time.monotonic() + 30
                while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                    time.sleep(0.02)
    for folder in (home.postgres_sockets, home.sockets):
        with suppress(OSError):
            folder.rmdir()
