"""After the clock is set back."""

import os
import time
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from brain import wiring
from brain.celery import app
from brain.common.sql import rows
from brain.notes import lines
from brain.notes.changes import Change, change_apply
from brain.notes.selectors import note_sections
from brain.notes.services import note_edit
from brain.runtime import archive, backups
from brain.runtime.scheduler import Scheduler
from proposals.extraction.inbox import inbox_open
from proposals.models import Claim
from sources import jobs
from sources.jobs import deadlines
from sources.jobs.claims import CLAIM
from sources.jobs.queue import due_jobs
from sources.mailbox import polling
from sources.models import Job, Mailbox, WatchedFolder
from tests.support.making import read_source

YEAR = timedelta(days=365)


@contextmanager
def a_year_ahead():
    later = timezone.now() + YEAR
    with (
        mock.patch("django.utils.timezone.datetime") as clock,
        mock.patch("time.time_ns", return_value=int(later.timestamp() * 1e9)),
    ):
        clock.now.return_value = later
        yield


def test_the_last_edit_wins_and_a_new_line_comes_last(owner, bathroom):
    with a_year_ahead():
        note_edit(owner, bathroom, title="Early", status="archived", sections={"Decisions": "- A"})
    note = note_edit(
        owner, bathroom, title="Late", status="active", sections={"Decisions": "- A\n- B"}
    )
    assert (note.title, note.status) == ("Late", "active")
    assert "- A\n- B" in [each.text for each in note_sections(owner, note)]


def test_the_sequence_starts_above_the_times_that_were_stored(owner, bathroom):
    in_the_year_2200 = 7_258_118_400_000_000
    change_apply(owner, bathroom.area, "bathroom", Change(title="Old", written=in_the_year_2200))
    with connection.cursor() as cursor:
        cursor.execute("DROP SEQUENCE notes_stamp")
        cursor.execute(import_module("brain.notes.migrations.0003_stamps").CREATE)
    assert note_edit(owner, bathroom, title="New").title == "New"


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_restore_carries_the_sequence_along(bathroom, tmp_path):
    last = lines.stamp()
    manifest = archive.backup_write(tmp_path / "brain.zip")
    archive.backup_restore(tmp_path / "brain.zip", manifest)
    assert lines.stamp() == last + 1


def test_jobs_run_at_once_and_in_their_order(owner):
    with a_year_ahead():
        first = jobs.job_add("embed", owner.area("house"))
    jobs.job_add("embed", owner.area("house"))
    assert first.run_after > timezone.now()
    assert jobs.job_claim("embed") == first


def test_a_job_that_was_put_off_is_tried_again_but_only_once(owner):
    job = jobs.job_add("embed", owner.area("house"))
    then = timezone.now() + YEAR
    Job.objects.update(error="Busy.", run_after=then, claim_expires_at=then)
    jobs.sweep()
    assert list(due_jobs()) == [job]
    Job.objects.update(run_after=timezone.now() + timedelta(hours=20))
    jobs.sweep()
    assert not due_jobs()


def test_a_claim_is_shortened_but_not_taken_from_its_worker(owner):
    jobs.job_add("embed", owner.area("house"))
    job = jobs.job_claim("embed")
    Job.objects.update(claim_expires_at=timezone.now() + YEAR)
    jobs.sweep()
    jobs.require_claim(job)
    assert Job.objects.get().claim_expires_at <= timezone.now() + CLAIM


def test_an_agents_claim_does_not_hold_a_source_for_a_year(owner):
    source = read_source(owner, "Wij starten op 12 maart.")
    Job.objects.update(state=Job.State.DONE)
    Claim.objects.create(source=source, holder="agent", expires_at=timezone.now() + YEAR)
    assert list(inbox_open(owner)) == [source]


@pytest.mark.parametrize(
    ("wait", "is_due"), [(YEAR, True), (polling.INTERVAL, False), (900 * YEAR, False)]
)
def test_mail_is_polled_again(owner, wait, is_due):
    Mailbox.objects.create(user=owner.user, host="localhost", next_poll_at=timezone.now() + wait)
    deadlines.deadlines_pull_in()
    assert (Mailbox.objects.get().next_poll_at <= timezone.now()) == is_due


def test_a_watched_file_does_not_wait_for_the_clock(owner, tmp_path):
    folder = WatchedFolder.objects.create(user=owner.user, area=owner.area("house"), path=tmp_path)
    folder.files.create(key="a", name="a.txt", seen_at=timezone.now() + YEAR)
    jobs.sweep()
    assert folder.files.get().seen_at <= timezone.now()


@pytest.mark.django_db(transaction=True)
def test_the_scheduler_sends_only_chores_that_have_work_whatever_the_date(owner, monkeypatch):
    now, sent = [0.0], []
    monkeypatch.setattr("brain.runtime.scheduler.time", mock.Mock(monotonic=lambda: now[0]))
    scheduler = Scheduler(wiring.CHORES, lambda chore: sent.append(chore.task))

    def in_25_seconds():
        sent.clear()
        until = now[0] + 25
        while now[0] < until:
            now[0] += scheduler.tick()
        return sent

    with a_year_ahead():
        assert in_25_seconds() == ["sources.tasks.report"] * 2
        assert scheduler.database, "a condition failed"
    jobs.job_add("embed", owner.area("house"), priority=Job.Priority.BULK)
    assert in_25_seconds().count("sources.tasks.sweep") == 8
    scheduler.close()


@pytest.mark.parametrize("chore", wiring.CHORES, ids=lambda chore: chore.task)
def test_each_chore_names_a_task_and_a_condition_that_exist(db, chore):
    assert import_string(chore.task).name in app.tasks
    if chore.if_any:
        assert rows(f"SELECT FROM {chore.if_any}") == []


def test_a_daily_backup_is_made_and_is_not_dropped_as_the_oldest(settings, tmp_path, monkeypatch):
    settings.BACKUP_DIR, settings.BACKUPS_KEPT = tmp_path, 1
    monkeypatch.setattr(archive, "is_used", lambda: True)
    monkeypatch.setattr(archive, "backup_write", lambda path: path.write_text("new"))
    old = tmp_path / "daily-2099-01-01T000000Z.zip"
    old.write_text("old")
    os.utime(old, (0, time.time() + YEAR.total_seconds()))
    backups.daily_backup()
    assert [each.read_text() for each in backups.backups_of("daily")] == ["new"]
