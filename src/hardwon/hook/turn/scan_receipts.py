"""What a stop tells the ledger about the files that it judged. However many there are, it stays small.

Past the room, every file is still judged and every guard counted. A file without a receipt of its own leaves no
hashes, so a defect that is found in it later is not traced to the attempt.
"""

from __future__ import annotations

from hardwon.core import quick_json
from hardwon.core.changes import added_hashes, line_hash, line_hashes, split_hashes
from hardwon.guards.receipts import guard_ran

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.guards.active import Hit
    from hardwon.hook.turn.scan import Scan
    from hardwon.hook.turn.work import Work
    from hardwon.store.index.reader import Index
    from hardwon.store.spool.events import Spool

_ROOM_BYTES = 7000
_EVENT_BYTES = 130  # What every event has: its kind, id, time and attempt.
_MOST_FILES = 60
_MOST_HASHES = 200


def record_scan(spool: Spool, index: Index, scan: Scan, news: list[Hit], model: str | None) -> set[str]:
    """Returns the paths that got a receipt. Every guard that ran, fired or failed is in at least one."""
    tree = scan.works[0]
    paths, essential = _by_importance(scan, news)
    brought = _brought_lines(tree, paths) if scan.turn.used_git else {}
    on_record: dict[str, set[str]] = {}
    for write in spool.events("write") + spool.events("found"):
        on_record.setdefault(write["path"], set()).update(split_hashes(write.get("lines", "")))
    room, recorded = _ROOM_BYTES, set()
    for path in paths:
        if room <= 0 and path not in essential:
            continue
        verdict = scan.verdicts.get(path)
        # Lines that a guard fired on come first: they are the ones that the assessment asks about.
        fired = [line_hash(hit.text) for hit in verdict.hits] if verdict else []
        appeared = dict.fromkeys([*fired, *_appeared(tree, path, brought.get(path, set()))])
        hashes = [each for each in appeared if each not in on_record.get(path, ())]
        lines = "".join(hashes[: _MOST_HASHES if room > 0 else 1])
        if lines:
            # No edit of this attempt's explains these. Whether it wrote them is for the assessment to say.
            spool.append("found", path=path, lines=lines)
            room -= _EVENT_BYTES + len(path) + len(lines)
        if verdict:
            fields = guard_ran(index, "stop", path, verdict)
            spool.append("guard-ran", **fields, model=model)
            room -= _EVENT_BYTES + len(quick_json.dumps(fields))
            recorded.add(path)
    return recorded


def _by_importance(scan: Scan, news: list[Hit]) -> tuple[list[str], set[str]]:
    """Paths, and those of them that the report needs to count each guard rightly."""
    verdicts = scan.verdicts
    first: dict[tuple[str, str], str] = {}
    for hit in (*news, *scan.hits):
        first.setdefault(("fired", hit.active.lesson), hit.path)
    for path, verdict in verdicts.items():
        for name, unable in (("failed", verdict.failed), ("skipped", verdict.skipped)):
            for active, _ in unable:
                first.setdefault((name, active.lesson), path)
    # A stop's receipt also settles that of an edit which a guard could not judge.
    edited_first = sorted(verdicts, key=lambda path: path not in scan.turn.writes)
    essential = [*first.values(), *scan.one_of_each_scope(edited_first)]
    uncovered = (path for path in scan.works[0].touched if not path.startswith(".hardwon/"))
    rest = [*(hit.path for hit in (*news, *scan.hits)), *edited_first, *uncovered]
    unreached = set(scan.unreached)
    paths = [path for path in dict.fromkeys([*essential, *rest]) if path not in unreached or path in verdicts]
    return paths[: len(essential) + _MOST_FILES], set(essential)


def _appeared(tree: Work, path: str, brought: set[str]) -> list[str]:
    """Hashes of the lines that its calls or its subagents' edits could have written."""
    earlier = tree.turn.earlier_lines(path)
    if earlier is None or path not in tree.by_calls:
        return sorted(tree.turn.written_lines(path))
    added = added_hashes(tree.text_before(path), tree.text_or_nothing(path))
    return [each for each in added if each not in earlier and each not in brought]


def _brought_lines(tree: Work, paths: list[str]) -> dict[str, set[str]]:
    """By path, the lines that others' commits and stashes have."""
    wanted = {path for path in paths if path in tree.by_calls}
    brought: dict[str, set[str]] = {}
    for version in [*tree.taken_in, *tree.elsewhere(wanted)] if wanted else ():
        if version.path in wanted:
            lines = split_hashes(line_hashes(tree.text_of(version.blob)))
            brought.setdefault(version.path, set()).update(lines)
    return brought
