"""Contracts as Markdown for a model."""

import datetime
from collections.abc import Callable

from brain.language.amounts import money
from brain.ledger.asking import Answer
from brain.ledger.contract_text import outlook_of
from brain.ledger.contracts import ENDED, Contract, fixed_costs
from brain.ledger.facts import IN, Fact

CONTRACTS_PAGE = 15
EARLIER_PRICES = 5


def page_of(contracts: list[Contract], page: int, today: datetime.date) -> list[Contract]:
    """Those that have ended come last."""
    ordered = sorted(contracts, key=lambda each: each.state(today) == ENDED)
    return ordered[(page - 1) * CONTRACTS_PAGE : page * CONTRACTS_PAGE]


def fixed_rows(
    contracts: list[Contract], directions: tuple[str, ...], today: datetime.date
) -> list[str]:
    rows = []
    for direction in directions:
        label = "Fixed income" if direction == IN else "Fixed costs"
        for currency, each in fixed_costs(contracts, today, direction).items():
            a_month, a_year = money(each.a_month, currency), money(each.a_year, currency)
            rows.append(f"{label} today: {a_month} a month, {a_year} a year.")
    return rows


def contracts_rows(answer: Answer, shown: list[Contract], mark: Callable[[Fact], str]) -> list[str]:
    if not shown:
        return []
    note, today = answer.question.note, answer.book.today
    rows = ["Contracts:", *(contract_row(each, note, mark, today) for each in shown)]
    return rows + fixed_rows(answer.contracts, answer.question.directions, today)


def contract_row(
    contract: Contract, note: str, mark: Callable[[Fact], str], today: datetime.date
) -> str:
    fact = contract.fact
    price = contract.price_on(today)
    about = [
        fact.work,
        "income" * (fact.direction == IN),
        f"note {fact.note}" * (fact.note != note),
    ]
    named = f"{fact.name} ({', '.join(filter(None, about))})".removesuffix(" ()")
    cost = str(price)
    if price.every != "1 month":
        cost += f", which is {money(price.a_month, price.currency)} a month"
    if price is not contract.prices[0]:
        cost += f", since {price.since} {mark(price.fact)}"
    parts = [f"- {named} {mark(fact)}: {cost}"]
    earlier = contract.prices[: contract.prices.index(price)]
    parts += [f"before that {each}" for each in reversed(earlier[-EARLIER_PRICES:])]
    if contract.start and contract.start <= today:
        parts.append(f"started {contract.start}")
    # The papers that the sentences rest on, other than those that are marked already.
    basis = [contract.setter(name) for name in ("term", "renewal", "notice")]
    basis += [each.fact for each in contract.prices if each.since > today]
    others = {each.id: each for each in (*basis, contract.ending or fact) if each.id != fact.id}
    return " ".join(
        [f"{'; '.join(parts)}.", *outlook_of(contract, today), *map(mark, others.values())]
    )
