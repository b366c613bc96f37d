"""Texts to vectors, by whichever back end the profile names."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain.search.backends.files import Say
from brain.search.profiles import MAX_DIMENSIONS, ModelUnavailable, Profile

_MODULES = {"onnx": "onnx_runtime", "sentence-transformers": "pytorch", "endpoint": "endpoint"}
# Nothing in one of these bears on another. How alike they still look is the model's floor.
_UNRELATED = (
    "How deep do tulip bulbs go?",
    "The orchestra tuned to the oboe before the second half.",
    "Which port does the database listen on?",
    "Penguins huddle to keep warm through the polar night.",
    "When was the treaty signed?",
    "Fold the egg whites gently into the melted chocolate.",
)


def backend_of(profile: Profile) -> Any:
    return import_module(f"brain.search.backends.{_MODULES[profile.backend or 'onnx']}")


def embed(profile: Profile, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
    """One unit vector per text. Raises `ModelUnavailable`."""
    prompt = profile.query_prompt if query else profile.document_prompt
    return _unit(profile, backend_of(profile).encode(profile, texts, prompt or "", are_short=False))


def embed_words(profile: Profile, words: Sequence[str]) -> NDArray[np.float32]:
    """Words are compared with words, so those of a query get no instruction either."""
    prompt = profile.document_prompt or ""
    return _unit(profile, backend_of(profile).encode(profile, words, prompt, are_short=True))


def _unit(profile: Profile, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    if vectors.shape[1] < (profile.dimensions or 1):
        raise ModelUnavailable(
            f"{profile.name} gives {vectors.shape[1]} dimensions, and not {profile.dimensions}"
        )
    vectors = vectors[:, : profile.dimensions]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise ModelUnavailable(f"{profile.name} gave a vector that is zero or no number")
    return np.asarray(vectors / lengths, np.float32)


def profile_completed(asked: Profile, say: Say = None) -> Profile:
    """With the model downloaded, and nothing left open that it can tell."""
    profile: Profile = backend_of(asked).fetch(asked, say)
    if profile.dimensions and profile.floor is not None:
        return profile
    questions, texts = embed(profile, _UNRELATED[::2], query=True), embed(profile, _UNRELATED[1::2])
    if texts.shape[1] > MAX_DIMENSIONS:
        raise ModelUnavailable(
            f"{profile.name} has more than {MAX_DIMENSIONS} dimensions; set fewer in models.toml"
        )
    floor = round(min(float((questions @ texts.T).mean()), 0.95), 3)
    return profile.filled(dimensions=texts.shape[1], floor=floor)
