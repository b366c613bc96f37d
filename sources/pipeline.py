"""The first stage: reading a source and its attachments, then handing them on."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.utils import timezone

from sources import jobs, readers
from sources.models import Job, Reading, Source, State
from sources.readers.contract import Document, File, Unreadable
from sources.services import EXTRACT, source_set_state, source_store

# Higher layers register here. Called inside the transaction that stores the reading.
after_reading: list[Callable[[Reading], None]] = []


@dataclass
class _Result:
    file: File
    document: Document | None = None
    error: str = ""
    attachments: list["_Result"] = field(default_factory=list)


def read_job(job: Job) -> None:
    source = job.source
    assert source
    result = _read(File(source.filename, bytes(source.original.data)))
    if result.document is None:
        raise jobs.Fail(result.error)
    with jobs.finishing(job):
        _store(source, result)
        source_set_state(source, State.EXTRACTING)
        jobs.job_add(EXTRACT, source.area, source, job.priority)


def report_to_source(job: Job) -> None:
    assert job.source
    working = State.EXTRACTING if job.kind == EXTRACT else State.READING
    source_set_state(
        job.source, State.FAILED if job.state == Job.State.FAILED else working, job.error
    )


def _read(file: File, depth: int = 0) -> _Result:
    try:
        document = readers.read(file, depth)
    except Unreadable as error:
        return _Result(file, error=str(error))
    return _Result(file, document, attachments=[_read(a, depth + 1) for a in document.attachments])


def _store(source: Source, result: _Result) -> None:
    if source.read_at:  # it has arrived before, by itself or with another email
        return
    if (document := result.document) is None:
        source_set_state(source, State.FAILED, result.error)
        return
    source.kind, source.read_at = document.kind, timezone.now()
    source.title = source.title or document.title
    source.sender = source.sender or document.sender
    source.date = source.date or document.date
    source.save(update_fields=("kind", "read_at", "title", "sender", "date"))
    reading = source.readings.create(
        text=document.text, pages=document.pages, meta=document.meta, warnings=document.warnings
    )
    for hook in after_reading:
        hook(reading)
    for attached in result.attachments:
        _attach(source, attached)


def _attach(parent: Source, result: _Result) -> None:
    # A mail inside a mail has a sender and date of its own. Other files take the envelope's.
    own = result.document is not None and result.document.kind == "email"
    child, _ = source_store(
        parent.area,
        result.file.data,
        filename=result.file.name,
        sender="" if own else parent.sender,
        date=None if own else parent.date,
        added_by=parent.added_by,
        added_via=parent.added_via,
        standalone=False,
    )
    parent.attachments.get_or_create(child=child, defaults={"name": result.file.name})
    _store(child, result)
