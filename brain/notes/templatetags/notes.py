from typing import Any

from django import template

from areas.access import Caller
from brain.notes.markdown import as_html
from brain.notes.selectors import notes_using
from sources.models import Source
from sources.selectors import source_family

register = template.Library()
register.filter("markdown", as_html)


@register.filter
def unbulleted(text: str) -> str:
    return text.removeprefix("- ")


@register.inclusion_tag("notes/_using.html")
def notes_using_source(caller: Caller, source: Source) -> dict[str, Any]:
    return {"notes": notes_using(caller, source_family(source))}
