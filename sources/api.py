from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from areas.access import Caller
from areas.authentication import caller_of
from areas.models import Scope, Status
from brain.common.errors import Invalid
from brain.common.rest import Body, PageQuery, Schema, list_response, list_schema
from sources.cards import card_correct
from sources.filing import rules_apply, source_file, suggestion_for
from sources.intake.files import Taken, batch_opened, file_add, photos_joined
from sources.intake.jotting import typed_add
from sources.intake.reading import source_unlock
from sources.jobs import broker
from sources.models import DocumentType, ImportBatch, Source, State
from sources.originals import original_response
from sources.purging import source_purge
from sources.readers.contract import File
from sources.selectors import source_get, source_list, sources_narrowed, thread_of
from sources.services import source_add, source_retry


class CardSchema(Schema):
    """A description that nobody has reviewed."""

    title = serializers.CharField()
    type = serializers.CharField(help_text=f"Blank, or {', '.join(DocumentType.values)}.")
    party = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    summary = serializers.CharField()


class SourceSummary(Schema):
    id = serializers.UUIDField()
    area = serializers.CharField(source="area_name", help_text="Blank while it is unfiled.")
    title = serializers.CharField(source="own_title")
    name = serializers.CharField(source="__str__", help_text="By its card, as the pages call it.")
    card = CardSchema()
    filename = serializers.CharField()
    kind = serializers.CharField()
    sender = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    sha256 = serializers.CharField()
    size = serializers.IntegerField()
    added_at = serializers.DateTimeField()
    status = serializers.ChoiceField(Status.choices)
    state = serializers.ChoiceField(State.choices)
    detail = serializers.CharField(help_text="Why it waits, or why it failed.")


class SourceDetail(SourceSummary):
    text = serializers.CharField(default="")
    warnings = serializers.ListField(child=serializers.CharField(), default=list)
    attachments = SourceSummary(many=True, help_text="Or the members of a mailbox or archive.")
    thread = serializers.ListField(child=serializers.UUIDField(), help_text="Oldest first.")
    invoice = serializers.DictField(allow_null=True, help_text="The data of an e-invoice.")
    caption = serializers.CharField()
    url = serializers.CharField(help_text="Of a web page.")
    suggested_area = serializers.CharField(help_text="While it is unfiled, if there is one.")


class NewSource(Body):
    area = serializers.CharField(
        default="", allow_blank=True, allow_null=True, help_text="Without one, it is unfiled."
    )
    file = serializers.FileField(required=False, allow_empty_file=True)
    text = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    title = serializers.CharField(required=False, allow_blank=True)
    sender = serializers.CharField(required=False, allow_blank=True)
    date = serializers.DateField(required=False, allow_null=True)
    caption = serializers.CharField(required=False, allow_blank=True, help_text="For a photo.")
    url = serializers.CharField(
        required=False, allow_blank=True, help_text="Where this page is from. It is not fetched."
    )
    one_document = serializers.BooleanField(
        default=False, help_text="Several photos, each sent as `file`, are its pages."
    )

    password = serializers.CharField(
        required=False, trim_whitespace=False, help_text="For a PDF. Not stored."
    )
    search_only = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["text"].validators = []  # a stray NUL is no reason to refuse a source
        return fields


class SourceQuery(PageQuery):
    area = serializers.CharField(default="", allow_blank=True)
    state = serializers.ChoiceField(State.choices, required=False)
    party = serializers.CharField(default="", allow_blank=True, help_text="Part of its name.")
    type = serializers.ChoiceField(DocumentType.values, default="", allow_blank=True)
    year = serializers.IntegerField(min_value=1, max_value=9999, required=False)


def _detail(caller: Caller, source: Source) -> dict[str, Any]:
    reading = source.latest_reading()
    attached = [each.child for each in source.attachments.select_related("child__area")]
    suggestion = suggestion_for(caller, source) if source.area.is_tray else None
    data = {
        **SourceSummary(source).data,
        "text": reading.text if reading else "",
        "warnings": reading.warnings if reading else [],
        "attachments": SourceSummary(attached, many=True).data,
        "thread": [each.id for each in thread_of(source)],
        "invoice": reading.meta.get("invoice") if reading else None,
        "caption": source.caption,
        "url": reading.address if reading else source.url,
        "suggested_area": suggestion.area.name if suggestion else "",
    }
    if source.busy and not source.detail and not broker.worker_running():
        data["detail"] = broker.NO_WORKER
    return data


