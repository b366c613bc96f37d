"""What moves a result apart from how well it matches."""

from collections import Counter
from dataclasses import dataclass

from brain.notes.models import Citation, Note
from brain.search.models import Chunk
from sources.models import Mail, Source

THREAD_PENALTY = 0.1  # for each message of a thread after its second
NEAR = 0.25  # a note that scores within this of a source that it cites says the same


@dataclass
class Candidate:
    """An item, by its best chunk."""

    chunk: Chunk
    score: float
    cosine: float
    covered: float
    logit: float | None = None

    @property
    def item(self) -> Note | Source:
        item = self.chunk.note or self.chunk.source
        assert item
        return item


def by_score(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (-each.score, each.chunk.id))


def threads_thinned(candidates: list[Candidate]) -> list[Candidate]:
    mails = Mail.objects.filter(
        source__in=[c.chunk.source_id for c in candidates if c.chunk.source_id]
    )
    threads, seen = dict(mails.values_list("source", "thread")), Counter[object]()
    for each in candidates:
        if thread := threads.get(each.item.id):
            each.score -= THREAD_PENALTY * min(max(seen[thread] - 1, 0), 5)
            seen[thread] += 1
    return by_score(candidates)


def notes_before_their_sources(candidates: list[Candidate]) -> list[Candidate]:
    notes = [each for each in candidates if each.chunk.note and each.item.status == "active"]
    scores = {each.item.id: each.score for each in candidates if each.chunk.source_id}
    if not notes or not scores:
        return candidates
    cited = Citation.objects.filter(
        revision__note__in=[each.item.id for each in notes],
        source__in=scores,
        revision__undone_by=None,
    )
    pairs = set(cited.values_list("revision__note", "source"))
    for each in notes:
        behind = [scores[source] for note, source in pairs if note == each.item.id]
        each.score = max([each.score, *(s + 0.001 for s in behind if s - each.score < NEAR)])
    return by_score(candidates)
