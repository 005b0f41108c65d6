"""Paths, symbols and targets that a text names and the repository lacks.

A path resolves from its file's folder or one above; outside links and imports, any path that ends the same way
will do. Placeholders, ignored paths, build output, routes, URLs, a link's `#anchor` and paths that the sentence denies
are let be. A target of any makefile counts, but a script that only another package has is dead, unless the text
names that package or changes folder.

Start at `dead.py`.
"""
