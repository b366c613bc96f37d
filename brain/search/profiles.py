"""What the brain has to know about an embedding model."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field, ValidationError

BUILT_IN = Path(__file__).with_name("models.toml")
MAX_DIMENSIONS = 4000  # of pgvector's index
CHUNK_TOKENS = 110


class ModelUnavailable(Exception):
    """The message says why, to be shown beside keyword-only results."""


class Profile(BaseModel):
    """What is None is taken from the model's own files, or measured."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    name: str
    backend: Literal["onnx", "sentence-transformers", "endpoint"] | None = None
    url: str = ""
    dimensions: int | None = Field(None, ge=1, le=MAX_DIMENSIONS)
    pooling: Literal["mean", "cls", "last"] | None = None
    query_prompt: str | None = None
    document_prompt: str | None = None
    max_tokens: int | None = Field(None, ge=16)
    chunk_tokens: int = Field(CHUNK_TOKENS, ge=30, le=2000)
    floor: float | None = Field(None, ge=-1, le=0.95)  # the cosine of unrelated texts
    keyword_weight: float = Field(0.8, ge=0, le=10)
    rerank_weight: float = Field(0.07, ge=0, le=10)
    reference_weight: float = Field(1.0, ge=0, le=10)
    word_weight: float = Field(0.6, ge=0, le=10)  # with 0, no word is embedded
    sentence_share: float = Field(0.6, ge=0, le=1)  # of that weight, for a query that is one
    strong_evidence: float = Field(0.46, ge=0, le=2)  # a search whose best have less is weak
    word_neighbours: int = Field(10, ge=1, le=30)
    word_floor: float = Field(0.4, ge=0, le=0.6)  # the cosine of words that count as unrelated
    word_ceiling: float = Field(0.9, gt=0.6, le=1)  # and of those that count as the same

    @property
    def key(self) -> str:
        """Differs if the vectors of documents would."""
        parts = (self.name, self.backend, self.dimensions, self.pooling, self.document_prompt)
        return hashlib.sha256(repr((*parts, self.max_tokens)).encode()).hexdigest()[:16]

    def filled(self, **found: Any) -> "Profile":
        """With those of the values found that it had left open."""
        lacking = {name: value for name, value in found.items() if getattr(self, name) is None}
        return self.model_copy(update=lacking)

    def similarity(self, cosine: Any) -> Any:
        """0 for unrelated texts and 1 for the same, whatever range the model's cosines have."""
        return (cosine - (self.floor or 0)) / (1 - (self.floor or 0))

    def kinship(self, cosine: float) -> float:
        """The same for two words."""
        return min(max((cosine - self.word_floor) / (self.word_ceiling - self.word_floor), 0), 1)


def embedding_is_off() -> bool:
    return bool(settings.EMBEDDING_MODEL.lower() == "none")


def require_embedding() -> None:
    if embedding_is_off():
        raise ModelUnavailable("BRAIN_EMBEDDING_MODEL is set to none")


def profile_asked() -> Profile:
    """By the settings, the user's models.toml and ours, in that order."""
    require_embedding()
    name, own = settings.EMBEDDING_MODEL, settings.MODELS_FILE
    values = {**_profiles(BUILT_IN).get(name, {}), **_profiles(own).get(name, {}), "name": name}
    if settings.EMBEDDING_BACKEND:
        values["backend"] = settings.EMBEDDING_BACKEND
    if values.get("backend") != "endpoint":
        return Profile(**values)
    if not settings.EMBEDDING_URL:
        raise ModelUnavailable(f"{name} is served by an endpoint, so set BRAIN_EMBEDDING_URL")
    return Profile(**values, url=settings.EMBEDDING_URL)


def _profiles(path: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ModelUnavailable(f"{path} cannot be read as UTF-8 TOML ({error})") from error
    for name, values in tables.items():
        if not isinstance(values, dict) or values.keys() & {"name", "url"}:
            raise ModelUnavailable(
                f'{path}: {name} must be a table such as ["owner/model"], without name or url'
            )
        try:
            Profile(**values, name=name)
        except ValidationError as error:
            fault = error.errors()[0]
            where = f"{name}, {fault['loc'][0]}"
            raise ModelUnavailable(f"{path} has a fault at {where}: {fault['msg']}") from error
    return tables
