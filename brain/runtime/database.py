"""Getting a process a database that is running, migrated and has an owner."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from brain.runtime import postgres
from brain.runtime.home import StartError

SETUP_LOCK = 0x627261696E  # "brain"


@contextmanager
def running() -> Iterator[None]:
    with ExitStack() as stack:
        if settings.EMBEDDED_POSTGRES:
            stack.enter_context(postgres.shared(settings.HOME))
        stack.callback(_disconnect)
        yield


def _disconnect() -> None:
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]


def prepare(*, strict: bool) -> None:
    """Migrate, create the owner, and load areas.toml if it was edited.

    Unless `strict`, a faulty areas.toml is only a warning, so that agents keep working.
    """
    django.setup()
    with _setup_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", verbosity=0)
        call_command("prepare", strict=strict)


@contextmanager
def _setup_lock() -> Iterator[None]:
    # A connection of its own: the pool would retry for half a minute and then hide the cause.
    try:
        direct = connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]
    except (OperationalError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        raise StartError(f"Cannot connect to the database in DATABASE_URL: {error}") from error
    with direct:
        direct.autocommit = True
        if not direct.execute("SELECT FROM pg_available_extensions WHERE name = 'vector'").rowcount:
            raise StartError("This PostgreSQL server lacks the pgvector extension. Install it.")
        direct.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        yield
