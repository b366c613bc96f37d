"""For `brain doctor`: whether the Claude API takes our requests."""

from collections.abc import Iterator

import anthropic
from django.conf import settings
from django.core import checks

from areas.models import Area
from proposals.extraction.claude import account, api
from proposals.extraction.claude.request import request_for, system_prompt
from sources.jobs import Fail

TEST = "There is no source: this only tests the connection. Call no tool, and answer OK."
PATIENCE_SECONDS = 120
RESTART = "Check the settings for Claude. Then restart `brain up`."


def connection() -> Iterator[checks.CheckMessage]:
    """Sends what extraction sends, with a line of test in place of a source."""
    try:
        yield from _tried()
    except Fail as failure:
        yield checks.Error(str(failure), RESTART)
    except anthropic.APITimeoutError:
        yield checks.Warning(f"No reply came in {PATIENCE_SECONDS} seconds.", "Try again later.")
    except anthropic.APIConnectionError:
        yield checks.Error("The Claude API cannot be reached.", "Check ANTHROPIC_BASE_URL.")
    except anthropic.APIStatusError as error:
        yield _refusal(error)


def _tried() -> Iterator[checks.CheckMessage]:
    area = Area.objects.filter(holder=None).earliest("name")
    request = request_for(system_prompt(area), [{"role": "user", "content": TEST}])
    with (
        api.client_open() as client,
        client.messages.stream(
            model=settings.CLAUDE_MODEL, timeout=PATIENCE_SECONDS, **request
        ) as stream,
    ):
        events = {event.type for event in stream}
    if "message_stop" in events:
        account.resume()
    else:
        yield checks.Error(
            "The server's reply broke off, or is not what the Claude API sends.",
            "Check ANTHROPIC_BASE_URL.",
        )


def _refusal(error: anthropic.APIStatusError) -> checks.CheckMessage:
    if account.is_blocked(error):
        return checks.Error(
            f"{account.WAITING} The API said: {api.said(error)}",
            "Mend that in the Claude Console. Waiting sources then go on by themselves.",
        )
    if error.status_code in (401, 403):
        return checks.Error(
            f"Claude refused the key: {api.said(error)}",
            "Correct ANTHROPIC_API_KEY. Then restart `brain up`.",
        )
    trouble = api.trouble(error)
    if error.status_code == 429:  # the key works
        return checks.Warning(str(trouble), "Try again later.")
    if isinstance(trouble, Fail):
        return checks.Error(str(trouble), RESTART)
    return checks.Error(str(trouble), "Try again later. If it lasts, check ANTHROPIC_BASE_URL.")
