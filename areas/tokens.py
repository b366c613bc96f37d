"""Bearer tokens. Only a hash is stored, so a token is shown once."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from areas.access import Caller, caller_for_token
from areas.errors import Invalid, NotFound
from areas.models import Scope, Token
from areas.text import as_uuid, one_line


@transaction.atomic
def token_create(caller: Caller, name: str, scope: str, areas: Sequence[str] = ()) -> str:
    caller.require(Scope.REVIEW)
    if not (name := one_line(name, 80)):
        raise Invalid("Give the token a name, such as the agent that will use it.")
    if scope not in Scope.values:
        raise Invalid(f"The scope must be one of: {', '.join(Scope.values)}.")
    chosen = [caller.area(area) for area in areas]
    secret = "brain_" + secrets.token_urlsafe(32)
    token = Token.objects.create(
        user=caller.user, name=name, digest=_digest(secret), scope=scope, all_areas=not chosen
    )
    token.areas.set(chosen)
    return secret


def token_list(caller: Caller) -> QuerySet[Token]:
    return caller.user.tokens.filter(revoked_at=None).prefetch_related("areas")


def token_revoke(caller: Caller, token_id: object) -> None:
    caller.require(Scope.REVIEW)
    found = token_list(caller).filter(id__in=filter(None, [as_uuid(token_id)]))
    if not found.update(revoked_at=timezone.now()):
        raise NotFound(f"There is no token with the id “{token_id}”.")


def token_authenticate(secret: str) -> Caller | None:
    usable = Token.objects.filter(digest=_digest(secret)).select_related("user").order_by()
    token = next(iter(usable), None)
    if token is None or token.revoked_at or not token.user.is_active:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > timedelta(minutes=1):
        Token.objects.filter(id=token.id).update(last_used_at=now)
    return caller_for_token(token)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
