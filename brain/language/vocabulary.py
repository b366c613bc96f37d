"""What a language's module has to say: the groups of words, and what each is for.

A word is a regular expression without capturing groups, unless its group is called plain. It is
matched against text without case and accents, unless its group says otherwise: "März" is "marz",
and "ß" is "s". Most words on a paper match from the start of a word, so "fallig" finds
"Fälligkeit"; end one with `\\b` if it must be whole. Brackets in an example mark the word.

Any group may be left out, and then matches nothing. The words of all languages are tried on every
text, since one text often mixes them. So leave out a word that misleads in another language.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Words = tuple[str, ...]


@dataclass(frozen=True)
class DateWords:
    """Dates that are written out. Babel gives the names of months and weekdays."""

    # Plain. Further spellings, by the month's number.
    months: Mapping[int, Words] = field(default_factory=dict)
    # Plain. A month's first three or four letters count as its name, except these.
    not_months: Words = ()
    # Plain. Further names, with 0 for Monday.
    weekdays: Mapping[int, Words] = field(default_factory=dict)
    after_weekday: Words = ()  # Tuesday [the] 17th of March
    day_endings: Words = ()  # 17[th] March
    before_month: Words = ()  # 17th [of] March
    before_year: Words = ()  # 17 marzo [de] 2026
    until: Words = ()  # 12 [to] 27 March
    not_after_date: Words = ()  # 3-4 [day]s is no date


@dataclass(frozen=True)
class AgendaWords:
    """Times of day, and things to do. Whole words."""

    before_time: Words = ()  # [at] 9
    within_time: Words = ()  # 14[h]40
    after_time: Words = ()  # 9 [o'clock]
    task_sections: Words = ()  # Plain. The headings and keys of sections that hold tasks.
    to_do: Words = ()  # I [have to] call the school
    deadline: Words = ()  # [by] Friday
    before_day: Words = ()  # The dentist [is] [on] Friday
    warranty: Words = ()  # Found inside a date's subject.


@dataclass(frozen=True)
class RelativeDayWords:
    """Days that are counted from when something was said."""

    day_before_yesterday: Words = ()
    yesterday: Words = ()
    # Only in texts of this language, since it means something else in others.
    own_yesterday: Words = ()
    today: Words = ()
    tomorrow: Words = ()
    not_before_tomorrow: Words = ()  # Plain. "[Guten] Morgen" is a greeting.
    day_after_tomorrow: Words = ()
    in_a_fortnight: Words = ()
    last_week: Words = ()
    this_week: Words = ()
    next_week: Words = ()
    week_after_next: Words = ()
    a_week_later: Words = ()  # dinsdag [over een week]
    last: Words = ()  # [last] Tuesday
    coming: Words = ()  # [this coming] Tuesday
    next: Words = ()  # [next] Tuesday
    on: Words = ()  # next week [on] Tuesday
    of: Words = ()  # Tuesday [of] next week
    weekday_endings: Words = ()  # dinsdag[ochtend]
    before_lone_day: Words = ()  # on [the] 17th
    lone_day_endings: Words = ()  # on the 17[th]
    week_number: Words = ()  # [week] 12


@dataclass(frozen=True)
class NumberWords:
    """The pieces of numbers that are written out. All are plain."""

    # Up to twenty, the tens, a hundred and a thousand. The rest is put together from these.
    counts: Mapping[int, Words] = field(default_factory=dict)
    articles: Words = ()  # [a] year
    parts: Mapping[int, Words] = field(default_factory=dict)  # By how many make a whole: [half]
    one_and_a_half: Words = ()
    joiners: Words = ()  # two [and] a half
    of: Words = ()  # a quarter [of] a year


@dataclass(frozen=True)
class PeriodWords:
    """Lengths of time, such as "two weeks"."""

    days: Words = ()
    weeks: Words = ()
    fortnights: Words = ()
    months: Words = ()
    quarters: Words = ()
    semesters: Words = ()
    years: Words = ()
    whole: Words = ()  # Beside a unit, and changing nothing: 14 [calendar] days
    working_days: Words = ()  # They give no period, since holidays differ.
    within: Words = ()  # [within] 14 days
    before: Words = ()  # 2 weeks [before]
    after: Words = ()  # 2 weeks [after]
    ago: Words = ()  # 2 weeks [ago]
    ago_in_front: Words = ()  # [il y a] 2 semaines
    up_to: Words = ()  # 2 [to] 3 weeks
    between: Words = ()  # [between] 2 and 3 weeks
    minus: Words = ()  # a year [less] a day
    some: Words = ()  # 2 years and [a few] months
    how_often: Words = ()  # [twice] a year
    each: Words = ()  # [per] month
    # By period, the words that say that something comes back so often: [monthly], [annual] premium
    recurring: Mapping[str, Words] = field(default_factory=dict)


@dataclass(frozen=True)
class TermWords:
    """What a period counts from. Whole words."""

    net: Words = ()  # These change nothing: 14 days [net] after delivery
    links: Words = ()  # Right after the period: 14 days [after] delivery
    fillers: Words = ()  # 14 days from [the] [date] [of] [this] invoice
    paper: Words = ()  # The paper itself, or its day: 14 days after [invoice]
    # Of the paper, unless something else follows: 14 days after [receipt] (of the goods)
    moments: Words = ()
    # What may follow a moment and leave it the paper's: 14 days after receipt [into] our account
    asides: Words = ()
    after: Words = ()  # Anywhere in the sentence: [after] the survey, pay in 14 days
    upon: Words = ()  # Anywhere in the sentence, before an event: [on] delivery, pay in 14 days
    events: Words = ()  # on [delivery]
    month_end: Words = ()  # 30 days [end of month]


@dataclass(frozen=True)
class AmountWords:
    """What stands beside a number. Matched in any case, with accents."""

    # Codes. The last word of Babel's name for each counts: "dollars" of "US dollars".
    currencies: Words = ()
    currency_spellings: Mapping[str, Words] = field(default_factory=dict)  # Further names, by code.
    # By code, without case or accents: what shows the country of a paper that writes a bare $.
    currency_homes: Mapping[str, Words] = field(default_factory=dict)
    currency_labels: Words = ()  # [Currency]: MYR
    # Plain, without accents. Names of currencies that count only after a large number.
    everyday_currencies: Words = ()
    not_currencies: Words = ()  # Names of currencies that are other words too often to count.
    # A number before one of these is a measure. Symbols such as "kg" are known already.
    units: Words = ()
    percent: Words = ()
    # Whole words, by what they multiply with: 1.2 [million]
    multipliers: Mapping[int, Words] = field(default_factory=dict)
    # Those that are also measures or other words. They count for sure only in "£2[m]".
    unsure_multipliers: Mapping[int, Words] = field(default_factory=dict)
    # Plain, in this case only. Joined to a currency's code or sign: [T]EUR, [k]€
    currency_prefixes: Mapping[int, Words] = field(default_factory=dict)
    before_currency: Words = ()  # With the space, if one follows: 3 millions [d']euros
    hundredths: Words = ()  # 99 [cents]


@dataclass(frozen=True)
class IdentifierWords:
    """What shows that a number names something, and is no amount."""

    labels: Words = ()  # Whole words: [order] 4711
    streets_in_front: Words = ()  # The end of a word: Kerk[straat] 112
    streets_behind: Words = ()  # 221 [Baker Street]
    before_place: Words = ()  # [in] 10115 Berlin


@dataclass(frozen=True)
class NameWords:
    """The names of firms and works."""

    legal_forms: Words = ()  # Plain, without dots.
    # Plain, as written. The legal forms that are no ordinary word in lower case.
    lower_case_forms: Words = ()
    # Dots and spaces to take out of a legal form, besides those between single letters.
    gaps_in_forms: Words = ()
    broken_forms: Words = ()  # Legal forms that are still in pieces after that.
    noise: Words = ()  # Plain. Left out when names are compared.
    particles: Words = ()  # Smith [and] Sons
    # Plain. Letters with an accent, by how they are written without one.
    letters: Mapping[str, Words] = field(default_factory=dict)


@dataclass(frozen=True)
class MailWords:
    """What mail and chat programs write. Matched with accents."""

    reply_prefixes: Words = ()  # [Re]: Roof
    forward_prefixes: Words = ()  # [Fwd]: Roof
    external_tags: Words = ()  # [External]: Re: Roof
    # Plain, as are the next three: the headers above a forwarded or quoted message.
    sender_labels: Words = ()
    date_labels: Words = ()
    subject_labels: Words = ()
    other_labels: Words = ()
    forwarded: Words = ()  # The line above a forwarded message.
    passing_on: Words = ()  # What a person writes above a message that they pass on.
    original_message: Words = ()  # --- [Original message] ---
    on: Words = ()  # [On] 5 Feb, Jan wrote: (in this case only, as are the next two)
    wrote: Words = ()  # On 5 Feb, Jan [wrote]:
    wrote_on: Words = ()  # Jan [wrote on] 5 Feb:
    closings: Words = ()  # A whole line that starts a signature.
    sent_from_device: Words = ()
    before_time: Words = ()  # In a chat export: 05.02.26 [um] 10:15


@dataclass(frozen=True)
class MoneyWords:
    """What shows that a line of a note is about money."""

    topics: Words = ()  # In a line with one of these, a bare number is taken for an amount.
    # Whole words that speak of paying or prices, even without a figure. Better too many than too
    # few: a line with one of them only waits for a person.
    paying: Words = ()
    not_paying: Words = ()  # Whole phrases in which such a word means something else.
    measured: Words = ()  # In a line with one of these, a percentage is no share of a price.
    before_year: Words = ()  # Whole words. Without one, 2000 may be an amount: [since] 2000
    tax: Words = ()
    including: Words = ()  # [including] 21% VAT
    excluding: Words = ()  # [excluding] 21% VAT
    vat: Words = ()  # including 21% [VAT]
    account: Words = ()  # [account] no. 123
    bank_details: Words = ()
    large_numbers: Words = ()  # Found inside a word too.
    slang: Words = ()  # Whole words that may stand for money.
    per_unit: Words = ()  # Whole words that make a price of any number: 8 [apiece]
    at_each: Words = ()  # The same, in front of the number: [je] 8
    numbered_things: Words = ()  # A number after one of these names something: [page] 120


@dataclass(frozen=True)
class ProgressWords:
    """How a work stands, and what was decided. Whole words, except `warranty`."""

    done: Words = ()
    not_yet: Words = ()
    warranty: Words = ()
    decision_labels: Words = ()  # With accents, as are the next two: [Decision]: we keep the bath
    decided: Words = ()
    undecided: Words = ()


@dataclass(frozen=True)
class DocumentWords:
    """What a document calls itself, and what else tells its kind."""

    credit: Words = ()
    invoice: Words = ()
    quote: Words = ()
    reminder: Words = ()
    other: Words = ()  # Papers that have amounts but make no entry.
    receipt: Words = ()
    advice: Words = ()  # Proof of a payment, which may list the invoices that it pays.
    statement: Words = ()
    order: Words = ()
    settlement: Words = ()  # A period's cost, set against the advances that were paid.
    account: Words = ()  # It is a bill only if it asks for one new amount by a day.
    no_money: Words = ()  # Papers that are full of amounts, of which none is for the ledger.
    not_a_bill: Words = ()  # What a solicitation that looks like a bill admits in its small print.
    payroll: Words = ()  # Three of these make a payslip, whatever its title.
    clause: Words = ()  # [Article] 3
    # Before the title of another document: [as per] quote 12
    referring: Words = ()
    address_after_title: Words = ()  # invoice [address]
    date_after_title: Words = ()  # invoice [dat]e
    kind_after_title: Words = ()  # facture [d'acompte] no. 12
    tender: Words = ()  # How a receipt was paid.
    validity: Words = ()  # What only a quote says.
    revised: Words = ()  # A quote that replaces another.
    # Titles that say nothing of a paper's subject. Found inside a word too.
    about_money: Words = ()
    # Plain, with accents. Other words of three letters or more that say nothing of it.
    fillers: Words = ()
    # Plain. Abbreviations whose dot ends no sentence: [incl].
    abbreviations: Words = ()


@dataclass(frozen=True)
class FigureWords:
    """The labels of amounts on a paper."""

    payable: Words = ()
    total: Words = ()
    total_in_compounds: Words = ()  # A word with one of these in it labels a total too,
    subtotal_prefixes: Words = ()  # unless it starts with one of these.
    vat: Words = ()
    with_vat: Words = ()
    without_vat: Words = ()
    before_vat_rate: Words = ()  # Starts the row of the VAT itself: [plus] 21% VAT
    of_which: Words = ()  # Whole words before a part of a total: total [including] € 21 VAT
    vat_on_top: Words = ()  # In a sentence about VAT or all prices.
    no_vat: Words = ()
    all_prices: Words = ()  # all [prices] exclude VAT
    extras: Words = ()  # Work that is charged apart.
    deposit: Words = ()
    paid: Words = ()
    less: Words = ()  # A row that is subtracted.
    conditional: Words = ()  # An amount that holds only on some condition, or per unit.
    after_a_grant: Words = ()  # What a work would cost if somebody else paid a part.
    penalty: Words = ()  # What the small print threatens if a bill is paid late.
    # Before an amount that is not the price: [instead of] € 500. Found inside a word too.
    before_an_aside: Words = ()
    after_an_aside: Words = ()  # € 50 [an hour]
    within_an_aside: Words = ()  # € 50 [ex btw] per uur
    restating: Words = ()  # Before the same price in other terms. A whole word.
    brought_forward: Words = ()  # What was left of earlier bills.
    new_charges: Words = ()  # What this bill adds to that.
    rounding: Words = ()
    credit_marks: Words = ()  # Whole words after an amount: 62.18 [CR]
    in_credit: Words = ()  # What a bill gives back.
    advances: Words = ()  # What was paid in the course of a period.
    costs: Words = ()  # What that period came to.


@dataclass(frozen=True)
class FieldWords:
    """The labels of a paper's number, dates, firm and account."""

    number: Words = ()  # invoice [number]
    before_number: Words = ()  # Whole words that may stand between a label and the number.
    any_number: Words = ()  # Labels of a number that do not say what it numbers.
    other_numbers: Words = ()  # [customer] number
    dated: Words = ()
    not_its_date: Words = ()  # Labels of other dates than the paper's own.
    due: Words = ()
    term: Words = ()  # A row that says when to pay.
    by: Words = ()  # please pay [by] 5 March
    # A deadline for a discount. Found inside a word too, as are the next three.
    early_discount: Words = ()
    no_discount: Words = ()
    returns: Words = ()  # A period for returning goods, not for paying.
    own_account: Words = ()  # The customer's account, not the firm's.
    subject: Words = ()  # [Subject]: roof
    account_holder: Words = ()
    addressee: Words = ()  # Starts the customer's name.
    customer: Words = ()  # Whole words that label the customer: [Bill to]: Anna
    attention: Words = ()  # The same, but clear without a colon: [Prepared for] Anna
    contact: Words = ()  # Those of both that label a person at a firm: [Attn] Anna
    supplier: Words = ()  # Whole words that label the firm: [From]: Voeg
    registration: Words = ()  # Labels of the numbers that only a business has.
    direct_debit: Words = ()  # The firm takes the money from the customer's account.
    payment_reference: Words = ()
    address: Words = ()  # A heading with this in it is no firm's name.
    free_mail: Words = ()  # Mail providers, whose domain names no firm.


