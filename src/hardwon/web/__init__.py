"""Pages. They get their data from a Place, and do not know where it lives."""
