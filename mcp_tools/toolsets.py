"""By name, so that a process loads only the tool set that it serves."""

TOOLSETS = {
    "brain": "mcp_tools.server.server",
    "check": "mcp_tools.server.checking",
    "sessions": "mcp_tools.journal.sessions.server",
    "conversations": "mcp_tools.journal.conversations.server",
    "think": "mcp_tools.journal.think.server",
    "technical": "mcp_tools.journal.technical.server",
}
