from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from areas.admin import ReadOnly
from sources.models import Attachment, Job, Original, Reading, Source, SourceEvent


@admin.register(Source)
class SourceAdmin(ReadOnly):
    list_display = ("__str__", "area", "kind", "sender", "date", "state")
    list_filter = ("area", "kind", "state", "status")
    search_fields = ("title", "filename", "sender", "sha256")


@admin.register(Original)
class OriginalAdmin(ReadOnly):
    list_filter = ("source__area", "source__kind")
    search_fields = ("source__title", "source__filename")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Original.objects.select_related("source").defer("data")


@admin.register(Attachment)
class AttachmentAdmin(ReadOnly):
    list_display = ("name", "parent")
    list_filter = ("parent__area",)
    search_fields = ("name", "parent__title")


@admin.register(Reading)
class ReadingAdmin(ReadOnly):
    list_display = ("source", "created_at")
    list_filter = ("source__area", "source__kind")
    search_fields = ("source__title", "text")


@admin.register(SourceEvent)
class SourceEventAdmin(ReadOnly):
    list_display = ("source", "field", "old", "new", "user", "created_at")
    list_filter = ("source__area", "field")
    search_fields = ("source__title",)


@admin.register(Job)
class JobAdmin(ReadOnly):
    list_display = ("kind", "area", "source", "state", "run_after", "error")
    list_filter = ("kind", "state", "area")
    search_fields = ("source__title", "error")
