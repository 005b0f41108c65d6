"""Syncs real repositories twice: python -m bench.corpus REPOSITORY..."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.timing import BIN, scratch_environment


def main(repositories: list[str]) -> int:
    failed = False
    print(f"{'':36}{'files':>6}{'lessons':>9}{'skipped':>9}{'seconds':>9}  second sync")
    with tempfile.TemporaryDirectory() as home:
        for repository in map(Path, repositories):
            argv = [BIN / "hardwon", "-C", repository, "sync", "--json"]
            env = scratch_environment(Path(home))
            start = time.perf_counter()
            first = json.loads(subprocess.run(argv, env=env, capture_output=True, check=True).stdout)
            seconds = time.perf_counter() - start
            second = json.loads(subprocess.run(argv, env=env, capture_output=True, check=True).stdout)
            changes = second["upserted"] + second["retracted"]
            failed = failed or bool(changes or first["truncated"])
            counts = f"{first['files']:6}{first['entries']:9}{len(first['skipped']):9}{seconds:9.2f}"
            print(f"{repository.name:36}{counts}  {changes} changes")
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