class Sources(APIView):
    @extend_schema(
        operation_id="sources_list", parameters=[SourceQuery], responses=list_schema(SourceSummary)
    )
    def get(self, request: Request) -> Response:
        """List sources, newest first."""
        query = SourceQuery.parse(request.query_params)
        sources = source_list(caller_of(request), query["area"], unfiled=True)
        sources = sources_narrowed(
            sources, party=query["party"], type=query["type"], year=query.get("year")
        )
        if "state" in query:
            sources = sources.filter(state=query["state"])
        return list_response(request, sources, query, lambda s: SourceSummary(s, many=True).data)

    @extend_schema(request=NewSource, responses={201: SourceDetail, 200: SourceDetail})
    def post(self, request: Request) -> Response:
        """Add a file or a text. The status is 200 if the area has that content already."""
        caller_of(request).require(Scope.PROPOSE)
        fields = NewSource.parse(request.data)
        file, text = fields.pop("file", None), fields.pop("text", "")
        files = request.FILES.getlist("file")
        if fields.pop("one_document") and len(files) > 1:
            joined = photos_joined([File(each.name or "", each.read()) for each in files])
            file, files = ContentFile(joined.data, joined.name), []
        if (file is None) == (not text) or len(files) > 1:
            raise Invalid("Send either one file or a text that is not empty.")
        caller, password = caller_of(request), fields.pop("password", "")
        area = fields.pop("area") or ""
        name, choice = (
            file.name if file is not None else "",
            ImportBatch.Choice.KEEP if fields.pop("search_only") else "",
        )
        with batch_opened(caller, area, name or "Text", 1, choice) as batch:
            if text:
                taken = Taken()
                # Programs that name an area have always had an undated text stay undated.
                add = source_add if area else typed_add
                taken.count(*add(caller, area, text, batch=batch, **fields))
            else:
                taken = file_add(caller, area, file, filename=name, batch=batch, **fields)
        assert taken.first
        if password:
            source_unlock(caller, taken.first, password)
        reply = _detail(caller, taken.first)
        reply["warnings"] += taken.refused
        return Response(reply, status=201 if taken.added else 200)


class OneSource(APIView):
    @extend_schema(responses=SourceDetail)
    def get(self, request: Request, id: UUID) -> Response:
        """A source, with its state and the text read from it."""
        caller = caller_of(request)
        return Response(_detail(caller, source_get(caller, id, unfiled=True)))


class SourceOriginal(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # any Accept will do

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: UUID) -> FileResponse:
        """The original bytes."""
        caller = caller_of(request)
        return original_response(caller, source_get(caller, id, unfiled=True))


class CardCorrection(Body):
    title = serializers.CharField(required=False, allow_blank=True)
    type = serializers.CharField(required=False, allow_blank=True)
    party = serializers.CharField(required=False, allow_blank=True)
    date = serializers.DateField(required=False, allow_null=True)
    summary = serializers.CharField(required=False, allow_blank=True)
    any_date = serializers.BooleanField(default=False, help_text="Even if the text lacks it.")


class SourceCard(APIView):
    @extend_schema(request=CardCorrection, responses=SourceDetail)
    def post(self, request: Request, id: UUID) -> Response:
        """Correct the given fields of a source's card. Needs the review scope."""
        caller = caller_of(request)
        source, given = source_get(caller, id, unfiled=True), CardCorrection.parse(request.data)
        any_date = given.pop("any_date")
        card_correct(caller, source, given, any_date=any_date)
        return Response(_detail(caller, source))


class Refiling(Body):
    area = serializers.CharField()
    always = serializers.BooleanField(
        default=False, help_text="For an unfiled one: file all from its sender there."
    )


class SourceRefile(APIView):
    @extend_schema(request=Refiling, responses=SourceDetail)
    def post(self, request: Request, id: UUID) -> Response:
        """File a source, or move it to another area. Needs the review scope."""
        caller = caller_of(request)
        source, asked = source_get(caller, id, unfiled=True), Refiling.parse(request.data)
        source = source_file(caller, source, **asked)
        if asked["always"]:
            rules_apply(caller)
        return Response(_detail(caller, source))


class SourceRetry(APIView):
    @extend_schema(request=None, responses=SourceDetail)
    def post(self, request: Request, id: UUID) -> Response:
        """Try a failed source again. Needs the review scope."""
        caller = caller_of(request)
        source_retry(caller, source_get(caller, id, unfiled=True))
        return Response(_detail(caller, source_get(caller, id, unfiled=True)))


class Remains(Schema):
    notes = serializers.ListField(child=serializers.CharField())
    sources = serializers.ListField(child=serializers.CharField())
    backups = serializers.ListField(child=serializers.CharField())
    elsewhere = serializers.ListField(child=serializers.CharField())


class SourcePurge(APIView):
    @extend_schema(request=None, responses=Remains)
    def post(self, request: Request, id: UUID) -> Response:
        """Remove a source's words for good. Says what may still hold them. For the owner."""
        caller = caller_of(request)
        return Response(source_purge(caller, source_get(caller, id, unfiled=True)).remains)
