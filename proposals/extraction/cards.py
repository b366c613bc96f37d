"""A card as a model sends it with its proposal. What the source does not bear out is left off."""

import re
from dataclasses import replace
from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field

from brain.common.text import fold
from brain.language.amounts import amounts_in
from brain.language.dates import dates_in
from proposals.bundle import Bundle
from proposals.operations.schema import day
from sources.cards import SEARCHED, has_date
from sources.models import Card, DocumentType


class CardInput(BaseModel):
    """Names the source in lists and search. In the area's language."""

    model_config = ConfigDict(extra="ignore")

    title: str = Field("", description="Such as Invoice F-12. No party or date.")
    type: str = Field("", json_schema_extra={"enum": list(DocumentType.values)})
    party: str = ""
    date: str = Field("", description="YYYY-MM-DD, as printed on it.")
    summary: str = Field("", description="Two lines: what it says, naming its things and people.")


def card_checked(bundle: Bundle, sent: CardInput) -> tuple[Card, list[str]]:
    """Also returns what was left off, and why. A faulty card is not worth another request."""
    card = Card(sent.title, _type(sent.type), sent.party, summary=sent.summary)
    faults = []
    try:
        date = day(sent.date)
    except ValueError as error:
        date = None
        faults.append(f"its date, as {error}")
    if date and not has_date(bundle.source, date):
        faults.append(f"its date, as the source does not have {date}")
    else:
        card = replace(card, date=date)
    for name in ("title", "summary"):
        if stray := _not_in_source(bundle, getattr(card, name)):
            faults.append(f"its {name}, as the source does not have {stray}")
            card = replace(card, **{name: ""})  # type: ignore[arg-type]
    return card, faults


def _type(sent: str) -> str:
    for value, label in DocumentType.choices:
        if fold(sent.strip()) in (value, fold(str(label))):
            return value
    return DocumentType.OTHER if sent.strip() else ""


def _not_in_source(bundle: Bundle, text: str) -> str:
    """The first amount or full date that is the model's own. Search would show it as a fact."""
    money = [each for each in amounts_in(text) if each.money]
    # A time such as 07.30 looks like an amount.
    if money := [each for each in money if not _stands_as_written(bundle, each.text)]:
        known = _amounts(bundle)
        for amount in money:
            if amount.value not in known and amount.other not in known:
                return text[amount.start : amount.end]
    for written in dates_in(text):
        days = written.dates(None)
        if days and not any(has_date(bundle.source, each) for each in days):
            return text[written.start : written.end]
    return ""


def _stands_as_written(bundle: Bundle, figure: str) -> bool:
    whole = re.compile(rf"(?<![\d.,]){re.escape(figure)}(?![.,]?\d)")
    return any(whole.search(text[:SEARCHED]) for text in bundle.texts)


def _amounts(bundle: Bundle) -> set[Decimal]:
    known = set()
    for notation in bundle.notations.values():
        for amount in amounts_in(notation.reading.text[:SEARCHED], notation.decimal_mark):
            known.add(amount.value)
            if amount.other is not None:
                known.add(amount.other)
    return known
