"""What a guard would have flagged in past commits.

It reads history and never touches the work tree. Start at `run.py`.

A match was "fixed the same way" if a commit ended it, kept the statement, and brought in a word that the good
example adds to the bad one. Any other end is "removed". Renames are followed. Merges are not judged, so a hit at
HEAD that came in one, that `sieve.py` passed over, or that is older than the commits read, is `untraced`.
A replay counts in no rate.
"""
