"""Getting a model onto this machine: downloaded once, converted once."""

import fcntl
import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.utils.text import slugify

from areas.text import one_line

RETRY_SECONDS = 300


class ModelUnavailable(Exception):
    """The message says why, to be shown beside keyword-only results."""


def _folder(name: str) -> Path:
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return Path(settings.MODEL_CACHE) / f"{slugify(Path(name).name)}-{digest}-v1"


def _failure(name: str) -> Path:
    return Path(settings.HOME.run) / f"{_folder(name).name}.failed"


def model_folder(name: str = "") -> Path:
    """By default the embedding model's. Never waits for a download, so a search can call it."""
    name = name or settings.EMBEDDING_MODEL
    if name.lower() == "none":
        raise ModelUnavailable("BRAIN_EMBEDDING_MODEL is set to none")
    if _folder(name).exists():
        return _folder(name)
    if _failure(name).exists():
        raise ModelUnavailable(_failure(name).read_text())
    raise ModelUnavailable(f"the model {name} has not been downloaded yet")


def model_fetch(
    name: str = "", *, insist: bool = False, say: Callable[[str], None] | None = None
) -> Path:
    """Download and convert if need be. A recent failure is believed, unless `insist`."""
    name = name or settings.EMBEDDING_MODEL
    if name.lower() == "none" or _folder(name).exists():
        return model_folder(name)
    if not insist:  # `brain up` may be fetching it, where the user sees its progress
        with settings.HOME.model_lock.open("a") as shown_elsewhere:
            fcntl.flock(shown_elsewhere, fcntl.LOCK_EX)
    try:
        _folder(name).parent.mkdir(parents=True, exist_ok=True)
        with _folder(name).with_suffix(".lock").open("a") as lock:
            if say:
                say(f"Fetching the search model {name}…")
            fcntl.flock(lock, fcntl.LOCK_EX)
            failed_at = _failure(name).stat().st_mtime if _failure(name).exists() else 0
            if not _folder(name).exists() and (insist or time.time() - failed_at > RETRY_SECONDS):
                _build(name, progress=say is not None)
    except Exception as error:  # the hub, the disk and the converter each have their own kinds
        cause = one_line(str(error) or type(error).__name__, 200)
        _failure(name).write_text(f"the model {name} could not be loaded ({cause})")
    return model_folder(name)


def _build(name: str, *, progress: bool) -> None:
    from brain.search import bert

    config = _file(name, "config.json", progress=False)
    if (kind := json.loads(config.read_text()).get("model_type")) not in ("bert", "xlm-roberta"):
        raise ValueError(f"it is a {kind} model, and only BERT and XLM-R models are supported")
    draft = _folder(name).with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    shutil.copyfile(_file(name, "tokenizer.json", progress=progress), draft / "tokenizer.json")
    bert.convert(config, _file(name, "model.safetensors", progress=progress), draft / "model.onnx")
    draft.rename(_folder(name))
    _failure(name).unlink(missing_ok=True)


def _file(model: str, name: str, *, progress: bool) -> Path:
    import huggingface_hub
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    if Path(model).is_absolute():
        return Path(model) / name
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(model, name), str):
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    (enable_progress_bars if progress else disable_progress_bars)()
    return Path(huggingface_hub.hf_hub_download(model, name))
