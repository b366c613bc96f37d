"""Anthropic's list prices, in US dollars for a million tokens."""

from dataclasses import dataclass
from decimal import Decimal

CACHE_WRITE = Decimal("1.25")  # times the input price, for every model


@dataclass(frozen=True)
class Prices:
    input: str
    output: str
    cache_read: Decimal = Decimal("0.1")  # times the input price


# A name counts from its start, so that it may end in a date. The first match wins.
_BY_MODEL = {
    "claude-opus-5-6": Prices("4", "20", Decimal("0.05")),
    "claude-opus-5-5": Prices("4", "20", Decimal("0.05")),
    "claude-opus-5": Prices("5", "25"),
    "claude-sonnet-5": Prices("2", "10"),
    "claude-fable-5-1": Prices("10", "50", Decimal("0.025")),
    "claude-haiku-4-5": Prices("1", "5"),
}
_OTHERWISE = Prices("4", "20")


def prices_of(model: str) -> Prices:
    for name, prices in _BY_MODEL.items():
        if model.startswith(name):
            return prices
    return _OTHERWISE
