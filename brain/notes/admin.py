from django.contrib import admin

from areas.admin import ReadOnly
from brain.notes.models import Citation, Line, Link, Note, OldName, Revision


@admin.register(Note)
class NoteAdmin(ReadOnly):
    list_display = ("title", "name", "shape", "role", "status", "updated_at")
    list_filter = ("area", "role", "status", "withdrawn")
    search_fields = ("title", "name")


@admin.register(Revision)
class RevisionAdmin(ReadOnly):
    list_display = ("note", "number", "proposed_by", "approved_by", "created_at")
    list_filter = ("note__area", "approved_by")
    search_fields = ("note__title", "proposed_by", "reason")


@admin.register(Line)
class LineAdmin(ReadOnly):
    list_display = ("__str__", "note", "section", "current")
    list_filter = ("note__area", "current", "section")
    search_fields = ("text", "note__title")


@admin.register(Citation)
class CitationAdmin(ReadOnly):
    list_display = ("__str__", "source", "revision")
    list_filter = ("source__area",)
    search_fields = ("text", "source__title")


@admin.register(Link)
class LinkAdmin(ReadOnly):
    list_display = ("note", "to_note", "to_source")
    list_filter = ("note__area",)
    search_fields = ("note__title", "to_note__title", "to_source__title")


@admin.register(OldName)
class OldNameAdmin(ReadOnly):
    list_display = ("area", "name", "note")
    list_filter = ("area",)
    search_fields = ("name", "note__name")
