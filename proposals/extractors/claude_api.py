"""One request to the Claude API: its cost recorded, its failures turned into a wait or a cause."""

import datetime
from contextlib import suppress
from decimal import Decimal
from typing import Any

import anthropic
from anthropic.lib.streaming import MessageStream
from anthropic.types import Message
from django.conf import settings
from django.utils import timezone

from proposals.models import Run
from proposals.spending import spent_today
from sources.jobs import Fail, Wait

CACHE_WRITE, CACHE_READ = Decimal("1.25"), Decimal("0.1")  # times the input price
BROKE_OFF = "Claude's reply broke off. It will be tried again."


def ask(run: Run, **request: Any) -> Message:
    """The reply is complete: it has a stop reason."""
    if not settings.ANTHROPIC_API_KEY:
        raise Fail("BRAIN_EXTRACTOR is claude, but ANTHROPIC_API_KEY is not set.")
    if not (settings.ANTHROPIC_API_KEY.isascii() and settings.ANTHROPIC_API_KEY.isprintable()):
        raise Fail("ANTHROPIC_API_KEY holds characters that no API key has. Copy it again.")
    _require_daily_budget()
    # No retries here: the SDK would sleep through any retry-after, holding the area's turn.
    client = anthropic.Anthropic(
        api_key=settings.ANTHROPIC_API_KEY, base_url=settings.ANTHROPIC_BASE_URL, max_retries=0
    )
    try:
        with client, client.messages.stream(model=run.model, **request) as stream:
            try:
                stream.until_done()
            finally:
                message = _record(run, stream)
    except anthropic.APIStatusError as error:
        raise _trouble(error) from error
    except anthropic.APIConnectionError as error:
        raise Wait("The Claude API cannot be reached. It will be tried again.") from error
    if message is None or message.stop_reason is None:
        raise Wait(BROKE_OFF)
    return message


def _require_daily_budget() -> None:
    if spent_today() >= settings.CLAUDE_DAILY_BUDGET:
        tomorrow = timezone.localdate() + datetime.timedelta(days=1)
        midnight = timezone.make_aware(datetime.datetime.combine(tomorrow, datetime.time()))
        raise Wait(
            f"Today's budget of ${settings.CLAUDE_DAILY_BUDGET} for Claude is spent. "
            "This goes on tomorrow, or sooner if you raise BRAIN_DAILY_BUDGET.",
            # Looked at every hour, so that a raised budget is noticed.
            min((midnight - timezone.now()).total_seconds() + 1, 3600),
        )


def _record(run: Run, stream: MessageStream[Any]) -> Message | None:
    try:
        message = stream.current_message_snapshot
    except AssertionError:  # the stream ended before the message began
        return None
    usage = message.usage
    written, read = usage.cache_creation_input_tokens or 0, usage.cache_read_input_tokens or 0
    cost = (
        (usage.input_tokens + written * CACHE_WRITE + read * CACHE_READ)
        * settings.CLAUDE_INPUT_PRICE
        + usage.output_tokens * settings.CLAUDE_OUTPUT_PRICE
    ) / 1_000_000
    run.turns.create(
        stop_reason=message.stop_reason or "",
        input_tokens=usage.input_tokens,
        cache_write_tokens=written,
        cache_read_tokens=read,
        output_tokens=usage.output_tokens,
        cost=cost,
    )
    return message


def _trouble(error: anthropic.APIStatusError) -> Wait | Fail:
    status = error.status_code
    said = (error.api_message or f"status {status}").replace(settings.ANTHROPIC_API_KEY, "[key]")
    if status == 401:
        return Fail(
            "Claude refused the API key. Correct ANTHROPIC_API_KEY, restart the brain, and retry."
        )
    if status == 404:
        return Fail(f"The Claude API does not know this model. Check BRAIN_MODEL. It said: {said}")
    # An error in mid-stream arrives with the stream's own status, 200.
    passing = status == 200 and error.type != "invalid_request_error"
    if passing or status in (408, 409, 429) or status >= 500:
        seconds = None
        with suppress(KeyError, ValueError):
            seconds = min(86_400.0, max(1.0, float(error.response.headers["retry-after"])))
        cause = (
            "The rate limit was reached" if status == 429 else "The Claude API is having trouble"
        )
        return Wait(f"{cause} ({said}). It will be tried again.", seconds)
    return Fail(f"The Claude API refused the request: {said}")
