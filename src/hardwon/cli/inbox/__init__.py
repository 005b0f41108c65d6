"""`hardwon review`."""
