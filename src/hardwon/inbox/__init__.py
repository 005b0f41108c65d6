"""What waits for a person, and the views across features: status, details, why, doctor and a fresh report.

It keeps no state of its own: each item is read from its feature. Start at `items.py`.

How a person admits a lesson:
1. `hardwon review admit` and the Inbox page both call `settle` in `items.py`. A lesson goes on through
   `learn/sweep/decisions.py`, since a proposal of the sweep is decided together with its skill.
2. `prepare` in `lessons/decisions.py` has `gate/person.py` check that no agent is asking. It then checks that the
   lesson is still what the person read, and that its guard's examples hold.
3. `stage` writes a review file, which holds the admitted content, through `store/journal.py`: all files or none.
4. `sync/run.py` builds the next index. `core/review.py` works the status out from the reviews, and
   `sync/indexing.py` puts the guard where the hook will find it.
"""
