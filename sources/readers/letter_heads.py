"""The lines that introduce an older message in a mail: its headers, or "On …, Jan wrote:"."""

import datetime
import re
from dataclasses import dataclass

from brain.common.text import one_line
from brain.language.lexicon import MAIL, MAIL_BY_LOCALE, VOCABULARIES, by_word, either
from brain.language.stamps import stamped_day

FORWARDED = re.compile(rf"\W*{either(MAIL.forwarded)}\W*", re.IGNORECASE)
RULE = re.compile(rf"[-_]{{5,}}|-+ ?{either(MAIL.original_message)} ?-+", re.IGNORECASE)
MAX_LINE = 400  # of an attribution

_FIELDS = by_word(
    {
        "sender": MAIL.sender_labels,
        "date": MAIL.date_labels,
        "title": MAIL.subject_labels,
        "other": MAIL.other_labels,
    }
)
_HEADER = re.compile(r"\*{0,2}([^\W\d][\w -]{0,19}?)\*{0,2}\s?[:：]\*{0,2}\s*(.*)")
_MORE_PEOPLE = re.compile(r"[\w ()-]{1,20}:\s.*@")  # such as a Reply-To that has no word here
# Yahoo leaves out the line ends, so that only its capital shows where a label starts.
_LABEL = re.compile(rf"({either(label.capitalize() for label in _FIELDS)})\s?:\s*")
_LEADING_RULE = re.compile(
    rf"(?:(?P<forward>.*?-- ?{either(MAIL.forwarded)})|-+ ?{either(MAIL.original_message)})"
    r" ?-{2,}\s*(?=[^\s-])",
    re.IGNORECASE,
)

_WROTE = re.compile(
    rf"{either(MAIL.on)}\s(?=.*\d).{{5,250}}{either(MAIL.wrote)}\s?:"
    rf"|.{{3,150}}\s{either(MAIL.wrote_on)}\s.{{0,40}}\d.{{0,40}}:"
)
# A vocabulary's "schrieb.{0,150}" includes the name that follows the verb.
_VERBS = [word.partition(".{")[0] for word in MAIL.wrote]
_VERB = re.compile(rf"(?<!\w){either(_VERBS)}(?!\w)")
_ON = re.compile(rf"{either(MAIL.on)}\s")
_ADDRESS = re.compile(r"[<(\[]\s?(?:mailto:)?([^\s<>()\[\]@]{1,64}@[^\s<>()\[\]@]+)\s?[>)\]<]")
_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[-/.]\d\d?[-/.]\d\d")
_TIME = re.compile(
    r"(?<![\d.])\d\d?[:.]\d\d(?:[:.]\d\d(?!\d))?(?!\.?\d)"
    r"(?i:\s?[ap]\.?\s?m\b\.?| uur| uhr)?(?: (?:GMT|UTC|[A-Z]{1,3}[ES]T|MES?Z)\b)?(?: ?[+-][\d:]+)?"
)
_QUOTED_NAME = re.compile(r"[\"„“«]\s?([^\"„“”«»]+?)\s?[\"”“»]\W*$")


@dataclass
class Head:
    length: int  # in lines
    sender: str
    date: datetime.date | None
    title: str = ""


def is_scaffolding(row: str) -> bool:
    """A line that only introduces quoted history."""
    return bool(RULE.fullmatch(row) or _is_attribution(row) or _fields(row))


def announces_forward(row: str) -> bool:
    if FORWARDED.fullmatch(row):
        return True
    rule = _leading_rule(row)
    return bool(rule and rule["forward"])


def _leading_rule(row: str) -> re.Match[str] | None:
    return _LEADING_RULE.match(row[:2000]) if "--" in row and ":" in row else None


def header_block(rows: list[str], start: int) -> Head | None:
    if ":" not in rows[start] or rows[start].startswith("A:"):  # a signature's street address
        return None
    found: dict[str, str] = {}
    last, length, sender_label = "", 0, ""
    for offset, row in enumerate(rows[start : start + 14]):
        if fields := _fields(row):
            length = offset + 1
            for last, label, value in fields:
                found.setdefault(last, value)
                if last == "sender":
                    sender_label = sender_label or label
        elif found and offset == length and _MORE_PEOPLE.match(row):
            last, length = "other", length + 1
        elif row and last == "other" and offset == length:  # a long list of recipients
            length += 1
        elif not found or offset > length:  # one wrapped or blank line may come between
            break
        elif last == "sender" and "@" in row:
            found[last] += f" {row}"
    if not (sender := found.get("sender")):
        return None
    written = found.get("date", "")
    # A train ticket also has a From, a To and a Date.
    if "title" not in found and not ("@" in sender and stamped_day(written)):
        return None
    # The sender's label tells the mail program's language, and so how it may write a date.
    locales = [key for key, words in MAIL_BY_LOCALE.items() if sender_label in words.sender_labels]
    return Head(length, _sender(sender), _day(written, locales), one_line(found.get("title", "")))


