import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "brain.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every view into the worker

app = Celery("brain")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
