"""Amounts in any spelling: 4.200,00, 4,200.00, 4 200 €, € 4.200,-, CHF 4'200.50, € 4,2k

An amount is read whole, or has a second reading that makes the checks doubt it, or is left out.
"""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal

from stdnum import iban as stdnum_iban
from stdnum.exceptions import InvalidComponent, ValidationError

from brain.common.text import lowered
from brain.language.currencies import Sign, signs_in
from brain.language.currencies import currencies_in as currencies_in
from brain.language.currencies import currency_typed as currency_typed
from brain.language.lexicon import AMOUNTS, NUMBERS, PERIODS, either, vocabulary_of
from brain.language.locales import month_numbers
from brain.language.multipliers import HUNDREDTH, SPACE, Multiplier, multiplier_at
from brain.language.numerals import number_of, pieces_of

CENT = Decimal("0.01")
LARGEST_EVERYDAY_NUMBER = 12
_KELVIN = re.compile(r"\d{4} ?K")
_UNIT_SYMBOLS = r"[mck]?m[²³12]?|kg|g|m?l|kwh?|wp?|v|[kmg]b|m?s|x|h|bar"
_UNIT = re.compile(rf" ?(?:%|°|(?:{_UNIT_SYMBOLS}|{either(AMOUNTS.units)})(?!\w))", re.IGNORECASE)
_RATE = re.compile(
    rf"(?<![\d.,])(\d\d?(?:[.,]\d\d?)?) ?(?:%|{either(AMOUNTS.percent)})", re.IGNORECASE
)
IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_CURRENCY = r"\x01\x02*+"
_AMOUNT = re.compile(
    r"(?:(?<![\w\x01\x02])(?P<minus>[-−–]|− ))?"
    rf"(?:(?P<before>{_CURRENCY})[ \u00a0\u202f]*(?P<minus2>[-−–] ?)?)?"
    r"(?<!\d)(?<!\d[.,'’])"
    r"(?P<number>[1-9]\d{0,2}(?P<gap>[.,'’ \u00a0\u202f\u2009])\d{3}(?:(?P=gap)\d{3})*"
    r"(?:(?!(?P=gap))[.,]\d\d?)?|\d+(?:[.,]\d+)?)(?!\d|[.,]\d)"
    r"(?P<dash>[.,][-–—=]+)?"
    # In "1 € 399,00" the sign belongs to the second number.
    rf"(?(before)|(?:[ \u00a0\u202f]?(?P<after>{_CURRENCY})(?! ?-?\d+[.,](?:\d\d|-)))?)"
)
_SIGN_AFTER_MULTIPLIER = re.compile(
    rf"\.?{SPACE}?{either(AMOUNTS.before_currency)}?(?P<sign>{_CURRENCY})(?P<price> ?-?\d)?",
    re.IGNORECASE,
)
_AND = either(NUMBERS.joiners)
_AND_A_PART = re.compile(
    rf" ?(?:[½¼¾⅓⅔]|[123]/[234]\b|{_AND} (?:\w+ )?{either(*NUMBERS.parts.values())}\b)",
    re.IGNORECASE,
)
_AND_CENTS_IN_WORDS = re.compile(
    rf" (?:{_AND} )?(?:{either(*NUMBERS.counts.values())}[a-zëéü-]* ){{1,2}}"
    rf"{either(AMOUNTS.hundredths)}\b",
    re.IGNORECASE,
)
# Or litres, or a credit on a statement.
_LAKH_OR_CRORE = re.compile(r" ?(?:L|[Cc]r)\b")
_RAISED_CENTS = re.compile("[⁰¹²³⁴-⁹]{2}")
_ADDS = re.compile(rf"{SPACE}?|,? {_AND} ", re.IGNORECASE)
_RANGE = re.compile(rf" ?[-–—/] ?| (?:à|{either(PERIODS.up_to, NUMBERS.joiners)}) ", re.IGNORECASE)
_TIME = re.compile(
    either(PERIODS.days, PERIODS.weeks, PERIODS.months, PERIODS.years, PERIODS.working_days)
)
_NEXT_WORD = re.compile(rf"\.?{SPACE}?([^\W\d_]+)")
_CLAUSE_END = re.compile(r" *(?:[,;:!?)\r\n]|\.(?!\d)|$)")


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    text: str
    value: Decimal  # never negative
    negative: bool
    currency: str
    money: bool  # by its sign or its cents; else it may be any number
    other: Decimal | None = None  # a second reading that nothing rules out


def cents(value: Decimal) -> Decimal:
    return value.quantize(CENT, ROUND_HALF_UP)


