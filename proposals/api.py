from collections.abc import Callable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from areas.access import Caller
from areas.authentication import caller_of
from areas.models import Scope
from brain.common.errors import Invalid
from brain.common.rest import Body, PageQuery, Schema, list_response, list_schema
from brain.common.text import as_uuid
from brain.ledger.facts import OUT, Fact, fact_flat
from brain.ledger.schemas import FactValues
from proposals import kinds
from proposals.extraction.redo import source_redo
from proposals.models import Operation, OperationStatus
from proposals.operations.family import Amendment
from proposals.review import batches, verdicts
from proposals.review.bank_rows import source_accept
from proposals.review.previews import LinePreview, Preview, previews
from proposals.selectors import operation_get, operation_list
from sources.models import Source
from sources.selectors import extracted_with, source_get

_Handler = Callable[..., Response]


def _strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), default=list, **options)


class LineRef(Schema):
    id = serializers.UUIDField()
    text = serializers.CharField()


class LineEdit(LineRef):
    due = serializers.DateField(allow_null=True, help_text="Of a task.")
    who = serializers.CharField()
    replaces = LineRef(many=True, help_text="Approved lines that accepting it would take away.")
    rivals = LineRef(many=True, help_text="Lines that replaced the same line first.")
    passages = _strings()
    remark = serializers.CharField(help_text="For instance, that a later line has overtaken it.")


class SecondOpinion(Schema):
    agrees = serializers.BooleanField(allow_null=True)
    reason = serializers.CharField()
    given_by = serializers.CharField()


class CheckedValue(Schema):
    where = serializers.CharField(help_text="A field of the entry, or a line's id.")
    text = serializers.CharField()
    doubt = serializers.CharField(help_text="Why it cannot be trusted. Also among the flags.")
    derived = serializers.CharField(help_text="How it follows from the passages.")


class OtherSource(Schema):
    id = serializers.UUIDField()
    title = serializers.CharField()
    passages = _strings(help_text="Those of the operation that are from this source.")


class OperationDetail(Schema):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(kinds.choices())
    status = serializers.ChoiceField(OperationStatus.choices)
    source = serializers.UUIDField()  # type: ignore[assignment]
    area = serializers.CharField()
    note = serializers.CharField(help_text="The note's name.")
    extractor = serializers.CharField()
    proposed_by = serializers.CharField()
    rationale = serializers.CharField()
    passages = _strings(help_text="As the source has them.")
    missing_passages = _strings(help_text="Cited, but not in the source.")
    sources = OtherSource(many=True, help_text="The other sources that it cites.")
    flags = _strings()
    type = serializers.CharField()
    title = serializers.CharField()
    section = serializers.CharField()
    edits = LineEdit(many=True)
    target = serializers.CharField()
    sets = serializers.CharField(help_text="What it sets, if that is neither lines nor an entry.")
    note_status = serializers.CharField()
    entry = FactValues(allow_null=True, help_text="What a ledger operation records.")
    values = CheckedValue(many=True)
    automatic = serializers.BooleanField(help_text="It was accepted by the area's rule.")
    opinion = SecondOpinion(allow_null=True)
    seen = serializers.CharField(help_text="Send it back with accept, to refuse a changed effect.")


class OperationQuery(PageQuery):
    status = serializers.ChoiceField(OperationStatus.choices, required=False)
    source = serializers.UUIDField(required=False)  # type: ignore[assignment]
    area = serializers.CharField(default="", allow_blank=True)


class Acceptance(Body):
    text = serializers.CharField(required=False, help_text="New wording, if it has one line.")
    edits = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="Line id to new wording."
    )
    skip = _ids(help_text="Lines to leave out.")
    over = _ids(help_text="Rival lines that this is to replace.")
    title = serializers.CharField(default="", help_text="For a new note.")
    entry = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        default=dict,
        help_text="For a ledger operation: field to new value. For a task: due-ID and who-ID.",
    )
    seen = serializers.CharField(default="")


class Rejection(Body):
    reason = serializers.CharField(default="", allow_blank=True)
    reject_dependents = serializers.BooleanField(default=False)
    move_to = serializers.CharField(default="", help_text="A note for the dependent changes.")


class Move(Body):
    note = serializers.CharField()
    section = serializers.CharField(default="")


class Undoing(Body):
    reason = serializers.CharField(default="", allow_blank=True)


class Extracting(Body):
    instruction = serializers.CharField(default="", allow_blank=True)


class Counted(Schema):
    operations = serializers.IntegerField(help_text="How many it applied to.")


def _entry(fact: Fact) -> dict[str, Any]:
    flat = fact_flat(fact)
    return flat | {"direction": flat["direction"] or OUT}


def _edit(line: LinePreview) -> dict[str, Any]:
    return {
        "id": line.edit.id,
        "text": line.edit.text,
        "due": line.edit.due,
        "who": line.edit.who,
        "replaces": line.before,
        "rivals": line.rivals,
        "remark": line.remark,
        "passages": [passage.text for passage in line.edit.passages],
    }


def _others(preview: Preview) -> list[dict[str, Any]]:
    cited = list(preview.content.all_passages())
    listed = []
    for key, source in preview.others.items():
        passages = [passage.text for passage in cited if passage.other == key]
        listed.append({"id": key, "title": source.own_title, "passages": passages})
    return listed


