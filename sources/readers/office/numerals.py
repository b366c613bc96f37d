"""The number of a clause, in the styles that lists have."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST = 3999  # in anything but digits
LATIN = "abcdefghijklmnopqrstuvwxyz"
CYRILLIC = "абвгдежзиклмнопрстуфхцчшщыэюя"


def numeral(number: int, first: str, repeats: bool = True) -> str:
    """`first` is how the style writes one: "1", "01", "a", "A", "i" or "I".

    After z and aa comes bb if the letter `repeats`, and else ab.
    """
    style = first.lower()
    if style == "i" and 0 < number <= _LARGEST:
        text = _roman(number)
    elif style in (LATIN[0], CYRILLIC[0]) and 0 < number <= _LARGEST:
        text = _letters(number, LATIN if style == LATIN[0] else CYRILLIC, repeats)
    else:
        text = str(number).zfill(2 if style.startswith("01") else 1)
    return text.upper() if first.isupper() else text


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        text += letters * count
    return text


def _letters(number: int, alphabet: str, repeats: bool) -> str:
    rounds, place = divmod(number - 1, len(alphabet))
    if repeats or not rounds:
        return alphabet[place] * (rounds + 1)
    return _letters(rounds, alphabet, repeats) + alphabet[place]
