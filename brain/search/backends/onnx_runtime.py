"""The default: BERT and XLM-R models in integers, on the processor, without PyTorch."""

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.search.backends import files, hosted, tokens
from brain.search.profiles import Profile

FORM = "onnx4"
_POOLINGS = {"mean_tokens": "mean", "cls_token": "cls", "lasttoken": "last"}
_ELSEWHERE = "set BRAIN_EMBEDDING_BACKEND=sentence-transformers"


def fetch(profile: Profile, say: files.Say) -> Profile:
    folder = files.model_fetch(profile.name, FORM, build, say)
    return profile.filled(**json.loads((folder / "profile.json").read_text()))


def check(profile: Profile) -> None:
    files.model_folder(profile.name, FORM)


def encode(
    profile: Profile, texts: Sequence[str], prompt: str, *, are_short: bool
) -> NDArray[np.float32]:
    limit = profile.max_tokens or 512
    prompted = [prompt + text[: limit * 20] for text in texts]
    return run(profile.name, prompted, limit, profile.pooling, are_short=are_short)


def token_counts(profile: Profile, texts: Sequence[str]) -> list[int]:
    arguments = (files.model_folder(profile.name, FORM), texts, profile.max_tokens or 512)
    return list(hosted.call("brain.search.backends.onnx_sessions:token_counts", *arguments))


def run(
    name: str,
    texts: Sequence[str | tuple[str, str]],
    max_tokens: int,
    pooling: str | None,
    *,
    are_short: bool = False,
) -> NDArray[np.float32]:
    """A row for each text, or pair of texts."""
    can_wait = os.nice(0) > 0  # as in the worker
    arguments = (files.model_folder(name, FORM), texts, max_tokens, pooling, are_short, can_wait)
    return np.asarray(hosted.call("brain.search.backends.onnx_sessions:run", *arguments))


def build(name: str, folder: Path) -> None:
    from brain.search.backends import bert  # here, as only a conversion needs `onnx`

    config_file = files.model_file(name, "config.json")
    config = json.loads(config_file.read_text())
    if not _is_plain_bert(config):
        raise ValueError(f"ONNX runs only plain BERT and XLM-R models; {_ELSEWHERE}")
    reranks = "Classification" in str(config.get("architectures"))
    described = {} if reranks else _described(name, config)
    (folder / "profile.json").write_text(json.dumps(described))
    _tokenizer_fetch(name, folder)
    bert.convert(config_file, files.model_file(name, "model.safetensors"), folder / "model.onnx")


def _tokenizer_fetch(name: str, folder: Path) -> None:
    """XLM-R's vocabulary takes 340 MB in `tokenizers`, so SentencePiece is used if it agrees."""
    from huggingface_hub.errors import EntryNotFoundError

    shutil.copyfile(files.model_file(name, tokens.GENERAL), folder / tokens.GENERAL)
    with suppress(FileNotFoundError, EntryNotFoundError):
        pieces = files.model_file(name, tokens.PIECES)
        if pieces.exists() and tokens.agree(pieces, folder / tokens.GENERAL):
            shutil.copyfile(pieces, folder / tokens.PIECES)
            (folder / tokens.GENERAL).unlink()


def _is_plain_bert(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def _pooling_of(name: str) -> str:
    """Newer files name the mode, and older ones have a switch for each."""
    config = files.optional_json(name, "1_Pooling/config.json")
    switched_on = []
    for key, value in config.items():
        if key.startswith("pooling_mode_") and value is True:
            switched_on.append(key.removeprefix("pooling_mode_"))
    mode = str(config.get("pooling_mode") or "+".join(switched_on) or "mean")
    return _POOLINGS.get(mode, mode)


def _described(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """What the model's files say about its use."""
    steps = {each["type"].rpartition(".")[2] for each in files.optional_json(name, "modules.json")}
    mode = _pooling_of(name)
    if steps - {"Transformer", "Pooling", "Normalize"} or mode not in _POOLINGS.values():
        raise ValueError(f"it has layers that ONNX does not run here; {_ELSEWHERE}")
    trained = files.optional_json(name, "sentence_bert_config.json").get("max_seq_length")
    prompts = files.optional_json(name, "config_sentence_transformers.json").get("prompts")
    return {
        "pooling": mode,
        "max_tokens": min(trained or 512, config["max_position_embeddings"]),
        **files.prompts_of(prompts or {}),
    }
