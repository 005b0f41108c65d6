"""Measures the audit: python -m bench.audit REFS.jsonl FOLDER [--sample FLAG --seed N]

FOLDER holds a repository for each `repo` of the labelled mentions.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from bench.timing import BIN, scratch_environment

_SAMPLE = 50


def audit(repository: Path, env: dict[str, str], *options: str) -> list[dict[str, Any]]:
    argv = [str(BIN / "hardwon"), "-C", str(repository), "audit", "--all", "--json", *options]
    report = json.loads(subprocess.run(argv, env=env, capture_output=True, check=True).stdout)
    return [finding | {"repo": repository.name} for finding in report["findings"]]


def score(labelled: list[dict[str, str]], findings: list[dict[str, Any]]) -> None:
    flagged = {
        (each["repo"], place["source_path"], place["mention"])
        for each in findings
        if each["flag"] == "dead-ref"
        for place in (each, *each["also"])
    }
    for label in ("dead", "resolves", "not_a_ref"):
        rows = [(row["repo"], row["path"], row["mention"]) for row in labelled if row["label"] == label]
        wrong = [row[2] for row in rows if (row in flagged) != (label == "dead")]
        print(f"{label}: {len(flagged.intersection(rows))} of {len(rows)} flagged. Wrong: {wrong}")


def cost(repository: Path, env: dict[str, str], scratch: Path) -> None:
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        audit(repository, env)
        seconds.append(time.perf_counter() - start)
    counter = scratch / "git"
    counter.write_text(f'#!/bin/sh\necho >> "{scratch}/calls"\nexec "{shutil.which("git")}" "$@"\n')
    counter.chmod(0o755)
    (scratch / "calls").write_text("")
    audit(repository, env | {"PATH": f"{scratch}:{env['PATH']}"})
    calls = len((scratch / "calls").read_text())
    print(f"{repository.name}: median {statistics.median(seconds):.2f} s, {calls} git calls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("refs", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", action="append", default=[], help="Draw flags of this kind, to judge.")
    parser.add_argument("--noisy", action="store_true", help="Also the flags that are off by default.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time", action="append", default=[], metavar="REPO", help="Time this one.")
    given = parser.parse_args()
    options = ["--noisy"] if given.noisy else []
    with tempfile.TemporaryDirectory() as home:
        env = scratch_environment(Path(home))
        findings = [each for repo in sorted(given.folder.iterdir()) for each in audit(repo, env, *options)]
        score([json.loads(line) for line in given.refs.read_text().splitlines()], findings)
        print(dict(Counter(each["flag"] for each in findings).most_common()))
        for flag in given.sample:
            kind = [each for each in findings if each["flag"] == flag]
            for each in random.Random(given.seed).sample(kind, min(_SAMPLE, len(kind))):
                print(f"{each['repo']}/{each['source_path']}:{each['line']} {each['message']}")
        for name in given.time:
            cost(given.folder / name, env, Path(home))


if __name__ == "__main__":
    main()
