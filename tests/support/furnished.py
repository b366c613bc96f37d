"""A brain with something of everything in the area house. All of it says "zebra"."""

from types import SimpleNamespace

from django.utils import timezone

from areas.tokens import token_create
from brain.agenda.models import Recipient
from brain.common.encryption import cipher
from brain.journal.distilling import thread_distil
from brain.journal.models import Thread
from brain.journal.thinking import thoughts
from brain.ledger.services import (
    alias_set,
    budget_set,
    contract_add,
    date_set,
    entry_add,
    fact_undo,
)
from brain.notes.moving import note_move
from brain.notes.next_steps import task_add, task_done
from brain.notes.services import note_create, note_edit, note_link
from proposals.review.guidance import guidance_change
from proposals.review.verdicts import operation_accept
from sources.models import FilingRule, ImportBatch, Job, Mailbox, Source, State
from sources.services import source_add
from tests.support.making import SAID, mail, pdf, propose, read_source, section, work

PAPER = pdf(["Zebra offerte", ("Totaal", "100,00")])


def furnish(owner, settings):
    house = owner.area("house")
    note = note_create(owner, "house", type="room", title="Zebra", name="zebra-old")
    note = note_move(owner, note, name="bathroom")
    note_edit(owner, note, sections={"Decisions": "- Zebra tiles."})
    source = read_source(owner, mail(f"Zebra. {SAID}", "Zebra", [("zebra.pdf", PAPER)]))
    changes = [section(f"- Zebra {each}.") for each in ("starts", "waits")]
    accepted, pending = propose(owner, *changes, source=source)
    operation_accept(owner, accepted)
    note.refresh_from_db()
    note_link(owner, note, str(source.id), linked=True)
    values = {"party": "Zebra BV", "work": "zebra", "gross": "5", "currency": "EUR"}
    entry = entry_add(owner, note, "quote", values)
    contract = contract_add(owner, note, values | {"work": "zebra care", "every": "1 month"})
    task, _ = task_add(owner, note, "Feed the zebra", timezone.localdate())
    ticked = task_done(owner, task_add(owner, note, "Wash the zebra")[0].key)
    date = date_set(owner, note, {"subject": "zebra start", "date": "2026-03-17"})
    undone = entry_add(owner, note, "invoice", values)
    fact_undo(owner, undone.id)
    budget_set(owner, house, note, "900", "EUR")
    alias_set(owner, house, "Zebra", "Zebra BV")
    guidance_change(owner, house, {}, "Mind the zebra.")
    settings.JOURNAL_AREA = "house"
    thoughts.thought_add(owner, "A zebra thought", "zebra:b:c", "linear", [], "", "")
    settings.JOURNAL_AREA = "dev"
    thread = Thread.objects.get(name="zebra:b:c")
    thread_distil(owner, thread)
    failed, _ = source_add(owner, "house", b"\0\1\2\3" * 99, filename="zebra.bin")
    work("read")
    card = "Date,Description,Card Member,Amount\n2026-04-13,Zebra,A,5.00\n"
    table = read_source(owner, card, filename="zebra.csv")
    fresh = read_source(owner, f"Zebra, unextracted. {SAID}")
    unfiled = read_source(owner, "Zebra, without an area.", area="")
    work("card")
    Job.objects.filter(area=house, kind="extract").update(state=Job.State.DONE)
    Source.objects.filter(area=house, state=State.EXTRACTING).update(state=State.DONE)
    token_create(owner, "zebra token", "read")
    paper = source.attachments.get().child
    note.refresh_from_db()
    return SimpleNamespace(
        note=note,
        source=source,
        paper=paper,
        failed=failed,
        table=table,
        fresh=fresh,
        unfiled=unfiled,
        rule=FilingRule.objects.create(user=owner.user, key="zebra", sender="Zebra", area=house),
        accepted=accepted,
        pending=pending,
        entry=entry,
        contract=contract,
        undone=undone,
        task=SimpleNamespace(id=task.key),
        ticked=SimpleNamespace(id=ticked.key),
        date=date,
        thread=thread,
        batch=ImportBatch.objects.create(area=house, name="zebra batch"),
        mailbox=Mailbox.objects.create(user=owner.user, host="localhost", username="zebra"),
        recipient=Recipient.objects.create(
            user=owner.user,
            name="zebra phone",
            scheme="pigeon",  # which Apprise lacks, so nothing is ever sent
            secret=cipher("digest addresses").encrypt(b"pigeon://zebra").decode(),
        ),
        token=owner.user.tokens.get(name="zebra token"),
    )
