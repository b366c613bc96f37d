from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from areas.admin import ReadOnly
from sources.models import (
    Attachment,
    FetchedMail,
    FilingRule,
    ImportBatch,
    Job,
    Mail,
    Mailbox,
    MailFolder,
    Original,
    Page,
    PurgedMember,
    PurgeMark,
    Reading,
    Source,
    SourceEvent,
    StatementLayout,
    Thumbnail,
    WatchedFile,
    WatchedFolder,
)


@admin.register(Source)
class SourceAdmin(ReadOnly):
    area_path = "area"
    list_display = ("__str__", "area", "kind", "sender", "date", "state")
    list_filter = ("area", "kind", "state", "status")
    search_fields = ("title", "filename", "sender", "sha256")


@admin.register(Original)
class OriginalAdmin(ReadOnly):
    area_path = "source__area"
    list_filter = ("source__area", "source__kind")
    search_fields = ("source__title", "source__filename")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("source").defer("data")


@admin.register(Attachment)
class AttachmentAdmin(ReadOnly):
    area_path = "parent__area"
    list_display = ("name", "parent")
    list_filter = ("parent__area",)
    search_fields = ("name", "parent__title")


@admin.register(Reading)
class ReadingAdmin(ReadOnly):
    area_path = "source__area"
    list_display = ("source", "created_at")
    list_filter = ("source__area", "source__kind")
    search_fields = ("source__title", "text")


@admin.register(SourceEvent)
class SourceEventAdmin(ReadOnly):
    area_path = "source__area"
    list_display = ("source", "field", "old", "new", "user", "created_at")
    list_filter = ("source__area", "field")
    search_fields = ("source__title",)


@admin.register(Job)
class JobAdmin(ReadOnly):
    area_path = "area"
    list_display = ("kind", "area", "source", "state", "run_after", "error")
    list_filter = ("kind", "state", "area")
    search_fields = ("source__title", "error")


@admin.register(ImportBatch)
class ImportBatchAdmin(ReadOnly):
    area_path = "area"
    list_display = ("name", "area", "choice", "created_at")
    list_filter = ("area", "choice")
    search_fields = ("name",)


@admin.register(Page)
class PageAdmin(ReadOnly):
    area_path = "reading__source__area"
    list_display = ("reading", "number")
    list_filter = ("reading__source__area",)
    search_fields = ("reading__source__title", "reading__source__filename")


@admin.register(Mail)
class MailAdmin(ReadOnly):
    area_path = "source__area"
    list_display = ("source", "sent_at", "thread")
    list_filter = ("source__area",)
    search_fields = ("topic", "message_id")


@admin.register(Mailbox)
class MailboxAdmin(ReadOnly):
    list_display = ("username", "host", "last_success_at", "last_error")
    list_filter = ("security",)
    search_fields = ("username", "host")


@admin.register(FetchedMail)
class FetchedMailAdmin(ReadOnly):
    list_display = ("digest", "area")
    list_filter = ("area",)
    search_fields = ("digest",)


@admin.register(StatementLayout)
class StatementLayoutAdmin(ReadOnly):
    list_display = ("key", "area", "positive", "order")
    list_filter = ("area",)
    search_fields = ("key",)


@admin.register(PurgedMember)
class PurgedMemberAdmin(ReadOnly):
    area_path = "parent__area"
    list_display = ("parent", "mark")
    list_filter = ("parent__area",)
    search_fields = ("parent__title", "parent__filename")


@admin.register(PurgeMark)
class PurgeMarkAdmin(ReadOnly):
    list_display = ("mark", "created_at")
    list_filter = ("created_at",)
    search_fields = ("mark",)


@admin.register(MailFolder)
class MailFolderAdmin(ReadOnly):
    list_display = ("name", "mailbox", "area", "last_uid")
    list_filter = ("area",)
    search_fields = ("name", "mailbox__username")


@admin.register(WatchedFolder)
class WatchedFolderAdmin(ReadOnly):
    list_display = ("path", "area", "last_success_at", "last_error")
    list_filter = ("area",)
    search_fields = ("path",)


@admin.register(WatchedFile)
class WatchedFileAdmin(ReadOnly):
    list_display = ("__str__", "folder", "taken", "error")
    list_filter = ("taken", "folder__area")
    search_fields = ("name",)


@admin.register(FilingRule)
class FilingRuleAdmin(ReadOnly):
    """Without the sender, which is its person's own business."""

    fields = ("user", "area", "created_at")
    list_display = ("__str__", "user", "created_at")
    list_filter = ("area",)
    search_fields = ("user__username",)


@admin.register(Thumbnail)
class ThumbnailAdmin(ReadOnly):
    area_path = "source__area"
    list_filter = ("source__area",)
    search_fields = ("source__title", "source__filename")
