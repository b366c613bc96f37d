"""What the scheduler does to keep the queue moving and small."""

from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from brain import wiring
from brain.common.sql import rows
from sources.jobs import broker
from sources.jobs.deadlines import deadlines_pull_in
from sources.jobs.queue import due_jobs
from sources.jobs.setbacks import interrupted
from sources.models import Job


def sweep() -> None:
    """Take back the jobs of dead workers, and announce all that is due."""
    deadlines_pull_in()
    with transaction.atomic():
        expired = Job.objects.filter(state=Job.State.RUNNING, claim_expires_at__lt=Now())
        for job in expired.select_for_update(skip_locked=True):
            interrupted(job, "The worker stopped while it was running this job.")
    for kind in due_jobs().values_list("kind", flat=True).distinct():
        broker.wake(kind)


def statistics_renew() -> None:
    """Else an import's queries are planned for empty tables. Autovacuum looks once a minute, and
    looking more often would keep an idle machine awake."""
    grown = rows(
        "SELECT relid::regclass::text FROM pg_stat_user_tables WHERE schemaname = current_schema() "
        "AND n_mod_since_analyze > 100 + n_live_tup / 5"
    )
    for (table,) in grown:
        rows(f"ANALYZE (SKIP_LOCKED) {table}")


def finished_drop() -> None:
    """Those of a source stay: they say how it came in. So do those of a stage that keeps them."""
    kept = [kind for kind, stage in wiring.STAGES.items() if stage.keeps_finished]
    old = Job.objects.filter(created_at__lt=timezone.now() - timedelta(days=1))
    old.filter(state=Job.State.DONE, source=None).exclude(kind__in=kept).delete()
