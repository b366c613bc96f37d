"""Storing an item's chunks, and queueing them for their vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from areas.models import Area
from brain.common.sql import rows
from brain.search.index.terms import terms_of
from brain.search.models import CARD, Chunk, Embedding, Kind
from sources import jobs
from sources.models import Job

EMBED = "embed"
_COLUMNS = {Kind.NOTE: "note_id", Kind.SOURCE: "source_id", Kind.JOURNAL: "entry_id"}


@dataclass(frozen=True)
class Piece:
    """A chunk to be."""

    section: str
    context: str
    text: str
    language: str
    names: str = ""  # more words to be found by

    @property
    def key(self) -> tuple[str, str, str]:
        """A stored chunk that has the same stays."""
        return self.section, self.context, self.text


def chunks_set(
    area: Area,
    kind: Kind,
    pieces: Mapping[UUID, list[Piece]],
    *,
    afresh: bool = False,
    bulk: bool = False,
    card: bool = False,
) -> None:
    """Make these each item's chunks. Those it has keep their vectors, and their terms unless
    `afresh`. A source's card and its text are set apart from each other."""
    column, wanted = _COLUMNS[kind], dict[tuple[object, ...], Piece]()
    for item, own_pieces in pieces.items():
        for piece in own_pieces:
            wanted.setdefault((item, *piece.key), piece)  # of twins, the first counts
    own = Chunk.objects.filter(**{f"{column}__in": list(pieces)})
    if kind == Kind.SOURCE:
        own = own.filter(section=CARD) if card else own.exclude(section=CARD)
    found = own.values_list("id", column, "section", "context", "text")
    stored = {tuple(key): id for id, *key in found}
    if gone := [id for key, id in stored.items() if key not in wanted]:
        # Locked first, so that no space can add a row between the two deletes.
        Chunk.objects.filter(id__in=list(_locked(gone))).delete()

    renewed = []
    new = []
    for key, piece in wanted.items():
        if key in stored and not afresh:
            continue
        chunk = Chunk(
            id=stored.get(key),
            area=area,
            kind=kind,
            section=piece.section,
            context=piece.context,
            text=piece.text,
            terms=terms_of(f"{piece.names} {piece.context} {piece.text}", piece.language),
            **{column: key[0]},
        )
        if key in stored:
            renewed.append(chunk)
        else:
            new.append(chunk)
    Chunk.objects.bulk_update(renewed, ["terms"], batch_size=100)
    if new:
        Chunk.objects.bulk_create(new, batch_size=500)
        _queue_for_vectors(new, area, kind)
        jobs.job_ensure(EMBED, area, Job.Priority.BULK if bulk else Job.Priority.UPLOAD)


def _queue_for_vectors(chunks: list[Chunk], area: Area, kind: Kind) -> None:
    rows(
        "INSERT INTO search_embedding (space_id, chunk_id, area_id, kind) "
        "SELECT space.id, chunk, %s, %s FROM search_space space, unnest(%s::bigint[]) chunk "
        "WHERE state <> 'retired' ORDER BY space.id, chunk",
        [area.id, kind.value, [chunk.id for chunk in chunks]],
    )


def _locked(ids: list[int]) -> QuerySet[Chunk, int]:
    return Chunk.objects.filter(id__in=ids).select_for_update().values_list("id", flat=True)


def chunks_move(chunks: QuerySet[Chunk], area: Area) -> None:
    if ids := list(chunks.values_list("id", flat=True)):
        Chunk.objects.filter(id__in=ids).update(area=area)
        Embedding.objects.filter(chunk__in=ids).update(area=area)
        jobs.job_ensure(EMBED, area)
