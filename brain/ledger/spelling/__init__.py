"""Amounts, dates and names as people write them. Nothing here touches the database."""

from functools import cache

from areas.text import fold


def lowered(text: str) -> str:
    """Without case and accents, and as long as before, so that positions still hold."""
    return "".join(map(_lowered, text))


@cache
def _lowered(character: str) -> str:
    return fold(character)[:1] if character.isalpha() else character.replace("’", "'")
