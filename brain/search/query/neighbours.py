"""The meaning half of search: the chunks whose vectors are nearest."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from brain.common.sql import rows
from brain.search.index.words import vector_text
from brain.search.models import Space
from brain.search.query.selection import SMALL, ChunkSelection

# Under a filter the graph has to be walked far, and can miss. Comparing all is exact.
EXACT_PLAIN = 3000  # chunks, up to which all are compared
EXACT_FILTERED = 10_000


def nearest(
    selection: ChunkSelection, space: Space, vector: NDArray[np.float32], count: int
) -> dict[int, float]:
    """Cosines by chunk, for `count` chunks of each kind."""
    distance = _distance(space, vector)
    select = (
        f"SELECT chunk_id, -({distance}) FROM search_embedding WHERE space_id = {space.id} "
        "AND kind = %s AND area_id = ANY(%s) AND vector IS NOT NULL"
    )
    by_graph = exactly = select
    exact_up_to = EXACT_PLAIN
    if not selection.whole_areas:
        # OFFSET keeps the planner from making it a join, which would not use the graph.
        by_graph += f" AND EXISTS (SELECT FROM ({selection.sql}) c WHERE c.id = chunk_id OFFSET 0)"
        exactly += f" AND chunk_id IN (SELECT id FROM ({selection.sql}) c)"
        exact_up_to = EXACT_FILTERED

    cosines: dict[int, float] = {}
    for kind in selection.kinds:
        if not selection.sizes[kind] and selection.sizes.total() <= SMALL:  # and so is exact
            continue
        values = [kind, selection.areas, count]
        found = []
        if selection.sizes[kind] > exact_up_to:
            rows("SET LOCAL hnsw.ef_search = 100")
            found = rows(f"{by_graph} ORDER BY {distance} LIMIT %s", values)
        if len(found) < count:
            found = rows(f"{exactly} ORDER BY 2 DESC, 1 LIMIT %s", values)
        cosines.update(found)
    return cosines


def cosines_of(ids: Collection[int], space: Space, vector: NDArray[np.float32]) -> dict[int, float]:
    return dict(
        rows(
            f"SELECT chunk_id, -({_distance(space, vector)}) FROM search_embedding "
            f"WHERE space_id = {space.id} AND chunk_id = ANY(%s) AND vector IS NOT NULL",
            [list(ids)],
        )
    )


def _distance(space: Space, vector: NDArray[np.float32]) -> str:
    return f"{space.vector_sql} <#> '{vector_text(vector)}'"
