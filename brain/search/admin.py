from django.contrib import admin

from areas.admin import ReadOnly
from brain.search.models import Chunk, Embedding


@admin.register(Chunk)
class ChunkAdmin(ReadOnly):
    list_display = ("__str__", "area", "note", "source")
    list_filter = ("area",)
    search_fields = ("text", "context")


@admin.register(Embedding)
class EmbeddingAdmin(ReadOnly):
    list_display = ("chunk", "model")
    list_filter = ("model", "chunk__area")
    search_fields = ("chunk__text",)
    exclude = ("vector",)