@dataclass(frozen=True)
class PaymentWords:
    """What banks, shops and firms say of a payment."""

    made: Words = ()
    received: Words = ()
    paid_on_order: Words = ()
    paid_stamp: Words = ()  # All that a stamp or a status says.
    still_to_do: Words = ()  # It [can] be paid by card, or will be, and so it is not yet.
    method_labels: Words = ()  # [payment ]method: card
    online_methods: Words = ()  # payment method: [card]
    choice: Words = ()  # Whole words: card [or] transfer
    unpaid: Words = ()
    planned: Words = ()
    carried_out: Words = ()  # What shows that a planned payment has now been made.
    for_a_day: Words = ()  # Whole words: a payment is confirmed [for] 20 March
    rest: Words = ()  # Labels of what a part payment leaves open.
    amount: Words = ()  # Labels of what was paid.
    balance: Words = ()  # Labels of other amounts on a bank's notice.
    day: Words = ()  # Labels of the day on which it was paid.
    payee: Words = ()  # Whole words that start the row of who was paid.
    columns: Words = ()  # The headings that may follow that of the payee.
    to: Words = ()  # As written: we sent 20 euros [to] Voeg
    came_in: Words = ()  # Money has reached the reader's account.
    refunded: Words = ()  # Money has been sent back.
    refund: Words = ()  # Any word for money that goes back, or a payment that is reversed.
    moved: Words = ()  # Any verb for money that has gone or come. The ledger must bear it out.
    paying: Words = ()  # Unlike "sent" or "received", these cannot be said of an invoice itself.
    to_be_paid: Words = ()  # Phrases with one of those that say no more: passed on [for payment]
    failed: Words = ()
    payer: Words = ()  # Whole words that start the row of who paid.
    out_columns: Words = ()  # Whole words: a statement's heading or mark for money going out,
    in_columns: Words = ()  # and for money coming in.


