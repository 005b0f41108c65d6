"""Where things are stored: lessons and reviews on disk, settings, the index, spools and the ledger.

Text in git is the truth, and the index can be deleted at any time. Start at `layout.py`, then `shelf.py`: a
shelf is one scope's folder of lesson, skill and review files.

Reads and receipts never dirty the work tree. A file is written aside and renamed, and one of the work tree is
prepared in `.git`, so a kill leaves nothing for `git add` to pick up. After each of these faults a hook still
delivers and denies, which `tests/faults/` shows:
- A kill during an import or a review: the files were first listed in the journal. The next command or hook writes
  the rest, and skips a file that was edited meanwhile.
- A kill during a sync, a migration or a package's install: one rename or one transaction decides.
- A kill while spools or texts are packed: each line is in its new file before it leaves the old one, and readers
  take it once.
- A full disk: a write is taken back and refused, and the index is built in memory. Hooks cannot record, so a
  lesson may come again and a stop checks nothing.
- A read-only `.git`: spools and texts go to `receipts/` in the user folder, and are folded in with the others. The
  index and the ledger are brought up to date in memory, and there is no journal.
- A damaged index or assessment is built again. A command that meets the damage halfway asks to be run again. A
  damaged ledger is set aside.
- A clock that jumps: reviews and cases name what they follow, locks end with their process, and freshness compares
  stamps for equality. An attempt's events never go back in time. Across attempts the report trusts the clock.
"""
