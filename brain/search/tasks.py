from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.db import connection

from brain.search import vectors


@shared_task
def catch_up() -> None:
    try:
        vectors.catch_up()
    finally:
        connection.close()


@worker_ready.connect
def _catch_up_at_start(**details: Any) -> None:
    catch_up()
