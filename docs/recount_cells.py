"""Prints each guard's rate from an export in JSON Lines: python recount_cells.py records.jsonl"""

import json
import sys
from collections import Counter, defaultdict

KEY = ("lesson", "version", "task", "repository", "agent", "model", "similarity")
KNOWN = ("ran-caught", "ran-missed", "did-not-run", "execution-error")
guards, cells = {}, defaultdict(Counter)
with open(sys.argv[1], encoding="utf-8") as file:
    for row in map(json.loads, file):
        if row["record"] == "guard":
            guards[row["lesson"], row["version"]] = row
        elif row["record"] == "opportunity" and row["eligible"]:
            cells[tuple(row[part] for part in KEY)][row["outcome"]] += 1
for version in guards.keys() - {key[:2] for key in cells}:
    if guards[version]["in_force"]:
        cells[tuple(guards[version].get(part) for part in KEY)] = Counter()
for key, outcomes in cells.items():
    guard, unavailable = guards[key[:2]], outcomes["unavailable"]
    known = sum(outcomes[outcome] for outcome in KNOWN)
    states = [
        ("unassessed", not guard["assessed"]),
        ("capture-gap", not guard["origin"]),
        ("zero-eligible", not outcomes),
        ("capture-gap", unavailable > 0 and unavailable >= known),
        ("inconclusive", known < 5),
    ]
    state = next((name for name, holds in states if holds), None)
    counts = {"numerator": outcomes["ran-caught"], "denominator": known, "unavailable": unavailable}
    print(json.dumps({**dict(zip(KEY, key, strict=True)), **counts, "state": state}))
