"""A server with OpenAI's embeddings route: TEI, Ollama, llama.cpp, Hugging Face endpoints."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import httpx
import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from brain.common.text import one_line
from brain.search.backends import files
from brain.search.profiles import ModelUnavailable, Profile

BATCH = 32  # TEI's default limit
QUERY_SECONDS, BATCH_SECONDS = 20, 300


def fetch(profile: Profile, say: files.Say) -> Profile:
    return profile


def check(profile: Profile) -> None:
    """Only a request can tell."""


def encode(
    profile: Profile, texts: Sequence[str], prompt: str, *, are_short: bool
) -> NDArray[np.float32]:
    inputs = [prompt + text[: (profile.max_tokens or 8192) * 4] for text in texts]
    seconds = QUERY_SECONDS if are_short or len(inputs) == 1 else BATCH_SECONDS
    batches = [inputs[start : start + BATCH] for start in range(0, len(inputs), BATCH)]
    return np.concatenate([_request(profile, batch, seconds) for batch in batches])


def token_counts(profile: Profile, texts: Sequence[str]) -> None:
    """The route does not say."""


@cache
def _client() -> httpx.Client:
    return httpx.Client()


def _request(profile: Profile, inputs: list[str], seconds: int) -> NDArray[np.float32]:
    # While the model changes, the old endpoint is still asked, and must not get the new one's key.
    key = settings.EMBEDDING_KEY if profile.url == settings.EMBEDDING_URL else ""
    try:
        response = _client().post(
            f"{profile.url.removesuffix('/embeddings')}/embeddings",
            json={"model": profile.name, "input": inputs, "encoding_format": "float"},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(seconds, connect=3),
        )
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = type(error).__name__
        raise ModelUnavailable(f"the embeddings endpoint did not answer ({cause})") from error
    if not response.is_success:
        said = one_line(response.text.replace(key, "…") if key else response.text, 200)
        # Its words may repeat a text from any area, so only the log gets them.
        raise ModelUnavailable(
            f"the embeddings endpoint answered {response.status_code} {response.reason_phrase}"
        ) from ValueError(said)
    try:
        return _vectors(response.json()["data"], len(inputs))
    except (ValueError, TypeError, KeyError) as error:
        raise ModelUnavailable(
            "the endpoint's reply holds no embeddings; BRAIN_EMBEDDING_URL usually ends in /v1"
        ) from error


def _vectors(rows: Any, count: int) -> NDArray[np.float32]:
    by_place = {row["index"]: row["embedding"] for row in rows}
    vectors = np.array([by_place[place] for place in range(count)], np.float32)
    if vectors.ndim != 2:
        raise ValueError
    return vectors
