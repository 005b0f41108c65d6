"""How long each page of `hardwon ui` takes: python -m bench.pages [--lessons N] [--receipts N] [--keep DIR]"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from urllib.parse import quote

from bench.assess import PER_ATTEMPT, History
from bench.generated import Prose, build, hardwon
from bench.timing import BIN, print_table, scratch_environment

_ROUNDS = 9
_VALUE = re.compile(r"(?<!page)=.*")


def furnish(root: Path, env: dict[str, str], lessons: int, receipts: int) -> None:
    """Besides lessons and receipts: 20 each of cases, proposals and documents, and 5 skills."""
    build(root, env, lessons)
    history = History(root, hardwon(root, env, "list")["lessons"])
    for _ in range(receipts // PER_ATTEMPT):
        history.add_attempt()
    prose = Prose()
    (root / "docs").mkdir()
    for number in range(20):
        (root / f"docs/runbook-{number}.md").write_text(f"# {prose.words(3)}\n\n{prose.words(600)}\n")
        hardwon(root, env, "case", "open", prose.words(6))
        hardwon(root, env, "add", prose.words(30))
    for number in range(5):
        skill = hardwon(
            root,
            env,
            "skill",
            "new",
            f"skill {number}",
            "--description",
            "Made up.",
            "--text",
            prose.words(99),
        )
        hardwon(root, env, "review", "admit", skill["id"])
    hardwon(root, env, "report")
    hardwon(root, env, "audit", "--all")


def addresses(root: Path, env: dict[str, str]) -> list[str]:
    lesson = hardwon(root, env, "list", "--status", "admitted", "--kind", "constraint")["lessons"][0]
    case = hardwon(root, env, "case", "list")["cases"][0]["id"]
    attempt = hardwon(root, env, "receipt", "list", "--kind", "delivered", "--limit", "1")["receipts"][0][
        "attempt"
    ]
    return [
        *("/", f"/case?id={case}", "/inbox", "/lessons", "/lessons?page=100", "/lessons?under=src/area1"),
        *(
            f"/lessons?q={quote(lesson['text'].split()[-2])}",
            f"/lesson?id={lesson['id']}",
            "/skills",
            "/delivery",
        ),
        *("/delivery/attempts", f"/delivery/attempt?id={attempt}", "/delivery/channels", "/evidence"),
        *(f"/evidence?lesson={lesson['id']}", "/health", "/library", "/library/page?path=docs/runbook-1.md"),
        *("/playbooks", "/playbooks/new", "/profile"),
    ]


def measure(root: Path, env: dict[str, str]) -> None:
    pages = addresses(root, env)
    argv = [BIN / "hardwon", "ui", "--no-browser", "--json"]
    with subprocess.Popen(
        argv, cwd=root, env=env | {"HARDWON_ASSESS": "0"}, stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        started = json.loads(b"".join(iter(server.stdout.readline, b"}\n")) + b"}")
        origin, headers = (
            started["url"].partition("/?")[0],
            {"Authorization": f"Bearer {started['api_token']}"},
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def seconds(address: str) -> float:
            start = time.perf_counter()
            with opener.open(urllib.request.Request(origin + address, headers=headers)) as answer:
                answer.read()
            return time.perf_counter() - start

        try:
            rounds = [[seconds(address) for address in ("/waiting", *pages)] for _ in range(_ROUNDS + 1)]
        finally:
            server.terminate()
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    names = ("The inbox's count alone", *(f"`{_VALUE.sub('=…', page)}`" for page in pages))
    rows = zip(names, rounds[0], medians, strict=True)
    print_table(
        ("Page", "First", "Median"),
        ([name, f"{first * 1000:.0f} ms", f"{median * 1000:.0f} ms"] for name, first, median in rows),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=10_000)
    parser.add_argument("--receipts", type=int, default=1_000_000)
    parser.add_argument(
        "--keep", type=Path, help="Build the repository in this folder, or use the one there."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).resolve()
        root, env = home / "project", scratch_environment(home)
        if not root.exists():
            home.mkdir(exist_ok=True)
            furnish(root, env, options.lessons, options.receipts)
        print(f"\nhardwon ui with {options.lessons:,} lessons and {options.receipts:,} receipts")
        measure(root, env)


if __name__ == "__main__":
    main()
