import re
from collections.abc import Sequence
from difflib import SequenceMatcher

# An amount or a date is one word, so that it is shown replaced as a whole.
_WORD = re.compile(r"\w+(?:[.,:/'’-]\w+)*|\s+|.")
MOST_PAIRS = 200_000


def word_diff(old: str, new: str) -> list[tuple[str, str]]:
    """Pieces of text, each marked "same", "del" or "ins"."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    pieces: list[tuple[str, str]] = []
    removed = added = ""
    for tag, i1, i2, j1, j2 in _differences(before, after):
        was, now = "".join(before[i1:i2]), "".join(after[j1:j2])
        between = (removed or added) and i2 < len(before) and j2 < len(after)
        # A lone space or comma between two changes would chop them into confetti.
        if tag != "equal" or (between and not any(map(str.isalnum, was))):
            removed, added = removed + was, added + now
        else:
            pieces += [("del", removed), ("ins", added), ("same", was)]
            removed = added = ""
    return [piece for piece in (*pieces, ("del", removed), ("ins", added)) if piece[1]]


def _differences(before: list[str], after: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    if len(before) * len(after) <= MOST_PAIRS:
        return SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    # Matching each space with every other would take seconds. So the ends that are the same are
    # set aside, and the rest goes by its rarer words.
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    old_end, new_end = len(before) - tail, len(after) - tail
    middle = SequenceMatcher(None, before[head:old_end], after[head:new_end]).get_opcodes()
    return [
        ("equal", 0, head, 0, head),
        *((tag, a + head, b + head, c + head, d + head) for tag, a, b, c, d in middle),
        ("equal", old_end, len(before), new_end, len(after)),
    ]


def _shared(one: list[str], other: list[str]) -> int:
    """How many words both begin with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
