from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from areas.authentication import caller_of
from brain.agenda.gathering import agenda_of, items_trace
from brain.agenda.items import Item, Kind, Period
from brain.agenda.outcomes import outcome_record
from brain.agenda.unreviewed import unreviewed_in
from brain.common.rest import Body, PageQuery, Schema
from brain.ledger.api import editor_of
from brain.ledger.parsing import day_parse
from brain.notes import next_steps
from brain.notes.models import Line
from brain.notes.selectors import note_get

MOST_HINTS = 50


class _Day(serializers.CharField):
    """Blank for none, as a form or a query gives it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_blank=True, allow_null=True, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        try:
            return day_parse(super().run_validation(data) or "")
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.") from None


class AgendaQuery(PageQuery):
    area = serializers.CharField(default="", allow_blank=True)
    since = _Day(help_text="YYYY-MM-DD. Default: today, and all that is overdue.")
    until = _Day(help_text="Default: 14 days on, later notice deadlines, and what has no date.")


class AgendaItem(Schema):
    id = serializers.CharField(help_text="Of the task, entry, contract or date, for their routes.")
    uid = serializers.CharField(help_text="It stays the same when the item is moved or reworded.")
    kind = serializers.ChoiceField(Kind.choices)
    title = serializers.CharField()
    detail = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    time = serializers.CharField(help_text="HH:MM, or blank.")
    starts_at = serializers.DateTimeField(allow_null=True, help_text="The moment, with a time.")
    overdue = serializers.BooleanField()
    who = serializers.CharField()
    amount = serializers.DecimalField(16, 2, allow_null=True, help_text="What is left to pay.")
    currency = serializers.CharField()
    area = serializers.CharField()
    note = serializers.CharField()
    source = serializers.UUIDField(allow_null=True, help_text="Null if typed by hand.")  # type: ignore[assignment]
    automatic = serializers.BooleanField(help_text="Accepted by a rule, not by a person.")


class UnreviewedSource(Schema):
    source = serializers.UUIDField()  # type: ignore[assignment]
    title = serializers.CharField()
    dates = serializers.ListField(child=serializers.DateField())


class AgendaDetail(Schema):
    since, until = serializers.DateField(), serializers.DateField()
    items = AgendaItem(many=True, help_text="The overdue, then by date, then those without one.")
    next = serializers.URLField(allow_null=True, help_text="For more items.")
    questions = AgendaItem(many=True, help_text="Planned and past. Did it happen?")
    unreviewed = UnreviewedSource(many=True, help_text="Sources with a date in the period.")


class TaskDetail(Schema):
    id = serializers.UUIDField(help_text="A task gets a new one when it is edited.")
    area, note, text, who = (serializers.CharField() for _ in range(4))
    due = serializers.DateField(allow_null=True)
    done = serializers.BooleanField(help_text="It is no longer in its note.")


class TaskChange(Body):
    text = serializers.CharField(required=False)
    due = _Day(help_text="YYYY-MM-DD.")
    who = serializers.CharField(required=False, allow_blank=True, allow_null=True)


class NewTask(TaskChange):
    area, note, text = (serializers.CharField() for _ in range(3))


class Outcome(Body):
    happened = serializers.BooleanField()


def _item(item: Item) -> dict[str, Any]:
    plain = ("uid", "kind", "title", "detail", "date", "time", "who", "amount", "currency")
    return {name: getattr(item, name) for name in plain} | {
        "id": item.task or item.entry or (item.fact and item.fact.id),
        "starts_at": item.occurrence and item.occurrence.moment,
        "overdue": item.is_overdue,
        "area": item.area.name,
        "note": item.note_name,
        "source": item.citations[0].source_id if item.citations else None,
        "automatic": item.revision.automatic,
    }


def _task(line: Line, status: int = 200) -> Response:
    values = {"id": line.key, "text": next_steps.task_words(line.text), "done": not line.current}
    values |= {"area": line.note.area.name, "note": line.note.name}
    return Response(TaskDetail(values | {"due": line.due, "who": line.who}).data, status)


class AgendaView(APIView):
    @extend_schema(parameters=[AgendaQuery], responses=AgendaDetail)
    def get(self, request: Request) -> Response:
        """What is due, across areas."""
        caller, query = caller_of(request), AgendaQuery.parse(request.query_params)
        period = Period.asked(query.get("since"), query.get("until"))
        agenda, end = agenda_of(caller, period, query["area"]), query["offset"] + query["limit"]
        following = replace_query_param(request.build_absolute_uri(), "offset", end)
        body = {
            "since": period.since,
            "until": period.until,
            "items": map(_item, items_trace(caller, agenda.items[query["offset"] : end])),
            "next": following if len(agenda.items) > end else None,
            "questions": map(_item, items_trace(caller, agenda.questions[:MOST_HINTS])),
            "unreviewed": [
                {"source": each.source.id, "title": each.source.own_title, "dates": each.days}
                for each in unreviewed_in(agenda)[:MOST_HINTS]
            ],
        }
        return Response(AgendaDetail(body).data)


class Tasks(APIView):
    @extend_schema(request=NewTask, responses={201: TaskDetail, 200: TaskDetail})
    def post(self, request: Request) -> Response:
        """Add a task to a note's next steps. 200 if it is there already. Needs the review scope."""
        caller, body = editor_of(request), NewTask.parse(request.data)
        note = note_get(caller, body["area"], body["note"])
        due, who = body.get("due"), body.get("who") or ""
        line, is_new = next_steps.task_add(caller, note, body["text"], due, who)
        return _task(line, 201 if is_new else 200)


class OneTask(APIView):
    @extend_schema(responses=TaskDetail)
    def get(self, request: Request, id: UUID) -> Response:
        """A task, open or not."""
        return _task(next_steps.task_get(caller_of(request), id))

    @extend_schema(request=TaskChange, responses=TaskDetail)
    def patch(self, request: Request, id: UUID) -> Response:
        """Reword a task, or change its day or person. Needs the review scope."""
        caller, body = editor_of(request), TaskChange.parse(request.data)
        line = next_steps.task_get(caller, id)
        due, who = body.get("due", line.due), body.get("who", line.who) or ""
        return _task(next_steps.task_edit(caller, id, body.get("text"), due, who))


class TaskDone(APIView):
    @extend_schema(request=None, responses=TaskDetail)
    def post(self, request: Request, id: UUID) -> Response:
        """Tick a task off. Needs the review scope."""
        return _task(next_steps.task_done(editor_of(request), id))


class TaskUndo(APIView):
    @extend_schema(request=None, responses=TaskDetail)
    def post(self, request: Request, id: UUID) -> Response:
        """Take the tick back. Needs the review scope."""
        return _task(next_steps.task_reopen(editor_of(request), id))


class DateOutcome(APIView):
    @extend_schema(request=Outcome, responses={204: None})
    def post(self, request: Request, id: UUID) -> Response:
        """Say whether something that was planned has happened. Needs the review scope."""
        caller, body = editor_of(request), Outcome.parse(request.data)
        outcome_record(caller, id, happened=body["happened"])
        return Response(status=204)
