"""A first sync, and a large import, without embeddings: python -m bench.sync [--lessons N]... [--rounds N]"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from bench.generated import Prose, build, hardwon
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


def import_and_admit(home: Path, lessons: int) -> list[tuple[float, Case]]:
    """One run of each, into a repository of 100 lessons."""
    root, env, prose = home / f"{lessons}-imported", scratch_environment(home), Prose()
    build(root, env, 100)
    lines = ({"text": prose.words(45), "paths": [f"src/part{number // 10}"]} for number in range(lessons))
    (home / "lessons.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))

    def run(name: str, *arguments: str | Path) -> tuple[float, Case]:
        case = Case(f"`{name}`", [BIN / "hardwon", *name.split(), *arguments, "--json"], expect=b"{")
        return case.weigh(root, env, 0), case

    imported = run("import", home / "lessons.jsonl")
    ids = [lesson["id"] for lesson in hardwon(root, env, "list", "--status", "proposed")["lessons"]]
    assert len(ids) == lessons
    return [imported, run("review admit", "--yes", *ids)]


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
        columns = [f"{size:,} lessons" for size in sizes]
        print_table(("First `sync`", *columns, "Growth"), rows)
        rows = [
            [runs[0][1].name, *(f"{seconds:.1f} s, {case.megabytes:.0f} MB" for seconds, case in runs)]
            for runs in zip(*(import_and_admit(Path(scratch).resolve(), size) for size in sizes), strict=True)
        ]
        print_table(("JSON Lines, all at once", *columns), rows)


if __name__ == "__main__":
    main()
