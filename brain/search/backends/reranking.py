"""A second look at the best matches, by a model that reads the query and the text together."""

from collections.abc import Sequence

from django.conf import settings

from brain.search.backends import files, onnx_runtime
from brain.search.profiles import ModelUnavailable

MAX_TOKENS = 192


def reranker_wanted() -> bool:
    return bool(settings.RERANKER_MODEL.lower() != "none")


def reranker_fetch(say: files.Say = None) -> None:
    files.model_fetch(settings.RERANKER_MODEL, onnx_runtime.FORM, onnx_runtime.build, say)


def rerank(query: str, texts: Sequence[str]) -> list[float]:
    """A logit per text: above zero if it seems to answer. Raises `ModelUnavailable`."""
    pairs = [(query[:300], text[:2000]) for text in texts]
    logits = onnx_runtime.run(settings.RERANKER_MODEL, pairs, MAX_TOKENS, "cls")
    if any(each.size != 1 for each in logits):
        raise ModelUnavailable(f"{settings.RERANKER_MODEL} is no XLM-R cross-encoder")
    return [each.item() for each in logits]
