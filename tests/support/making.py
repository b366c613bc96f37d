"""Short ways to make test material. All people and firms in the tests are invented."""

import io
import zipfile
from email.message import EmailMessage

from django.utils import timezone
from PIL import ExifTags, Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from areas.access import caller_for_owner
from brain.notes.lines import short_id
from brain.notes.models import Note
from brain.notes.selectors import note_sections
from proposals import extractors
from proposals.bundle import Bundle
from proposals.drafts import Drafts
from proposals.extraction.storing import Extracted, proposal_store
from proposals.operations.schema import OperationInput
from proposals.review.previews import previews
from sources import jobs
from sources.models import Job, Source
from sources.services import source_add

SAID = "Wij starten op 12 maart."
# The rules make nothing of most texts. This one they understand.
BILL = "Voeg Tegels B.V.\nFactuur F-2601\nFactuurdatum: 3 maart 2026\nTotaal te betalen € 121,00"


def mail(body, subject="Planning badkamer", attachments=(), **headers):
    message = EmailMessage()
    defaults = {"From": "Piet Voeg <piet@voeg.example>", "Date": "Tue, 03 Mar 2026 23:30:00 -0800"}
    for name, value in {**defaults, "Subject": subject, **headers}.items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    for name, data in attachments:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def pdf(*pages, **options):
    """Each page is a list of rows, and each row a text or a (label, amount) pair."""
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True, **options)
    for rows in pages:
        cells = [(row, "") if isinstance(row, str) else row for row in rows]
        for column, x in enumerate((60, 420)):  # column by column, as many generators draw
            for number, row in enumerate(cells):
                canvas.drawString(x, 780 - 20 * number, row[column])
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def work(*kinds):
    """Run the due jobs here, as a worker would."""
    for kind in kinds or ("read", "extract"):
        while jobs.run_next(kind):
            pass


def extract(source):
    """Run the extractions, also those that wait. Returns the state of this source."""
    Job.objects.update(run_after=timezone.now())
    work("extract")
    source.refresh_from_db()
    return source.state


def read_source(caller, content=None, area="house", **fields):
    """A source that has been read, and not yet extracted."""
    content = content or f"Bericht {Source.objects.count()}\n{SAID}"
    source, _ = source_add(caller, area, content, **fields)
    work("read")
    return Source.objects.get(id=source.id)


def edit(text, *replaces, **fields):
    return {"text": text, "replaces": list(replaces), **fields}


def section(*edits, note="bathroom", heading="Current state", **fields):
    edits = [edit(each) if isinstance(each, str) else each for each in edits]
    return operation("replace_section", note, section=heading, edits=edits, **fields)


def creation(note, type="room", **fields):
    return operation("create_note", note, type=type, title=note.capitalize(), **fields)


def operation(kind, note="bathroom", **fields):
    return {"kind": kind, "note": note, "rationale": "It says so.", "passages": [SAID], **fields}


def propose(caller, *operations, source=None):
    """Store operations as an agent's proposal, flagged where they fail. Returns them."""
    sent = [OperationInput(**each) for each in operations]
    bundle = Bundle(source or read_source(caller))
    proposal = proposal_store(caller, bundle, Extracted(extractors.AGENT, "helper", sent))
    return list(proposal.operations.all())


def line_id(caller, words, note="bathroom"):
    """The id that an extractor would see for the approved or pending line with these words."""
    draft = Drafts.for_extractor(caller.area("house"), extractors.AGENT).get(note)
    return next(short_id(each.id) for each in draft.edits if words in each.text)


def lines_of(note="bathroom", heading="Current state"):
    sections = note_sections(caller_for_owner("test"), Note.objects.get(name=note, withdrawn=False))
    return [c.line.text for s in sections if s.section.heading == heading for c in s.lines]


def picture(rows, size=(900, 420)):
    image = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(36)
    for number, (label, amount) in enumerate(rows):
        pen.text((40, 50 + 70 * number), label, "black", font)
        pen.text((660, 50 + 70 * number), amount, "black", font)
    return image


def saved(image, kind="PNG", **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def photo(taken="2026:05:21 14:03:00", colour="grey"):
    """One without any text."""
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    return saved(Image.new("RGB", (400, 300), colour), "JPEG", exif=exif)


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def mailbox_of(messages):
    separator = b"From piet@voeg.example Tue Mar  3 10:00:00 2026\n"
    return b"".join(separator + each.replace(b"\nFrom ", b"\n>From ") + b"\n" for each in messages)


def recorded(caller, kind, text, *, source_date=None, note="bathroom", **fields):
    """One pending ledger operation, from a source of its own that says `text`."""
    sent = operation(kind, note, **{"passages": [text], **fields})
    content = f"Bericht {Source.objects.count()}\n{text}"
    [stored] = propose(caller, sent, source=read_source(caller, content, date=source_date))
    return stored


def fact_id(stored):
    return short_id(stored.content.fact.id)


def flags_of(stored):
    stored.refresh_from_db()
    return " ".join(previews([stored])[0].flags)
