"""How often our shell scanner agrees with ast-grep's bash grammar on the commands that agents ran.

    python -m bench.shell FOLDER [--show]

FOLDER holds Claude Code transcripts at any depth. Their commands are only read.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from tests.core.bash_grammar import by_grammar, by_scanner


def commands_in(record: object) -> Iterator[str]:
    """A subagent's calls lie deeper in a record than the agent's own."""
    if isinstance(record, list):
        for each in record:
            yield from commands_in(each)
    elif isinstance(record, dict):
        if record.get("type") == "tool_use" and record.get("name") == "Bash":
            yield record["input"].get("command", "")
        yield from commands_in(list(record.values()))


def distinct_commands(folder: Path) -> list[str]:
    found: set[str] = set()
    for transcript in folder.rglob("*.jsonl"):
        for line in transcript.read_bytes().splitlines():
            if b'"Bash"' in line:
                try:
                    found.update(commands_in(json.loads(line)))
                except ValueError:
                    continue
    return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    lines = distinct_commands(options.folder)
    readable = agreeing = 0
    for line in lines:
        theirs, ours = by_grammar(line), by_scanner(line)
        if theirs is None:
            continue
        readable += 1
        agreeing += ours == theirs
        if options.show and ours != theirs:
            print(
                f"{line!r:.300}\n  ours: {list(ours - theirs)!r:.200}\n  grammar: {list(theirs - ours)!r:.200}"
            )
    print(f"{len(lines)} distinct commands; the grammar reads {readable}; both agree on {agreeing}.")


if __name__ == "__main__":
    main()
