import re

from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from pgvector.django import HalfVectorField

from areas.models import Area
from brain.notes.models import Note
from sources.models import Source

_HEADER = re.compile(r"^(?:From|To|Cc|Date|Attachment): .*\n?|^Subject: ", re.MULTILINE)


class Chunk(models.Model):
    """A piece of a note's section or of a source's reading. Derived, and safe to rebuild."""

    area = models.ForeignKey(Area, models.CASCADE, related_name="+")
    note = models.ForeignKey(Note, models.CASCADE, null=True, blank=True, related_name="chunks")
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="chunks")
    section = models.SlugField(blank=True, help_text="In a source: quoted, signature or blank.")
    context = models.TextField(blank=True, help_text="The title and heading it stands under.")
    text = models.TextField()
    terms = SearchVectorField()

    class Meta:
        # A pending list would make every lookup slow until the next vacuum.
        indexes = (
            GinIndex(fields=("terms",), fastupdate=False),
            HashIndex(fields=("text",), condition=models.Q(section="signature"), name="signatures"),
        )

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def for_models(self) -> str:
        """Without a mail's addresses and date, which drown its meaning."""
        text = _HEADER.sub("", self.text).strip() if self.source_id else self.text
        return f"{self.context}: {text}" if self.context else text or self.text


class Embedding(models.Model):
    """Kept per model, so that vectors of two models are never compared."""

    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="embeddings")
    model = models.TextField()
    vector = HalfVectorField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("chunk", "model"), name="embedded_once"),)

    def __str__(self) -> str:
        return str(self.chunk)
