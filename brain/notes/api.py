from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from areas.access import Caller
from areas.authentication import caller_of
from areas.models import Role, Scope, Status
from areas.rest import Body, PageQuery, Schema, list_response, list_schema
from brain.notes.models import Note
from brain.notes.selectors import note_backlinks, note_get, note_links, note_list, note_sections
from brain.notes.services import note_create, note_edit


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


class Citation(Schema):
    source = serializers.UUIDField(source="source_id")  # type: ignore[assignment]
    passage = serializers.CharField(source="text")
    page = serializers.IntegerField(allow_null=True)


class NoteLine(Schema):
    id = serializers.UUIDField(source="line.key")
    section = serializers.CharField(source="line.section", help_text="The section's key.")
    text = serializers.CharField(source="line.text")
    proposed_by = serializers.CharField(source="origin.revision.proposed_by")
    approved_by = serializers.CharField(source="origin.revision.approved_by")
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


class NoteQuery(PageQuery):
    area = serializers.CharField(default="", allow_blank=True)


def _detail(caller: Caller, note: Note) -> dict[str, Any]:
    sections = note_sections(note)
    return {
        **NoteSummary(note).data,
        "sections": {each.section.heading: each.text for each in sections},
        "lines": NoteLine([line for each in sections for line in each.lines], many=True).data,
        "links": [str(to if isinstance(to, Note) else to.id) for to in note_links(caller, note)],
        "backlinks": [str(other) for other in note_backlinks(caller, note)],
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
    @extend_schema(responses=NoteDetail)
    def get(self, request: Request, area: str, name: str) -> Response:
        """A note's approved text, with the citations of each line."""
        caller = caller_of(request)
        return Response(_detail(caller, note_get(caller, area, name)))

    @extend_schema(request=NoteEdit, responses=NoteDetail)
    def patch(self, request: Request, area: str, name: str) -> Response:
        """Edit a note by hand. Needs the review scope. 409 if a line has changed meanwhile."""
        caller = caller_of(request)
        note = note_edit(caller, note_get(caller, area, name), **NoteEdit.parse(request.data))
        return Response(_detail(caller, note))
