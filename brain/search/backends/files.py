"""Getting a model onto this machine, once."""

import fcntl
import hashlib
import json
import logging
import shutil
import string
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.text import slugify

from brain.common.text import one_line
from brain.search.profiles import ModelUnavailable

RETRY_SECONDS = 300
Say = Callable[[str], None] | None  # given when a person is watching, and has asked for a new try


def _folder(name: str, form: str) -> Path:
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return Path(settings.MODEL_CACHE) / f"{slugify(Path(name).name)}-{digest}-{form}"


def _failure(name: str, form: str) -> Path:
    return Path(settings.HOME.run) / f"{_folder(name, form).name}.failed"


def model_folder(name: str, form: str) -> Path:
    """Never waits for a download."""
    if _folder(name, form).exists():
        return _folder(name, form)
    if _failure(name, form).exists():
        raise ModelUnavailable(_failure(name, form).read_text())
    raise ModelUnavailable(f"the model {name} has not been downloaded yet")


def model_fetch(name: str, form: str, build: Callable[[str, Path], None], say: Say) -> Path:
    """Have `build` fill the model's folder, unless it has been filled or has just failed."""
    folder, failure = _folder(name, form), _failure(name, form)
    if folder.exists():
        return folder
    if not say:  # `brain up` may be fetching it, where the user sees its progress
        with settings.HOME.model_lock.open("a") as shown_elsewhere:
            fcntl.flock(shown_elsewhere, fcntl.LOCK_EX)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("a") as lock:
            if say:
                say(f"Fetching the search model {name}…")
            fcntl.flock(lock, fcntl.LOCK_EX)
            failed_at = failure.stat().st_mtime if failure.exists() else 0
            if not folder.exists() and (say or abs(time.time() - failed_at) > RETRY_SECONDS):
                _show_progress(say is not None)
                draft = folder.with_suffix(".draft")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                build(name, draft)
                draft.rename(folder)
                failure.unlink(missing_ok=True)
                _older_forms_remove(name, form)
    except Exception as error:  # the hub, the disk and the converter each have their own kinds
        cause = one_line(str(error) or type(error).__name__, 200)
        failure.write_text(f"the model {name} could not be loaded ({cause})")
    return model_folder(name, form)


def _older_forms_remove(name: str, form: str) -> None:
    """A form is a back end and a number, such as onnx4."""
    backend = form.rstrip(string.digits)
    for number in range(int(form.removeprefix(backend))):
        shutil.rmtree(_folder(name, f"{backend}{number}"), ignore_errors=True)


def _show_progress(shown: bool) -> None:
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    (enable_progress_bars if shown else disable_progress_bars)()


def model_file(model: str, name: str) -> Path:
    """From the hub, or from the folder that `model` names."""
    import huggingface_hub

    if Path(model).is_absolute():
        return Path(model) / name
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(model, name), str):
        return Path(cached)
    return Path(huggingface_hub.hf_hub_download(model, name))


def optional_json(model: str, name: str) -> Any:
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return json.loads(model_file(model, name).read_text(encoding="utf-8"))
    except (FileNotFoundError, EntryNotFoundError):
        return {}


def prompts_of(named: dict[str, str]) -> dict[str, str]:
    """Ours, from those that a model lists for sentence-transformers."""
    documents = (named.get(key) for key in ("document", "passage", "corpus"))
    return {
        "query_prompt": named.get("query") or "",
        "document_prompt": next(filter(None, documents), ""),
    }
