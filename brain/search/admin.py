from django.contrib import admin

from areas.admin import ReadOnly
from brain.search.models import Chunk, Embedding, Reindex, Space


@admin.register(Chunk)
class ChunkAdmin(ReadOnly):
    list_display = ("__str__", "area", "note", "source")
    list_filter = ("area",)
    search_fields = ("text", "context")


@admin.register(Embedding)
class EmbeddingAdmin(ReadOnly):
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
