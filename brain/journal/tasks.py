from celery import shared_task
from django.db import connection

from brain.journal import indexing


@shared_task
def index() -> None:
    try:
        indexing.jobs_start()
    finally:
        connection.close()
