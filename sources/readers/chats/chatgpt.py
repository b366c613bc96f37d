"""ChatGPT's export: each conversation is a tree, with the node that was last on the screen."""

import json
import re
from contextlib import suppress

from sources.readers.chats.conversation import (
    Conversation,
    Message,
    Program,
    Stored,
    branch_to,
    moment,
)

# What the page draws as a citation or a card. Of an "entity" it shows the name.
_WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue203\ue204\ue206]|【[^【】]*†[^【】]*】")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')


def _conversation(stored: Stored) -> Conversation:
    nodes = stored["mapping"]
    last = stored.get("current_node") or ""
    if last not in nodes:
        last = _newest_leaf(nodes)
    messages = []
    for key in branch_to(last, {key: node.get("parent") for key, node in nodes.items()}):
        message = nodes[key].get("message")
        if message and (role := message["author"]["role"]) in ("user", "assistant"):
            messages.append(Message(key, role, _text(message), moment(message.get("create_time"))))
    identity = str(stored.get("conversation_id") or stored.get("id") or "")
    began = moment(stored.get("create_time"))
    return Conversation(identity, str(stored.get("title") or ""), began, messages)


def _newest_leaf(nodes: Stored) -> str:
    parents = {node.get("parent") for node in nodes.values()}
    leaves = [key for key in reversed(nodes) if key not in parents]

    def written(key: str) -> float:
        return (nodes[key].get("message") or {}).get("create_time") or 0

    return max(leaves, key=written, default="")


def _text(message: Stored) -> str:
    """Blank for what the page does not show as said: reasoning, instructions, calls to tools."""
    content, metadata = message.get("content") or {}, message.get("metadata") or {}
    recipient = message.get("recipient") or "all"
    if metadata.get("is_visually_hidden_from_conversation"):
        return ""
    pieces = [_part(part) for part in content.get("parts") or [content.get("text")]]
    text = "\n".join(filter(None, pieces))
    if recipient == "canmore.create_textdoc":
        return _canvas(text)
    if recipient != "all":
        return ""
    files = [f"[File: {each.get('name')}]" for each in metadata.get("attachments") or []]
    return "\n".join([_WIDGET.sub(_shown, text), *files])


def _part(part: Stored | str | None) -> str:
    if not isinstance(part, dict):
        return part or ""
    if part.get("content_type") == "image_asset_pointer":
        return "[Picture]"
    return part.get("text") or ""  # what was spoken


def _canvas(call: str) -> str:
    """A document that it wrote beside the conversation."""
    with suppress(ValueError, KeyError):
        document = json.loads(call)
        return f"[Document: {document['name']}]\n{document['content']}"
    return call


def _shown(widget: re.Match[str]) -> str:
    entity = _ENTITY.match(widget[1] or "")
    return entity[1] if entity else ""


CHATGPT = Program("chatgpt", "ChatGPT", _conversation)
