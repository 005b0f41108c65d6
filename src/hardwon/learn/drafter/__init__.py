"""Drafts a guard from a fix, or declines with a reason.

Each draft is proved on the fix itself. Start at `draft.py`.

The file's syntax tree is compared before and after the commit. An edit with a known shape (`*_shapes.py`) gives
up to three guards, loose to tight. Modules and globals keep their names in a pattern, and variables become
wildcards. Tests and examples count only when no other code changed. A shape stays only while it gives offers
worth keeping on real fixes, which `bench/drafting.py` lists; any other fix is a model's work.

`gates.py` declines refactorings, parts of a larger change, choices for one place, and code that is probably right
elsewhere. A guard that the user supplies has to pass the proof, but not those gates. No shape sees a mistake
inside a string, in the order of statements, or in a value that crosses several of them.
"""
