"""A second look at the best matches, by a model that reads the query and the text together."""

from collections.abc import Sequence

from django.conf import settings

from brain.search.embedding import loaded, padded
from brain.search.model_files import model_folder

MAX_TOKENS = 192


def rerank(query: str, texts: Sequence[str]) -> list[float]:
    """A logit per text: above zero if it seems to answer. Raises `ModelUnavailable`."""
    tokenizer, session = loaded(model_folder(settings.RERANKER_MODEL), MAX_TOKENS)
    tokens = [tokenizer.encode((query[:300], text[:2000])).ids for text in texts]
    return [float(logit) for logit in session.run(None, padded(tokens))[0][:, 0]]
