"""A purged source's citations become markers. Approved text is the person's, and stays."""

from django.db.models import Q

from brain.notes.models import Citation, Line, Note, Revision
from sources.purging import MARKER, Purge


def citations_purge(purge: Purge) -> None:
    cited = Citation.objects.filter(source__in=purge.ids)
    revisions = Revision.objects.filter(id__in=cited.values("revision"))
    repeating = Line.objects.filter(purge.mentioned("text")).values("note")
    notes = Note.objects.filter(Q(id__in=revisions.values("note")) | Q(id__in=repeating))
    purge.notes += [str(note) for note in notes.select_related("area").order_by("area", "name")]
    revisions.update(reason="")
    cited.update(text=MARKER, start=0, end=len(MARKER), page=None)
