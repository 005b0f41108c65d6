import json

CLOCK_GUARD = {"regex": r"\btime\.time\(", "bad": "now = time.time()", "good": "now = clock.now()"}


def write_rules(repo, more=0):
    """Rules that the built-in drafter declines. Returns their keys."""
    rules = ["Never read the wall clock directly.", "Always choose names that a stranger understands."]
    rules += [f"Always keep topic {number} simple." for number in range(more)]
    repo.write("AGENTS.md", "# Rules\n\n" + "".join(f"- {rule}\n" for rule in rules))
    repo.write("src/app.py", "started = time.time()\nretries = 7\n")
    repo.commit()
    return [rule["key"] for rule in repo.json("learn", "--rules", "--dry-run")["rules"]]


def lines(*drafts):
    return "\n".join(map(json.dumps, drafts))
