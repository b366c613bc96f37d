"""Texts to vectors. The model loads on first use, once per process."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.search.model_files import ModelUnavailable, model_folder

MAX_TOKENS = 128  # what the default model was trained on
BATCH = 16

_loading = threading.Lock()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector per text. Raises `ModelUnavailable`."""
    tokenizer, session = loaded(model_folder(), MAX_TOKENS)
    tokens = [tokenizer.encode(text[: MAX_TOKENS * 20]).ids for text in texts]
    # Texts of like length go together, so that little is spent on padding.
    order = sorted(range(len(texts)), key=lambda n: len(tokens[n]))
    vectors = np.concatenate(
        [
            _mean_pooled(session, [tokens[n] for n in order[start : start + BATCH]])
            for start in range(0, len(order), BATCH)
        ]
    )
    return vectors[np.argsort(order)]


def padded(batch: list[list[int]]) -> dict[str, NDArray[Any]]:
    ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
    mask = np.zeros(ids.shape, np.float32)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
    return {"ids": ids, "mask": mask}


def _mean_pooled(session: Any, batch: list[list[int]]) -> NDArray[np.float32]:
    inputs = padded(batch)
    summed = (session.run(None, inputs)[0] * inputs["mask"][..., None]).sum(axis=1)
    return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True), np.float32)


def loaded(folder: Path, max_tokens: int) -> tuple[Any, Any]:
    """The tokenizer and the session."""
    with _loading:
        return _load(folder, max_tokens)


@cache
def _load(folder: Path, max_tokens: int) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Spinning threads would take the cores from the database and the web server.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
        session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:
        raise ModelUnavailable(
            f"the model's files are damaged; delete {folder} to fetch them again"
        ) from error
    return tokenizer.compile(), session