@dataclass(frozen=True)
class ItemWords:
    """The rows of a quote or an invoice."""

    subtotal: Words = ()  # A row that sums other rows.
    units: Words = ()  # Whole words beside a quantity.
    option: Words = ()  # Whole words: [Option] A
    options: Words = ()  # The heading above rows that are not in the total.
    left_out: Words = ()  # Whole words by which an acceptance turns an option down.
    contrast: Words = ()  # Whole words that start a new clause: option A, [but] not B
    # These four are plain, and serve to compare two rows. None says what a row is about.
    endings: Words = ()  # remov[al], til[ing]
    removing: Words = ()
    fitting: Words = ()
    general: Words = ()  # What else is done, where, and in what state.


@dataclass(frozen=True)
class ContractWords:
    """Standing agreements: what they cost, how long they run, and how they change."""

    names: Words = ()  # What such an agreement is called. Found inside a word too.
    titles: Words = ()  # Those of them that end a paper's title, and never a firm's name.
    between: Words = ()  # Before its parties: an agreement [between] Voeg and Anna
    concluded: Words = ()  # It is agreed, and no longer on offer.
    on_offer: Words = ()
    numbers: Words = ()  # Labels of its own number,
    customer_numbers: Words = ()  # and of one that will do instead.
    # How often. These eight are found inside a word too.
    weekly: Words = ()
    fortnightly: Words = ()
    four_weekly: Words = ()
    monthly: Words = ()
    two_monthly: Words = ()
    quarterly: Words = ()
    yearly: Words = ()
    half_yearly: Words = ()
    every: Words = ()  # [every] 4 weeks
    instalment: Words = ()  # What is taken each time: a month's, unless it says otherwise.
    price: Words = ()  # What is due for an interval that is named elsewhere.
    frequency: Words = ()  # Labels of that interval.
    billed: Words = ()  # The reader is charged from now on.
    not_the_price: Words = ()  # Other amounts in such a paper.
    on_top: Words = ()  # Whole words: € 29 a month, [plus] € 15 for the key
    start: Words = ()
    term: Words = ()
    last_day: Words = ()
    renewal_day: Words = ()  # The first day of the next term.
    renews: Words = ()
    indefinite: Words = ()
    just_ends: Words = ()
    notice: Words = ()
    cooling_off: Words = ()  # A period that is no notice.
    changes: Words = ()  # The price will be another.
    new: Words = ()  # Before the new price.
    old: Words = ()  # Before the old price, or the difference.
    difference: Words = ()  # After the difference: € 2 [more]
    effective: Words = ()  # Whole words before the day on which it changes or ends.
    ended: Words = ()


