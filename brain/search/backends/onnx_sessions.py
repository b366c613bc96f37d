"""The ONNX graphs at work. This runs in the host."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from brain.search.backends import tokens
from brain.search.backends.token_table import TokenTable

SHORT_BATCH = 64
Text = str | tuple[str, str]
_loading = threading.Lock()


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere it would hold for all threads
        os.nice(10)


# A text to each core is quicker than all cores on one text. A search never queues behind an import.
_CORES = min(os.cpu_count() or 1, 8)
_foreground = ThreadPoolExecutor(_CORES)
_background = ThreadPoolExecutor(_CORES, initializer=_give_way)


def run(
    folder: Path,
    texts: Sequence[Text],
    max_tokens: int,
    pooling: str | None,
    are_short: bool,
    can_wait: bool,
) -> Any:
    """A row for each text, or pair of texts.

    Single words go through in batches, at a third of the cost. Others go alone: they gain nothing,
    and in integers a text's result depends a little on its neighbours.
    """
    with _loading:
        tokenizer, table, session = _load(folder, max_tokens)
    ids = [tokenizer(text) for text in texts]
    batches = _by_length(ids) if are_short else [[place] for place in range(len(ids))]

    def pooled(places: list[int]) -> Any:
        [token_vectors] = session.run(None, {"words": table.rows([ids[each] for each in places])})
        if pooling == "cls":
            return token_vectors[:, 0]
        return token_vectors[:, -1] if pooling == "last" else token_vectors.mean(axis=1)

    if len(batches) == 1 and not can_wait:
        results = [pooled(batches[0])]
    else:
        results = list((_background if can_wait else _foreground).map(pooled, batches))
    return np.concatenate(results)[np.argsort(np.concatenate(batches))]


def token_counts(folder: Path, texts: Sequence[str], max_tokens: int) -> list[int]:
    with _loading:
        tokenizer, _, _ = _load(folder, max_tokens)
    marks = len(tokenizer(""))
    return [len(tokenizer(text)) - marks for text in texts]


def _by_length(ids: list[list[int]]) -> list[list[int]]:
    """Batches of places. The graph knows no padding."""
    alike = defaultdict(list)
    for place, own in enumerate(ids):
        alike[len(own)].append(place)
    batches = []
    for places in alike.values():
        for start in range(0, len(places), SHORT_BATCH):
            batches.append(places[start : start + SHORT_BATCH])
    return batches


@lru_cache(3)  # the model, the reranker, and the next model during a change
def _load(folder: Path, max_tokens: int) -> tuple[tokens.Tokenizer, TokenTable, Any]:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3  # errors only
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep what the largest batch needed
    try:
        session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )
        table = TokenTable(folder, session.get_inputs()[0].shape[-1])
        return tokens.tokenizer_load(folder, max_tokens), table, session
    except Exception as error:
        raise RuntimeError(
            f"the model's files are damaged; delete {folder} to fetch them again"
        ) from error