def money(value: Decimal, currency: str = "") -> str:
    return f"{currency} {value:,.2f}".strip()


def _masked(text: str) -> tuple[str, dict[int, Sign]]:
    """The text with each currency as `_CURRENCY` finds it, and the currencies by their start."""
    pieces, signs, at = [], {}, 0
    text = re.sub("[\x01\x02]", " ", text)
    for sign in signs_in(text):
        pieces += [text[at : sign.start], "\x01".ljust(sign.end - sign.start, "\x02")]
        signs[sign.start], at = sign, sign.end
    return "".join(pieces) + text[at:], signs


def decimal_mark(text: str, language: str) -> str:
    """How this document writes cents: by its clear amounts, else its language. May be blank."""
    marks = set()
    for match in _AMOUNT.finditer(_masked(text)[0]):
        is_clear = match["before"] or match["after"] or match["gap"]
        if is_clear and (ending := re.search(r"([.,])\d\d$", match["number"])):
            marks.add(ending[1])
    if len(marks) == 1:
        return marks.pop()
    if marks or not language:
        return ""
    return vocabulary_of(language).decimal_mark


def amounts_in(text: str, mark: str = "") -> list[Amount]:
    """Every number that is not a measure or part of a code. `mark` is the decimal mark."""
    readings, at = [], 0
    masked, signs = _masked(text)
    while match := _AMOUNT.search(masked, at):
        at = match.end()
        if _is_count_and_price(match, mark):
            at = match.end("gap")
        elif reading := _reading(match, text, signs, mark):
            readings.append(reading)
            at = reading.amount.end

    joined: list[_Reading] = []
    for reading in readings:
        if joined:
            joined += _side_by_side(joined.pop(), reading, text)
        else:
            joined.append(reading)
    return [each.amount for each in joined if each.is_whole and not _goes_on(each, masked)]


@dataclass(frozen=True)
class _Reading:
    """An amount before its neighbours are looked at."""

    amount: Amount
    sign: Sign | None
    times: Decimal = Decimal(1)  # what its number has been multiplied with
    is_whole: bool = True  # else it is a piece of an amount that is not understood


def _reading(match: re.Match[str], text: str, signs: dict[int, Sign], mark: str) -> _Reading | None:
    """None if the number is no amount."""
    masked, (start, end) = match.string, match.span()
    sign = signs.get(match.start("before")) or signs.get(match.start("after"))
    # In "€ 1.210,00 Mille Fleurs" the figures say all.
    is_complete = match["after"] or (match["gap"] and re.search(r"[.,]\d\d$", match["number"]))
    multiplier = None if is_complete else multiplier_at(masked, end)
    if multiplier and not sign:
        behind = _SIGN_AFTER_MULTIPLIER.match(masked, multiplier.end)
        # In "12 m € 45" the sign belongs to the second number.
        if behind and not behind["price"]:
            sign = signs[behind.start("sign")]
            multiplier = _before_a_sign(multiplier, masked[end : multiplier.end], behind.end())
    elif multiplier and masked[end].isalpha():  # £2m
        multiplier = replace(multiplier, is_sure=True)

    if multiplier and not sign and not multiplier.is_sure and multiplier.end - end <= 3:
        multiplier = None  # "12 m", or the house at "12b"
    if not sign and _is_something_else(match, multiplier):
        return None
    amount = _amount(match, text[start:end], sign, mark)
    reading = _Reading(amount, sign)
    if sign and sign.times > 1:
        reading = _multiplied(reading, Multiplier(end, Decimal(sign.times), is_sure=True), text)
    if multiplier:
        reading = _multiplied(reading, multiplier, text)
    return reading


def _before_a_sign(multiplier: Multiplier, word: str, end: int) -> Multiplier:
    """A currency settles "2 M euros".

    It leaves "12 m €" open, which may be a length, and "5 mil euros", which is 5,000 in Spanish.
    """
    stays_open = word in (" m", " mm") or word.lower() == " mil"
    return Multiplier(end, multiplier.times, multiplier.is_sure or not stays_open)


def _multiplied(reading: _Reading, multiplier: Multiplier, text: str) -> _Reading:
    amount, times = reading.amount, multiplier.times
    # "€ 0,50 cent" means fifty cents, and "2 cents euros" two hundred.
    if not multiplier.is_sure or (times == HUNDREDTH and reading.sign):
        return replace(reading, amount=replace(amount, other=amount.value * times))
    amount = replace(
        amount,
        end=multiplier.end,
        text=text[amount.start : multiplier.end],
        value=amount.value * times,
        other=amount.other and amount.other * times,
        money=bool(reading.sign) or times == HUNDREDTH,
    )
    ends_a_fraction = re.fullmatch(r"\d/", text[max(amount.start - 2, 0) : amount.start])
    return _Reading(amount, reading.sign, reading.times * times, is_whole=not ends_a_fraction)


