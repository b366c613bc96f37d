"""Finding the programs of the embedded services, and an account that may run PostgreSQL."""

import os
import pwd
import subprocess
from pathlib import Path
from typing import Any

from brain.runtime import servers
from brain.runtime.home import Home, StartError

Account = pwd.struct_passwd


def valkey_server() -> Path:
    if folder := os.environ.get("BRAIN_VALKEY_BIN"):
        for name in ("valkey-server", "redis-server"):
            if (Path(folder) / name).exists():
                return Path(folder).absolute() / name
        raise StartError(f"BRAIN_VALKEY_BIN: {folder} holds no valkey-server or redis-server.")
    return servers.fetched() / "valkey-server"


def postgres_folder(account: Account | None) -> Path:
    if folder := os.environ.get("BRAIN_POSTGRES_BIN"):
        if not (Path(folder) / "initdb").exists():
            raise StartError(f"BRAIN_POSTGRES_BIN: {folder} holds no initdb.")
        return Path(folder).absolute()
    programs = servers.fetched()
    if can_reach(account, programs / "postgres"):
        return programs
    return servers.public_copy()


def postgres_account(home: Home) -> Account | None:
    """PostgreSQL refuses to run as root. None means: run it as the current user."""
    if os.geteuid() != 0:
        return None
    accounts = pwd.getpwall()
    owner = home.postgres.stat().st_uid if home.postgres.exists() else 0
    choices = [account for account in accounts if account.pw_uid == owner != 0]
    choices += [a for name in ("postgres", "nobody") for a in accounts if a.pw_name == name]
    if not choices:
        raise StartError("PostgreSQL cannot run as root. Create an account named postgres.")
    return choices[0]


def run_as(account: Account | None) -> dict[str, Any]:
    """Arguments for `subprocess`."""
    if account is None:
        return {}
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def can_reach(account: Account | None, path: Path) -> bool:
    if account is None:
        return True
    probe = ["/bin/sh", "-c", 'test -x "$0"', str(path)]
    return subprocess.run(probe, cwd="/", check=False, **run_as(account)).returncode == 0
