import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from brain import wiring
from brain.common.sql import rows
from sources import jobs
from sources.intake.reading import read_job
from sources.jobs.sweeping import statistics_renew
from sources.models import Job
from sources.readers.sandbox import Stopped
from sources.services import source_add
from tests.support.making import work


def expire():
    Job.objects.update(claim_expires_at=timezone.now() - timedelta(hours=1))
    jobs.sweep()


def test_uploads_go_before_bulk_and_each_area_extracts_one_at_a_time(owner):
    house, dev = owner.areas[:2]
    jobs.job_add("extract", house, priority=Job.Priority.BULK)
    wanted = [jobs.job_add("extract", area) for area in (house, dev)]
    assert [jobs.job_claim("extract") for _ in range(3)] == [*wanted, None]


def test_a_dead_workers_job_runs_again_with_one_effect(owner):
    source, _ = source_add(owner, "house", "Tegels")
    stale = jobs.job_claim("read")
    expire()
    work("read")
    with pytest.raises(jobs.ClaimLost):
        read_job(stale)
    assert (source.readings.count(), source.jobs.filter(kind="extract").count()) == (1, 1)


def test_a_job_that_keeps_killing_its_worker_fails_visibly(owner):
    source, _ = source_add(owner, "house", "Tegels")
    for _ in range(jobs.MAX_CRASHES):
        Job.objects.update(run_after=timezone.now())
        assert jobs.job_claim("read")
        expire()
    source.refresh_from_db()
    assert source.state == "failed"
    assert "worker stopped" in source.detail


def test_jobs_that_were_hit_by_one_crash_run_apart(owner):
    for area in owner.areas[:2]:
        jobs.job_add("embed", area)
        jobs.job_claim("embed")
    expire()
    bystander = jobs.job_add("embed", owner.areas[2])
    assert jobs.job_claim("embed").crashes == 1
    assert [jobs.job_claim("embed") for _ in range(2)] == [bystander, None]


def interrupted_each_time(owner, monkeypatch, interruption):
    def run(job):
        raise interruption

    monkeypatch.setitem(wiring.STAGES, "trial", wiring.Stage(run, part="read"))
    job = jobs.job_add("trial", owner.areas[0])
    for _ in range(jobs.MAX_CRASHES):
        Job.objects.update(run_after=timezone.now())
        with suppress(KeyboardInterrupt):
            assert jobs.run_next("trial")
    job.refresh_from_db()
    return job


def test_ctrl_c_in_a_command_is_not_held_against_its_job(owner, monkeypatch):
    job = interrupted_each_time(owner, monkeypatch, KeyboardInterrupt)
    assert (job.state, job.crashes, job.error) == ("pending", 0, "")


def test_a_reader_that_another_program_keeps_stopping_is_given_up(owner, monkeypatch):
    monkeypatch.setattr(jobs.running, "STOP_SPREAD_SECONDS", 0)
    job = interrupted_each_time(owner, monkeypatch, Stopped)
    assert (job.state, "Another program" in job.error) == ("failed", True)


def test_what_a_stop_does_to_a_job_is_not_its_result(owner, monkeypatch):
    def run(job):
        jobs.stop()
        raise jobs.Fail("Its helper was killed.")

    monkeypatch.setattr(jobs.running, "_stopping", threading.Event())
    monkeypatch.setitem(wiring.STAGES, "trial", wiring.Stage(run, part="read"))
    job = jobs.job_add("trial", owner.areas[0])
    assert [jobs.run_next("trial") for _ in range(2)] == [True, False]
    job.refresh_from_db()
    assert (job.state, job.crashes, job.error) == ("pending", 0, "")


def test_a_waiting_or_broken_job_blocks_nothing(owner, monkeypatch):
    outcomes = [jobs.Wait("later", 60), KeyError("bug"), None]

    def run(job):
        if outcome := outcomes.pop(0):
            raise outcome

    monkeypatch.setitem(wiring.STAGES, "trial", wiring.Stage(run, part="read"))
    for _ in outcomes:
        jobs.job_add("trial", owner.areas[0])
    work("trial")
    assert list(Job.objects.order_by("created_at").values_list("state", "error")) == [
        ("pending", "later"),
        ("failed", "Unexpected KeyError: 'bug'"),
        ("done", ""),
    ]


@pytest.mark.django_db(transaction=True)
def test_racing_workers_run_each_job_once_and_renew_their_claims(owner, monkeypatch):
    running, ran = [], []

    def run(job):
        running.append(job.id)
        time.sleep(0.01 if ran else 2.5)
        jobs.sweep()
        ran.append((job.id, len(running)))
        running.remove(job.id)

    def worker(_):
        work("trial")
        connection.close()

    monkeypatch.setattr(jobs.claims, "CLAIM", timedelta(seconds=2))
    monkeypatch.setitem(wiring.STAGES, "trial", wiring.Stage(run, part="read"))
    added = [jobs.job_add("trial", owner.areas[0]).id for _ in range(10)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    assert ran == [(job, 1) for job in added]


@pytest.mark.django_db(transaction=True)
def test_a_table_that_has_grown_gets_new_statistics(owner):
    area = owner.area("house")
    Job.objects.bulk_create(Job(kind="embed", area=area) for _ in range(300))
    rows("SELECT pg_stat_force_next_flush()")
    statistics_renew()
    assert rows("SELECT reltuples FROM pg_class WHERE relname = 'sources_job'") == [(300,)]
