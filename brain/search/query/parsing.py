"""Taking a query apart into terms, in the forms that `index/terms.py` stores."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from brain.common.sql import rows
from brain.language.amounts import Amount, amounts_in
from brain.language.detection import LANGUAGES, language_of
from brain.search.index.terms import (
    COMPOUNDING,
    DEFAULT_LANGUAGE,
    SHORTEST_PART,
    amount_term,
    code_terms,
    words_of,
)

MAX_TERMS = 32  # of words, and as many of names, amounts and codes
MAX_NAME_WORDS = 4
REMEMBERED = 2000  # words
_stemmed: dict[str, dict[str, str]] = {}
_OR, FOLLOWED_BY = " | ", " <-> "
_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]+"
_HOUSE_NUMBER = r"\d{1,4}[a-z]?"
_NAME = re.compile(rf"(?<!\S)(?:{_CAPITALISED} )+(?:{_CAPITALISED}|{_HOUSE_NUMBER})\b")
_QUOTED = re.compile(r'["“„]([^"“”]+)["”“]')


@dataclass(frozen=True)
class Term:
    """A word, name, amount or code of the query. `keywords.py` and `kin.py` fill in the rest."""

    exact: str  # a tsquery for the word as it stands
    stemmed: str  # or in another form
    loose: str  # or inside a compound
    literal: bool = False  # a name, amount or code: the same in every language
    word: str = ""  # if it is one
    kin: Mapping[str, float] = field(default_factory=dict)  # words like it, each worth up to 1
    kin_chunks: Mapping[tuple[int, str], float] = field(default_factory=dict)  # by id and kind
    count: int = 0  # of chunks that have it
    chunks: dict[int, str] | None = None  # those chunks and their kinds, unless it is common
    share: float = 0  # of the query's weight

    @property
    def is_name(self) -> bool:
        """Whether it asks for several words side by side."""
        return FOLLOWED_BY in self.exact

    @property
    def is_common(self) -> bool:
        return self.chunks is None


def phrases_in(query: str) -> list[list[str]]:
    """The words of each quoted phrase."""
    phrases = []
    for text in _QUOTED.findall(query):
        if words := words_of(text):
            phrases.append(words)
    return phrases


def terms_in(query: str) -> list[Term]:
    """Its codes, names and amounts, and then its words."""
    literals = [tsquery_of([code]) for code in code_terms(query)]
    for name in _names_in(query):
        literals.append(tsquery_of(words_of(name), FOLLOWED_BY))
    rest = query
    for amount in reversed(amounts_in(query)):  # so that a cut does not shift the next one
        literals.append(_amount_tsquery(amount))
        rest = f"{rest[: amount.start]} {rest[amount.end :]}"

    terms = []
    for tsquery in dict.fromkeys(literals[:MAX_TERMS]):
        if tsquery:
            terms.append(Term(exact=tsquery, stemmed=tsquery, loose=tsquery, literal=True))
    return terms + _word_terms(rest, has_literals=bool(literals))


def _names_in(query: str) -> list[str]:
    """Runs of capitalised words, such as "Piet Nok" or "Lindelaan 14", which belong together."""
    return [run for run in _NAME.findall(query) if len(run.split()) <= MAX_NAME_WORDS]


def _amount_tsquery(amount: Amount) -> str:
    lexemes = [amount_term(amount)]
    if amount.text.isdecimal():  # bare digits may be any other number too
        lexemes += words_of(amount.text)
    return tsquery_of(lexemes)


def _word_terms(text: str, *, has_literals: bool) -> list[Term]:
    """Without stop words, unless the query has nothing else."""
    words = list(dict.fromkeys(words_of(text)))[:MAX_TERMS]
    stems = _stems(words)
    language = language_of(text) or DEFAULT_LANGUAGE
    wanted = [word for word in words if language in stems[word]]
    if not wanted and not has_literals:
        wanted = words
    capitalised = _capitalised_words(text)
    return [_word_term(word, stems[word], literal=word in capitalised) for word in wanted]


def _capitalised_words(text: str) -> list[str]:
    """Apart from the first, which any sentence capitalises."""
    written = [word for word in text.split()[1:] if not word.islower()]
    return words_of(" ".join(written))


def _word_term(word: str, stems: dict[str, str], *, literal: bool) -> Term:
    exact = [word, f"={word}"]
    other_forms = []
    in_compounds = []
    for language, stem in stems.items():
        other_forms.append(f"{language}~{stem}")
        if language in COMPOUNDING and len(word) >= SHORTEST_PART:
            in_compounds.append(f"{language}+{stem}")
    return Term(
        exact=tsquery_of(exact),
        stemmed=tsquery_of(exact + other_forms),
        loose=tsquery_of(exact + other_forms + in_compounds),
        literal=literal,
        word=word,
    )


def _stems(words: list[str]) -> dict[str, dict[str, str]]:
    """By word and language. A language's stop words have none.

    A query is too short to tell its language by, so each word is stemmed in all of them.
    """
    stems = {word: _stemmed.get(word, {}) for word in words}
    if new := [word for word in words if not stems[word]]:
        found = rows(
            "SELECT word, name, unnest(tsvector_to_array(to_tsvector(name::regconfig, word))) "
            "FROM unnest(%s::text[]) word, unnest(%s::text[]) name",
            [new, list(LANGUAGES)],
        )
        for word, language, stem in found:
            stems[word][language] = stem
        if len(_stemmed) > REMEMBERED:
            _stemmed.clear()
        _stemmed.update(stems)
    return stems


def tsquery_of(lexemes: Iterable[str], operator: str = _OR) -> str:
    quoted = []
    for lexeme in lexemes:
        escaped = lexeme.replace("\\", "\\\\").replace("'", "''")
        quoted.append(f"'{escaped}'")
    return operator.join(quoted)
