"""What every page shares: a `Caller` on the request, and refusals shown as pages."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, cast

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponsePermanentRedirect,
    HttpResponseRedirect,
    JsonResponse,
)
from django.middleware.common import CommonMiddleware
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.functional import SimpleLazyObject
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.defaults import page_not_found

from areas.access import Caller, caller_for_user
from areas.errors import BrainError, explained
from areas.models import User
from brain.runtime import deaths


class PageRequest(HttpRequest):
    caller: Caller


class CallerMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: PageRequest) -> HttpResponse:
        lazy = SimpleLazyObject(lambda: caller_for_user(cast(User, request.user), "browser"))
        request.caller = cast(Caller, lazy)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, BrainError):
            return render(request, "refused.html", {"error": error}, status=error.status)
        return None


class _KeepingRedirect(HttpResponsePermanentRedirect):
    status_code = 308


class SlashMiddleware(CommonMiddleware):
    """After a 301 for a missing slash, clients repeat a POST as a GET and think it was stored."""

    response_redirect_class = _KeepingRedirect


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"detail": "There is no such route, or an id in it is no UUID."}, status=404
        )
    return page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    refusal = explained(sys.exception())
    status = refusal.status if refusal else 500
    if request.path.startswith("/api/"):
        said = str(refusal or "Something broke. The brain's log has the cause.")
        return JsonResponse({"detail": said}, status=status)
    dying = {each.service: each for each in deaths.dying(settings.HOME)}
    # Nobody can be signed in without the database, so its log is quoted only on this machine.
    is_local = not settings.BRAIN_URL and request.META.get("REMOTE_ADDR") in ("127.0.0.1", "::1")
    context = {"refusal": refusal, "database": dying.get(deaths.DATABASE), "is_local": is_local}
    return HttpResponse(render_to_string("500.html", context), status=status)


def own_url(request: HttpRequest) -> str:
    return str(settings.BRAIN_URL or request.build_absolute_uri("/").rstrip("/"))


def back_or(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form names in `back`, if that is one of ours."""
    back = request.POST.get("back", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return HttpResponseRedirect(back if ours else otherwise)


def page_of(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
