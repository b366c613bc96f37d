"""The tools that the Claude extractor and MCP clients share, and the text they reply with."""
