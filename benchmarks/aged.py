"""An invented brain of some age, written as rows. Import it inside `seeding.inside`.

At scale 1 it has 100 notes with 200 tasks, 300 entries, 100 dates and 5 contracts, and all of it is
cited. One supplier sent 60 of the invoices. One line has been rewritten 50 times, and one thread
has 10 mails, each quoting all before it.
"""

import datetime
import random
import uuid
from decimal import Decimal
from email.message import EmailMessage
from typing import Any

from django.db import transaction
from django.utils import timezone

from areas.access import Caller
from brain.common import sql
from brain.ledger.models import Record
from brain.notes.models import Citation, Line, Note, Revision
from brain.search.index.indexing import index_notes
from sources import jobs
from sources.models import Original, Reading, Source, State
from sources.services import source_add

SUPPLIER = "Schoonmaak Helder"
THINGS = "gutter boiler fence skylight stairs shed driveway chimney socket awning drain porch"
SYLLABLES = "bram del voor kes hal tin mor wes lan pik ost gre"


class Writer:
    def __init__(self, caller: Caller, scale: int) -> None:
        self.caller, self.scale, self.area = caller, scale, caller.area("house")
        self.shape, self.today = self.area.live_shapes()[0], timezone.localdate()
        models = (Source, Original, Reading, Note, Revision, Line, Record, Citation)
        self.rows: dict[Any, list[Any]] = {model: [] for model in models}
        self.now = timezone.now()  # when the next change is approved
        chance, parts = random.Random(1), SYLLABLES.split()
        names = ("".join(chance.choices(parts, k=3)).capitalize() for _ in range(15 * scale))
        self.firms = [f"{name} Bouw" for name in names]

    def add(self, row: Any) -> Any:
        self.rows[type(row)].append(row)
        return row

    def note(self, title: str) -> Note:
        name = title.lower().replace(" ", "-")
        note: Note = self.add(Note(area=self.area, shape=self.shape, name=name, title=title))
        note.role = self.shape.role
        self.revision(note, creates=True, title=title, role=note.role)
        return note

    def revision(self, note: Note, **fields: Any) -> Revision:
        note.version += 1
        by = {"approved_by": self.caller.user, "proposed_by": "agent"}
        by |= {"written": len(self.rows[Revision]), "created_at": self.now}
        note.updated_at = note.checked_at = self.now
        revision: Revision = self.add(Revision(note=note, number=note.version, **by, **fields))
        return revision

    def paper(self, text: str, day: datetime.date) -> Reading:
        facts = {"sha256": uuid.uuid4().hex, "size": len(text), "kind": "text", "title": text[:60]}
        facts |= {"standalone": True, "state": State.DONE, "card_is_due": False, "date": day}
        source = Source(area=self.area, added_by=self.caller.user, read_at=timezone.now(), **facts)
        self.add(Original(source=self.add(source), data=text.encode()))
        reading: Reading = self.add(Reading(source=source, text=text))
        return reading

    def cite(self, revision: Revision, paper: Reading, line: Line | None = None) -> None:
        place = {"source": paper.source, "reading": paper, "start": 0, "end": len(paper.text)}
        self.add(Citation(revision=revision, line=line, text=paper.text, **place))

    def line(self, note: Note, paper: Reading, section: str, text: str, **fields: Any) -> Line:
        revision = self.revision(note)
        fields = {"key": uuid.uuid4(), "position": [note.version], "current": True} | fields
        line: Line = self.add(
            Line(note=note, revision=revision, section=section, text=text, **fields)
        )
        revision.shown = [line.id]
        self.cite(revision, paper, line)
        return line

    def record(self, note: Note, paper: Reading, kind: str, **values: Any) -> uuid.UUID:
        day, revision = paper.source.date, self.revision(note, summary=kind)
        assert day
        values = {"date": day, "said_on": min(day, self.today)} | values
        self.cite(revision, paper)
        record: Record = self.add(Record(key=uuid.uuid4(), revision=revision, kind=kind, **values))
        return record.key

    def day(self, number: int, of: int) -> datetime.date:
        """Half a year for each step of scale. The last few lie ahead. It moves `now` along."""
        days = 182 * self.scale
        ahead = datetime.timedelta(14 - days + days * number // of)
        self.now = timezone.now() + min(ahead, datetime.timedelta(0))
        return self.today + ahead

    def bill(
        self, note: Note, number: str, day: datetime.date, *, paid: bool, **money: Any
    ) -> None:
        money["currency"] = "EUR"
        paper = self.paper(f"{money['party']}. Factuur {number}: € {money['gross']},00.", day)
        due = day + datetime.timedelta(14)
        invoice = self.record(note, paper, "invoice", reference=number, due=due, **money)
        if paid:
            self.record(note, paper, "payment", **money | {"target": invoice})

    def job(self, number: int, of: int) -> None:
        thing, day = THINGS.split()[number % 12], self.day(number, of)
        note, firm = self.note(f"Job {number} {thing}"), self.firms[number % len(self.firms)]
        paper = self.paper(f"{firm} repairs the {thing} for job {number}.", day)
        self.line(note, paper, "current_state", f"- {firm} repairs the {thing}.")
        due = self.today + datetime.timedelta(number % 90 - 5) if number % 10 == 0 else None
        for task in (f"Ask {firm} about", "Take a picture of", "Check") if number % 3 != 1 else ():
            self.line(note, paper, "next_steps", f"- {task} the {thing}.", due=due)
            due = None
        self.record(note, paper, "date", subject=f"start of the {thing}")
        money = {"party": firm, "currency": "EUR", "gross": Decimal(500 + number)}
        if number % 5 < 3:
            quote = self.record(note, paper, "quote", reference=f"Q-{number}", **money)
            self.bill(note, f"F-{number}", day, paid=bool(number % 25), target=quote, **money)
        if number % 20 == 0:
            terms = {"every": "1 month", "renewal": "1 year", "notice": "1 month"}
            self.record(note, paper, "contract", **money | {"party": f"Insurer {number}"}, **terms)

    def supplier(self, count: int) -> None:
        self.day(0, count)
        note = self.note("Cleaning")
        for number in range(count):
            money = {"party": SUPPLIER, "gross": Decimal(40 + number % 23)}
            self.bill(note, f"S-{number}", self.day(number, count), paid=True, **money)

    def rewrites(self, count: int) -> None:
        self.day(0, count)
        note, keys = self.note("Meter"), list[uuid.UUID]()
        for number in range(count):
            paper = self.paper(f"De meterstand is {1000 + number}.", self.day(number, count))
            own = {"ancestors": list(keys), "position": [1], "current": number == count - 1}
            text = f"- The meter reads {1000 + number}."
            keys.append(self.line(note, paper, "current_state", text, **own).key)

    def thread(self, count: int) -> Source:
        """Returns its last mail."""
        history = ""
        for number in range(count):
            said = "\n".join(
                f"Punt {number}.{n}: " + "wij komen hier op terug " * 3 for n in range(20)
            )
            mail = EmailMessage()
            mail["From"], mail["Subject"] = "piet@voeg.example", "Re: Planning"
            mail["Date"] = timezone.now() - datetime.timedelta(count - number)
            mail["Message-ID"], mail["References"] = f"<{number}@voeg.example>", "<0@voeg.example>"
            mail.set_content(f"{said}\n\nOp maandag schreef Piet:\n{history}" if history else said)
            history = "".join(f"> {row}\n" for row in said.split("\n")) + history
            source, _ = source_add(self.caller, "house", mail.as_bytes())
            jobs.run_next(jobs.READ)
        return source


def fill(caller: Caller, scale: int) -> None:
    writer = Writer(caller, scale)
    for number in range(100 * scale - 2):
        writer.job(number, 100 * scale)
    writer.supplier(60 * scale)
    writer.rewrites(50 * scale)
    with transaction.atomic():
        for model, made in writer.rows.items():
            model.objects.bulk_create(made, batch_size=1000)
        sql.rows("SELECT setval('notes_stamp', greatest(nextval('notes_stamp'), 1000000))")
        index_notes(writer.rows[Note])
    writer.thread(10 * scale)
    for kind in ("card", "embed", "extract"):
        while jobs.run_next(kind):
            pass
    sql.rows("ANALYZE")
