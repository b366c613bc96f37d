"""The keyword half of search: how much of a query a chunk covers, rare words counting most."""

import math
import re
from collections.abc import Collection

from django.contrib.postgres.search import SearchQuery
from django.db import connection
from django.db.models import Case, Expression, FloatField, QuerySet, Value, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from areas.text import fold
from brain.search.models import Chunk

CONFIG = "english"
MAX_TERMS = 32


def terms_of(text: str) -> RawSQL:
    """Plain SQL: Django takes longer to build a SearchVector than PostgreSQL to run it."""
    return RawSQL("to_tsvector(%s, %s)", [CONFIG, _words(text)])


def _words(text: str) -> str:
    """PostgreSQL would keep an address, a path or "wand/vloer" as one token."""
    return re.sub(r"(?:[^\w.,]|_|(?<!\d)[.,]|[.,](?!\d))+", " ", fold(text))


class _Term(SearchQuery):
    """A lexeme as it stands. Stemming it a second time could change it."""

    template = "%(expressions)s::tsquery"

    def __init__(self, lexeme: str) -> None:
        super().__init__("'" + lexeme.replace("\\", "\\\\").replace("'", "''") + "'")


def coverage(chunks: QuerySet[Chunk], query: str) -> tuple[Expression, Collection[SearchQuery]]:
    """An expression from 0 to 1, and the terms that occur at all."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT tsvector_to_array(to_tsvector(%s, %s))", [CONFIG, _words(query)])
        terms = [_Term(lexeme) for lexeme in cursor.fetchone()[0][:MAX_TERMS]]
    total = chunks.count()
    counts = [chunks.filter(terms=term).count() for term in terms]
    weights = [math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5)) for count in counts]
    found = [(t, w / sum(weights)) for t, w, n in zip(terms, weights, counts, strict=True) if n]
    covered: Expression = Cast(Value(0), FloatField())
    for term, share in found:
        covered = covered + Case(When(terms=term, then=Value(share)), default=Value(0.0))
    return covered, [term for term, _ in found]
