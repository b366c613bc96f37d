from django import template

from brain.search.query.related import related_notes
from brain.search.query.snippets import Matcher
from sources.passages import highlighted

register = template.Library()
register.simple_tag(related_notes)


@register.filter
def cut_at_matches(snippet: str, matcher: Matcher) -> list[tuple[str, str]]:
    return highlighted(snippet, matcher.spans(snippet))
