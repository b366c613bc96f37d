import os
from typing import Any

from celery import shared_task
from celery.signals import worker_init, worker_ready, worker_shutting_down
from django.core.management import call_command
from django.db import connection

from areas.tokens import clients_tidy
from brain.common import memory
from sources import jobs
from sources.jobs import broker
from sources.jobs.sweeping import statistics_renew


@shared_task
def work(kind: str) -> None:
    while jobs.run_next(kind):
        pass


@shared_task
def report() -> None:
    broker.worker_seen()


@shared_task
def sweep() -> None:
    broker.worker_seen()
    jobs.sweep()


@shared_task
def analyse() -> None:
    statistics_renew()


@shared_task
def tidy() -> None:
    jobs.finished_drop()
    call_command("clearsessions")
    clients_tidy()


@shared_task
def catch_up() -> None:
    from sources.intake.rereading import rereading_ask

    rereading_ask()


@shared_task
def poll_mailboxes() -> None:
    from sources.mailbox.polling import poll_due

    poll_due()


@shared_task
def scan_folders() -> None:
    from sources.intake.folders import scan_all

    scan_all()


@worker_init.connect
def _give_way(**details: Any) -> None:
    os.nice(10)  # to whoever waits for a page or a search


@worker_ready.connect
def _sweep_at_start(**details: Any) -> None:
    memory.settle()
    jobs.resume()
    sweep()
    connection.close()  # Celery does that after a task, but not after a signal


@worker_shutting_down.connect
def _hand_back_jobs(**details: Any) -> None:
    jobs.stop()
