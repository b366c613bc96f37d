import re

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from areas.models import Area, PublicModel, Status, User


class State(models.TextChoices):
    READING = "reading"
    EXTRACTING = "extracting"
    IN_REVIEW = "in_review", "In review"
    DONE = "done"
    FAILED = "failed"


class Source(PublicModel):
    """Raw input. A trigger lets only its area and its place in the pipeline change."""

    area = models.ForeignKey(Area, models.PROTECT, related_name="sources")
    sha256 = models.CharField()
    size = models.PositiveBigIntegerField()
    filename = models.TextField(blank=True)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_via = models.TextField()
    added_at = models.DateTimeField(default=timezone.now)

    # The first reading fills in those that were not given. After it they are fixed too.
    title = models.TextField(blank=True)
    sender = models.TextField(blank=True)
    date = models.DateField(null=True, blank=True, help_text="The source's own date.")
    kind = models.CharField(blank=True)
    read_at = models.DateTimeField(null=True, blank=True)

    standalone = models.BooleanField(help_text="Extracted by itself, not as part of an email.")
    status = models.CharField(choices=Status, default=Status.ACTIVE)
    state = models.CharField(choices=State, default=State.READING)
    detail = models.TextField(blank=True, help_text="Why it waits, or why it failed.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("area", "sha256"), name="one_source_per_content"),
        )
        indexes = (models.Index(fields=("area", "added_at")), models.Index(fields=("state",)))

    def __str__(self) -> str:
        return self.title or self.filename or "Pasted text"

    def get_absolute_url(self) -> str:
        return reverse("source", args=[self.id])

    @property
    def sender_name(self) -> str:
        return re.sub(r"\s*<[^<>]*>$", "", self.sender).strip('" ') or self.sender.strip("<>")

    def latest_reading(self) -> "Reading | None":
        return self.readings.order_by("created_at").last()


class Original(models.Model):
    """The bytes, in a table of their own so that listing sources never loads them."""

    source = models.OneToOneField(Source, models.PROTECT, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.source)


class Attachment(models.Model):
    parent = models.ForeignKey(Source, models.PROTECT, related_name="attachments")
    child = models.ForeignKey(Source, models.PROTECT, related_name="attached_to")
    name = models.TextField()

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=("parent", "child"), name="attached_once"),)

    def __str__(self) -> str:
        return self.name


class Reading(PublicModel):
    source = models.ForeignKey(Source, models.PROTECT, related_name="readings")
    text = models.TextField()
    pages = ArrayField(models.IntegerField(), default=list, help_text="Where each page starts.")
    meta = models.JSONField(default=dict, help_text="What else the format says, such as headers.")
    warnings = ArrayField(models.TextField(), default=list)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Reading of {self.source}"


class SourceEvent(models.Model):
    source = models.ForeignKey(Source, models.PROTECT, related_name="events")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    field = models.CharField()
    old = models.TextField()
    new = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"{self.field} changed from {self.old} to {self.new}"


class Job(PublicModel):
    """Background work. This row is the truth; Celery only tells a worker to look."""

    class State(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Priority(models.IntegerChoices):
        UPLOAD = 0
        BULK = 1

    kind = models.CharField()
    area = models.ForeignKey(Area, models.PROTECT, related_name="+")
    source = models.ForeignKey(Source, models.PROTECT, null=True, blank=True, related_name="jobs")
    priority = models.SmallIntegerField(choices=Priority, default=Priority.UPLOAD)
    state = models.CharField(choices=State, default=State.PENDING)
    created_at = models.DateTimeField(default=timezone.now)
    run_after = models.DateTimeField(default=timezone.now)
    claim = models.UUIDField(null=True, blank=True)
    claim_expires_at = models.DateTimeField(null=True, blank=True)
    waits = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("kind", "area"),
                condition=models.Q(state="running"),
                name="one_running_job_per_kind_and_area",
            ),
        )
        indexes = (models.Index(fields=("state", "kind", "priority", "created_at")),)

    def __str__(self) -> str:
        return f"{self.kind} in {self.area}"
