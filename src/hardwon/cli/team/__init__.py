"""`hardwon team`."""
