"""Records that several features share, and pure rules about text, globs, shell syntax and secrets.

Nothing here reads a repository, starts a program or looks at the clock. Start at `lesson.py`, then
`review.py`.
"""
