from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.models import Reading
from sources.passages import Haystack, highlighted

TEXT = (
    "De “inloop-\ndouche” kost €\u00a04.200,00 – dat is ’t ﬁjnste.\n"
    "> Wij starten\n> op 12 maart.\nKorting 181,50 voor 2 50 stuks. Het is onmogelijk."
)


def find(wanted, text=TEXT):
    return Haystack(Reading(text=text, pages=[0, 60])).find(wanted)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ('de "inloopdouche" kost', "De “inloop-\ndouche” kost"),
        ("€4.200,00 - dat is 't fijnste", "€\u00a04.200,00 – dat is ’t ﬁjnste"),
        ("  Wij starten op 12   maart. ", "Wij starten\n> op 12 maart."),
    ],
)
def test_it_forgives_whitespace_hyphenation_and_typography(wanted, found):
    passage = find(wanted)
    assert passage.text == found == TEXT[passage.start : passage.end]


@pytest.mark.parametrize(
    "wanted",
    [
        "4.300,00",
        "200,00",
        "kost € 4.2",
        "kost € 4",
        "2 maart",
        "-181,50",
        "250 stuks",
        "mogelijk",
        "",
        ". ",
    ],
)
def test_it_does_not_forgive_another_value_or_half_of_one(wanted):
    assert find(wanted) is None


@pytest.mark.parametrize("text", ["Credit: -250,00 EUR", "Total 1\u202f250,00 EUR", "1'250,00 EUR"])
def test_a_sign_or_thousands_cannot_be_left_off(text):
    assert find("250,00 EUR", text) is None
    assert find("250,00 EUR", "100-250,00 EUR")


def test_it_gives_the_page_and_skips_a_false_first_match():
    assert find("Korting").page == 2
    assert find("2 maart", "12 maart of 2 maart").start == 12


@given(st.lists(st.text("abÉß12.,-“'€", min_size=3, max_size=8), min_size=1), st.data())
def test_any_run_of_whole_words_is_found_however_it_is_wrapped(words, data):
    words = [f"xx{word}y" for word in words]
    first = data.draw(st.integers(0, len(words) - 1))
    assert find(" ".join(words[first : first + 3]), " \n".join(words))


def test_overlapping_highlights_keep_the_text_whole():
    pieces = highlighted("abcdef", [(1, 4, "x"), (3, 99, "y")])
    assert pieces == [("a", ""), ("bc", "x"), ("d", "x y"), ("ef", "y")]


@given(st.text("ab12 -\n>’ßﬁ\u00ad", max_size=60), st.integers(0, 60), st.integers(3, 12))
def test_a_text_is_searched_alike_in_blocks_of_any_size(text, start, length):
    reading, wanted = Reading(text=text), text[start : start + length]
    whole = Haystack(reading).find(wanted)
    with mock.patch("sources.passages.BLOCK", 1):
        assert Haystack(reading).find(wanted) == whole
