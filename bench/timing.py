"""Times whole processes, interleaved with a bare interpreter so that the ratios hold on a busy machine."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

BIN = Path(sys.executable).parent
_WARM_UP = 3


@dataclass
class Case:
    name: str
    argv: Sequence[str | Path]
    stdin: Callable[[int], bytes] = lambda _: b""
    expect: bytes | None = None  # Must be in the output; None expects silence.
    prepare: Callable[[int], object] = lambda _: None  # Not timed.
    seconds: list[float] = field(default_factory=list)


def measure(cases: Sequence[Case], root: Path, env: dict[str, str], rounds: int) -> None:
    bare = Case("python -c pass", [sys.executable, "-c", "pass"])
    for number in range(_WARM_UP + rounds):
        for case in (bare, *cases):
            case.prepare(number)
            given = case.stdin(number)
            start = time.perf_counter()
            done = subprocess.run(case.argv, input=given, cwd=root, env=env, capture_output=True, check=True)
            if number >= _WARM_UP:
                case.seconds.append(time.perf_counter() - start)
            as_expected = not done.stdout if case.expect is None else case.expect in done.stdout
            if not as_expected:
                sys.exit(f"`{case.name}` answered {done.stdout[:300]!r} {done.stderr[:300]!r}")
    base = statistics.median(bare.seconds)
    print(f"{'':44}{'median':>10}{'× bare':>8}{'p95':>10}")
    for case in (bare, *cases):
        median, high = statistics.median(case.seconds), statistics.quantiles(case.seconds, n=20)[-1]
        print(f"{case.name:44}{median * 1000:7.1f} ms{median / base:8.2f}{high * 1000:7.1f} ms")


def scratch_environment(home: Path) -> dict[str, str]:
    return {
        "PATH": os.pathsep.join([str(BIN), os.defpath, "/usr/local/bin"]),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "HARDWON_EMBEDDINGS": "off",
    }
