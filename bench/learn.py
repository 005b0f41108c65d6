"""Times `learn` and `replay` on a real repository: python bench/learn.py PATH

It works in a scratch clone. Each replay is timed beside a streamed `git log -p` of the same commits.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from timing import BIN, scratch_environment

COMMITS = 10_000
# By file ending: a language, then a pattern with its bad and good example for a rare and a common literal.
GUARDS = {
    "py": (
        "python",
        ("os.system($A)", "os.system(a)", "subprocess.run(a)"),
        ("$D.get($K, None)", "d.get(k, None)", "d.get(k)"),
    ),
    "js": (
        "javascript",
        ("parseInt($A)", "parseInt(a)", "parseInt(a, 10)"),
        ("$D.get($K, null)", "d.get(k, null)", "d.get(k)"),
    ),
    "ts": (
        "typescript",
        ("parseInt($A)", "parseInt(a)", "parseInt(a, 10)"),
        ("path.join($A)", "path.join(a)", "path.normalize(a)"),
    ),
    "go": (
        "go",
        ("ioutil.ReadAll($A)", "func _() { ioutil.ReadAll(a) }", "func _() { io.ReadAll(a) }"),
        ("fmt.Errorf($A)", "func _() { fmt.Errorf(a) }", "func _() { errors.New(a) }"),
    ),
}


class Clone:
    def __init__(self, source: str, scratch: Path) -> None:
        self.root, self.env = scratch / "clone", scratch_environment(scratch)
        subprocess.run(["git", "clone", "-q", "--shared", source, self.root], env=self.env, check=True)

    def output(self, *argv: str | Path) -> str:
        done = subprocess.run(argv, cwd=self.root, env=self.env, capture_output=True, check=True)
        return done.stdout.decode(errors="replace")

    def seconds(self, *argv: str | Path) -> float:
        start = time.perf_counter()
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(argv, cwd=self.root, env=self.env, stdout=pipe, stderr=quiet) as process:
            assert process.stdout
            while process.stdout.read(1 << 20):
                pass
        assert process.returncode == 0, argv
        return time.perf_counter() - start


def time_replay(clone: Clone, rounds: int) -> None:
    endings = Counter(path.rpartition(".")[2] for path in clone.output("git", "ls-files").split("\n"))
    language, *guards = GUARDS[max(GUARDS, key=lambda ending: endings[ending])]
    log = ("git", "log", "-p", "--topo-order", f"--max-count={COMMITS}")
    for pattern, bad, good in guards:
        options = ("--guard-ast", pattern, "--language", language, "--bad", bad, "--good", good)
        id = json.loads(clone.output(BIN / "hardwon", "add", pattern, *options, "--json"))["id"]
        replay = (BIN / "hardwon", "replay", id, "--commits", str(COMMITS))
        found = json.loads(clone.output(*replay, "--json"))
        pairs = [(clone.seconds(*log), clone.seconds(*replay)) for _ in range(rounds)]
        base, took = (statistics.median(each) for each in zip(*pairs, strict=True))
        print(
            f"replay {pattern:22} {found['commits']:,} commits, {len(found['flagged']):,} flagged: "
            f"{took:.1f} s, git log -p {base:.1f} s, {took / base:.2f}×"
        )


def time_learn(clone: Clone, fixes: int) -> None:
    ids = clone.output("git", "rev-list", "--no-merges", "-i", "--grep=fix", f"-{fixes}", "HEAD").split()
    taken = sorted(clone.seconds(BIN / "hardwon", "learn", id, "--no-replay") for id in ids)
    print(
        f"learn, {len(ids)} newest fixes: median {statistics.median(taken):.2f} s, slowest {taken[-1]:.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--fixes", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Clone(arguments.repository, Path(scratch))
        if arguments.rounds:
            time_replay(clone, arguments.rounds)
        if arguments.fixes:
            time_learn(clone, arguments.fixes)


if __name__ == "__main__":
    main()
