"""Reading one text as a quote, an invoice, a receipt, proof of payment or a contract."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal

from brain.language.amounts import packed
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.facts import IN, TRANSFERS
from proposals.extraction.rules import fields, parties, placing, prices, settlements, words
from proposals.extraction.rules.contracts import Agreement, advance_read, agreement_read
from proposals.extraction.rules.electronic import electronic_read
from proposals.extraction.rules.expected import (
    as_awaited,
    credit_in_a_sentence,
    expected_read,
    only_repeats,
)
from proposals.extraction.rules.figures import figures_of
from proposals.extraction.rules.items import items_of
from proposals.extraction.rules.paid import is_receipt, paid_of
from proposals.extraction.rules.paper import Paper, passages_of
from proposals.extraction.rules.payments import payment_read, refund_read
from proposals.extraction.rules.rows import Sheet
from proposals.extraction.rules.splitting import documents_in
from proposals.extraction.rules.statements import is_statement, statement_read
from proposals.extraction.rules.tense import says_money_came
from proposals.extraction.rules.totals import Total, as_total, total_of, with_vat_settled

HEADING = 8  # rows
# The amounts of tables and calendars mean nothing without their columns. A chatbot's bind nobody.
_UNREAD_KINDS = ("calendar", "csv", "chatgpt", "claude")


@dataclass
class Found:
    papers: list[Paper] = field(default_factory=list)
    agreements: list[Agreement] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.papers or self.agreements)


def sheet_read(book: Book, sheet: Sheet) -> Found:
    if not sheet.rows or sheet.source.kind in _UNREAD_KINDS or _has_no_money(sheet):
        return Found()
    if is_statement(sheet):
        return Found(statement_read(book, sheet))
    found = Found()
    for document in documents_in(sheet):
        paper, agreement = _document_read(book, document)
        found.papers += [paper] if paper else []
        found.agreements += [agreement] if agreement else []
    return found


def _has_no_money(sheet: Sheet) -> bool:
    """Such as a payslip, by its heading. A bill or a contract may point to its terms there."""
    if words.NOT_A_BILL.search(sheet.low) and fields.kind_of(sheet) != "quote":
        return True
    if len(set(words.PAYROLL.findall(sheet.low))) > 2:
        return not fields.titled_number_of(sheet, *words.KINDS.values())[0]
    clauses = [row for row in sheet.rows if words.CLAUSE.match(row.low)]
    if len(clauses) > 2 and sheet.household and not parties.names_the_household(sheet):
        return True  # terms for anyone
    for row in sheet.rows[:HEADING]:
        said = words.NO_MONEY.search(row.low)
        if not said or row.money or row.text.endswith("."):
            continue
        is_a_title = any(start <= said.start() < start + 20 for start, _ in row.cells())
        if is_a_title and not fields.titled_number_of(sheet, *words.KINDS.values())[0]:
            return True
    return False


def _document_read(book: Book, sheet: Sheet) -> tuple[Paper | None, Agreement | None]:
    side = parties.side_of(sheet)
    invoiced = placing.invoiced_by(book, sheet, side.party)
    data = sheet.notation.reading.meta.get("invoice", {"agrees_with_page": False})
    if data.get("agrees_with_page", True) and (embedded := electronic_read(book, sheet, data)):
        return embedded, None
    if not sheet.is_message and _is_titled(sheet, words.ADVICE):
        advice = expected_read(book, sheet) or payment_read(book, sheet)
        if advice and placing.entries_of(book, advice.party):
            return advice, None
    is_a_job = placing.is_quoted(placing.entries_of(book, side.party))
    if not is_a_job and (total := settlements.settled_total(sheet, invoiced)):
        return _settlement(sheet, total), advance_read(book, sheet, side)
    kind = fields.kind_of(sheet)
    if kind == "reminder" and not sheet.is_message:
        return None, None
    contract = placing.contract_meant(book, sheet, side.party)
    if kind != "credit" and (credit := credit_in_a_sentence(book, sheet, side.party)):
        paper: Paper | None = _document(sheet, "credit", as_total(credit))
    else:
        paper = _paper(book, sheet, kind, invoiced)
    if paper and only_repeats(book, paper):
        return expected_read(book, sheet), None
    if paper and paper.kind in TRANSFERS:
        paper = as_awaited(book, paper)
        is_unknown = not placing.entries_of(book, paper.party)
        if is_unknown and (agreement := agreement_read(book, sheet)):
            return None, agreement  # a welcome, with its first payment
    if contract:
        paper = _under_contract(sheet, kind, paper, contract)
    if paper and _is_surely_one(paper):
        is_periodic = contract or settlements.is_titled_so(sheet)
        is_a_bill = paper.kind in ("invoice", "credit") and is_periodic
        return paper, advance_read(book, sheet, side) if is_a_bill else None
    is_an_offer = kind == "quote" and not words.CONCLUDED.search(sheet.rows[0].low)
    if is_an_offer and not sheet.is_message:
        return paper, None
    if agreement := agreement_read(book, sheet):
        return None, agreement
    return paper or expected_read(book, sheet), None


def _is_titled(sheet: Sheet, title: re.Pattern[str]) -> bool:
    """A bill's tear-off slip has such a title too, but at its foot."""
    for row in sheet.rows[: HEADING // 2]:
        if any(title.match(row.low[start:end]) for start, end in row.cells()):
            return True
    return False


def _under_contract(
    sheet: Sheet, kind: str, paper: Paper | None, contract: Contract
) -> Paper | None:
    """Its bills need no number, and a receipt without one is for a debit."""
    if paper is None and kind == "invoice" and not words.UNPAID.search(sheet.low):
        total = total_of(sheet, kind, ())
        if total and total.figure and not words.CHANGES.search(sheet.low):
            bill = _document(sheet, "credit" if total.negative else kind, total)
            return replace(bill, target=contract.entry)
    if paper is None or paper.kind != "invoice" or paper.paid != paper.total.value:
        return paper
    is_numbered = fields.titled_number_of(sheet, words.KINDS["invoice"], words.RECEIPT)[0]
    if is_numbered or all(price.amount != paper.paid for price in contract.prices):
        return paper
    total = Total(None, paper.paid, currency=paper.total.currency)
    return replace(paper, kind="payment", total=total, paid=None, items=[], reference="")


def _is_surely_one(paper: Paper) -> bool:
    """A contract speaks of invoices and payments too, but has no number for them."""
    if paper.kind in ("payment", "refund"):
        return (
            paper.sheet.is_message
            and not words.CHANGES.search(paper.sheet.low)
            and (
                not words.CONCLUDED.search(paper.sheet.rows[0].low)
                or words.ABOUT_MONEY.search(paper.sheet.rows[0].low) is not None
            )
        )
    titles = (words.KINDS[paper.kind], words.RECEIPT)
    return bool(fields.titled_number_of(paper.sheet, *titles)[0] or paper.paid)


def _paper(book: Book, sheet: Sheet, kind: str, invoiced: Collection[Decimal]) -> Paper | None:
    if kind == "reminder" or (sheet.is_message and words.UNPAID.search(sheet.low)):
        return None
    if _lists_invoices(sheet):
        return payment_read(book, sheet)
    total = total_of(sheet, kind, invoiced)
    is_bill = kind in ("invoice", "quote", "credit") and total and not sheet.is_message
    if not is_bill and not _is_a_credit_note(sheet, kind) and (paper := refund_read(book, sheet)):
        return paper
    if total and is_receipt(sheet, kind, total):
        return _document(sheet, "invoice", total, receipt=True)
    if not is_bill and not _is_a_credit_note(sheet, kind):
        if paper := payment_read(book, sheet):
            return paper
        if sheet.stating(words.CAME_IN):
            return None
    if kind == "other" or sheet.source.kind == "whatsapp":
        return None
    if not kind and not sheet.is_message and total and _asks_by_a_day(sheet, total):
        return _document(sheet, "invoice", total)
    if sheet.is_message or not kind:
        return _in_a_message(sheet, kind, total, invoiced)
    number = fields.number_of(sheet, words.KINDS[kind])[0]
    is_formal = fields.date_of(sheet)[0] or len(number) > 3
    if not (total := total or (_in_prose(sheet, kind, invoiced) if is_formal else None)):
        return None
    if kind == "quote" and _recurs(total):
        return None
    if kind == "invoice" and not _behaves_as_a_bill(sheet, total):
        return None
    return _document(sheet, "credit" if total.negative and kind == "invoice" else kind, total)


def _behaves_as_a_bill(sheet: Sheet, total: Total) -> bool:
    """The word alone is on many papers. A bill has a number or VAT, or speaks of its payment."""
    if total.vat or total.negative or fields.titled_number_of(sheet, words.KINDS["invoice"])[0]:
        return True
    signs = (words.PAYABLE, words.DUE, words.DIRECT_DEBIT, words.PAID_ON_ORDER)
    if any(sign.search(sheet.low) for sign in signs) or fields.iban_of(sheet)[0]:
        return True
    label = total.figure.label if total.figure else ""
    return bool(words.TOTAL.search(label))


def _lists_invoices(sheet: Sheet) -> bool:
    """A firm's statement of the bills that it has sent."""
    heading = [row for row in sheet.rows[:HEADING] if len(row.text) < 50 and not row.money]
    if not any(words.ACCOUNT.search(row.low) for row in heading):
        return False
    listed = [row for row in sheet.matching(words.KINDS["invoice"]) if row.money]
    listed = [row for row in listed if re.search(r"\d{3}", row.text[: row.money[0].start])]
    own = fields.titled_number_of(sheet, words.KINDS["invoice"])[1]
    return bool(listed) and set(own) <= set(listed)


def _asks_by_a_day(sheet: Sheet, total: Total) -> bool:
    """An amount to pay and a deadline make a bill, whatever it calls itself."""
    asks = any(words.PAYABLE.search(row.low) for row in sheet.rows if row.money)
    if not asks or total.negative:
        return False
    if total.figure and words.NEW_CHARGES.search(total.figure.label):
        return True  # whatever it says of what earlier bills left unpaid
    if _recurs(total) or words.UNPAID.search(sheet.low):
        return False
    return fields.due_of(sheet, fields.date_of(sheet)[0])[0] is not None


def _is_a_credit_note(sheet: Sheet, kind: str) -> bool:
    """Word of a refund names one too, and German banks use its name for any money in."""
    return kind == "credit" and not (sheet.is_message and says_money_came(sheet))


def _recurs(total: Total) -> bool:
    """An offer of so much a month is no price for a work."""
    return bool(total.figure and prices.own_interval(total.figure))


def _settlement(sheet: Sheet, total: Total) -> Paper:
    paper = _document(sheet, "invoice", total)
    period_end, rows = settlements.period_end_of(sheet, paper.date)
    passages = [*paper.passages, *passages_of(*rows)]
    return replace(paper, is_settlement=True, period_end=period_end, passages=passages)


def _document(sheet: Sheet, kind: str, total: Total, *, receipt: bool = False) -> Paper:
    titles = [words.KINDS[kind]] + ([words.KINDS["invoice"]] if kind == "credit" else [])
    reference, rows = fields.number_of(
        sheet, *titles, *([words.RECEIPT, words.ORDER] if receipt else [])
    )
    date, dated = fields.date_of(sheet)
    if sheet.is_message and not set(dated) & set(rows):
        date, dated = sheet.source.date, []
    paid, said = (total.value, []) if receipt else paid_of(sheet, kind, total)
    owed = kind == "invoice" and (paid or 0) < total.value
    due, deadline = fields.due_of(sheet, date) if owed else (None, [])
    side = parties.side_of(sheet)
    has_account = kind != "credit" and not receipt and side.direction != IN
    iban, account = fields.iban_of(sheet) if has_account else ("", [])
    code, coded = fields.payment_reference_of(sheet) if owed else ("", [])
    if owed and not code and words.BROUGHT_FORWARD.search(sheet.low):
        # It asks for more than this invoice, so only a number can tie the bank's row to it.
        code, coded = fields.number_labelled(sheet, words.CUSTOMER_NUMBER)
    if packed(code) == packed(reference):
        code, coded = "", []
    return Paper(
        sheet,
        kind,
        total,
        party=side.party,
        direction=side.direction,
        reference=reference,
        date=date,
        due=due,
        iban=iban,
        payment_reference=code,
        paid=paid,
        items=[] if receipt else items_of(sheet, total, kind),
        passages=passages_of(*rows, *dated, *deadline, *total.rows, *account, *coded, *said),
    )


def _in_a_message(
    sheet: Sheet, kind: str, total: Total | None, invoiced: Collection[Decimal]
) -> Paper | None:
    """A price or a bill in the body of a message. It has to say what it is."""
    if sheet.affirming(words.ACCEPTING):
        return None
    if not kind and _is_a_bill_in_passing(sheet):
        kind = "invoice"
    if kind in ("invoice", "credit"):
        total = _in_prose(sheet, kind, invoiced) or total if kind == "credit" else total
        total = total or _in_prose(sheet, kind, invoiced)
        paper = total and _document(sheet, kind, total)
        return paper if paper and (paper.reference or kind == "credit") else None
    is_numbered = re.search(rf"{words.KINDS['quote'].pattern} \d", sheet.low)
    is_greeted = words.GREETING.search(sheet.low) or parties.names_the_household(sheet)
    # A mailing greets by name too, but has more than one phrase that sells.
    pitches = len({match[0] for match in words.SELLING.finditer(sheet.low)})
    if pitches > (1 if is_greeted else 0) and not is_numbered:
        return None
    if kind != "quote" and not _may_be_an_offer(sheet):
        return None
    # A firm that names a price says so, or says how it stands with VAT.
    offers = kind == "quote" or words.OFFER.search(sheet.low)
    taxed = [row for row in sheet.matching(words.VAT) if row.money or offers]
    is_binding = (
        words.KINDS["quote"].search(sheet.low)
        or words.VALIDITY.search(sheet.low)
        or any(row.money for row in sheet.matching(words.WITH_VAT))
    )
    is_named = len(set(words.TRADE.findall(sheet.low))) >= (1 if is_binding else 3)
    is_firm = total or kind == "quote" or is_named or words.NO_VAT.search(sheet.low)
    if not taxed and not (offers and is_firm):
        return None
    is_trade = words.KINDS["quote"].search(sheet.low) or words.TRADE.search(sheet.low)
    if not taxed and not is_trade:
        return None
    if total and any(f.value > 2 * total.value and not f.is_aside for f in figures_of(sheet)):
        total = None  # of an extra, or of a deposit
    total = total or _in_prose(sheet, "quote", invoiced)
    if total and not offers and not set(total.rows) & set(taxed):
        return None
    if not total or _recurs(total) or any(words.WISH.search(row.low) for row in total.rows):
        return None
    return _document(sheet, "quote", total)


def _is_a_bill_in_passing(sheet: Sheet) -> bool:
    """It has no title, but a sentence gives an invoice's number, and another a deadline."""
    is_numbered = fields.titled_number_of(sheet, words.KINDS["invoice"])[0]
    return bool(is_numbered and fields.due_of(sheet, sheet.source.date)[0])


def _may_be_an_offer(sheet: Sheet) -> bool:
    """Orders, refunds, bills and contracts name prices and VAT too."""
    if words.KINDS["quote"].search(sheet.low) or (sheet.is_message and _is_a_job(sheet)):
        return True
    if words.VALIDITY.search(sheet.low) and _is_a_job(sheet) and parties.names_the_household(sheet):
        return True  # a letter with a price, which needs no title
    others = (words.ORDER, words.RECEIPT, words.REFUND, words.CONTRACT, words.KINDS["invoice"])
    return sheet.is_message and not any(each.search(sheet.low) for each in others)


def _is_a_job(sheet: Sheet) -> bool:
    is_ordered = words.ORDER.search(sheet.rows[0].low) or sheet.stating(words.MOVED)
    return bool(words.OFFER.search(sheet.low) and words.TRADE.search(sheet.low) and not is_ordered)


def _in_prose(sheet: Sheet, kind: str, invoiced: Collection[Decimal]) -> Total | None:
    """Where nothing is labelled as a total: the largest amount that is not set aside."""
    figures = [f for f in figures_of(sheet) if f.value and not f.is_aside]
    figures = [f for f in figures if not words.WISH.search(f.label)]
    if kind == "credit":
        left = {a - b.value for a in invoiced for b in figures if b.value * 2 < a}
        figures = [f for f in figures if f.value not in (*invoiced, *left)]
        figures = [figure for figure in figures if figure.negative] or figures
        return as_total(max(figures, key=lambda f: f.value)) if 0 < len(figures) <= 3 else None
    qualified = [
        f for f in figures if f.is_net or words.WITH_VAT.search(f.label[-25:] + f.tail[:30])
    ]
    if not qualified and sum(len(figure.row.cells()) > 1 for figure in figures) > 1:
        return None  # the largest row of a table is not its total
    figures = qualified or figures
    figures.sort(key=lambda figure: figure.value, reverse=True)
    if len(figures) > 2 and figures[0].value == sum(each.value for each in figures[1:]):
        return with_vat_settled(sheet, figures[0])
    # Two prices of about one size are options, or an old and a new one.
    rivals = [f for f in figures[1:] if figures[0].value > f.value > figures[0].value * 2 / 3]
    rivals = [f for f in rivals if not f.is_net and not words.WITHOUT_VAT.match(f.tail.lstrip())]
    if not figures or any(not words.RESTATING.search(f.label) for f in rivals):
        return None
    return with_vat_settled(sheet, figures[0])
