"""Handing out the original bytes."""

import io
from uuid import UUID

from django.http import FileResponse

from areas.access import Caller
from brain.common.errors import Forbidden, NotFound
from sources.models import Attachment, PurgedMember, Source, State


def original_name(source: Source) -> str:
    extension = {"pdf": "pdf", "email": "eml"}.get(source.kind, "txt")
    return source.filename or f"source-{source.id}.{extension}"


def original_withheld(caller: Caller, source: Source) -> str:
    """Why, if it is: an original still has the bytes of what was refiled or purged out of it."""
    if caller.unlimited:
        return ""
    holders = _with_all_inside(source)
    links = Attachment._base_manager.filter(parent__in=holders)
    if (
        links.filter(child__state=State.PURGED).exists()
        or PurgedMember.objects.filter(parent__in=holders).exists()
    ):
        return "This holds a source that was purged, so only the owner can download it."
    members = links.filter(separate=True).exclude(child__area=source.area)
    if members.exclude(child__area__in=caller.areas).exists():
        return "This holds a source that was refiled in an area that you cannot read."
    unread = Source.objects.filter(id__in=holders, fetched=True, state=State.READING, read_at=None)
    if unread.exists():  # nobody has looked yet at what it holds
        return "The original can be downloaded once this has been read."
    return ""


def _with_all_inside(source: Source) -> set[UUID]:
    found, outer = {source.id}, {source.id}
    while outer:
        links = Attachment.objects.filter(parent__in=outer)
        outer = set(links.values_list("child", flat=True)) - found
        found |= outer
    return found


def original_response(caller: Caller, source: Source) -> FileResponse:
    """Always a download: a source is never run as a page of this site."""
    if source.purged:
        raise NotFound("This source was purged, so it has no original.")
    if reason := original_withheld(caller, source):
        raise Forbidden(reason)
    kinds = {"pdf": "application/pdf", "email": "message/rfc822"}
    return FileResponse(
        io.BytesIO(source.original.data),
        as_attachment=True,
        filename=original_name(source),
        content_type=kinds.get(source.kind, "application/octet-stream"),
    )
