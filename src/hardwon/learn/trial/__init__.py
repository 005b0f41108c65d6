"""Tries guards before anybody admits them: on their examples, the tree, past commits and past transcripts.

It stores nothing and executes nothing, and all that it shows is redacted. Start at `run.py`.

One pass serves all the drafts, within the bounds in `records.py`, and says how far it came. A transcript shows
calls and not the files as they were. So an edit is judged by its own old and new text, and a refused call counts
as made.
"""

from hardwon.learn.trial.card import MOST_SIBLINGS, GuardEvidence, guard_evidence
from hardwon.learn.trial.records import Trial
from hardwon.learn.trial.run import try_drafts, try_lines

__all__ = ["MOST_SIBLINGS", "GuardEvidence", "Trial", "guard_evidence", "try_drafts", "try_lines"]
