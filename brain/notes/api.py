import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from areas.access import Caller
from areas.authentication import caller_of
from areas.models import Role, Scope, Status
from brain.common.rest import Body, PageQuery, Schema, list_response, list_schema
from brain.notes.models import Note
from brain.notes.moving import note_move
from brain.notes.past import as_of_parse, note_as_of
from brain.notes.restoring import note_restore
from brain.notes.selectors import note_backlinks, note_get, note_links, note_list, note_sections
from brain.notes.services import note_confirm, note_create, note_edit


def _sections(**options: Any) -> serializers.DictField:
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    return serializers.DictField(child=text, help_text="Heading to Markdown.", **options)


class NoteSummary(Schema):
    id = serializers.UUIDField()
    area = serializers.CharField()
    name = serializers.CharField()
    type = serializers.CharField(source="shape.name")
    title = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    status = serializers.ChoiceField(Status.choices)
    version = serializers.IntegerField()
    updated_at = serializers.DateTimeField()
    checked_at = serializers.DateTimeField(help_text="When a person last looked after it.")
    unseen = serializers.BooleanField(help_text="No person has: checked_at is when it was made.")
    stale = serializers.BooleanField()
    automatic = serializers.IntegerField(help_text="How many of its changes no person approved.")


class Citation(Schema):
    source = serializers.UUIDField(source="source_id")  # type: ignore[assignment]
    passage = serializers.CharField(source="text")
    page = serializers.IntegerField(allow_null=True)


class NoteLine(Schema):
    id = serializers.UUIDField(source="line.key")
    section = serializers.CharField(source="line.section", help_text="The section's key.")
    text = serializers.CharField(source="line.text")
    due = serializers.DateField(source="line.due", allow_null=True, help_text="Of a task.")
    who = serializers.CharField(source="line.who")
    proposed_by = serializers.CharField(source="origin.revision.proposed_by")
    approved_by = serializers.CharField(source="origin.revision.approved_by")
    automatic = serializers.BooleanField(source="origin.revision.automatic")
    citations = Citation(many=True)
    earlier_citations = Citation(many=True, source="earlier")


class NoteDetail(NoteSummary):
    sections = _sections()
    lines = NoteLine(many=True)
    links = serializers.ListField(child=serializers.CharField(), help_text="AREA/NAME or an id.")
    backlinks = serializers.ListField(child=serializers.CharField())


class NewNote(Body):
    area = serializers.CharField()
    name = serializers.CharField(required=False, help_text="Default: made from the title.")
    type = serializers.CharField()
    title = serializers.CharField()
    role = serializers.ChoiceField(Role.choices, required=False)
    sections = _sections(required=False)


class NoteEdit(Body):
    title = serializers.CharField(required=False)
    role = serializers.ChoiceField(Role.choices, required=False)
    status = serializers.ChoiceField(Status.choices, required=False)
    sections = _sections(required=False)
    version = serializers.IntegerField(
        required=False, min_value=1, help_text="The version that the text was written on."
    )


class NoteMove(Body):
    area = serializers.CharField(default="")
    name = serializers.CharField(default="")
    type = serializers.CharField(default="", help_text="Needed if the area lacks the note's own.")


class NoteRestore(Body):
    version = serializers.IntegerField(min_value=1, max_value=10**9)


class NoteQuery(PageQuery):
    area = serializers.CharField(default="", allow_blank=True)


class AsOfQuery(Schema):
    as_of = serializers.CharField(
        default="", allow_blank=True, help_text="YYYY-MM-DD: as the papers up to that day gave it."
    )

    def validate_as_of(self, text: str) -> datetime.date | None:
        return as_of_parse(text)


def _detail(caller: Caller, note: Note, as_of: datetime.date | None = None) -> dict[str, Any]:
    if as_of:
        past = note_as_of(caller, note, as_of)
        note, sections, links, backlinks = past.note, past.sections, past.links, past.backlinks
    else:
        sections, links = note_sections(caller, note, None), note_links(caller, note)
        backlinks = list(note_backlinks(caller, note))
    return {
        **NoteSummary(note).data,
        "sections": {each.section.heading: each.text for each in sections},
        "lines": NoteLine([line for each in sections for line in each.lines], many=True).data,
        "links": [str(to if isinstance(to, Note) else to.id) for to in links],
        "backlinks": [str(other) for other in backlinks],
    }


class Notes(APIView):
    @extend_schema(
        operation_id="notes_list", parameters=[NoteQuery], responses=list_schema(NoteSummary)
    )
    def get(self, request: Request) -> Response:
        """List notes."""
        query = NoteQuery.parse(request.query_params)
        notes = note_list(caller_of(request), query["area"])
        return list_response(request, notes, query, lambda page: NoteSummary(page, many=True).data)

    @extend_schema(request=NewNote, responses={201: NoteDetail})
    def post(self, request: Request) -> Response:
        """Create a note by hand. Needs the review scope."""
        caller = caller_of(request)
        caller.require(Scope.REVIEW)
        return Response(_detail(caller, note_create(caller, **NewNote.parse(request.data))), 201)


class OneNote(APIView):
    @extend_schema(parameters=[AsOfQuery], responses=NoteDetail)
    def get(self, request: Request, area: str, name: str) -> Response:
        """A note's approved text, with the citations of each line."""
        caller, query = caller_of(request), AsOfQuery.parse(request.query_params)
        return Response(_detail(caller, note_get(caller, area, name), query["as_of"]))

    @extend_schema(request=NoteEdit, responses=NoteDetail)
    def patch(self, request: Request, area: str, name: str) -> Response:
        """Edit a note by hand. Needs the review scope. 409 if a line has changed meanwhile."""
        caller = caller_of(request)
        note = note_edit(caller, note_get(caller, area, name), **NoteEdit.parse(request.data))
        return Response(_detail(caller, note))


class MoveNote(APIView):
    @extend_schema(request=NoteMove, responses=NoteDetail)
    def post(self, request: Request, area: str, name: str) -> Response:
        """Give a note another name, area or type. Its old name keeps working."""
        caller = caller_of(request)
        note = note_move(caller, note_get(caller, area, name), **NoteMove.parse(request.data))
        return Response(_detail(caller, note))


class RestoreNote(APIView):
    @extend_schema(request=NoteRestore, responses=NoteDetail)
    def post(self, request: Request, area: str, name: str) -> Response:
        """Bring back the text, title, role and status of an earlier version, as a new one."""
        caller = caller_of(request)
        note = note_restore(caller, note_get(caller, area, name), **NoteRestore.parse(request.data))
        return Response(_detail(caller, note))


class ConfirmNote(APIView):
    @extend_schema(request=None, responses=NoteDetail)
    def post(self, request: Request, area: str, name: str) -> Response:
        """Record that the note is still true."""
        caller = caller_of(request)
        return Response(_detail(caller, note_confirm(caller, note_get(caller, area, name))))
