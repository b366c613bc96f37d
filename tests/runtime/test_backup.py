import json
import os
import zipfile
from datetime import timedelta
from urllib.parse import quote

import psycopg
import pytest
from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from brain.runtime import archive, backups, postgres
from brain.runtime.home import Home, StartError
from tests.support.furnished import furnish
from tests.support.making import work


def some_row(model):
    """For a table that everyday use leaves empty: a row with a value in each column."""
    if existing := model._base_manager.first():
        return existing
    values = {
        models.BooleanField: True,
        models.DateTimeField: timezone.now(),
        models.DecimalField: 1,
        models.IntegerField: 1,
        models.UUIDField: "0" * 31 + "1",
        (models.CharField, models.TextField): "é\t\\N",
    }
    row = model()
    for field in model._meta.concrete_fields:
        if field.is_relation and not field.null:
            setattr(row, field.name, some_row(field.related_model))
        elif not (field.null or field.has_default() or field.primary_key):
            setattr(row, field.name, next(v for k, v in values.items() if isinstance(field, k)))
    models.Model.save_base(row, force_insert=True)
    return row


def contents(**where):
    with psycopg.connect(user="brain", **where) as db:
        names = db.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        tables = {
            n: sorted(db.execute(f'SELECT t::text FROM "{n}" t').fetchall()) for (n,) in names
        }
        indexes = db.execute("SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'")
        return tables, sorted(indexes.fetchall())


@pytest.mark.slow
def test_a_restore_makes_every_table_equal_and_refuses_what_it_should(
    transactional_db, owner, web, settings, brain, tmp_path, model
):
    with connection.cursor() as cursor:  # emptying the tables after other tests left their graphs
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexname LIKE 'search_nearest%'")
        for (name,) in cursor.fetchall():
            cursor.execute(f"DROP INDEX {name}")
    furnish(owner, settings)
    work("embed")
    for each in apps.get_models(include_auto_created=True):
        some_row(each)
    file, ours = tmp_path / "all of it.zip", connection.settings_dict
    archive.backup_write(file)
    assert file.stat().st_mode & 0o777 == 0o600
    assert settings.SECRET_KEY.encode() not in b"".join(
        map(zipfile.ZipFile(file).read, zipfile.ZipFile(file).namelist())
    )
    original = contents(host=ours["HOST"], dbname=ours["NAME"])
    assert [name for name, rows in original[0].items() if not rows] == []

    brain.run("areas")  # a home that was started, and never used
    home = Home(brain.home.resolve())
    with postgres.shared(home):
        there = {"host": str(home.postgres_sockets), "dbname": "brain"}
        assert "Restored" in brain.run("restore", file).stdout
        assert contents(**there) == original
        assert "--force" in brain.run("restore", file, check=False).stderr
        brain.run("add", __file__, "--area", "dev")  # so the sequences go on where they were
        changed = contents(**there)
        data = file.read_bytes()
        # In a member's data, since parts of its header are never read.
        largest = max(zipfile.ZipFile(file).infolist(), key=lambda each: each.compress_size)
        at = largest.header_offset + largest.compress_size // 2
        (flipped := tmp_path / "flipped.zip").write_bytes(data[:at] + b"\0" * 9 + data[at + 9 :])
        (cut := tmp_path / "cut.zip").write_bytes(data[:-100])
        faulty = repacked(file, tmp_path / "faulty.zip", "notes_note.copy", lambda rows: rows[1:])
        for damaged in (flipped, cut, faulty):
            assert (
                "Nothing was changed"
                in brain.run("restore", damaged, "--force", check=False).stderr
            )
        assert contents(**there) == changed

        # Into a separate server, over what that holds.
        brain.env["DATABASE_URL"] = f"postgresql://brain@/brain?host={quote(there['host'])}"
        assert "before-restore" in brain.run("restore", file, "--force").stdout
        assert contents(**there) == original


def repacked(file, target, member, change):
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return target


@pytest.mark.slow
def test_older_data_is_backed_up_and_upgraded_and_newer_is_refused(new_brain, tmp_path):
    brain = new_brain
    brain.run("add", __file__, "--area", "dev")
    home = Home(brain.home.resolve())
    with (
        postgres.shared(home),
        psycopg.connect(host=str(home.postgres_sockets), user="brain", autocommit=True) as db,
    ):
        db.execute(
            "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
        )
        assert "Backed up to" in brain.run("areas").stderr
        [before] = (brain.home / "backups").glob("before-upgrade-*.zip")
        assert "django_session.copy" not in zipfile.ZipFile(before).namelist()
        db.execute("INSERT INTO django_migrations VALUES (999, 'notes', '0099_future', now())")
        assert "newer release" in brain.run("up", "--port", brain.port, check=False).stderr
        brain.run("backup", newer := tmp_path / "newer.zip")
        assert "newer release" in brain.run("restore", newer, "--force", check=False).stderr
        brain.run("restore", before, "--force")
        counts = "SELECT (SELECT count(*) FROM sources_source), count(*) FROM django_session"
        assert db.execute(counts).fetchall() == [(1, 0)]
    assert "is no backup" in brain.run("backup", brain.home / "areas.toml", check=False).stderr


def test_daily_backups_rotate_and_a_failure_is_shown(
    transactional_db, owner, bathroom, settings, tmp_path, web
):
    settings.BACKUP_DIR, settings.BACKUPS_KEPT = tmp_path, 2
    old = [tmp_path / f"daily-2020-01-0{day}T000000Z.zip" for day in (1, 2)]
    for path in (*old, tmp_path / "mine.zip"):
        path.touch()
        os.utime(path, (0, (timezone.now() - timedelta(days=2)).timestamp()))
    for _ in range(2):
        backups.daily_backup()
    kept, new = backups.backups_of("daily")
    assert (kept, (tmp_path / "mine.zip").exists()) == (old[1], True)
    assert (
        json.loads(zipfile.ZipFile(new).read("manifest.json"))["tables"]["notes_note"]["rows"] == 1
    )
    settings.BACKUP_DIR = tmp_path / "mine.zip" / "inside"
    backups.daily_backup()
    assert "No backup can be made" in web.get("/settings/").text
    (settings.HOME.run / "backup.failed").unlink()
    with pytest.raises(StartError, match="was not written"):
        archive.backup_write(tmp_path / "missing" / "a.zip")
