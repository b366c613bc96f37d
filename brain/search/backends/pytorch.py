"""Any model that sentence-transformers can load, on a GPU if there is one. An optional extra."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from brain.search.backends import files, hosted
from brain.search.profiles import ModelUnavailable, Profile

FORM = "torch1"


def fetch(profile: Profile, say: files.Say) -> Profile:
    _require_package(profile)
    folder = files.model_fetch(profile.name, FORM, _build, say)
    return profile.filled(**json.loads((folder / "profile.json").read_text()))


def check(profile: Profile) -> None:
    _require_package(profile)
    files.model_folder(profile.name, FORM)


def encode(
    profile: Profile, texts: Sequence[str], prompt: str, *, are_short: bool
) -> NDArray[np.float32]:
    check(profile)
    arguments = (profile.name, profile.pooling, profile.max_tokens, texts, prompt)
    try:
        return np.asarray(hosted.call("brain.search.backends.pytorch_models:run", *arguments))
    except ModelUnavailable as error:
        raise ModelUnavailable(f"the model {profile.name} could not be run ({error})") from error


def token_counts(profile: Profile, texts: Sequence[str]) -> list[int]:
    arguments = (profile.name, profile.pooling, profile.max_tokens, texts)
    return list(hosted.call("brain.search.backends.pytorch_models:token_counts", *arguments))


def _require_package(profile: Profile) -> None:
    if not find_spec("sentence_transformers"):
        raise ModelUnavailable(
            f"{profile.name} needs sentence-transformers: run bin/install --torch in a checkout, "
            "or install second-brain[sentence-transformers]"
        )


def _build(name: str, folder: Path) -> None:
    """The weights stay in the hub's cache. The folder only shows that they are all there."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    found = {
        "max_tokens": min(model.max_seq_length or 512, 8192),
        **files.prompts_of(model.prompts),
    }
    (folder / "profile.json").write_text(json.dumps(found))
