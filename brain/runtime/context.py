from typing import Any

from django.conf import settings
from django.http import HttpRequest

from brain.runtime import deaths


def services(request: HttpRequest) -> dict[str, Any]:
    """For the notice at the top of every page."""
    return {"dying": lambda: deaths.dying(settings.HOME)}