def _detail(preview: Preview) -> Any:
    operation, content = preview.operation, preview.content
    plain = ("id", "kind", "status", "area", "note", "rationale")
    values = {name: getattr(operation, name) for name in plain} | {
        "source": operation.source_id,
        "extractor": operation.proposal.extractor,
        "proposed_by": operation.proposal.proposed_by,
        "passages": [passage.text for passage in content.all_passages()],
        "missing_passages": content.missing,
        "sources": _others(preview),
        "flags": ([preview.obstacle] if preview.obstacle else []) + preview.flags,
        "target": operation.link_to,
        "type": operation.change["type"],
        "title": operation.change["title"],
        "section": preview.heading,
        "edits": [_edit(line) for line in preview.lines],
        "sets": content.text,
        "note_status": operation.change["status"],
        "entry": operation.fact and _entry(operation.fact),
        "values": preview.values,
        "automatic": bool(operation.revision and operation.revision.automatic),
        "opinion": preview.opinion,
        "seen": preview.seen,
    }
    return OperationDetail(values).data


def _reply(operation: Operation) -> Response:
    return Response(_detail(previews([operation])[0]))


def _to_review(request: Request, operation_id: UUID) -> Operation:
    caller_of(request).require(Scope.REVIEW)
    return operation_get(caller_of(request), operation_id)


def _verdict(body: type[Body]) -> Callable[[_Handler], _Handler]:
    conflict = OpenApiResponse(description="It conflicts with the notes or an earlier verdict.")
    return extend_schema(request=body, responses={200: OperationDetail, 409: conflict})


class Operations(APIView):
    @extend_schema(
        operation_id="operations_list",
        parameters=[OperationQuery],
        responses=list_schema(OperationDetail),
    )
    def get(self, request: Request) -> Response:
        """List operations, in the order they were proposed."""
        query = OperationQuery.parse(request.query_params)
        filters = {name: query[name] for name in ("status", "source") if query.get(name)}
        found = operation_list(caller_of(request), query["area"]).filter(**filters)
        return list_response(request, found, query, lambda page: list(map(_detail, previews(page))))


class OneOperation(APIView):
    @extend_schema(responses=OperationDetail)
    def get(self, request: Request, id: UUID) -> Response:
        """An operation, checked against the approved notes as they are now."""
        return _reply(operation_get(caller_of(request), id))


class Accept(APIView):
    @_verdict(Acceptance)
    def post(self, request: Request, id: UUID) -> Response:
        """Accept, as proposed or edited. Needs the review scope."""
        operation, body = _to_review(request, id), Acceptance.parse(request.data)
        texts = {key: text for name, text in body["edits"].items() if (key := as_uuid(name))}
        if len(texts) != len(body["edits"]):
            raise Invalid("The keys of edits must be the ids of the operation's lines.")
        if "text" in body:
            written = [edit for edit in operation.edits if edit.text]
            if len(written) != 1:
                raise Invalid("text is for an operation with one new line. Use edits instead.")
            texts[written[0].id] = body["text"]
        amendment = Amendment(texts, body["skip"], body["over"], body["title"], body["entry"])
        return _reply(
            verdicts.operation_accept(caller_of(request), operation, amendment, body["seen"])
        )


class Reject(APIView):
    @_verdict(Rejection)
    def post(self, request: Request, id: UUID) -> Response:
        """Reject. For a new note that other changes need, send reject_dependents or move_to."""
        operation = _to_review(request, id)
        body = Rejection.parse(request.data)
        return _reply(verdicts.operation_reject(caller_of(request), operation, **body))


class Undo(APIView):
    @_verdict(Undoing)
    def post(self, request: Request, id: UUID) -> Response:
        """Take a verdict back, so that the operation is pending again."""
        operation = _to_review(request, id)
        body = Undoing.parse(request.data)
        return _reply(verdicts.operation_undo(caller_of(request), operation, **body))


class MoveOperation(APIView):
    @_verdict(Move)
    def post(self, request: Request, id: UUID) -> Response:
        """Point a pending operation at another note or section."""
        operation = _to_review(request, id)
        return _reply(
            verdicts.operation_move(caller_of(request), operation, **Move.parse(request.data))
        )


class AcceptSource(APIView):
    @extend_schema(request=None, responses=Counted)
    def post(self, request: Request, id: UUID) -> Response:
        """Accept all of a source's unflagged operations, or none. Needs the review scope."""
        caller, source = _source(request, id)
        return Response({"operations": source_accept(caller, source)})


class UndoSource(APIView):
    @extend_schema(request=None, responses=Counted)
    def post(self, request: Request, id: UUID) -> Response:
        """Undo all that was accepted from a source. Later changes stay."""
        return Response({"operations": batches.source_undo(*_source(request, id))})


class ExtractSource(APIView):
    @extend_schema(request=Extracting, responses={202: None})
    def post(self, request: Request, id: UUID) -> Response:
        """Extract a source again. The new proposal replaces its pending operations."""
        source_redo(*_source(request, id), **Extracting.parse(request.data))
        return Response(status=202)


def _source(request: Request, source_id: UUID) -> tuple[Caller, Source]:
    caller = caller_of(request)
    source = extracted_with(source_get(caller, source_id))
    caller.require(Scope.REVIEW, source.area)
    return caller, source
