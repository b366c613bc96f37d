"""The words of all languages together, and the means to build patterns of them."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any, TypeVar

from brain import wiring
from brain.language.mail_words import MAIL_ONLY
from brain.language.vocabulary import Vocabulary, Words

Group = TypeVar("Group")
Key = TypeVar("Key")

VOCABULARIES: dict[str, Vocabulary] = {
    name: import_module(f"brain.language.vocabularies.{name}").VOCABULARY
    for name in wiring.LANGUAGES
}
_WITHOUT_WORDS = Vocabulary(locale="", common_words="")
_NOTHING = "(?!)"


def vocabulary_of(language: str) -> Vocabulary:
    """A language without a module has no words, and writes figures as most of Europe does."""
    return VOCABULARIES.get(language, _WITHOUT_WORDS)


def either(*groups: Iterable[str]) -> str:
    """A pattern for any one of the words. Without words it matches nothing.

    The longest is tried first, so that one language's short word cannot cut off another's.
    """
    words: set[str] = set()
    for group in groups:
        words.update(filter(None, group))
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(longest_first) or _NOTHING})"


def not_after(words: Words, gap: str) -> str:
    """A pattern for a place that does not follow one of these plain words and the gap."""
    return "".join(rf"(?<!\b{re.escape(word + gap)})" for word in dict.fromkeys(words))


def by_word(groups: Mapping[Key, Words]) -> dict[str, Key]:
    """Turns {2: ("two", "twee")} into {"two": 2, "twee": 2}."""
    keys = {}
    for key, words in groups.items():
        for word in words:
            keys[word] = key
    return keys


def _joined(groups: list[Group]) -> Group:
    """One group with the words of all these, in their order."""
    first: Any = groups[0]
    joined: dict[str, Any] = {}
    for field in dataclasses.fields(first):
        values = [getattr(group, field.name) for group in groups]
        if isinstance(values[0], Mapping):
            joined[field.name] = _joined_by_key(values)
        else:
            joined[field.name] = sum(values, ())
    return type(groups[0])(**joined)


def _joined_by_key(mappings: list[Mapping[Key, Words]]) -> dict[Key, Words]:
    joined: dict[Key, Words] = {}
    for mapping in mappings:
        for key, words in mapping.items():
            joined[key] = joined.get(key, ()) + words
    return joined


_ALL = VOCABULARIES.values()
DATES = _joined([each.dates for each in _ALL])
AGENDA = _joined([each.agenda for each in _ALL])
RELATIVE_DAYS = _joined([each.relative_days for each in _ALL])
NUMBERS = _joined([each.numbers for each in _ALL])
PERIODS = _joined([each.periods for each in _ALL])
TERMS = _joined([each.terms for each in _ALL])
AMOUNTS = _joined([each.amounts for each in _ALL])
IDENTIFIERS = _joined([each.identifiers for each in _ALL])
NAMES = _joined([each.names for each in _ALL])
MAIL_BY_LOCALE = MAIL_ONLY | {each.locale: each.mail for each in _ALL}
MAIL = _joined(list(MAIL_BY_LOCALE.values()))
MONEY = _joined([each.money for each in _ALL])
PROGRESS = _joined([each.progress for each in _ALL])
DOCUMENTS = _joined([each.documents for each in _ALL])
FIGURES = _joined([each.figures for each in _ALL])
FIELDS = _joined([each.fields for each in _ALL])
PAYMENTS = _joined([each.payments for each in _ALL])
ITEMS = _joined([each.items for each in _ALL])
CONTRACTS = _joined([each.contracts for each in _ALL])
MESSAGES = _joined([each.messages for each in _ALL])
JUNK = _joined([each.junk for each in _ALL])
ORDERS = _joined([each.orders for each in _ALL])
STATEMENTS = _joined([each.statements for each in _ALL])