def _side_by_side(first: _Reading, second: _Reading, text: str) -> list[_Reading]:
    """Two numbers may be one amount, or share a multiplier."""
    left, right = first.amount, second.amount
    between = text[left.end : right.start]
    if right.negative and not between:  # the dash of a range
        between = "-"
    has_own_sign = second.sign is not None and second.sign.start <= right.start
    if _ADDS.fullmatch(between) and not has_own_sign:
        if first.times > 1 and right.value < first.times and not _counts_time(text, right.end):
            # "2 million 500 thousand"
            return [replace(first, is_whole=False), replace(second, is_whole=False)]
        if first.sign and first.times == 1 and left.value % 1 == 0:
            if second.times == HUNDREDTH and right.value < 1:  # 12 euros and 50 cents
                return [_with_cents(first, right.value, right.end, text)]
            has_two_figures = re.fullmatch(r"\d\d", right.text)
            if has_two_figures and not between.strip():
                return _with_two_figures(first, second, text)
            if has_two_figures and _CLAUSE_END.match(text, right.end):  # 12 euro en 50
                unclear = replace(left, other=left.value + right.value * HUNDREDTH)
                return [replace(first, amount=unclear), second]
            shares_the_sign = first.sign.end == left.end and between == " " and not second.sign
            if shares_the_sign and left.value < 100 and not _counts_time(text, right.end):
                # "1 € 399" may be a count and a price.
                return [replace(first, amount=replace(left, other=right.value)), second]
    is_lower_bound = first.times == 1 and left.value * second.times < right.value
    if second.times > 1 and is_lower_bound and _RANGE.fullmatch(between):  # € 2 to 3 million
        unclear = replace(left, value=left.value * second.times, other=left.value)
        return [replace(first, amount=unclear), second]
    return [first, second]


def _with_cents(reading: _Reading, part: Decimal, end: int, text: str) -> _Reading:
    amount = reading.amount
    # In "1.250 euro 50" the dot can only group thousands.
    whole = replace(
        amount, end=end, text=text[amount.start : end], value=amount.value + part, other=None
    )
    return replace(reading, amount=whole)


def _with_two_figures(first: _Reading, second: _Reading, text: str) -> list[_Reading]:
    """ "12 euro 50" is one amount. "12 € 50" may also be a count and a price."""
    left, right, sign = first.amount, second.amount, first.sign
    if not sign or _counts_time(text, right.end) or re.search(r"[.,](?:\d\d?\b|-)", left.text):
        return [first, second]
    part = right.value * HUNDREDTH
    ends_a_clause = _CLAUSE_END.match(text, right.end)
    if sign.end != left.end:  # "€ 12 50 tiles" is a price and a count
        if ends_a_clause and part:
            first = replace(first, amount=replace(left, other=left.value + part))
        return [first, second]
    spelt = text[sign.start : sign.end]
    is_a_name = spelt.isalpha() and not spelt.isupper()
    is_tight = left.end == right.start and text[sign.start - 1].isdecimal()  # 12€50
    if is_tight or (is_a_name and ends_a_clause):
        return [_with_cents(first, part, right.end, text)]
    return [
        replace(first, amount=replace(left, value=left.value + part, other=left.value)),
        replace(second, amount=replace(right, other=part)),
    ]


def _counts_time(text: str, at: int) -> bool:
    """Whether the number that ends there is a day of a month, or the length of a period."""
    word = _NEXT_WORD.match(text, at)
    return bool(word and (lowered(word[1]) in month_numbers() or _TIME.fullmatch(lowered(word[1]))))


def _goes_on(reading: _Reading, masked: str) -> bool:
    """Whether the rest of it is no plain figure: "2½ million", "12 euro vijftig"."""
    end = reading.amount.end
    if part := _AND_A_PART.match(masked, end):
        is_money = reading.sign and _CLAUSE_END.match(masked, part.end())  # € 12½
        return bool(is_money or reading.times > 1 or multiplier_at(masked, part.end()))
    if reading.times > 1 and masked[end : end + 1].isdecimal():  # 1k5
        return True
    if reading.sign and reading.sign.code == "INR" and _LAKH_OR_CRORE.match(masked, end):
        return True
    if reading.sign and _RAISED_CENTS.match(masked, end):
        return True
    if reading.sign and _AND_CENTS_IN_WORDS.match(masked, end):
        return True
    ends_in_a_word = reading.times > 1 or (reading.sign and reading.sign.end == end)
    if not ends_in_a_word or not masked.startswith(" ", end):
        return False
    word = _NEXT_WORD.match(masked, end)
    if not word or _counts_time(masked, word.end()):
        return False
    # Small numbers are too often other words: "ten name van", "een".
    return (number_of(pieces_of(lowered(word[1]))) or 0) > LARGEST_EVERYDAY_NUMBER


