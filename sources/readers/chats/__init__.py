"""The data exports of ChatGPT and Claude, as text. The journal imports them from `exports`."""

import io

from sources.readers import contract
from sources.readers.chats import exports
from sources.readers.chats.conversation import Conversation
from sources.readers.contract import Document, File, Unreadable


def matches(file: File) -> bool:
    return exports.program_of(io.BytesIO(file.data)) is not None


def read(file: File) -> Document:
    stream = io.BytesIO(file.data)
    program = exports.program_of(stream)
    assert program
    document = Document(program.kind, "")
    texts, titles, days = [], [], []
    length = 0
    for number, stored in enumerate(exports.stored_conversations(stream), 1):
        try:
            conversation = program.conversation(stored)
        except Unreadable as error:
            document.warnings.append(f"Conversation {number} was not read. {error}")
            continue
        if conversation.messages:
            texts.append(_text(conversation, program.name))
            titles.append(conversation.title)
            days += [each.at.astimezone().date() for each in conversation.messages if each.at]
            length += len(texts[-1])
        if length > contract.MAX_CHARACTERS:
            raise Unreadable("It is too long for one source. Import it into your journal.")
    document.text = "\n\n".join(texts)
    document.title = (
        titles[0] if len(titles) == 1 else f"{len(titles)} {program.name} conversations"
    )
    document.date = max(days, default=None)
    return document


def _text(conversation: Conversation, assistant: str) -> str:
    parts = [f"# {conversation.title}"]
    for message in conversation.messages:
        speaker = "User" if message.role == "user" else assistant
        when = f", {message.at.astimezone():%Y-%m-%d %H:%M}" if message.at else ""
        parts.append(f"{speaker}{when}:\n{message.text}")
    return "\n\n".join(parts)
