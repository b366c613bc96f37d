from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from areas.models import Area, PublicModel, Role, Shape, Status, User
from brain.notes.lines import Edit, wording
from sources.models import Reading, Source
from sources.passages import Passage


class Note(PublicModel):
    """The present state, which follows from the revisions that have not been undone."""

    area = models.ForeignKey(Area, models.PROTECT, related_name="notes")
    name = models.SlugField(max_length=80, allow_unicode=True)
    shape = models.ForeignKey(Shape, models.PROTECT, related_name="notes")
    title = models.TextField()
    role = models.CharField(choices=Role)
    status = models.CharField(choices=Status, default=Status.ACTIVE)
    withdrawn = models.BooleanField(default=False, help_text="Its creation was undone.")
    version = models.PositiveIntegerField(default=0, help_text="The latest revision's number.")
    updated_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(
        default=timezone.now, help_text="When a person last wrote, approved or confirmed content."
    )
    unseen = models.BooleanField(
        default=False, help_text="Made by a rule, and never checked since."
    )
    confirmed_at = models.DateTimeField(null=True, blank=True, help_text="The last “still true”.")
    automatic = models.PositiveIntegerField(default=0, help_text="Standing automatic revisions.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("area", "name"), name="one_note_per_name"),)

    def __str__(self) -> str:
        return f"{self.area}/{self.name}"

    def get_absolute_url(self) -> str:
        return reverse("note", args=[self.area.name, self.name])

    @property
    def age(self) -> int:
        """In days since it was last checked."""
        return (timezone.now() - self.checked_at).days

    @property
    def stale(self) -> bool:
        return self.status == Status.ACTIVE and 0 < self.shape.fresh_days < self.age


class OldName(models.Model):
    """What a note was called, or where it was, before."""

    area = models.ForeignKey(Area, models.CASCADE, related_name="+")
    name = models.SlugField(max_length=80, allow_unicode=True)
    note = models.ForeignKey(Note, models.PROTECT, related_name="old_names")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("area", "name"), name="one_old_name"),)

    def __str__(self) -> str:
        return f"{self.area}/{self.name}"


class Revision(PublicModel):
    """One change to a note. Append-only. A blank field is one that it leaves alone."""

    note = models.ForeignKey(Note, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    proposed_by = models.TextField(blank=True, help_text="Blank if typed by hand.")
    approved_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    approved_via = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    written = models.BigIntegerField(help_text="Its place in the order of proposing and typing.")
    reason = models.TextField(blank=True)
    summary = models.TextField(blank=True, help_text="What it did, if no other field says so.")
    automatic = models.BooleanField(default=False, help_text="Accepted by a rule, not a person.")
    confirms = models.BooleanField(default=False, help_text="A person said that it is still true.")
    undoes = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="undone_by"
    )

    creates = models.BooleanField(default=False)
    title = models.TextField(blank=True)
    role = models.CharField(choices=Role, blank=True)
    status = models.CharField(choices=Status, blank=True)
    linked = models.BooleanField(null=True, blank=True, help_text="Adds or removes a link.")
    link_note = models.ForeignKey(Note, models.PROTECT, null=True, blank=True, related_name="+")
    link_source = models.ForeignKey(Source, models.PROTECT, null=True, blank=True, related_name="+")
    # Rows of Line that it brought into view and took out of view: the diff, for the history.
    shown = ArrayField(models.UUIDField(), default=list)
    hidden = ArrayField(models.UUIDField(), default=list)

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("note", "number"), name="numbered_once"),)

    def __str__(self) -> str:
        return f"{self.note}, revision {self.number}"


def not_undone(path: str = "", *, by_version: int | None = None) -> models.Q:
    """Whether a revision still counts, or counted at an earlier version of its note.

    `path` leads to the revision: `Line.objects.filter(not_undone("revision"))`.
    """
    undo = f"{path}__undone_by" if path else "undone_by"
    counts = models.Q((f"{undo}__isnull", True))
    if by_version is not None:
        counts |= models.Q((f"{undo}__number__gt", by_version))
    return counts


def not_undone_sql(revision: str, *, by_version: str = "") -> str:
    """The same for plain SQL. Both arguments are SQL too: a table's alias, and a placeholder."""
    by_then = f" AND undo.number <= {by_version}" if by_version else ""
    undo = f"SELECT FROM notes_revision undo WHERE undo.undoes_id = {revision}.id{by_then}"
    return f"NOT EXISTS ({undo})"


class Line(PublicModel):
    """An edit that has landed. Without text it is a removal. Only `current` ever changes."""

    key = models.UUIDField(
        db_index=True, help_text="The line's stable id, given when it was proposed."
    )
    note = models.ForeignKey(Note, models.PROTECT, related_name="lines")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="lines")
    section = models.SlugField()
    text = models.TextField(blank=True)
    position = ArrayField(models.BigIntegerField())
    ancestors = ArrayField(models.UUIDField(), default=list)
    reworded = models.BooleanField(default=False, help_text="The reviewer edited the proposal.")
    moves = models.UUIDField(null=True, blank=True, help_text="The line that it only moves.")
    due = models.DateField(null=True, blank=True, help_text="Of a task.")
    who = models.TextField(blank=True, default="", help_text="Whose task it is.")
    current = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text[:80] or "(removal)"

    @property
    def wording(self) -> str:
        return wording(self.text, self.due, self.who)

    def as_edit(self) -> Edit:
        return Edit(
            self.key,
            self.section,
            self.text,
            tuple(self.position),
            frozenset(self.ancestors),
            moves=self.moves,
            due=self.due,
            who=self.who,
        )


class Citation(PublicModel):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="citations")
    line = models.ForeignKey(Line, models.PROTECT, null=True, blank=True, related_name="citations")
    source = models.ForeignKey(Source, models.PROTECT, related_name="citations")
    reading = models.ForeignKey(Reading, models.PROTECT, related_name="citations")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True, blank=True)
    text = models.TextField()
    secondary = models.BooleanField(
        default=False, help_text="Of another source than the one that the change came from."
    )

    class Meta:
        ordering = ("secondary", "source__added_at", "start")

    def __str__(self) -> str:
        return self.text[:80]

    def get_absolute_url(self) -> str:
        if self.source.withheld:
            return f"{reverse('bank_rows', args=[self.source_id])}?show=decided"
        return f"{reverse('source', args=[self.source_id])}?{self.as_passage().query}"

    def as_passage(self) -> Passage:
        other = self.source_id if self.secondary else None
        return Passage(self.reading_id, self.start, self.end, self.text, self.page, other)


class Link(models.Model):
    """A link that stands now, to a note or to a source."""

    note = models.ForeignKey(Note, models.PROTECT, related_name="links")
    automatic = models.BooleanField(default=False)
    to_note = models.ForeignKey(
        Note, models.PROTECT, null=True, blank=True, related_name="backlinks"
    )
    to_source = models.ForeignKey(
        Source, models.PROTECT, null=True, blank=True, related_name="backlinks"
    )

    class Meta:
        ordering = ("id",)
        constraints = (
            models.CheckConstraint(
                condition=models.Q(to_note=None) ^ models.Q(to_source=None), name="one_link_target"
            ),
        )

    def __str__(self) -> str:
        return f"{self.note} → {self.to_note or self.to_source}"
