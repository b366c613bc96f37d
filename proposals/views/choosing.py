"""Which changes a request is about: its filters, and those that the person is editing."""

from urllib.parse import urlencode

from django.db.models import Q, QuerySet

from areas.web import PageRequest
from brain.common.text import as_uuid, one_line
from proposals import kinds
from proposals.kinds import Topic
from proposals.models import Operation
from proposals.selectors import operation_list

FILTERS = ("area", "q", "note", "kind", "checks", "by")
TOPICS = {
    Topic.TEXT: "Text",
    Topic.MONEY: "Amounts",
    Topic.DATES: "Dates",
    Topic.NOTES: "Notes, links, status",
}
GROUPS = {str(topic): (label, Q(kind__in=kinds.about(topic))) for topic, label in TOPICS.items()}
CHECKS = {"doubted": ("Failed a check", Q(doubted=True)), "sound": ("Passed", Q(doubted=False))}


def filtered(request: PageRequest) -> QuerySet[Operation]:
    asked = {name: one_line(request.GET.get(name, "")) for name in ("area", "q", "note", "by")}
    found = operation_list(request.caller, asked["area"]).filter(status="pending")
    if text := asked["q"]:
        fields = ("title", "sender", "filename", "card_title", "card_party")
        in_source = Q(*((f"source__{name}__icontains", text) for name in fields), _connector=Q.OR)
        is_visible = Q(source__area__in=request.caller.areas)
        found = found.filter((in_source & is_visible) | Q(rationale__icontains=text))
    for name, choices in (("kind", GROUPS), ("checks", CHECKS)):
        found = found.filter(choices.get(request.GET.get(name, ""), ("", Q()))[1])
    if chosen := request.GET.getlist("source"):
        found = found.filter(source__in=filter(None, map(as_uuid, chosen)))
    exact = {"note": asked["note"], "proposal__extractor": asked["by"]}
    return found.filter(**{name: value for name, value in exact.items() if value})


def filter_query(request: PageRequest) -> str:
    """To carry the filters on from page to page."""
    return urlencode({name: value for name in FILTERS if (value := request.GET.get(name))})


def drafted(request: PageRequest) -> set[str]:
    """Short ids. Drafts stay in the browser, which names them in a cookie (see review.js)."""
    return set(request.COOKIES.get("brain_drafts", "").split("."))
