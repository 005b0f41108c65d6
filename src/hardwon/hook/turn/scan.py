"""Runs the guards on a turn's work, and keeps the hits that are the attempt's own."""

from __future__ import annotations

import os
import time
from collections import Counter

from hardwon.core.changes import line_hash
from hardwon.core.errors import HardwonError
from hardwon.guards.active import Verdict
from hardwon.guards.coverage import Coverage
from hardwon.guards.judge import judge, unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hardwon.guards.active import Hit
    from hardwon.hook.turn.state import Turn
    from hardwon.hook.turn.work import Work
    from hardwon.store.index.reader import Index

SCAN_SECONDS = 5.0
_UNKNOWN = "the file was uncommitted before the turn, and too many were to note what it held"

Key = tuple[str, str, str]  # Lesson, path and line hash.


def key_of(hit: Hit) -> Key:
    return hit.active.lesson, hit.path, line_hash(hit.text)


class Scan:
    def __init__(self, index: Index, turn: Turn, others: list[Turn], fired: set[Key]) -> None:
        """`others` are the turns of attempts in the same tree, and `fired` has the hits of its earlier ones."""
        self.turn = turn
        self.coverage = Coverage(index)
        self.verdicts: dict[str, Verdict] = {}
        self.works: list[Work] = []
        self.branch_of: dict[Hit, str] = {}  # For hits that are not in the work tree.
        self.unreached: list[str] = []
        self._others = others
        self._fired = fired
        self._give_up = time.monotonic() + SCAN_SECONDS

    @property
    def hits(self) -> list[Hit]:
        return [hit for verdict in self.verdicts.values() for hit in verdict.hits]

    def add(self, path: str, verdict: Verdict) -> None:
        self.verdicts.setdefault(path, Verdict()).add(verdict)

    def judge(self, work: Work) -> None:
        self.works.append(work)
        verdicts = {}
        # Where a guard fired earlier is looked at again, to tell mended from left standing.
        again = sorted({path for _, path, _ in self._fired if path in work.before and not work.branch})
        paths = list(dict.fromkeys([*again, *self._due(work)]))
        for done, path in enumerate(paths):
            if done > len(again) and time.monotonic() > self._give_up:
                self.unreached += paths[done:]
                break
            if verdict := self._verdict(work, path):
                verdicts[path] = verdict
        if with_hits := {path: verdict for path, verdict in verdicts.items() if verdict.hits}:
            self._keep_own(work, with_hits)
        for path, verdict in verdicts.items():
            if work.branch:
                self.branch_of |= dict.fromkeys(verdict.hits, work.branch)
            self.add(path, verdict)

    def changed(self, work: Work) -> list[str]:
        """The files that the turn changed, less those that it took whole from a commit."""
        if not self.turn.calls:
            return work.touched
        return [path for path in work.touched if not work.is_taken_whole(path)]

    def carried(self) -> dict[str, str]:
        first: dict[str, str] = {}
        for path in sorted(self.unreached):
            first.setdefault(_top_folder(path), path)
        return first

    def one_of_each_scope(self, paths: Iterable[str]) -> list[str]:
        """They stand for the rest in the report, which counts by guard."""
        first: dict[object, str] = {}
        for path in paths:
            first.setdefault(self.coverage.scopes(path), path)
        return list(first.values())

    def _due(self, work: Work) -> list[str]:
        """The covered files, those of small folders first: `src` must not wait for `node_modules`."""
        paths = [path for path in work.touched if self.coverage.scopes(path)]
        stop = self.turn.last_stop
        if stop and stop["carried"] and not work.branch:
            first = stop["carried"]
            paths = [
                path
                for path in paths
                if (_top_folder(path) in first and path >= first[_top_folder(path)])
                or self.turn.changed_at(path) >= stop["at"]
            ]
        sizes = Counter(map(_top_folder, paths))
        return sorted(paths, key=lambda path: sizes[_top_folder(path)])

    def _verdict(self, work: Work, path: str) -> Verdict | None:
        """None for what no guard is about."""
        if not self.coverage.scopes(path):
            return None
        try:
            text = work.text(path)
        except (HardwonError, OSError) as error:
            return unjudged(self.coverage.guards(path), getattr(error, "problem", "the file cannot be read"))
        if text is None:
            return None
        guards = self.coverage.guards(path, text)
        return judge(guards, path, lambda: work.text_before(path), text) if guards else Verdict()

    def _keep_own(self, work: Work, verdicts: dict[str, Verdict]) -> None:
        hits = [hit for verdict in verdicts.values() for hit in verdict.hits]
        work.origins(verdicts).keep_new(verdicts.values())
        new = {hit for verdict in verdicts.values() for hit in verdict.hits}
        for verdict in verdicts.values():
            verdict.hits = []
        for hit in hits:
            verdict = verdicts[hit.path]
            if key_of(hit) in self._fired:
                verdict.hits.append(hit)
            elif hit not in new or not self._could_have_written(work, hit):
                continue
            elif self._is_in_doubt(hit):
                if (hit.active, _UNKNOWN) not in verdict.skipped:
                    verdict.skipped.append((hit.active, _UNKNOWN))
            else:
                verdict.hits.append(hit)

    def _could_have_written(self, work: Work, hit: Hit) -> bool:
        if self.turn.wrote_match(hit.path, hit.text):
            return True
        # A long call can span another agent's write, which that agent's own notes show.
        return hit.path in work.by_calls and not any(
            it.wrote_match(hit.path, hit.text) for it in self._others
        )

    def _is_in_doubt(self, hit: Hit) -> bool:
        turn = self.turn
        if line_hash(hit.text) in turn.written_lines(hit.path):
            return False
        if turn.had_unknown_matches(hit.path):
            return True
        # A file that was moved keeps its time of modification, and may be one of the unknown.
        unread = [look["at"] for look in turn.looks if look["unread"]]
        file = os.path.join(turn.root, hit.path)
        return bool(unread) and os.path.exists(file) and os.stat(file).st_mtime_ns < unread[-1]


def _top_folder(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""