def _is_count_and_price(match: re.Match[str], mark: str) -> bool:
    """ "2 500,00" is two columns in a document that otherwise writes 2.500,00."""
    if match["gap"] != " " or match["before"]:
        return False
    grouped = re.search(r"(?<![\d.,])\d{1,3}[.,'’]\d{3}[.,]\d\d\b", match.string)
    return bool(grouped) or (mark == "." and "." in match["number"] and not match["after"])


def _is_something_else(match: re.Match[str], multiplier: Multiplier | None) -> bool:
    """For a number without a currency."""
    before, after = match.string[max(match.start() - 2, 0) : match.start()], match.end()
    if re.search(r"(?:\w|\w[-/]|\d:|#)$", before):
        # The end of the range "45-50k" is an amount, and shows what its start means.
        return not (multiplier and multiplier.times > 1 and re.fullmatch(r"\d-", before))
    if multiplier:
        return bool(_KELVIN.fullmatch(match.string, match.start(), multiplier.end))
    goes_on = re.match(r"[^\W\d]{2}|[-/:x×]\d", match.string[after : after + 2])
    return bool(goes_on or _UNIT.match(match.string, after))


def _amount(match: re.Match[str], text: str, sign: Sign | None, mark: str) -> Amount:
    number, gap, other = match["number"], match["gap"], None
    value = Decimal((number.replace(gap, "") if gap else number).replace(",", "."))
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", number) and gap and not match["dash"]:
        fraction = Decimal(number.replace(",", "."))
        if mark == gap:  # "€ 4.200" in English prose by a Dutch writer, or a unit price
            value, other = (value, fraction) if sign else (fraction, None)
        elif not mark:
            other = fraction
    return Amount(
        *match.span(),
        text=text,
        value=value,
        negative=bool(match["minus"] or match["minus2"]),
        currency=sign.code if sign else "",
        money=bool(sign or match["dash"] or re.search(r"[.,]\d\d$", number)),
        other=other,
    )


def rates_in(text: str) -> list[Decimal]:
    return list(dict.fromkeys(Decimal(rate.replace(",", ".")) for rate in _RATE.findall(text)))


def amount_typed(text: str) -> Decimal:
    """One amount, as a person or an agent gives it. Raises ValueError."""
    found = amounts_in(text := text.strip())
    if len(found) != 1 or found[0].text != text:
        raise ValueError(f"“{text[:40]}” is not an amount. Write it like 4200.00")
    if found[0].other is not None or found[0].value != cents(min(found[0].value, Decimal(10**12))):
        raise ValueError(f"“{text[:40]}” is unclear or too large. Write it like 4200.00")
    return cents(-found[0].value if found[0].negative else found[0].value)


_NOT_PACKED = re.compile(r"[\W_]")


def packed(text: str) -> str:
    """A reference or an IBAN, for comparing."""
    return _NOT_PACKED.sub("", text).upper() if text else ""


def iban_is_valid(iban: str) -> bool:
    return stdnum_iban.is_valid(iban, check_country=False)


def iban_typed(text: str, *, check_digits: bool = True) -> str:
    """Packed. Raises ValueError. Without `check_digits`, only its country and form must be right.

    A country's own rules are not applied: their lists of banks go out of date.
    """
    iban = packed(text).removeprefix("IBAN")
    if not re.fullmatch(r"[A-Z]{2}\d\d[A-Z0-9]{8,30}", iban, re.ASCII):
        raise ValueError(f"“{text[:50]}” is not an IBAN")
    # With the right check digits, so that a wrong length is reported as such.
    mended = iban[:2] + stdnum_iban.calc_check_digits(iban) + iban[4:]
    try:
        stdnum_iban.validate(mended, check_country=False)
    except InvalidComponent:
        raise ValueError(f"“{text}” is not an IBAN: none starts with {iban[:2]}") from None
    except ValidationError:
        raise ValueError(
            f"“{text}” is not an IBAN: it has the wrong length or form for {iban[:2]}"
        ) from None
    if check_digits and not iban_is_valid(iban):
        raise ValueError(f"“{text}” fails the check digits of an IBAN, so it has a typing error")
    return iban


def iban_spaced(iban: str) -> str:
    return " ".join(iban[n : n + 4] for n in range(0, len(iban), 4))
