"""Adding sources, and the few things about one that can change."""

import datetime
import hashlib
import re
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from areas.access import Caller
from areas.models import Area, Scope, Status
from areas.trays import tray_name, tray_of
from brain.common.disk import RESERVE, free_space
from brain.common.errors import DiskFull, Forbidden, Invalid
from brain.common.text import clean, one_line
from sources.departures import Identity, KeptOut, kept_out
from sources.jobs import EXTRACT, READ, UNFINISHED, job_add, job_new
from sources.models import Attachment, ImportBatch, Job, Original, Source, State
from sources.readers import mbox
from sources.readers.contract import File, Unreadable, check_size
from sources.selectors import extractable, source_family

MAX_CAPTION, MAX_ADDRESS = 5000, 4000  # characters
BATCH_FROM = 25  # sources; this many give way to fresh uploads, and ask before they cost money


@transaction.atomic
def source_add(
    caller: Caller,
    area: str,
    content: bytes | str,
    *,
    filename: str = "",
    title: str = "",
    sender: str = "",
    date: datetime.date | None = None,
    caption: str = "",
    url: str = "",
    batch: ImportBatch | None = None,
    fetched: bool = False,
) -> tuple[Source, bool]:
    """Store a file or a text and have it read. Returns the source, and whether it is new.

    With a blank `area` it is unfiled, unless one of the caller's areas has it already.
    """
    home = writable_area(caller, area)
    # PostgreSQL stops altogether when its log finds no room, so the last of it is kept free.
    if settings.EMBEDDED_POSTGRES and free_space(settings.HOME.path) < RESERVE + 3 * len(content):
        raise DiskFull
    if isinstance(content, str):
        if not content.strip():
            raise Invalid("The text is empty.")
        content = content.encode(errors="replace")
    try:
        check_size(len(content))
    except Unreadable as error:
        raise Invalid(str(error)) from error
    if len(caption) > MAX_CAPTION:
        raise Invalid(f"Keep a caption within {MAX_CAPTION:,} characters, or add it as a text.")
    url = _address(url)
    if home.is_tray and (filed := _filed_already(caller, identity_of(content))):
        return filed, False
    if fetched and kept_out(home, [identity_of(content)]):
        raise KeptOut
    source, created = source_store(
        home,
        content,
        filename=one_line(filename),
        title=one_line(title),
        sender=one_line(sender),
        date=date,
        caption=clean(caption).strip(),
        url=url,
        added_by=caller.user,
        added_via=caller.via,
        added_with=caller.token,
        fetched=fetched,
        batch=batch,
        standalone=True,
        direct=True,
    )
    if home.is_tray and source.status == Status.ARCHIVED and not fetched:
        _set_status(caller, source, Status.ACTIVE)  # it was put aside, and is wanted after all
    if not source.direct:  # a purge of what it first came in must now leave it
        Source.objects.filter(id=source.id).update(direct=True)
    if created:
        packed = content.startswith(b"From ") or filename.lower().endswith(".zip")
        bulk = batch or (packed and len(content) > 500_000)
        job_add(READ, home, source, Job.Priority.BULK if bulk else Job.Priority.UPLOAD)
    return source, created


def writable_area(caller: Caller, name: str) -> Area:
    """A blank name stands for the caller's tray."""
    caller.require(Scope.PROPOSE)
    if name.strip() in ("", tray_name(caller.user)):
        if not caller.editable:
            raise Forbidden("You can read your areas, but not add to any.")
        return tray_of(caller.user)
    area = caller.area(name)
    caller.require(Scope.PROPOSE, area)
    return area


def _address(url: str) -> str:
    """It becomes a link on the source's page."""
    url = clean(url).strip()
    if url and (len(url) > MAX_ADDRESS or not re.fullmatch(r"(?i)https?://[^\s/]\S*", url)):
        raise Invalid(
            "A page's address starts with http:// or https://, has no spaces, "
            f"and has at most {MAX_ADDRESS:,} characters."
        )
    return url


def _filed_already(caller: Caller, identity: Identity) -> Source | None:
    same = Q(sha256__in=identity.digests) | Q(mail_key__in=identity.digests)
    filed = Source.objects.filter(same, area__in=caller.areas).select_related("area")
    if source := filed.order_by("added_at").first():
        mine = Source.objects.filter(id=source.id, area__in=caller.editable)
        mine.update(direct=True)  # a purge of what it first came in must now leave it
    return source


def source_store(area: Area, data: bytes, **fields: Any) -> tuple[Source, bool]:
    digest, key = hashlib.sha256(data).hexdigest(), mail_key(data)
    same = area.sources.filter(Q(sha256=digest) | Q(mail_key=key) if key else Q(sha256=digest))
    if found := list(same[:1]):
        return found[0], False
    try:
        with transaction.atomic():
            source = area.sources.create(sha256=digest, mail_key=key, size=len(data), **fields)
    except IntegrityError:  # it has just arrived by another route
        return same[0], False
    Original.objects.create(source=source, data=data)
    return source, True


