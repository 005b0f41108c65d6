"""A project's receipts in the database, and its assessment."""
