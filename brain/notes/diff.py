import re
from difflib import SequenceMatcher

# An amount or a date is one word, so that it is shown replaced as a whole.
_WORD = re.compile(r"\w+(?:[.,:/'’-]\w+)*|\s+|.")


def word_diff(old: str, new: str) -> list[tuple[str, str]]:
    """Pieces of text, each marked "same", "del" or "ins"."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    pieces: list[tuple[str, str]] = []
    removed = added = ""
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, before, after, False).get_opcodes():
        was, now = "".join(before[i1:i2]), "".join(after[j1:j2])
        between = (removed or added) and i2 < len(before) and j2 < len(after)
        # A lone space or comma between two changes would chop them into confetti.
        if tag != "equal" or (between and not any(map(str.isalnum, was))):
            removed, added = removed + was, added + now
        else:
            pieces += [("del", removed), ("ins", added), ("same", was)]
            removed = added = ""
    return [piece for piece in (*pieces, ("del", removed), ("ins", added)) if piece[1]]
