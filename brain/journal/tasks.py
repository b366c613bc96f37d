from celery import shared_task

from brain.journal import indexing


@shared_task
def index() -> None:
    indexing.jobs_start()
