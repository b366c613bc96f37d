"""What the apps' health checks share."""

from collections.abc import Iterable, Iterator

from django.core import checks

from areas.text import one_line

RESTORE = "Something changed the database. Restore a backup from before that with `brain restore`."


def listed(
    what: str, items: Iterable[object], mend: str, level: int = checks.ERROR
) -> Iterator[checks.CheckMessage]:
    """A finding if there are any, with the first few."""
    if found := list(items):
        some = "; ".join(one_line(str(each), 200) for each in found[:5])
        more = f", and {len(found) - 5} more" if len(found) > 5 else ""
        yield checks.CheckMessage(level, f"{what}: {some}{more}.", mend)
