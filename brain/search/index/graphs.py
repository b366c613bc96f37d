"""The HNSW indexes of a space: one for each kind, so that a few notes are not lost among sources,
and one for its words.

pgvector before 0.8.2 can overrun a buffer in a parallel build, and before 0.8.4 its vacuum can
damage a graph. So an old one builds in one process, and graphs are checked and rebuilt.
"""

from dataclasses import dataclass

from django.db import InternalError, connection, transaction

from brain.common.sql import rows
from brain.search.models import Kind, Space

SAFE_IN_PARALLEL = (0, 8, 2)
SAMPLE = 40
# The search is approximate, so a sound graph may miss a few vectors too.
MOST_MISSED = 0.25


@dataclass(frozen=True)
class _Graph:
    name: str
    table: str
    members: str
    options: str = ""


def _graphs(space: Space) -> list[_Graph]:
    name, own = f"search_nearest_{space.id}", f"space_id = {space.id}"
    graphs = []
    for kind in Kind.values:
        graphs.append(_Graph(f"{name}_{kind}", "search_embedding", f"{own} AND kind = '{kind}'"))
    # A text brings many more words than chunks, so they are added with less care.
    return [*graphs, _Graph(f"{name}_word", "search_word", own, "WITH (ef_construction = 32)")]


@transaction.atomic
def create(space: Space) -> None:
    connection.check_constraints()  # PostgreSQL alters no table that has checks waiting
    _prepare_build()
    for graph in _graphs(space):
        rows(
            f"CREATE INDEX IF NOT EXISTS {graph.name} ON {graph.table} "
            f"USING hnsw (({space.vector_sql}) halfvec_ip_ops) {graph.options} "
            f"WHERE {graph.members}"
        )


def drop(space: Space) -> None:
    connection.check_constraints()
    rows(f"DROP INDEX IF EXISTS {', '.join(graph.name for graph in _graphs(space))}")


def rebuild(space: Space) -> None:
    """Searches wait meanwhile."""
    create(space)
    for graph in _graphs(space):
        with transaction.atomic():
            _prepare_build()
            rows(f"REINDEX INDEX {graph.name}")


def is_damaged(space: Space) -> bool:
    """A sound graph, asked for the neighbours of one of its own vectors, finds that vector."""
    for graph in _graphs(space):
        try:
            found = _found_again(space, graph)
        except InternalError:
            return True
        if found.count(False) > MOST_MISSED * len(found):
            return True
    return False


@transaction.atomic
def work() -> bool:
    """Build a small graph and ask it. On a build for another processor, this crashes the server."""
    _prepare_build()
    # Points on a circle, so that each is its own nearest.
    rows(
        "CREATE TEMPORARY TABLE trial AS SELECT id, "
        "(ARRAY[cos(id / 10.0), sin(id / 10.0)]::real[] || array_fill(0::real, ARRAY[382]))"
        "::halfvec(384) AS vector FROM generate_series(1, 60) id"
    )
    rows("CREATE INDEX ON trial USING hnsw (vector halfvec_ip_ops)")
    rows("SET LOCAL enable_seqscan = off")
    nearest = rows(
        "SELECT id FROM trial ORDER BY vector <#> (SELECT vector FROM trial WHERE id = 17) LIMIT 3"
    )
    transaction.set_rollback(True)
    return {row[0] for row in nearest} == {16, 17, 18}


@transaction.atomic
def _found_again(space: Space, graph: _Graph) -> list[bool]:
    """For a sample of the graph's vectors, whether the graph leads to each, or to a twin."""
    rows("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off")
    rows("SET LOCAL hnsw.ef_search = 100; SET LOCAL hnsw.iterative_scan = relaxed_order")
    members = f"{graph.members} AND vector IS NOT NULL"
    found = rows(
        f"""
        SELECT coalesce((
            SELECT {space.vector_sql} <#> own FROM {graph.table} WHERE {members}
            ORDER BY {space.vector_sql} <#> own LIMIT 1
        ) <= (own <#> own) + 0.001, false)
        FROM (
            SELECT {space.vector_sql} AS own FROM {graph.table}
            WHERE id IN (
                SELECT id FROM {graph.table} WHERE {members} ORDER BY random() LIMIT {SAMPLE}
            )
        ) sample
        """
    )
    transaction.set_rollback(True)  # of the settings, if this is part of a larger transaction
    return [row[0] for row in found]


def _prepare_build() -> None:
    # The version of the files. The catalogue has that of the server which made the database.
    version = rows("SELECT default_version FROM pg_available_extensions WHERE name = 'vector'")
    if tuple(int(part) for part in version[0][0].split(".")) < SAFE_IN_PARALLEL:
        rows("SET LOCAL max_parallel_maintenance_workers = 0")
