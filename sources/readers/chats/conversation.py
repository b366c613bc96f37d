"""A conversation with an assistant, whichever program exported it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from brain.common.text import clean, one_line
from sources.readers.contract import Unreadable
from sources.readers.embedded import without_base64

Stored = dict[str, Any]  # as it stands in the export's JSON


@dataclass
class Message:
    id: str
    role: str  # "user" or "assistant"
    text: str
    at: datetime | None


@dataclass
class Conversation:
    id: str
    title: str
    began: datetime | None
    messages: list[Message]


@dataclass(frozen=True)
class Program:
    kind: str
    name: str
    parse: Callable[[Stored], Conversation]

    def conversation(self, stored: Stored) -> Conversation:
        """With only the messages that say something, whose times never go backwards."""
        try:
            conversation = self.parse(stored)
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError, OSError) as error:
            raise Unreadable(f"It is not laid out as {self.name} exports it.") from error
        said, latest = [], None
        for message in conversation.messages:
            message.text = without_base64(clean(message.text))[0].strip()
            if message.text:
                known = [at for at in (message.at, latest) if at]
                message.at = latest = max(known, default=conversation.began)
                said.append(message)
        conversation.messages = said
        first_words = one_line(said[0].text[:200], 60) if said else ""
        conversation.title = one_line(conversation.title, 200) or first_words
        return conversation


def branch_to(last: str, parents: Mapping[str, str | None]) -> list[str]:
    """Editing a question or asking again forks a conversation. This is one way through it."""
    ids: dict[str, None] = {}
    at: str | None = last
    while at is not None and at in parents and at not in ids:
        ids[at] = None
        at = parents[at]
    return list(reversed(ids))


def moment(value: float | str | None) -> datetime | None:
    if not value:
        return None
    if isinstance(value, str):
        at = datetime.fromisoformat(value)
        return at if at.tzinfo else at.replace(tzinfo=UTC)
    is_milliseconds = value > 1e11
    return datetime.fromtimestamp(value / 1000 if is_milliseconds else value, UTC)
