"""One name for a party, work or subject that is spelt in several ways."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from brain.common.text import fold
from brain.language.lexicon import NAMES, by_word, either

_WRITTEN_OUT = str.maketrans(by_word(NAMES.letters))
_NOISE = frozenset(NAMES.legal_forms + NAMES.noise)
# The dots of "B.V." and "b. v.".
_GAP = re.compile(rf"(?<=\b\w)\. ?(?=\w\b)|{either(NAMES.gaps_in_forms)}")
_BROKEN_FORM = re.compile(rf"\b{either(NAMES.broken_forms)}\b")


def name_words(name: str) -> list[str]:
    undotted = _GAP.sub("", fold(name))
    words = re.findall(r"[^\W_]+", _BROKEN_FORM.sub("", undotted))
    return [word for word in words if word not in _NOISE] or words or [name]


@lru_cache(20_000)
def name_key(name: str) -> str:
    """The same whatever the case, accents, punctuation, word order or legal form."""
    return " ".join(sorted(word.removesuffix("s") or word for word in name_words(name)))


def name_keys(
    names: Collection[str], aliases: Mapping[str, str], *, shortened: bool = False
) -> dict[str, str]:
    """Each name to a key that its variants share. It depends on the names, not on their order.

    Variants also differ by spacing, by a missing letter, or are aliases. With `shortened`, a name
    joins the only longer one that holds all its words.
    """
    return _name_keys(frozenset(names), frozenset(aliases.items()), shortened)


@lru_cache(256)
def _name_keys(
    names: frozenset[str], aliases: frozenset[tuple[str, str]], shortened: bool
) -> dict[str, str]:
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        return root(parents[key]) if key in parents else key

    def join(*keys: str) -> None:
        first, *others = sorted({root(key) for key in keys})
        parents.update(dict.fromkeys(others, first))

    spelt, holding = defaultdict(set), defaultdict(set)
    for name in names:
        for spelling in _spellings(name):
            spelt[spelling].add(name_key(name))
        for word in name_key(name).split():
            holding[word].add(name_key(name))
    for keys in (*spelt.values(), *({name_key(a), name_key(b)} for a, b in aliases)):
        join(*keys)
    for name in names:
        for spelling in _a_letter_short(name) & spelt.keys():
            join(name_key(name), *spelt[spelling])
    # Three letters say too little, unless they are a surname such as Van Dam.
    telling = {name_key(n) for n in names if len(name_key(n)) > 3 or _has_a_particle(n)}
    for key in sorted(telling if shortened else (), key=lambda k: (-len(k), k)):
        longer = set.intersection(*(holding[word] for word in key.split() or [key])) - {key}
        if len({root(each) for each in longer}) == 1:
            join(key, *longer)
    return {name: root(name_key(name)) for name in names}


@lru_cache(5000)
def _has_a_particle(name: str) -> bool:
    first, *rest = fold(name).split() or [""]
    return first in NAMES.noise and len(name_key(name)) == 3 and bool(rest)


@lru_cache(20_000)
def _spellings(name: str) -> set[str]:
    """Run together, and with umlauts written out."""
    spellings = set()
    for words in (name_words(name), name_words(name.lower().translate(_WRITTEN_OUT))):
        spellings.add("".join(words))
        spellings.add("".join(word.removesuffix("s") for word in words))
    return spellings


@lru_cache(5000)
def _a_letter_short(name: str) -> set[str]:
    """A letter that is changed, not left out, may make another word: painting, pointing."""
    words = [word.removesuffix("s") for word in name_words(name)]
    spellings = set()
    for n, word in enumerate(words):
        if len(word) < 8 or not word.isalpha():
            continue
        before, after = "".join(words[:n]), "".join(words[n + 1 :])
        for at in range(1, len(word)):
            spellings.add(before + word[:at] + word[at + 1 :] + after)
    return spellings
