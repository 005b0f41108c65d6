"""What keeps memory true: the audit, staleness and the library."""
