"""Times whole processes, interleaved with a bare interpreter so that the ratios hold on a busy machine."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

BIN = Path(sys.executable).parent
_WARM_UP = 2
# Linux counts a parent's memory in its child's peak, so the parent must be smaller than any case.
_WEIGH = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)"""


@dataclass
class Case:
    name: str
    argv: Sequence[str | Path]
    stdin: Callable[[int], bytes] = lambda _: b""
    expect: bytes | None = None  # Must be in the output; None expects silence.
    prepare: Callable[[int], object] = lambda _: None  # Not timed.
    env: dict[str, str] = field(default_factory=dict)
    targets: dict[int, float] = field(default_factory=dict)  # Multiples of bare, by the number of lessons.
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.seconds, n=20, method="inclusive")[-1]

    def time(self, root: Path, env: dict[str, str], number: int) -> float:
        return self._run((), root, env, number)[0]

    def weigh(self, root: Path, env: dict[str, str], number: int) -> float:
        """Notes the peak memory. The seconds that it returns include the start of a second interpreter."""
        seconds, errors = self._run((sys.executable, "-I", "-S", "-c", _WEIGH), root, env, number)
        self.megabytes = int(errors.split()[-1]) / (1024**2 if sys.platform == "darwin" else 1024)
        return seconds

    def _run(
        self, parent: Sequence[str], root: Path, env: dict[str, str], number: int
    ) -> tuple[float, bytes]:
        self.prepare(number)
        argv, given, env = [*parent, *self.argv], self.stdin(number), env | self.env
        start = time.perf_counter()
        done = subprocess.run(argv, input=given, cwd=root, env=env, capture_output=True)
        seconds = time.perf_counter() - start
        as_expected = not done.stdout if self.expect is None else self.expect in done.stdout
        # A hook that fails exits 0, and says so only here.
        if done.returncode or not as_expected or done.stderr.startswith(b"hardwon: "):
            sys.exit(f"`{self.name}` answered {done.stdout[:300]!r} {done.stderr[:300]!r}")
        return seconds, done.stderr


def measure(cases: Sequence[Case], root: Path, env: dict[str, str], rounds: int) -> Case:
    """Fills in each case's figures, and returns those of the bare interpreter."""
    bare = Case("`python -c pass`", [sys.executable, "-c", "pass"])
    for number in range(_WARM_UP + rounds):
        for case in cases:
            for each in (bare, case):
                seconds = each.time(root, env, number)
                if number >= _WARM_UP:
                    each.seconds.append(seconds)
    for case in (bare, *cases):
        case.weigh(root, env, _WARM_UP + rounds)
    return bare


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as docs/measurements.md has it."""
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    print("", lines[0], "|---" * len(header) + "|", *lines[1:], sep="\n", flush=True)


def scratch_environment(home: Path) -> dict[str, str]:
    return {
        "PATH": os.pathsep.join([str(BIN), os.defpath, "/usr/local/bin"]),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "HARDWON_EMBEDDINGS": "off",
    }
