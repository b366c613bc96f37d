from contextlib import suppress
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from kombu.exceptions import OperationalError

from brain.search.index import vectors


@shared_task
def catch_up() -> None:
    vectors.catch_up()


@shared_task
def mend() -> None:
    vectors.graphs_mend()


@worker_ready.connect
def _catch_up_at_start(**details: Any) -> None:
    with suppress(OperationalError):  # without a broker, the scheduler asks again within a minute
        catch_up.apply_async(retry=False)
        mend.apply_async(retry=False)
