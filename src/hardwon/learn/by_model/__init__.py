"""Has a model draft lessons and guards: the user's own client, their `model.url`, or an agent at work.

All that a model writes passes through `answers.py`, so it is never executed and only ever proposed, as `warn`.
Start at `source.py`, which says what a model can be asked about, and `asking.py`, which hands a drafter one batch at
a time.
"""
