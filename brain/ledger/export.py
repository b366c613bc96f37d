"""The ledger as CSV."""

import csv
import io
import re
from collections.abc import Mapping
from uuid import UUID

from brain.ledger.book import Book
from brain.ledger.selectors import Trace

COLUMNS = ("date", "kind", "party", "reference", "currency", "net", "vat", "gross", "due", "iban")
# Where a list separator is a semicolon, a spreadsheet starts a new cell inside the quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def ledger_csv(book: Book, note: str, traces: Mapping[UUID, Trace]) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow([*COLUMNS, "note", "work", "status", "left", "source", "source_id", "id"])
    for entry in (entry for entry in book.live if note in ("", entry.fact.note)):
        fact = entry.fact
        source = next((each.source for each in traces[fact.id].citations), None)
        cells = [getattr(fact, name) for name in COLUMNS]
        cells += [fact.note, entry.work.name, entry.status, entry.left or None]
        cells += [source and str(source), source and source.id, fact.id]
        writer.writerow(_FORMULA.sub(r"\1'", c) if isinstance(c, str) else c for c in cells)
    return output.getvalue().encode("utf-8-sig")
