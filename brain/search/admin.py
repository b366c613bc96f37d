from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from areas.admin import ReadOnly
from brain.search.models import Chunk, Embedding, Kind, Reindex, Space


class Shared(ReadOnly):
    """Without the journal, which is private."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(kind=Kind.JOURNAL)


@admin.register(Chunk)
class ChunkAdmin(Shared):
    list_display = ("__str__", "area", "note", "source")
    list_filter = ("area",)
    search_fields = ("text", "context")


@admin.register(Embedding)
class EmbeddingAdmin(Shared):
    list_display = ("chunk", "space")
    list_filter = ("space", "area")
    search_fields = ("chunk__text",)
    exclude = ("vector",)


@admin.register(Space)
class SpaceAdmin(ReadOnly):
    list_display = ("__str__", "state", "problem")
    list_filter = ("state",)
    search_fields = ("key",)


@admin.register(Reindex)
class ReindexAdmin(ReadOnly):
    list_filter = ("area",)
    search_fields = ("area__name",)