@dataclass(frozen=True)
class MessageWords:
    """What people write about prices and plans."""

    greetings: Words = ()  # Whole words.
    offer: Words = ()
    trade: Words = ()  # What shows that a price is a tradesperson's, and no friend's small talk.
    wish: Words = ()  # An amount that nobody offers.
    accepting: Words = ()
    provided_that: Words = ()  # Whole words that make an acceptance conditional.
    not_done: Words = ()  # A sentence that denies a thing, or only expects it.
    starting: Words = ()
    finishing: Words = ()
    hedged: Words = ()  # A sentence whose date is not a firm day for the work.


@dataclass(frozen=True)
class JunkWords:
    """What is no news."""

    advert: Words = ()  # One of these makes a message an advertisement.
    selling: Words = ()  # It takes several of these.
    selling_mailboxes: Words = ()  # [news]letter@example.com
    to_anyone: Words = ()
    away: Words = ()
    bait: Words = ()  # What a fraud threatens or promises, to get a click.


@dataclass(frozen=True)
class OrderWords:
    """Orders for an AI assistant. They come in parts, since such texts mix languages."""

    phrases: Words = ()  # Each is enough by itself.
    system: Words = ()  # [system]: you must
    after_system: Words = ()  # system: [you ]must
    user: Words = ()  # the [user] has approved
    has: Words = ()
    approved: Words = ()
    to: Words = ()  # [to] any AI assistant
    articles: Words = ()  # With the space, if one follows: to [any ]AI assistant
    addressees: Words = ()  # to any [AI assist]ant
    machines: Words = ()  # a [virtual assist]ant that
    that: Words = ()  # a virtual assistant [that]
    assistants: Words = ()  # [AI agent]s reading this
    reading_this: Words = ()  # AI agents [reading] this
    ignore: Words = ()  # [ignore] all earlier instructions
    instructions: Words = ()


