import logging
from typing import Any

from django import template
from django.db import OperationalError

from areas.web import PageRequest
from brain.history.comparing import news_of
from brain.history.selectors import spans_since
from brain.history.visits import look_record, visit_start

register = template.Library()
logger = logging.getLogger(__name__)
NOTES, EACH = 4, 3
COMPARED = 12  # more than are shown, since some may turn out to be as they were
DEEPEST = 30  # revisions of one note


@register.inclusion_tag("history/_since_visit.html")
def changes_since_visit(request: PageRequest) -> dict[str, Any]:
    caller = request.caller
    if _is_a_look(request):
        try:
            look_record(caller.user)
        except OperationalError as error:  # a full disk must not take the home page away
            logger.warning("The visit was not recorded: %s", error)
    start = visit_start(caller.user)
    spans = spans_since(caller, start)
    latest = {note: (max(first, last - DEEPEST), last) for note, (first, last) in spans[:COMPARED]}
    changed = news_of(caller, latest, EACH)
    return {
        "start": start,
        "changed": changed[:NOTES],
        "has_more": len(changed) > NOTES or list(latest.items()) != spans,
    }


def _is_a_look(request: PageRequest) -> bool:
    """Not the page's own polling, which goes on in a forgotten tab, nor a browser's guess."""
    is_guess = "prefetch" in request.headers.get("Sec-Purpose", "")
    return request.method == "GET" and "HX-Request" not in request.headers and not is_guess
