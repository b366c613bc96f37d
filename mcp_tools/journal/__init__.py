"""The journal's four tool sets. Each keeps the names and replies of the server it replaces."""
