"""The team server: one database, and any number of nodes that keep nothing of their own."""
