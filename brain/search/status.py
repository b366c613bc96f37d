"""Whether search is whole."""

from collections.abc import Collection
from typing import Any

from django.conf import settings

from areas.models import Area
from brain.search.indexing import unembedded
from brain.search.model_files import ModelUnavailable, model_folder


def search_state(areas: Collection[Area]) -> dict[str, Any]:
    try:
        model_folder()
        problem = ""
    except ModelUnavailable as error:
        problem = str(error)
    return {
        "mode": "keyword" if problem else "hybrid",
        "model": settings.EMBEDDING_MODEL,
        "problem": problem,
        "unembedded_chunks": unembedded().filter(area__in=areas).count(),
    }