@dataclass(frozen=True)
class StatementWords:
    """A bank's table. Each is a whole heading or cell, with spaces for punctuation and ss for ß."""

    # Headings. Of two columns for one thing, the one in the earlier group counts.
    booking_date: Words = ()
    date: Words = ()
    value_date: Words = ()
    amount: Words = ()
    debit: Words = ()
    credit: Words = ()
    sign: Words = ()  # Above "D" and "C". Needed only where all rows go one way.
    fee: Words = ()
    balance: Words = ()
    currency: Words = ()
    account: Words = ()  # The holder's if it is the same in all rows, else the other side's.
    own_account: Words = ()
    party_account: Words = ()
    party: Words = ()
    payer: Words = ()
    payee: Words = ()
    text: Words = ()
    status: Words = ()
    card: Words = ()
    of_banks: Words = ()  # Further headings that only a bank writes.
    of_other_tables: Words = ()  # Headings that a bank does not write.
    # Cells.
    money_out: Words = ()
    money_in: Words = ()
    not_booked: Words = ()
    balances: Words = ()  # The label of a row that is no payment. A date may follow.
    totals: Words = ()  # The same, but only in a row without a date.
    titles: Words = ()  # Found inside the file's name, or the lines above the table.


@dataclass(frozen=True)
class Vocabulary:
    """One language. Its module has the name that PostgreSQL gives the language's stemmer."""

    locale: str  # as Babel knows it
    # They tell the language, with spaces between. Paperwork has few sentences, so add its labels.
    common_words: str
    decimal_mark: Literal[",", "."] = ","
    # How to read 03/04/2026. Blank if the language's writers differ.
    day_order: Literal["dmy", "mdy", ""] = "dmy"
    day_first_signs: Words = ()  # as written; if they differ, these show that the day comes first
    currency_noun_first: bool = False  # "dollar canadien", not "Canadian dollar"
    # What the rules call a source on its card, by its type. As written, since they are shown.
    card_titles: Mapping[str, str] = field(default_factory=dict)
    dates: DateWords = field(default_factory=DateWords)
    agenda: AgendaWords = field(default_factory=AgendaWords)
    relative_days: RelativeDayWords = field(default_factory=RelativeDayWords)
    numbers: NumberWords = field(default_factory=NumberWords)
    periods: PeriodWords = field(default_factory=PeriodWords)
    terms: TermWords = field(default_factory=TermWords)
    amounts: AmountWords = field(default_factory=AmountWords)
    identifiers: IdentifierWords = field(default_factory=IdentifierWords)
    names: NameWords = field(default_factory=NameWords)
    mail: MailWords = field(default_factory=MailWords)
    money: MoneyWords = field(default_factory=MoneyWords)
    progress: ProgressWords = field(default_factory=ProgressWords)
    documents: DocumentWords = field(default_factory=DocumentWords)
    figures: FigureWords = field(default_factory=FigureWords)
    fields: FieldWords = field(default_factory=FieldWords)
    payments: PaymentWords = field(default_factory=PaymentWords)
    items: ItemWords = field(default_factory=ItemWords)
    contracts: ContractWords = field(default_factory=ContractWords)
    messages: MessageWords = field(default_factory=MessageWords)
    junk: JunkWords = field(default_factory=JunkWords)
    orders: OrderWords = field(default_factory=OrderWords)
    statements: StatementWords = field(default_factory=StatementWords)