def _fields(row: str) -> list[tuple[str, str, str]]:
    """For each header in a line: what it is about, its label and its value."""
    if rule := _leading_rule(row):
        row = row[rule.end() :]
    match = _HEADER.fullmatch(row)
    if not match or (label := match[1].lower()) not in _FIELDS:
        return []
    fields = []
    value = match[2]
    # A subject comes last, and may itself hold something like a label.
    while "@" in row and _FIELDS[label] != "title" and (following := _LABEL.search(value)):
        fields.append((_FIELDS[label], label, value[: following.start()].rstrip("* ")))
        label, value = following[1].lower(), value[following.end() :].lstrip("* ")
    return [*fields, (_FIELDS[label], label, value)]


def unknown_header_block(rows: list[str], start: int, subject: str, announced: bool) -> Head | None:
    """Headers in a language that has no words here: a sender first, and then a moment.

    A form that someone filled in can look the same. So they must be announced, or repeat the
    mail's subject.
    """
    if "@" not in rows[start]:
        return None
    values = []
    for row in rows[start : start + 7]:
        if not (match := _HEADER.fullmatch(row)):
            break
        values.append(match[2])
    if len(values) < 3 or not _ADDRESS.search(values[0]):
        return None
    moments = [value for value in values[1:] if _DATED.search(value) and _TIME.search(value)]
    titles = [value for value in values[1:] if value and subject.endswith(f": {value}")]
    if not moments or not (titles or announced):
        return None
    day = stamped_day(moments[0], either_order=True)
    return Head(len(values), _sender(values[0]), day, one_line(titles[0]) if titles else "")


def attribution(rows: list[str], start: int, *, expected: bool) -> Head | None:
    """An "On Monday, Piet wrote:", perhaps wrapped. Where one is `expected`, in any language."""
    for length in (1, 2):
        lines = rows[start : start + length]
        if not lines[0] or len(lines) < length or not lines[-1].endswith(":"):
            continue
        if length == 2 and (_is_attribution(lines[1], expected) or not _opens_one(lines[0])):
            continue
        line = " ".join(lines)
        if _is_attribution(line, expected):
            return Head(length, _writer(line), _day(_ADDRESS.sub(" ", line), _locales_of(line)))
    return None


def _opens_one(row: str) -> bool:
    return bool(_ON.match(row) or _DATED.search(row) or "@" in row)


def _is_attribution(line: str, expected: bool = False) -> bool:
    if len(line) >= MAX_LINE or not line.endswith(":"):
        return False
    if _WROTE.fullmatch(line):
        return True
    if not _DATED.search(line):
        return False
    has_address, has_verb = bool(_ADDRESS.search(line)), bool(_VERB.search(line))
    if has_address and has_verb:
        return True
    # Prose can have a date with either of them.
    return expected and (has_address or has_verb) and bool(_TIME.search(line))


def _locales_of(line: str) -> list[str]:
    return [key for key, words in MAIL_BY_LOCALE.items() if re.search(either(words.wrote), line)]


def _writer(line: str) -> str:
    """The name stands in quotes, or else between the time or verb and the address."""
    address = _ADDRESS.search(line)
    before = line[: address.start()] if address else line.removesuffix(":")
    if quoted := _QUOTED_NAME.search(before):
        name = quoted[1]
    else:
        pieces = _VERB.split(_TIME.split(before)[-1])
        names = [piece.strip(" ,(") for piece in pieces if piece.strip(" ,(")]
        name = names[-1] if names else ""
        name = re.sub(r"^(\w+) ", _unless_lower_case, name)  # "heeft", "odesílatel"
        if _DATED.search(name):  # without a time, only a comma ends the date
            name = name.rpartition(", ")[2] if ", " in name else ""
    return one_line(f"{name} <{address[1]}>" if address else name)


def _unless_lower_case(word: re.Match[str]) -> str:
    return "" if word[0].islower() and not word.string.islower() else word[0]


def _day(written: str, locales: list[str]) -> datetime.date | None:
    either_order = any(
        each.locale in locales and each.day_order != "dmy" for each in VOCABULARIES.values()
    )
    return stamped_day(written, locales, either_order=either_order)


def _sender(text: str) -> str:
    text = re.sub(r"\s*\[mailto:([^]]+)\]", r" <\1>", text)
    return one_line(re.sub(r"\s*<mailto:[^>]*>", "", text))
