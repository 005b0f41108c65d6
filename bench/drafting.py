"""How well `learn` drafts guards on real history.

    python bench/drafting.py recurrences ROWS.jsonl CLONES_DIR
    python bench/drafting.py offers CLONE [--count 300] [--from REV] [--write FILE]

A row has `repo` (cloned at CLONES_DIR/<name>), `fix`, `later`, `later_path` and `later_is`: with `fix` the
mistake is on lines that `later` changes, and with `introduction` on lines that it adds.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path

from hardwon.core.errors import HardwonError
from hardwon.guards.replay.hunks import hunks
from hardwon.learn.drafter.draft import draft_guards
from hardwon.learn.drafter.site_proof import matches_in, ready
from hardwon.system.git.commits import read_commit
from hardwon.system.git.run import git

MAX_HITS = 10
LISTED_SIBLINGS = 8
SAYS_FIX = re.compile(r"\b(fix|bug|hotfix)", re.IGNORECASE)
CODE = ("*.py", "*.js", "*.ts", "*.tsx", "*.go", ":!*test*", ":!*spec.*")


def catches(root, candidate, row):
    active = ready(candidate.guard, candidate.paths)
    file = next((f for f in read_commit(root, row["later"]).files if f.path == row["later_path"]), None)
    if file is None or not active.covers(file.path):
        return False
    changes = hunks(file.before.split("\n"), file.after.split("\n"))
    mended = row["later_is"] == "fix"
    changed = {line for hunk in changes for line in range(*(hunk[:2] if mended else hunk[2:]))}
    matches = matches_in(active, file.path, file.before if mended else file.after)
    return any(changed.intersection(range(first, last + 1)) for first, last, _ in matches)


def recurrences(arguments):
    rows = [json.loads(line) for line in Path(arguments.rows).read_text().splitlines()]
    by_any = by_recommended = 0
    for row in rows:
        root = str(Path(arguments.clones, row["repo"].partition("/")[2]))
        drafted = draft_guards(root, read_commit(root, row["fix"]))
        caught = [len(c.siblings) <= MAX_HITS and catches(root, c, row) for c in drafted.candidates]
        by_any += any(caught)
        by_recommended += any(caught) and caught[drafted.recommended]
        hits = [len(candidate.siblings) for candidate in drafted.candidates]
        said = drafted.declined or f"{drafted.candidates[0].advice} Hits in the tree: {hits}"
        print(f"{'caught' if any(caught) else 'missed'}  {row['repo']} {row['fix'][:8]}  {said}")
    print(f"Caught {by_any} of {len(rows)}; {by_recommended} by the recommended candidate.")


def small_fixes(root, start, count):
    """Newest first: no merge, a subject that says fix or bug, and one to three hunks of code outside tests."""
    found = []
    for line in git(root, "log", "--no-merges", "--format=%H %s", start).decode(errors="replace").split("\n"):
        if SAYS_FIX.search(line[41:]):
            diff = git(root, "diff-tree", "-p", line[:40], "--", *CODE)
            if 1 <= diff.count(b"\n@@ ") <= 3:
                found.append(line[:40])
        if len(found) == count:
            break
    return found


def card(root, number, commit, candidate):
    paths = dict.fromkeys(site.path for site in candidate.sites)
    diff = git(root, "diff-tree", "-p", commit.parent, commit.id, "--", *paths).decode(errors="replace")
    listed = candidate.siblings[:LISTED_SIBLINGS]
    siblings = "".join(f"- `{s.path}:{s.line}` `{s.text.strip()[:140]}`\n" for s in listed)
    return (
        f"## {number}. {commit.id[:10]} {commit.subject}\n\n```diff\n{diff[:4000].strip()}\n```\n\n"
        f"Guard ({candidate.shape}; paths: {', '.join(candidate.paths) or 'all'}):\n\n"
        f"```\n{candidate.guard.pattern}\n```\n\nAdvice: {candidate.advice}\n\n"
        f"Siblings: {len(candidate.siblings)}\n{siblings}"
    )


def offers(arguments):
    root, seconds, cards, shapes = arguments.clone, [], [], Counter()
    fixes = small_fixes(root, arguments.start, arguments.count)
    for revision in fixes:
        started = time.perf_counter()
        try:
            commit = read_commit(root, revision)
        except HardwonError as error:
            print(f"Not read, and counted as no offer: {error.problem}")
            continue
        drafted = draft_guards(root, commit)
        seconds.append(time.perf_counter() - started)
        if drafted.candidates:
            best = drafted.candidates[drafted.recommended]
            shapes[best.shape] += 1
            cards.append(card(root, len(cards) + 1, commit, best))
    if arguments.write:
        Path(arguments.write).write_text("\n".join(cards))
    print(
        f"Offered {len(cards)} of {len(fixes)} ({len(cards) / len(fixes):.1%}): {dict(shapes.most_common())}"
    )
    print(f"From {fixes[0][:10]} back to {fixes[-1][:10]}.")
    print(f"Seconds a commit: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("recurrences")
    command.add_argument("rows")
    command.add_argument("clones")
    command.set_defaults(run=recurrences)
    command = commands.add_parser("offers")
    command.add_argument("clone")
    command.add_argument("--count", type=int, default=300)
    command.add_argument("--from", dest="start", default="HEAD")
    command.add_argument("--write", help="a Markdown file of the offers, for a reader to label")
    command.set_defaults(run=offers)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
