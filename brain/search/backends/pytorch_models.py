"""The models of sentence-transformers at work. This runs in the host."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

BATCH = 16
_running = threading.Lock()  # its tokenizer cannot be shared between threads


def run(
    name: str, pooling: str | None, max_tokens: int | None, texts: Sequence[str], prompt: str
) -> Any:
    rows = []
    for start in range(0, len(texts), BATCH):
        with _running:
            model = _load(name, pooling, max_tokens)
            # An empty prompt, and not None, for which the model would apply its default.
            part = list(texts[start : start + BATCH])
            rows.append(model.encode(part, prompt=prompt, show_progress_bar=False))
    return np.concatenate(rows).astype(np.float32)


def token_counts(
    name: str, pooling: str | None, max_tokens: int | None, texts: Sequence[str]
) -> list[int]:
    with _running:
        tokenizer = _load(name, pooling, max_tokens).tokenizer
        return [len(tokenizer.tokenize(text)) for text in texts]


@lru_cache(2)  # the model, and the next one during a change
def _load(name: str, pooling: str | None, max_tokens: int | None) -> Any:
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    model = SentenceTransformer(name, local_files_only=True)
    if max_tokens:  # the tokenizer cuts before it adds the end token, which "last" pools
        model.max_seq_length = max_tokens
    for number, step in enumerate(model):
        if pooling and isinstance(step, Pooling):
            mode = {"last": "lasttoken"}.get(pooling, pooling)
            model[number] = Pooling(step.embedding_dimension, mode, step.include_prompt)
    return model
