"""Notes of coding sessions, as second-brain-mcp kept them."""
