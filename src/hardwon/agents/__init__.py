"""One module a client: its wire format and its settings."""
