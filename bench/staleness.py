"""Replays symbol watches and file watches over a Python repository: python bench/staleness.py PATH

Functions are drawn at random from the oldest commit. Each flag is reconfirmed at once, so the next change
flags again. Python's own parser says, independently, whether a function changed.
"""

from __future__ import annotations

import argparse
import ast
import functools
import json
import random
import subprocess
import tempfile
import warnings
from collections import Counter

from hardwon.core.lesson import Lesson
from hardwon.staleness.judge import Watcher
from hardwon.staleness.watches import ABSENT
from hardwon.store.layout import find_layout
from hardwon.system.git.run import git
from hardwon.system.git.snapshots import Snapshots


def functions(text: str) -> dict[str, list[str]]:
    """Each function and method, by name, as `ast` dumps it. A docstring's layout does not count."""
    found: dict[str, list[str]] = {}

    def visit(node: ast.AST, prefix: str) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
                found.setdefault(prefix + child.name, []).append(ast.dump(child))
            else:
                visit(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError:
        return {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            node.value.value = " ".join(node.value.value.split())
    visit(tree, "")
    return found


def replay(root: str, commits: list[str], count: int, seed: int) -> Counter[str]:
    layout, totals = find_layout(root), Counter[str]()
    git(root, "update-ref", "--no-deref", "HEAD", commits[0])
    with Snapshots(root) as history:
        sources = {path: it for path, it in history.files(commits[0]).items() if path.endswith(".py")}
        named = [(path, name) for path, handle in sources.items() for name in functions_at(history, handle)]
        drawn = random.Random(seed).sample(named, count)
        lessons = [
            Lesson(str(n), "", watch=(each,))
            for n, (path, name) in enumerate(drawn)
            for each in (f"{path}::{name}", path)
        ]
        taken: dict[int, dict[str, str]] = {}
        bodies = {str(n): body_of(history, commits[0], path, name) for n, (path, name) in enumerate(drawn)}
        memo = None
        for commit in commits:
            git(root, "checkout", "--quiet", "--force", "--detach", commit)
            with Watcher(layout, "", memo) as watcher:
                for place, lesson in enumerate(lessons):
                    (watch,) = lesson.watch
                    path, _, name = watch.partition("::")
                    flag = place in taken and watcher.stale(lesson, taken[place])
                    totals["symbol flags" if name else "file flags"] += bool(flag)
                    totals["flags that name another commit"] += bool(flag) and commit[:10] not in flag
                    now = taken.get(place, {})
                    if flag or place not in taken:
                        now = taken[place] = watcher.fingerprints(lesson, now)
                    if name:
                        body = body_of(history, commit, now.get(f"@moved {watch}", path), name)
                        if body is None and not flag and now[watch] != ABSENT:  # Moved, it says: check that.
                            homes = history.holding(commit, name.rpartition(".")[2])
                            moved = (body_of(history, commit, home, name) for home in homes)
                            body = next((each for each in moved if each == bodies[lesson.id]), None)
                        changed, bodies[lesson.id] = body != bodies[lesson.id], body
                        totals["body changes"] += changed
                        totals["missed"] += changed and not flag
                        totals["flags with no body change"] += bool(flag) and not changed
                memo = watcher.memo
    return totals


def body_of(history: Snapshots, commit: str, path: str, name: str) -> list[str] | None:
    handle = history.files(commit).get(path)
    return functions_at(history, handle).get(name) if handle else None


@functools.lru_cache(maxsize=512)
def functions_at(history: Snapshots, handle: str) -> dict[str, list[str]]:
    return functions(history.text(handle))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--functions", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        subprocess.run(["git", "clone", "--quiet", "--shared", options.path, root], check=True)
        newest = git(root, "rev-list", "--first-parent", f"--max-count={options.commits + 1}", "HEAD")
        commits = newest.decode().split()[::-1]
        totals = replay(root, commits, options.functions, options.seed)
    share = round(totals["symbol flags"] / max(totals["file flags"], 1), 3)
    print(
        json.dumps(
            {"head": commits[-1][:10], "commits": len(commits) - 1, **totals, "share": share}, indent=2
        )
    )


if __name__ == "__main__":
    main()
