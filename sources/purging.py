"""The one way that a source goes: the owner takes out its words, and a tombstone stays."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from areas.access import Caller, area_lock
from areas.models import Area, Status
from brain import wiring
from brain.common.sql import rows
from sources import cards
from sources.departures import left_out_of, purge_remember
from sources.jobs import jobs_cancel
from sources.models import (
    Attachment,
    ImportBatch,
    Mail,
    Original,
    Page,
    Reading,
    Source,
    State,
    Thumbnail,
)

MARKER = "[purged]"


@dataclass
class Purge:
    ids: list[UUID]  # the source, and what came only with it
    readings: list[UUID]
    phrases: list[str]  # lines long enough to know its text by, wherever it was repeated
    # What may still hold its words, for the owner to see to.
    notes: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    backups: list[str] = field(default_factory=list)
    elsewhere: list[str] = field(default_factory=list)

    @property
    def remains(self) -> dict[str, list[str]]:
        names = ("notes", "sources", "backups", "elsewhere")
        return {name: getattr(self, name) for name in names}

    def mentioned(self, column: str) -> Q:
        """A filter for rows that have one of the phrases."""
        return Q(
            *((f"{column}__contains", each) for each in self.phrases),
            ("pk__in", []),
            _connector=Q.OR,
        )


@transaction.atomic
def source_purge(caller: Caller, source: Source) -> Purge:
    caller.require_owner()
    for area in Area.objects.order_by("id"):  # a note that cites it may have moved anywhere
        area_lock(area)
    ids = _family(source)
    jobs_cancel(ids)
    sources, readings = Source.objects.filter(id__in=ids), Reading.objects.filter(source__in=ids)
    purge = Purge(
        ids,
        list(readings.values_list("id", flat=True)),
        _phrases(list(readings.values_list("text", flat=True)[:20])),
    )
    with_its_bytes = _with_all_around([*ids, *left_out_of(sources)])
    holders = _holders(purge, with_its_bytes)
    purge.sources = [_holder_text(caller, each) for each in holders]
    hashes = set(sources.values_list("sha256", flat=True))
    backups = wiring.BACKUPS_HOLDING(set(map(str, with_its_bytes)), hashes)
    purge.backups = [str(path) for path in backups]
    if sources.filter(fetched=True).exists():
        purge.elsewhere.append("The mailbox or folder that it was fetched from")
    rows("SELECT set_config('brain.purging', 'on', true)")
    for hook in wiring.WITH_PURGE:
        hook(purge)
    Page.objects.filter(reading__in=readings).delete()
    Thumbnail.objects.filter(source__in=ids).delete()
    Mail.objects.filter(source__in=ids).delete()
    readings.update(text=MARKER, pages=[], marks=[], meta={}, warnings=[])
    Original.objects.filter(source__in=ids).update(data=b"")
    Attachment._base_manager.filter(Q(parent__in=ids) | Q(child__in=ids)).update(name=MARKER)
    purge_remember(sources.exclude(state=State.PURGED))
    for each in sources.exclude(state=State.PURGED):
        each.events.create(user=caller.user, field="state", old=each.state, new=State.PURGED)
        _empty(each)
    others = Source.objects.exclude(state=State.PURGED)
    carried = Attachment.objects.filter(parent__in=others, separate=False).values("child")
    orphans = others.filter(standalone=False, attached_to__parent__in=ids).exclude(id__in=carried)
    orphans.exclude(read_at=None).update(state=State.STORED)
    orphans.update(standalone=True)
    ImportBatch.objects.filter(sources__in=ids).exclude(sources__in=others).update(name=MARKER)
    rows("SELECT set_config('brain.purging', 'off', true)")
    return purge


def _holder_text(caller: Caller, source: Source) -> str:
    if not source.area.is_tray:
        return f"{source.area}: {source} ({source.id})"
    if caller.may_change(source.area):
        return f"unfiled: {source} ({source.id})"
    return f"an unfiled source of {source.area.holder}"


def _empty(source: Source) -> None:
    """The hash goes too: from it, a short secret could be guessed."""
    Source.objects.filter(id=source.id).update(
        **dict.fromkeys(("filename", "mail_key", "sender", "kind", "detail"), ""),
        **cards.BLANK,
        card_is_due=False,
        caption="",
        url="",
        title="Purged source",
        sha256=f"purged-{source.id.hex}",
        size=0,
        date=None,
        read_at=source.read_at or timezone.now(),
        state=State.PURGED,
        status=Status.ARCHIVED,
    )


def _family(source: Source) -> list[UUID]:
    """With its attachments, members and second copies, unless they also came another way."""
    ids = [source.id]
    for id in ids:  # grows while it is walked
        inner = Attachment.objects.filter(parent=id, child__direct=False)
        for each in inner.exclude(child__in=ids):
            if (
                not Attachment.objects.filter(child=each.child_id)
                .exclude(parent__in=ids)
                .exclude(parent__state=State.PURGED)
                .exists()
            ):
                ids.append(each.child_id)
        ids += (
            Mail.objects.filter(copy_of=id).exclude(source__in=ids).values_list("source", flat=True)
        )
    return ids


def carriers_of(ids: list[UUID]) -> list[UUID]:
    """The emails that these came in, at any depth, and that stay themselves."""
    found, inner = list[UUID](), ids
    while inner:
        links = Attachment._base_manager.filter(child__in=inner, separate=False)
        inner = list(set(links.values_list("parent", flat=True)) - {*ids, *found})
        found += inner
    return found


def _phrases(texts: list[str]) -> list[str]:
    """A few of the longest lines, cut short, since a reply wraps them anew."""
    lines = {line.strip("> \t") for text in texts for line in text[:100_000].split("\n")}
    said = (line for line in lines if not line.startswith(("From: ", "To: ", "Cc: ", "Date: ")))
    return [line[:50] for line in sorted(said, key=len, reverse=True)[:8] if len(line) >= 20]


def _with_all_around(ids: list[UUID]) -> set[UUID]:
    """These, and the mails, mailboxes and archives that hold them at any depth, in any area."""
    found, inner = set(ids), set(ids)
    while inner:
        links = Attachment._base_manager.filter(child__in=inner)
        inner = set(links.values_list("parent", flat=True)) - found
        found |= inner
    return found


def _holders(purge: Purge, with_its_bytes: set[UUID]) -> list[Source]:
    """What it came in, what it shares with others, its thread, and whatever repeats it."""
    links = Attachment._base_manager.all()
    related = (
        Q(id__in=with_its_bytes)
        | Q(id__in=links.filter(parent__in=purge.ids).values("child"))
        | Q(id__in=Mail.objects.filter(source__in=purge.ids).values("copy_of"))
        | Q(sha256__in=Source.objects.filter(id__in=purge.ids).values("sha256"))
        | Q(id__in=Reading.objects.filter(purge.mentioned("text")).values("source"))
        | Q(mail__thread__in=Mail.objects.filter(source__in=purge.ids).values("thread"))
    )
    found = Source.objects.filter(related).exclude(id__in=purge.ids).exclude(state=State.PURGED)
    return list(found.select_related("area").order_by("added_at"))
