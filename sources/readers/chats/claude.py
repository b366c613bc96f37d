"""Claude's export: each conversation is a list of messages, which may name their parents."""

from sources.readers.chats.conversation import (
    Conversation,
    Message,
    Program,
    Stored,
    branch_to,
    moment,
)


def _conversation(stored: Stored) -> Conversation:
    by_id = {}
    for number, message in enumerate(stored["chat_messages"]):
        by_id[str(message.get("uuid") or number)] = message
    messages = []
    for key in _kept(by_id, stored.get("current_leaf_message_uuid")):
        message = by_id[key]
        role = "assistant" if message["sender"] == "assistant" else "user"
        messages.append(Message(key, role, _text(message), moment(message.get("created_at"))))
    began = moment(stored.get("created_at"))
    return Conversation(
        str(stored.get("uuid") or ""), str(stored.get("name") or ""), began, messages
    )


def _kept(messages: dict[str, Stored], last: str | None) -> list[str]:
    """Where no message names a parent, nothing tells the branches apart, and all are kept."""
    parents: dict[str, str | None] = {}
    previous, has_branches = None, False
    for key, message in messages.items():
        parent = message.get("parent_message_uuid")
        has_branches = has_branches or bool(parent)
        parents[key] = parent if has_branches else previous
        previous = key
    if last is None or last not in messages:
        answered = set(parents.values())
        leaves = [key for key in reversed(messages) if key not in answered]
        last = max(leaves, key=lambda key: messages[key].get("created_at") or "", default="")
    return branch_to(last, parents)


def _text(message: Stored) -> str:
    """Its `text` also holds its thinking, and a notice for each tool, so the blocks come first."""
    blocks = [_block(block) for block in message.get("content") or []]
    pieces = blocks if any(blocks) else [message.get("text")]
    for attachment in message.get("attachments") or []:  # a long pasted text is one too
        name = attachment.get("file_name") or "pasted text"
        pieces.append(f"[File: {name}]\n{attachment.get('extracted_content') or ''}")
    attached = [each.get("file_name") for each in message.get("attachments") or []]
    for file in message.get("files") or []:
        if file.get("file_name") and file["file_name"] not in attached:
            pieces.append(f"[File: {file['file_name']}]")
    return "\n\n".join(piece.strip() for piece in pieces if piece)


def _block(block: Stored) -> str | None:
    if block.get("type") in ("text", "voice_note"):
        return block.get("text")
    if block.get("type") == "tool_use" and block.get("name") in ("artifacts", "create_file"):
        given = block.get("input") or {}
        name = given.get("title") or given.get("path") or given.get("id")
        if content := given.get("content") or given.get("file_text"):
            return f"[Document: {name}]\n{content}"
        if replacement := given.get("new_str"):
            return f"[Changed in {name}]\n{replacement}"
    return None


CLAUDE = Program("claude", "Claude", _conversation)
