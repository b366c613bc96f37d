"""Making outside text fit to store and to show."""

import re
import unicodedata
from functools import cache
from uuid import UUID

# PostgreSQL refuses NUL and lone surrogates. Colour codes and other controls act on a terminal,
# and the direction overrides can make text read differently from how it is stored.
_UNFIT = re.compile(
    r"\x1b\[[0-9;]*[mK]|"
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202d\u202e\ufeff\ufffe\uffff]"
)
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_DEAR = re.compile(r"[^A-Za-z ]")
_DEAREST = re.compile(r"[\u0800-\U0010ffff]")


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _UNFIT.sub("", _LINE_END.sub("\n", text)))


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(clean(text).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def fold(text: str) -> str:
    """Without case and accents, for comparing."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def lowered(text: str) -> str:
    """Without case and accents, and as long as before, so that positions still hold."""
    return "".join(map(_lowered, text))


@cache
def _lowered(character: str) -> str:
    return fold(character)[:1] if character.isalpha() else character.replace("’", "'")


def as_uuid(value: object) -> UUID | None:
    try:
        return UUID(str(value).strip())
    except ValueError:
        return None


def tokens_in(text: str) -> int:
    """About how many a model needs for it. Digits and marks cost more than letters do."""
    dear = len(_DEAR.findall(text)) + (0 if text.isascii() else 2 * len(_DEAREST.findall(text)))
    return int((len(text) + dear) / 3.3)


def shortened(text: str, most: int) -> str:
    """Without its middle, if it has more characters than that."""
    if len(text) <= most:
        return text
    end = most // 5
    return f"{text[: most - end]} […] {text[-end:]}"
