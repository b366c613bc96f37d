import re
from functools import cached_property

from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import Exact
from pgvector.django import HalfVectorField

from areas.models import Area
from brain.notes.models import Note
from brain.search.profiles import Profile
from sources.models import Source

_HEADER = re.compile(r"^(?:From|To|Cc|Date|Attachment): .*\n?|^Subject: ", re.MULTILINE)

CARD = "card"  # the section of the chunk that holds a source's card

# One chunk in this many is indexed apart, to tell quickly how common a word is.
SAMPLE = 61
_SAMPLED = Q(Exact(F("id") % SAMPLE, 0))


def without_headers(text: str) -> str:
    return _HEADER.sub("", text).strip()


class Kind(models.TextChoices):
    NOTE = "note"
    SOURCE = "source"
    JOURNAL = "journal"


def text_for_models(kind: str, context: str, text: str) -> str:
    """Without a mail's addresses and date, which drown its meaning."""
    plain = without_headers(text) if kind == Kind.SOURCE else text
    return f"{context}: {plain}" if context else plain or text


class Chunk(models.Model):
    """A piece of a note's section, a source's reading or a journal entry. Safe to rebuild."""

    area = models.ForeignKey(Area, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(choices=Kind)
    note = models.ForeignKey(Note, models.CASCADE, null=True, blank=True, related_name="chunks")
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="chunks")
    entry = models.ForeignKey(
        "journal.JournalEntry", models.CASCADE, null=True, blank=True, related_name="chunks"
    )
    section = models.CharField(blank=True, help_text="In a source: quoted, signature or blank.")
    context = models.TextField(blank=True, help_text="The title and heading it stands under.")
    text = models.TextField()
    terms = SearchVectorField()

    class Meta:
        # A pending list would make every lookup slow until the next vacuum.
        indexes = (
            GinIndex(fields=("terms",), fastupdate=False),
            GinIndex(fields=("terms",), fastupdate=False, condition=_SAMPLED, name="sampled_terms"),
            models.Index(fields=("area", "kind")),
            models.Index(fields=("area", "kind", "id"), condition=_SAMPLED, name="sampled_chunks"),
            HashIndex(fields=("text",), condition=models.Q(section="signature"), name="signatures"),
        )

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def for_models(self) -> str:
        return text_for_models(self.kind, self.context, self.text)


class Space(models.Model):
    """The vectors of one model. Those of two spaces are never compared."""

    class State(models.TextChoices):
        CURRENT = "current"
        NEXT = "next"
        RETIRED = "retired"

    key = models.CharField(unique=True)
    state = models.CharField(choices=State)
    asked = models.JSONField(help_text="The profile as the settings gave it.")
    values = models.JSONField(help_text="The profile, completed.")
    problem = models.TextField(blank=True, help_text="Why embedding stopped, if it did.")
    word_centre = models.BinaryField(null=True, help_text="What the vectors of all words share.")
    words_lacking = models.BigIntegerField(
        default=0, db_default=0, help_text="Chunks up to this id may have words without a vector."
    )

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("state",), condition=~Q(state="retired"), name="one_space_per_state"
            ),
        )

    def __str__(self) -> str:
        return self.profile.name

    @cached_property
    def profile(self) -> Profile:
        return Profile(**self.values)

    @property
    def vector_sql(self) -> str:
        return f"vector::halfvec({self.profile.dimensions})"

    def waiting(self) -> models.QuerySet["Embedding"]:
        return self.embeddings.filter(vector__isnull=True)


class Embedding(models.Model):
    """A chunk in a space. Until it has a vector, it is in the queue for one."""

    # No constraint: a change to a note must not fail because a space was dropped meanwhile.
    space = models.ForeignKey(
        Space, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="embeddings"
    )
    chunk = models.ForeignKey(Chunk, models.CASCADE, db_index=False, related_name="embeddings")
    # The chunk's, so that the nearest are found without a join.
    area = models.ForeignKey(Area, models.CASCADE, db_index=False, related_name="+")
    kind = models.CharField(choices=Kind)
    digest = models.UUIDField(null=True, blank=True, help_text="Of the text, for its twins.")
    vector = HalfVectorField(null=True, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("chunk", "space"), name="embedded_once"),)
        indexes = (
            models.Index(fields=("space", "kind", "area")),
            models.Index(fields=("digest",)),
            models.Index(
                fields=("space", "area", "id"), condition=Q(vector__isnull=True), name="unembedded"
            ),
        )

    def __str__(self) -> str:
        return str(self.chunk)


class Word(models.Model):
    """A word of some note or source, in a space. By these "paint" finds "verf". Safe to rebuild."""

    space = models.ForeignKey(
        Space, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="words"
    )
    text = models.TextField(
        db_collation="C", help_text="Without case and accents, as in a chunk's terms."
    )
    vector = HalfVectorField(help_text="Less its space's centre.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("text", "space"), name="word_once"),)

    def __str__(self) -> str:
        return self.text


class Part(models.Model):
    """One half of a long word, such as "verf" of "muurverf". The half has a vector of its own."""

    space = models.ForeignKey(
        Space, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    text = models.TextField(db_collation="C")
    whole = models.TextField(db_collation="C")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("text", "space", "whole"), name="part_once"),
        )

    def __str__(self) -> str:
        return f"{self.text} of {self.whole}"


class Reindex(models.Model):
    """How far an area has been cut into chunks again. The row goes when that is done."""

    area = models.OneToOneField(Area, models.CASCADE, related_name="+")
    after = models.UUIDField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.area)
