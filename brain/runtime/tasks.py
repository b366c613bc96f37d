from celery import shared_task

from brain.runtime.backups import daily_backup


@shared_task
def back_up() -> None:
    daily_backup()
