"""For `brain doctor`."""

from collections.abc import Iterator

from django.core import checks
from django.db.models import Exists, F, OuterRef

from brain.common.findings import listed
from brain.notes.models import Note
from brain.search.backends.embedding import embed
from brain.search.backends.reranking import rerank, reranker_wanted
from brain.search.index import graphs
from brain.search.index.spaces import spaces_live
from brain.search.models import Chunk
from brain.search.profiles import ModelUnavailable, embedding_is_off, profile_asked
from sources.models import Source, State

REINDEX = "Run `brain reindex`."


def models() -> Iterator[checks.CheckMessage]:
    if embedding_is_off():
        yield checks.Warning("Search goes by keyword only.", "Unset BRAIN_EMBEDDING_MODEL.")
        return
    try:
        for profile in [each.profile for each in spaces_live()] or [profile_asked()]:
            embed(profile, ["a test"], query=True)
        if reranker_wanted():
            rerank("a test", ["a test"])
    except ModelUnavailable as error:
        yield checks.Error(
            f"Search is limited: {error}.",
            "Check the model's settings. `brain up` downloads a model that is missing.",
        )


def vector_index() -> Iterator[checks.CheckMessage]:
    if not graphs.work():
        yield checks.Error(
            "A new vector index gave a wrong answer.", "Install another build of pgvector."
        )
    elif any(graphs.is_damaged(space) for space in spaces_live()):
        yield checks.Error("The vector index has lost passages.", REINDEX)


def index() -> Iterator[checks.CheckMessage]:
    notes = Note.objects.filter(withdrawn=False, chunks=None)
    yield from listed("Notes that search lacks", notes, REINDEX)
    # A mail that only repeats another has no chunks of its own.
    sources = Source.objects.filter(chunks=None, readings__text__regex="[[:alnum:]]")
    sources = sources.filter(area__holder=None)
    sources = sources.filter(mail__copy_of=None, readings__marks=[]).exclude(state=State.PURGED)
    yield from listed("Sources that search lacks", sources.values_list("id", flat=True), REINDEX)
    for kind in ("note", "source"):
        astray = Chunk.objects.filter(kind=kind).exclude(area=F(f"{kind}__area"))
        ids = astray.values_list(kind, flat=True).distinct()
        yield from listed(f"Indexed in the wrong area, each a {kind}", ids, REINDEX)
    for space in spaces_live()[:1]:
        own = space.embeddings.filter(chunk=OuterRef("id"))
        if count := Chunk.objects.exclude(Exists(own)).count():
            yield checks.Error(f"Passages that have no vector: {count}.", REINDEX)
        if space.problem and space.waiting().exists():
            yield checks.Error(f"Embedding has stopped: {space.problem}.", f"Mend that. {REINDEX}")