@transaction.atomic
def sources_add_many(
    area: Area, files: Sequence[File], *, batch: ImportBatch | None, **fields: Any
) -> list[Source]:
    """Store files and have them read, in a few queries. Returns their sources, new or not."""
    drafts = [
        Source(
            area=area,
            sha256=hashlib.sha256(file.data).hexdigest(),
            mail_key=mail_key(file.data),
            size=len(file.data),
            filename=file.name,
            batch=batch,
            standalone=True,
            **fields,
        )
        for file in files
    ]
    Source.objects.bulk_create(drafts, ignore_conflicts=True)
    known: dict[str, Source] = {}
    for name in ("mail_key", "sha256"):
        wanted = {f"{name}__in": [value for each in drafts if (value := getattr(each, name))]}
        same = area.sources.filter(duplicate=False, **wanted)
        known |= {getattr(found, name): found for found in same}
    stored = [known.get(each.sha256) or known[each.mail_key] for each in drafts]
    new = [
        (draft, file)
        for draft, file, source in zip(drafts, files, stored, strict=True)
        if source == draft
    ]
    Original.objects.bulk_create(
        (Original(source=draft, data=file.data) for draft, file in new), batch_size=10
    )
    priority = Job.Priority.BULK if batch else Job.Priority.UPLOAD
    Job.objects.bulk_create(job_new(READ, area, draft, priority) for draft, _ in new)
    return stored


def identity_of(data: bytes) -> Identity:
    return Identity(hashlib.sha256(data).hexdigest(), mail_key(data))


def mail_key(data: bytes) -> str:
    """Servers and mail programs add headers and change line ends. This ignores all that."""
    end = re.search(rb"\r?\n\r?\n", data[:200_000])
    if (
        not end
        or not re.match(rb"From \S|[!-9;-~]+:", data)
        or (data[:5] == b"From " and mbox.matches(File("", data)))
    ):
        return ""
    head = re.sub(rb"\r?\n[ \t]", b"", data[: end.start()])
    fields = sorted(re.findall(rb"(?im)^(?:message-id|date|from|subject):\s*(.*)", head))
    # Headers that someone typed above a text do not make a mail, and the others among them count.
    if len(fields) < 2 or not re.search(rb"(?im)^(?:message-id|mime-version|received):", head):
        return ""
    body = data[end.end() :].replace(b"\n>From ", b"\nFrom ")
    return hashlib.sha256(b"\0".join([*fields, body]).translate(None, b" \t\r\n")).hexdigest()


@transaction.atomic
def source_retry(caller: Caller, source: Source) -> None:
    """Run the first stage that has no result, or else extraction again."""
    caller.require(Scope.REVIEW, source.area)
    source = Source.objects.select_for_update(no_key=True).get(id=source.id)
    if source.jobs.filter(state__in=UNFINISHED).exists():
        source.jobs.filter(state=Job.State.PENDING).update(run_after=timezone.now())
        return
    if source.read_at and source.area.is_tray:
        raise Invalid("This source is unfiled. File it in an area first.")
    if source.read_at and not extractable(source):
        raise Invalid("There is nothing to extract from this source itself.")
    read_again = source.jobs.filter(state=Job.State.FAILED, kind=READ).exists()
    source.jobs.filter(state=Job.State.FAILED).update(state=Job.State.DONE)
    Source.objects.filter(id=source.id).update(standalone=True)
    is_read = source.read_at and not source.asks and not read_again
    kind, state = (EXTRACT, State.EXTRACTING) if is_read else (READ, State.READING)
    source_set_state(source, state)
    job_add(kind, source.area, source)


def source_set_state(
    source: Source, state: State, detail: str = "", *, alone: bool = False
) -> None:
    """Attachments are extracted with their email, so they show its state, unless `alone`."""
    attached = [] if alone else source_family(source)[1:]
    followers = [each.id for each in attached if each.read_at and not each.standalone]
    if followers and state == State.DONE:  # not while another of their emails is in review
        others = Attachment.objects.filter(child__in=followers, parent__state=State.IN_REVIEW)
        shared = set(
            others.exclude(parent__in=[source.id, *followers]).values_list("child", flat=True)
        )
        Source.objects.filter(id__in=shared).update(state=State.IN_REVIEW, detail="")
        followers = [each for each in followers if each not in shared]
    living = Source.objects.exclude(state=State.PURGED)
    living.filter(id__in=[source.id, *followers]).update(state=state, detail=detail)
    source.state, source.detail = state, detail


@transaction.atomic
def source_set_status(caller: Caller, source: Source, status: str) -> None:
    caller.require(Scope.REVIEW, source.area)
    if status not in Status.values:
        raise Invalid(f"The status must be one of: {', '.join(Status.values)}.")
    _set_status(caller, source, status)


def _set_status(caller: Caller, source: Source, status: str) -> None:
    if Source.objects.filter(id=source.id).exclude(status=status).update(status=status):
        source.events.create(user=caller.user, field="status", old=source.status, new=status)
        source.status = status
