"""A link's address, written after its words unless they show it."""

import re
from urllib.parse import unquote

from brain.common.text import one_line

LONGEST = 2000
_LEADS_NOWHERE = ("#", "javascript:", "data:")
_LEFT_UNSAID = re.compile(r"^(?:https?://|mailto:|tel:)?(?:www\.)?|/$")


def unshown(address: str, words: str) -> str:
    """The address, or nothing if it is in the words or only leads within the document."""
    address = one_line(address, LONGEST)
    if address.lower().startswith(_LEADS_NOWHERE):
        return ""
    essence = _LEFT_UNSAID.sub("", _squeezed(address))
    return "" if essence in _squeezed(words) else address


def suffix(address: str, words: str) -> str:
    """What to put after the words of a link."""
    address = unshown(address, words)
    return f" ({address})" if address else ""


def _squeezed(text: str) -> str:
    """A long address is broken over lines, and a telephone number is written in groups."""
    return "".join(unquote(text).lower().split())
