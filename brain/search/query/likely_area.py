"""Which area an unfiled source is most like. Its text does not leave this machine for that."""

import numpy as np
from numpy.typing import NDArray

from areas.access import Caller, caller_for_user
from areas.models import Area
from brain.search.backends.embedding import embed
from brain.search.index.spaces import profile_in_use, spaces_live
from brain.search.models import without_headers
from brain.search.profiles import ModelUnavailable, Profile, embedding_is_off, profile_asked
from brain.search.query.filters import Filters
from brain.search.query.neighbours import nearest
from brain.search.query.selection import planner_hints, selection_of
from sources.models import Source
from sources.selectors import source_family

OPENING = 600  # characters of each text
NEIGHBOURS = 3


def likely_area(source: Source) -> Area | None:
    """By the areas' descriptions, and by what they hold already."""
    holder = source.area.holder
    assert holder
    caller = caller_for_user(holder, "filing")
    if len(caller.editable_areas) < 2 or embedding_is_off() or not (text := _opening(source)):
        return None
    try:
        if profile_asked().backend == "endpoint":
            return None
        profile = profile_in_use()
        [vector] = embed(profile, [text], query=True)
        scores = {}
        for area in caller.editable_areas:
            [description] = embed(profile, [f"{area.title}. {area.description}"])
            described = float(description @ vector)
            scores[area] = described + (_held(caller, area, profile, vector) or described)
    except ModelUnavailable:  # search reports it
        return None
    return max(scores, key=lambda area: scores[area])


def _opening(source: Source) -> str:
    texts = [source.title]
    for member in source_family(source)[:2]:
        if reading := member.latest_reading():
            texts.append(without_headers(reading.text[: 2 * OPENING])[:OPENING])
    return "\n".join(texts).strip()


def _held(
    caller: Caller, area: Area, profile: Profile, vector: NDArray[np.float32]
) -> float | None:
    """How near the nearest notes and sources of the area are."""
    spaces = spaces_live()
    if not spaces or spaces[0].key != profile.key:
        return None
    with planner_hints():
        selection = selection_of(caller, Filters(area=area.name))
        cosines = sorted(nearest(selection, spaces[0], vector, NEIGHBOURS).values())
    return float(np.mean(cosines[-NEIGHBOURS:])) if cosines else None
