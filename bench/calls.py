"""What one call costs: python -m bench.calls [--lessons N]... [--part PART]... [--receipts N] [--files]"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from bench import commands, hook
from bench.assess import PER_ATTEMPT, History
from bench.generated import build, hardwon
from bench.timing import Case, measure, print_table, scratch_environment
from hardwon.store.files import random_id

_PARTS = ("hook", "commands", "meaning", "ledger")


def fill_ledger(root: Path, env: dict[str, str], receipts: int, donor: Path | None) -> None:
    """Folding a million receipts is slow, so later repositories take a copy of the first one's."""
    if donor:
        for name in ("spool", "texts"):
            shutil.copytree(donor / ".git/hardwon" / name, root / ".git/hardwon" / name, dirs_exist_ok=True)
        shutil.copy(donor / ".git/hardwon/ledger.db", root / ".git/hardwon")
        return
    history = History(root, hardwon(root, env, "list")["lessons"])
    for _ in range(receipts // PER_ATTEMPT):
        history.add_attempt()
    hardwon(root, env, "receipt", "list", "--limit", "1")


def time_calls(root: Path, env: dict[str, str], lessons: int, parts: list[str], rounds: int) -> None:
    cases = hook.cases(root, env, random_id()) if "hook" in parts else []
    cases += commands.cases(root, env) if "commands" in parts else []
    cases += commands.by_meaning(root, env) if "meaning" in parts else []
    if cases:
        bare = measure(cases, root, env, rounds)
        header = (f"{lessons:,} lessons", "× bare", "Target", "Median", "p95", "Peak memory")
        print_table(header, (_row(case, bare, lessons) for case in (bare, *cases)))


def _row(case: Case, bare: Case, lessons: int) -> list[str]:
    ratio, target = case.median / bare.median, case.targets.get(lessons)
    goal = f"{target:g}{', missed' * (round(ratio, 1) > target)}" if target else ""
    times = (f"{seconds * 1000:.0f} ms" for seconds in (case.median, case.p95))
    return [case.name, f"{ratio:.1f}", goal, *times, f"{case.megabytes:.0f} MB"]


def weigh_ledger(home: Path) -> None:
    root, env = home / f"ledger-{random_id()}", scratch_environment(home)
    build(root, env, 1000)
    rows = (
        [case.name, *(f"{size:,.0f}" for size in hook.added_by(case, root, env))]
        for case in hook.cases(root, env, "weighed")
    )
    print_table(("What a call adds", "Events", "Bytes of spool", "Bytes of ledger"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, action="append")
    parser.add_argument("--part", choices=_PARTS, action="append")
    parser.add_argument("--receipts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--files", action="store_true", help="Every lesson is a file with a review.")
    parser.add_argument("--keep", type=Path, help="Build in this folder, or use the repositories there.")
    options = parser.parse_args()
    parts = options.part or list(_PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        home, donor = (options.keep or Path(scratch)).resolve(), None
        home.mkdir(exist_ok=True)
        for lessons in options.lessons or [100, 1000, 10_000] if parts != ["ledger"] else ():
            root, env = (
                home / f"{'files' if options.files else 'sections'}-{lessons}",
                scratch_environment(home),
            )
            if not root.exists():
                build(root, env, lessons, as_files=options.files)
                fill_ledger(root, env, options.receipts, donor)
            time_calls(root, env, lessons, parts, options.rounds)
            donor = donor or root
        if "ledger" in parts:
            weigh_ledger(home)


if __name__ == "__main__":
    main()
