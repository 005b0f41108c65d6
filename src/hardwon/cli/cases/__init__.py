"""`hardwon case`."""
