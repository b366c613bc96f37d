from django.contrib import admin

from areas.admin import ReadOnly
from brain.agenda.models import Feed, Mentions, Recipient


@admin.register(Mentions)
class MentionsAdmin(ReadOnly):
    list_display = ("reading", "last")
    list_filter = ("last",)
    search_fields = ("reading__source__title",)
    area_path = "reading__source__area"


@admin.register(Feed)
class FeedAdmin(ReadOnly):
    list_display = ("user", "created_at", "last_used_at")
    list_filter = ("last_used_at",)
    search_fields = ("user__username",)


@admin.register(Recipient)
class RecipientAdmin(ReadOnly):
    list_display = ("user", "name", "scheme", "last_success_at", "last_error")
    list_filter = ("scheme",)
    search_fields = ("name", "user__username")
