"""What recent commits' messages bring as prompts: python -m bench.prompts REPOSITORY --agent claude-code

Each message is the first prompt of a new attempt, sent to the real hook after that attempt's start. So what
the client loads by itself, or was told at the start, is left out. It works in a clone of the repository.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

from bench.clone import scratch_clone
from bench.generated import hardwon
from bench.timing import BIN, scratch_environment
from hardwon.agents import registry
from hardwon.agents.sample_events import Sample
from hardwon.store.layout import find_layout
from hardwon.store.spool.events import Spool

_TRAILER = re.compile(r"^(?:[A-Z][a-z]*(?:-[A-Za-z]+)+: .*|-{5,})$\n?", re.MULTILINE)


def recent_messages(root: Path, count: int, skip: int) -> list[tuple[str, str]]:
    """Hash and message, without merges, and without trailers such as Signed-off-by."""
    argv = ["git", "log", "-z", "--no-merges", f"--max-count={count}", f"--skip={skip}", "--format=%h %B"]
    log = subprocess.run(argv, cwd=root, capture_output=True, check=True, encoding="utf-8", errors="replace")
    commits = (each.partition(" ") for each in log.stdout.split("\0") if each)
    return [(name, _TRAILER.sub("", message).strip()) for name, _, message in commits]


def brought_by(prompt: str, attempt: str, agent: str, root: Path, env: dict[str, str]) -> list[str]:
    """Ids, from the receipts that the hook leaves."""
    events = registry.client(agent).EVENTS
    for moment in ("start", "prompt"):
        for kind in [kind for kind, ours in events.items() if ours == moment][:1]:
            payload = Sample(kind, attempt, str(root), prompt if moment == "prompt" else "").payload(agent)
            argv = [str(BIN / "hardwon-hook"), agent, kind]
            done = subprocess.run(argv, input=json.dumps(payload), env=env, capture_output=True, text=True)
            if done.returncode or done.stderr.startswith("hardwon: "):
                raise SystemExit(f"The hook failed: {done.stderr}")
    with Spool(find_layout(str(root)), attempt) as spool:
        delivered = spool.events("delivered")
    return [told["lesson"] for each in delivered if each["occasion"] == "prompt" for told in each["lessons"]]


def main() -> None:
    agents = [name for name in registry.NAMES if "prompt" not in registry.client(name).CANNOT]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--agent", required=True, choices=agents)
    parser.add_argument("--commits", type=int, default=40, help="how many (default: 40)")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest")
    parser.add_argument("--subjects", action="store_true", help="send only each message's first line")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, env = scratch_clone(options.repository, Path(scratch)), scratch_environment(Path(scratch))
        hardwon(root, env, "init", "--agent", options.agent)
        counts = []
        for name, message in recent_messages(root, options.commits, options.skip):
            prompt = message.partition("\n")[0] if options.subjects else message
            ids = brought_by(prompt, f"commit-{name}", options.agent, root, env)
            counts.append(len(ids))
            print(f"=== {name}", prompt if ids else prompt.partition("\n")[0])
            for id in ids:
                text = hardwon(root, env, "show", id)["text"]
                print(f"--> brings [{id}]", *text.splitlines(), sep="\n    ")
        print(f"\n{sum(map(bool, counts))} of {len(counts)} prompts brought something: {sum(counts)} in all.")


if __name__ == "__main__":
    main()
