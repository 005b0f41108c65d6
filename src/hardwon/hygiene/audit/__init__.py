"""The audit: signals that a lesson fails one of five tests, or that the store needs care. It changes nothing."""
