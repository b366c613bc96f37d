from celery import shared_task
from django.db import connection

from brain.runtime.backups import daily_backup


@shared_task
def back_up() -> None:
    try:
        daily_backup()
    finally:
        connection.close()
