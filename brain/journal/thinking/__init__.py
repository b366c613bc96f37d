"""Thinking sessions. The dictionaries are the replies of session-think-mcp, key for key."""
