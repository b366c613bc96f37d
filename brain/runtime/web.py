"""The web server: `python -m brain.runtime.web HOST PORT`."""

import sys
import time
from typing import Any

import waitress
from django.conf import settings
from django.urls import get_resolver

from brain.common import memory
from brain.wsgi import application

if __name__ == "__main__":
    get_resolver().check()  # import the views now, not during the first request
    while not settings.HOME.prepared.exists():
        time.sleep(0.02)
    memory.settle()
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        headers = "x-forwarded-for x-forwarded-proto"
        proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers}
    waitress.serve(
        application,
        host=sys.argv[1],
        port=int(sys.argv[2]),
        threads=settings.WEB_THREADS,
        ident="brain",
        max_request_body_size=2_100_000_000,  # the largest mailbox
        **proxy,
    )
