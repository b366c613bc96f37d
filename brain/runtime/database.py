"""Getting a process a database that is running, migrated and has an owner."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from brain.runtime import backups, postgres
from brain.runtime.home import StartError

SETUP_LOCK = 0x627261696E  # "brain"


@contextmanager
def running() -> Iterator[None]:
    with ExitStack() as stack:
        if settings.EMBEDDED_POSTGRES:
            stack.enter_context(postgres.shared(settings.HOME))
        stack.callback(disconnect)
        yield


def disconnect() -> None:
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]


def prepare(*, strict: bool) -> None:
    """Migrate, create the owner, and load areas.toml if it was edited.

    Unless `strict`, a faulty areas.toml is only a warning, so that agents keep working.
    """
    django.setup()
    with setup_lock():
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        if set(applied) - set(executor.loader.disk_migrations):
            raise StartError(
                "This data was written by a newer release of the brain. Upgrade, or go back with "
                f"`brain restore --force` and a before-upgrade file from {settings.BACKUP_DIR}."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied:
                print(f"Backed up to {backups.backup_make('before-upgrade')}", file=sys.stderr)
            print("Preparing the database…", file=sys.stderr)
            with transaction.atomic():  # so that an interrupted upgrade leaves no half of it
                call_command("migrate", verbosity=0)
        call_command("prepare", strict=strict)


@contextmanager
def setup_lock() -> Iterator[None]:
    """Held by whichever process changes the tables."""
    # A connection of its own: the pool would retry for half a minute and then hide the cause.
    try:
        direct = connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]
    except (OperationalError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        if settings.EMBEDDED_POSTGRES:
            log = settings.HOME.postgres_log
            raise StartError(f"The database does not answer: {error}\nSee {log}") from error
        raise StartError(f"Cannot connect to the database in DATABASE_URL: {error}") from error
    with direct:
        direct.autocommit = True
        if not direct.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'").rowcount:
            raise StartError("This PostgreSQL server lacks the pgvector extension. Install it.")
        direct.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        yield
