"""What one call costs: python -m bench.calls [--lessons N]... [--part PART]... [--receipts N] [--files|--sections]

Each figure is of a whole process with warm file caches, and is given as the ratio of its median to that of a
`python -c pass` run before each call, in the same environment. Each hook call is the first of a new attempt, so it
has everything to deliver. A start or a prompt also begins a turn with 10 uncommitted files, and the edits arm five
guards, of both engines. On a busy machine a prompt costs more, since git cannot run beside it.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from bench import commands, duties, hook
from bench.assess import PER_ATTEMPT, History
from bench.generated import build, hardwon
from bench.session import added_by_session
from bench.timing import Case, measure, print_table, scratch_environment
from hardwon.system.files import random_id

_PARTS = ("hook", "commands", "meaning", "ledger", "duties")
_SIZES = {"sections": [100, 1000, 10_000], "files": [1000, 10_000]}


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


def time_calls(
    root: Path, env: dict[str, str], lessons: int, shape: str, parts: list[str], rounds: int
) -> None:
    cases = hook.cases(root, env, random_id()) if "hook" in parts else []
    cases += commands.cases(root, env) if "commands" in parts else []
    cases += commands.by_meaning(root, env) if "meaning" in parts else []
    if cases:
        bare = measure(cases, root, env, rounds)
        header = (
            f"{lessons:,} lessons{' as files' * (shape == 'files')}",
            "× bare",
            "Target",
            "Median",
            "p95",
            "Peak memory",
        )
        print_table(header, (_row(case, bare, lessons) for case in (bare, *cases)))


def _row(case: Case, bare: Case, lessons: int) -> list[str]:
    ratio, target = case.median / bare.median, case.targets.get(lessons)
    goal = f"{target:g}{', missed' * (round(ratio, 1) > target)}" if target else ""
    times = (f"{seconds * 1000:.0f} ms" for seconds in (case.median, case.p95))
    return [case.name, f"{ratio:.1f}", goal, *times, f"{case.megabytes:.0f} MB"]


def time_duties(home: Path, rounds: int) -> None:
    root, env = home / f"duties-{random_id()}", scratch_environment(home)
    build(root, env, 1000, new_kinds=True)
    cases = duties.cases(root, env)
    bare = measure(cases, root, env, rounds)
    header = ("50 `path`, `run` and `change` guards", "× bare", "Target", "Median", "p95", "Peak memory")
    print_table(header, (_row(case, bare, 1000) for case in (bare, *cases)))


def weigh_ledger(home: Path) -> None:
    root, env = home / f"ledger-{random_id()}", scratch_environment(home)
    build(root, env, 1000)
    session = added_by_session(root, env)
    calls = [(case.name, hook.added_by(case, root, env)) for case in hook.cases(root, env, "weighed")]
    rows = (
        [name, f"{events:.1f}", *(f"{size:,.0f}" for size in sizes)]
        for name, (events, *sizes) in (*calls, session)
    )
    print_table(("What a call adds", "Events", "Bytes of spool", "Bytes of ledger"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, action="append")
    parser.add_argument("--part", choices=_PARTS, action="append")
    parser.add_argument("--receipts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=20)
    for shape, lessons_are in (("files", "files with reviews"), ("sections", "sections, guards aside")):
        about = f"Only where the lessons are {lessons_are}."
        parser.add_argument(f"--{shape}", dest="shapes", action="append_const", const=shape, help=about)
    parser.add_argument("--keep", type=Path, help="Build in this folder, or use the repositories there.")
    options = parser.parse_args()
    parts = options.part or list(_PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        home, donor = (options.keep or Path(scratch)).resolve(), None
        home.mkdir(exist_ok=True)
        shapes = options.shapes or _SIZES if set(parts) - {"ledger", "duties"} else ()
        for shape, lessons in [(each, size) for each in shapes for size in options.lessons or _SIZES[each]]:
            root, env = home / f"{shape}-{lessons}", scratch_environment(home)
            if not root.exists():
                build(root, env, lessons, as_files=shape == "files")
                fill_ledger(root, env, options.receipts, donor)
            # Embedding 10,000 lessons takes minutes, so unless asked it is done for one shape.
            timed = [part for part in parts if options.part or (shape, part) != ("files", "meaning")]
            time_calls(root, env, lessons, shape, timed, options.rounds)
            donor = donor or root
        if "duties" in parts:
            time_duties(home, options.rounds)
        if "ledger" in parts:
            weigh_ledger(home)


if __name__ == "__main__":
    main()
