"""A first sync, without embeddings: python -m bench.sync [--lessons N]... [--rounds N]"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from bench.generated import build
from bench.timing import BIN, Case, print_table, scratch_environment


def first_sync(home: Path, lessons: int, rounds: int, *, as_files: bool) -> Case:
    root, env = home / f"{lessons}-{as_files}", scratch_environment(home)
    build(root, env, lessons, as_files=as_files)
    case = Case(
        f"{lessons:,}",
        [BIN / "hardwon", "sync", "--json"],
        expect=b'"unchanged": 0',
        prepare=lambda _: shutil.rmtree(root / ".git/hardwon"),  # As in a fresh clone.
    )
    case.seconds = [case.time(root, env, number) for number in range(rounds)]
    case.weigh(root, env, rounds)
    return case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sizes, rows = options.lessons or [1000, 10_000], []
    with tempfile.TemporaryDirectory() as scratch:
        for name, as_files in (("Sections", False), ("Files with reviews", True)):
            cases = [
                first_sync(Path(scratch).resolve(), size, options.rounds, as_files=as_files) for size in sizes
            ]
            figures = (f"{case.median:.2f} s, {case.megabytes:.0f} MB" for case in cases)
            rows.append([name, *figures, f"{cases[-1].median / cases[0].median:.1f}×"])
    print_table(("First `sync`", *(f"{size:,} lessons" for size in sizes), "Growth"), rows)


if __name__ == "__main__":
    main()
