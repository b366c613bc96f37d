"""The chunks that one search may look at, as SQL that the hot queries share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet

from areas.access import Caller
from brain.common.sql import rows
from brain.search.models import SAMPLE, Chunk, Kind
from brain.search.query.filters import Filters

SMALL = 3000  # chunks. Up to here everything is counted, and beyond it estimated from the sample.
IN_SAMPLE = f"id %% {SAMPLE} = 0"


@dataclass(frozen=True)
class ChunkSelection:
    chunks: QuerySet[Chunk]
    areas: list[UUID]
    kinds: tuple[str, ...]
    whole_areas: bool  # nothing narrows it but the areas and kinds

    @cached_property
    def sql(self) -> str:
        """With its values written in, and fit to stand in a query that has more."""
        if self.whole_areas:  # most searches, for which Django would take as long as the model
            areas = ", ".join(f"'{area}'" for area in self.areas)
            kinds = ", ".join(f"'{Kind(kind).value}'" for kind in self.kinds)
            return (
                "SELECT id, kind, terms FROM search_chunk "
                f"WHERE area_id = ANY(ARRAY[{areas}]::uuid[]) AND kind IN ({kinds})"
            )
        query = self.chunks.values("id", "kind", "terms").query.sql_with_params()
        return str(connection.ops.compose_sql(*query)).replace("%", "%%")  # type: ignore[attr-defined]

    @cached_property
    def sizes(self) -> Counter[str]:
        """How many chunks it has of each kind."""
        counting = f"SELECT kind, count(*) * %s FROM ({self.sql}) chunk"
        estimate = Counter(dict(rows(f"{counting} WHERE {IN_SAMPLE} GROUP BY 1", [SAMPLE])))
        if estimate.total() > SMALL:
            return estimate
        return Counter(dict(rows(f"{counting} GROUP BY 1", [1])))

    def narrowed(self, chunks: QuerySet[Chunk]) -> "ChunkSelection":
        return ChunkSelection(chunks, self.areas, self.kinds, whole_areas=False)


def selection_of(caller: Caller, filters: Filters) -> ChunkSelection:
    areas = [area.id for area in caller.areas_named(filters.area)]
    return ChunkSelection(filters.chunks(caller), areas, filters.kinds, filters.whole_areas)


@contextmanager
def planner_hints() -> Iterator[None]:
    """The planner takes matching words for cheap, and would read the whole table for each."""
    with transaction.atomic(savepoint=False):
        rows(
            "SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true), "
            "set_config('max_parallel_workers_per_gather', '0', true), "
            "set_config('hnsw.iterative_scan', 'relaxed_order', true), "
            "set_config('hnsw.ef_search', '24', true)"  # enough for words. See `neighbours.py`.
        )
        yield
