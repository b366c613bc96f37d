"""For `brain doctor`."""

from collections.abc import Iterator

import anthropic
from django.conf import settings
from django.core import checks
from django.db.models import Exists, OuterRef, Q

from areas.findings import RESTORE, listed
from brain.notes.models import Revision
from proposals.models import Kind, Operation, OperationStatus


def review() -> Iterator[checks.CheckMessage]:
    accepted = Q(status=OperationStatus.ACCEPTED)
    # A proposed note that someone had made by hand meanwhile needed no revision.
    lost = accepted & Q(revision=None) & ~Q(kind=Kind.CREATE_NOTE)
    wrong = lost | Q(revision__undone_by__isnull=False) | (~accepted & Q(revision__isnull=False))
    ids = Operation.objects.filter(wrong).values_list("id", flat=True)
    yield from listed("Operations whose verdict is not what their note shows", ids, RESTORE)
    standing = Revision.objects.filter(undone_by=None).exclude(proposed_by="")
    unapproved = standing.exclude(Exists(Operation.objects.filter(revision=OuterRef("id"))))
    yield from listed("Changes that no accepted operation stands behind", unapproved, RESTORE)


def claude() -> Iterator[checks.CheckMessage]:
    """Counting tokens needs the key and the model, and costs nothing."""
    key, restart = settings.ANTHROPIC_API_KEY, "Then restart `brain up`."
    if settings.EXTRACTOR != "claude":
        return
    if not (key and key.isascii() and key.isprintable()):
        yield checks.Error("ANTHROPIC_API_KEY holds no key.", f"Set it. {restart}")
        return
    base_url = settings.ANTHROPIC_BASE_URL
    try:
        with anthropic.Anthropic(api_key=key, base_url=base_url, max_retries=0, timeout=15) as api:
            message: anthropic.types.MessageParam = {"role": "user", "content": "A test."}
            api.messages.count_tokens(model=settings.CLAUDE_MODEL, messages=[message])
    except (anthropic.AuthenticationError, anthropic.PermissionDeniedError):
        yield checks.Error("Claude refused the key.", f"Correct ANTHROPIC_API_KEY. {restart}")
    except anthropic.APIConnectionError:
        yield checks.Error("The Claude API cannot be reached.", "Check ANTHROPIC_BASE_URL.")
    except anthropic.APIError as error:  # a server that stands in for Claude may not count
        status = getattr(error, "status_code", "an odd reply")
        yield checks.Warning(f"The key could not be checked ({status}).", "Check BRAIN_MODEL.")
