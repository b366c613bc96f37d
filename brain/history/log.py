"""Where "since" begins, such that nothing falls between two looks.

A revision's time cannot tell: its transaction may commit after a look that came later, and the
clock may be set back. So each look first gives a position to the revisions that have none. One that
commits late gets a later position. The moment that a look hands out is a bookmark for a position.
"""

import datetime
import re
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from areas.models import Area
from brain.common import sql
from brain.common.errors import Invalid
from brain.common.text import one_line
from brain.history.models import Bookmark
from brain.notes.models import Revision

BY_DEFAULT = datetime.timedelta(days=7)
_TICK = datetime.timedelta(microseconds=1)
# In an address that was not encoded, the + of a zone arrives as a space.
_MOMENT = re.compile(
    r"(?P<day>\d{4}-?\d\d-?\d\d)((?P<time>[T ][\d:.,]+)(?P<zone>Z|[-+ ]\d\d(:?\d\d)?)?)?"
)
# A note's revisions keep their order, also if a later one has an earlier time.
_EXTEND = """
INSERT INTO history_logged (revision_id)
SELECT id FROM notes_revision revision
WHERE NOT EXISTS (SELECT FROM history_logged WHERE revision_id = revision.id)
ORDER BY max(created_at) OVER (PARTITION BY note_id ORDER BY number), number
"""


@dataclass(frozen=True)
class Start:
    moment: datetime.datetime
    position: int | None = None  # without one, the revisions' own times decide


def start_parse(since: str) -> Start:
    """A date, an ISO time, or blank for the last week. Without a zone it is the brain's own."""
    if not since.strip():
        return Start(timezone.now() - BY_DEFAULT)
    try:
        moment = _moment(since.strip().upper())
    except (ValueError, OverflowError):
        raise Invalid(
            f"since: “{one_line(since, 60)}” is no date or time. "
            "Write it as 2026-05-01 or 2026-05-01T14:30:00+02:00."
        ) from None
    bookmark = Bookmark.objects.filter(moment=moment).first()
    return Start(moment, bookmark.position if bookmark else None)


def _moment(text: str) -> datetime.datetime:
    found = _MOMENT.fullmatch(text)
    if not found:  # Python alone would read 2026-05-01+02:00 as two in the morning
        raise ValueError(text)
    zone = (found["zone"] or "").replace(" ", "+")
    moment = datetime.datetime.fromisoformat(found["day"] + (found["time"] or "") + zone)
    if not zone:
        moment = timezone.make_aware(moment)
    timezone.localtime(moment)  # overflows at the calendar's ends, and had better do so here
    return moment.astimezone(datetime.UTC)


def moment_text(moment: datetime.datetime) -> str:
    """To the microsecond, and without a + that an address would have to encode."""
    return moment.astimezone(datetime.UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


@transaction.atomic
def log_extend() -> int:
    """Give each committed revision a position. Returns the last."""
    # Held until the commit, so that positions come into view in their order. Approving never waits.
    sql.rows("SELECT pg_advisory_xact_lock(hashtext('history_logged'))")
    sql.rows(_EXTEND)
    [(last,)] = sql.rows("SELECT coalesce(max(id), 0) FROM history_logged")
    return int(last)


def bookmark_make(position: int, near: datetime.datetime) -> datetime.datetime:
    """The first moment from `near` on that stands for this position and no other."""
    moment = near
    while True:
        bookmark, _ = Bookmark.objects.get_or_create(moment=moment, defaults={"position": position})
        if bookmark.position == position:
            return moment
        moment += _TICK


def revisions_since(start: Start, areas: Collection[Area]) -> QuerySet[Revision]:
    """Of each note, all from some revision on."""
    revisions = Revision.objects.filter(note__area__in=areas).order_by()
    if start.position is not None:
        return revisions.filter(Q(logged__id__gt=start.position) | Q(logged=None))
    # After the clock was set back, a revision may be dated before an earlier one.
    recent = RawSQL(
        "SELECT id FROM notes_revision JOIN (SELECT note_id, min(number) AS first "
        "FROM notes_revision WHERE created_at >= %s GROUP BY 1) recent USING (note_id) "
        "WHERE number >= first",
        [start.moment],
    )
    return revisions.filter(id__in=recent)
