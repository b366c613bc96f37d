"""The language of a text, told by its commonest words.

A trained detector costs 130 MB a process, and takes short Dutch texts for Afrikaans.
"""

import re
from collections import Counter

from brain.common.text import fold
from brain.language.lexicon import VOCABULARIES

# Languages that search can stem, though they have no vocabulary. Named as PostgreSQL names them.
_ONLY_DETECTED = {
    "spanish": "el la los las del de y es son una un para con por que en se su al como pero fue a",
    "italian": "il la le gli di del della e sono una un per con che non in si nel alla come a",
    "portuguese": "o os a as do da dos das de e sao uma um para com por que nao em no na se foi",
    "swedish": "och att det som en ett ar pa av for med till den har inte jag vi om fran i",
    "danish": "og at det som en et er pa af for med til den har ikke jeg vi om fra i",
    "norwegian": "og at det som en et er pa av for med til den har ikke jeg vi om fra i ble",
    "finnish": "ja on ei etta oli se han mutta myos kun ovat tai joka kuin sen ole",
    "turkish": "ve bir bu ile icin olarak daha cok olan gibi ise sonra kadar degil",
    "romanian": "si de la in cu pe este sunt din pentru care nu un o ca mai fost",
    "hungarian": "a az es hogy nem egy meg volt van mint csak vagy mar ezt",
    "russian": "и в не на что с по как это он из к от для был но",
}


def _common_words() -> dict[str, frozenset[str]]:
    words = {name: vocabulary.common_words for name, vocabulary in VOCABULARIES.items()}
    for name, fallback in _ONLY_DETECTED.items():
        words.setdefault(name, fallback)
    return {name: frozenset(each.split()) for name, each in words.items()}


_SETS = _common_words()
LANGUAGES = tuple(_SETS)
COMMON_WORDS = frozenset().union(*(_SETS[name] for name in VOCABULARIES))
_SHARED = Counter(word for words in _SETS.values() for word in words)


def language_of(text: str) -> str:
    """Blank if no word tells. A word that several languages have counts for less."""
    counts = Counter(re.findall(r"[^\W\d_]+", fold(text[:20_000])))
    scores = {
        language: sum(counts[word] / _SHARED[word] for word in words & counts.keys())
        for language, words in _SETS.items()
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 1 else ""
