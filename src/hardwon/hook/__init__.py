"""The program that agents start at each event.

Whatever goes wrong in it, the agent goes on. It is a new process each time, so it imports little. Start at
`main.py`, then `respond.py`.

How an agent's write is refused:
1. `main.py` has the client's module in `agents/clients/` turn the call into an `Event`, and finds the repository.
2. `respond.py` hands it to `before_tool.py`, which gets an index that matches the work tree (`upkeep/index.py`).
3. `judge_edits.py` asks the index which guards cover the path, and has `guards/judge.py` run them on the file as
   it is and as it would be. A match that is new is a hit.
4. The verdict is appended to the attempt's spool, from where the report will count it.
5. `delivery/objection.py` words the lesson as the reason, and the client's module puts it in the client's form.

What keeps it quick and safe:
- `typing`, `dataclasses` and `pathlib` together would cost as much as the interpreter's own start, so a module
  that says "The hook imports this" uses plain classes.
- The index holds what can be worked out ahead: status, what each client loads by itself, path prefixes, and a
  literal for each guard. An engine is loaded only when its literal is in the file.
- A tool call stats `HEAD`, git's index, the lesson and review folders and the instruction files above its path.
  A start or a prompt lists the repository. If anything has moved, one short-lived process syncs. The hook waits
  up to 4 seconds for it, and otherwise uses the last index.
- It takes no database lock. It appends to its attempt's spool under a file lock, which is taken before the check
  for what was already told. Another process packs old spools.
- Git is never allowed to refresh the user's index: `diff` gets a private copy.
"""
