"""Takes out of a change's hits those that it did not write. The hook and `check` share this.

A hit is new only if the match was nowhere before: not in a file that has since lost it, not in a commit or
a stash, and not in somebody's uncommitted work. Each earlier match excuses one hit, so a copy is new.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from hardwon.core.errors import GitError, HardwonError
from hardwon.core.fingerprints import (
    IN_A_RENAMED_FILE,
    IN_ITS_FILE,
    UNCHANGED,
    fingerprint,
    same_surroundings,
    same_text,
    unpaired,
)
from hardwon.core.text import source_text
from hardwon.guards.judge import MAX_FILE_BYTES, matches_in
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from hardwon.guards.active import ActiveGuard, Hit, Verdict
    from hardwon.system.git.blobs import Blobs
    from hardwon.system.git.committed_work import FileVersion

    ByPath = dict[str, list[str]]  # Fingerprints.


class Origins:
    def __init__(self, blobs: Blobs, before: Mapping[str, str | None], now: Callable[[str], str]) -> None:
        """`before` has the earlier blob of each file that the change touches, and `now` gives its text."""
        self._blobs = blobs
        self._before = before
        self._now = now
        self._found: dict[tuple[str, str], list[str]] = {}  # By lesson and blob.
        self.taken_in: list[FileVersion] = []  # From commits that the change builds on.
        self.elsewhere: list[FileVersion] = []  # From others, which it may have borrowed from.
        self.uncommitted: Mapping[str, Mapping[str, Sequence[str]]] = {}  # Fingerprints, by path and lesson.
        self.removed: Mapping[str, Mapping[str, Sequence[str]]] = {}  # Those that edits set out to remove.
        self.shelved: Mapping[str, Sequence[str]] = {}  # By path: those that git took out, as a stash does.
        self.arrived: Mapping[str, Sequence[str]] = {}  # By path: those that git was seen to leave there.

    def keep_new(self, verdicts: Iterable[Verdict]) -> None:
        verdicts = list(verdicts)
        by_guard: dict[str, list[Hit]] = defaultdict(list)
        for verdict in verdicts:
            for hit in verdict.hits:
                by_guard[hit.active.lesson].append(hit)
        new = {hit for hits in by_guard.values() for hit in self._new_among(hits)}
        for verdict in verdicts:
            verdict.hits = [hit for hit in verdict.hits if hit in new]

    def _new_among(self, hits: list[Hit]) -> list[Hit]:
        """The hits are one guard's."""
        active = hits[0].active
        left: ByPath = defaultdict(list)
        for hit in hits:
            left[hit.path] += hit.fingerprints
        present = self._present(active)
        _, borrowed = self._borrowed(active)
        for path in left:
            left[path], spare = unpaired(left[path], present[path], UNCHANGED)
            left[path], _ = unpaired(left[path], borrowed[path], UNCHANGED)
            if left[path] and spare:
                left[path], _ = unpaired(left[path], self._vanished(active, path, spare), IN_ITS_FILE)
        if any(left.values()):
            self._pair_moves(hits, left)
        return hits_with(hits, left)

    def lost(self, active: ActiveGuard) -> ByPath:
        """The matches that each file had, and has no longer."""
        present = self._present(active)
        lost = {}
        for path in dict.fromkeys([*self._before, *present, *self.removed]):
            removed = self.removed.get(path, {}).get(active.lesson, ())
            if not (self._before.get(path) or present.get(path) or removed) or not active.covers(path):
                continue
            had = self._in_blob(active, path, self._before.get(path)) + present.get(path, [])
            had += unpaired(removed, had, UNCHANGED)[0]
            if had:
                _, lost[path] = unpaired(fingerprints_in(active, path, self._now(path)), had, IN_ITS_FILE)
        return lost

    def _vanished(self, active: ActiveGuard, path: str, matches: list[str]) -> list[str]:
        """Those that may live on under another name: the file lacks them, and git did not take them out."""
        accounted_for = [*fingerprints_in(active, path, self._now(path)), *self.shelved.get(path, ())]
        texts = set(map(same_text, accounted_for))
        return [each for each in matches if same_text(each) not in texts]

    def _present(self, active: ActiveGuard) -> ByPath:
        """The matches that others have put in the files."""
        present = self._added_by(active, self.taken_in)
        for path, arrived in self._borrowed(active)[0].items():
            present[path] += arrived
        for path, matches in self.uncommitted.items():
            present[path] += matches.get(active.lesson, ())
        return present

    def _borrowed(self, active: ActiveGuard) -> tuple[ByPath, ByPath]:
        """The matches from elsewhere that are known to have reached their file, and those that may have."""
        known: ByPath = defaultdict(list)
        possible: ByPath = defaultdict(list)
        for path, matches in self._added_by(active, self.elsewhere).items():
            seen = set(map(same_text, self.arrived.get(path, ())))
            present = set(map(same_text, matches))
            known[path] = [each for each in self.arrived.get(path, ()) if same_text(each) in present]
            possible[path] = [each for each in matches if same_text(each) not in seen]
        return known, possible

    def under_new_names(self, source: str, lost: list[str], hits: Sequence[Hit]) -> list[str]:
        """`lost`, with the hit's fingerprint for each match whose block moved and had a name changed."""
        if not lost or self.shelved.get(source):
            return lost
        unchanged = {same_text(each) for hit in hits for each in hit.fingerprints}
        gone = [each for each in lost if same_text(each) not in unchanged]
        found = [each for each in lost if same_text(each) in unchanged]
        for hit in hits:
            # Lines at the top level are no block, and too much alike.
            if hit.path == source or not hit.file_lines[hit.line - 1][:1].isspace():
                continue
            for (_, _, text), new in zip(hit.matches, hit.fingerprints, strict=True):
                unexplained, rest = unpaired([new], gone, (same_surroundings,))
                if not unexplained and not _has_its_surroundings(self._now(source), text, new):
                    found.append(new)
                    gone = rest
        return found + gone

    def _pair_moves(self, hits: list[Hit], left: ByPath) -> None:
        for source, lost in self.lost(hits[0].active).items():
            if lost:
                lost = self.under_new_names(source, lost, hits_with(hits, left))
            is_gone = bool(lost) and not self._now(source) and not self.shelved.get(source)
            for path in left:
                if not lost:
                    break
                if path != source:
                    ways = IN_A_RENAMED_FILE if is_gone and not self._before.get(path) else UNCHANGED
                    left[path], lost = unpaired(left[path], lost, ways)

    def _added_by(self, active: ActiveGuard, versions: Sequence[FileVersion]) -> ByPath:
        added: ByPath = defaultdict(list)
        for version in versions:
            if not active.covers(version.path):
                continue
            found = self._in_blob(active, version.path, version.blob)
            for parent in version.parents:
                if found:
                    found, _ = unpaired(found, self._in_blob(active, version.path, parent), UNCHANGED)
            added[version.path] += found
        return added

    def _in_blob(self, active: ActiveGuard, path: str, blob: str | None) -> list[str]:
        if blob is None:
            return []
        if (active.lesson, blob) not in self._found:
            self._found[active.lesson, blob] = fingerprints_in(active, path, blob_text(self._blobs, blob))
        return self._found[active.lesson, blob]


def _has_its_surroundings(source: str, matched: str, wanted: str) -> bool:
    """If so, the match that stood there was mended, and its block has not moved."""
    lines = source.split("\n")
    places = (fingerprint(lines, (number, number, matched)) for number in range(len(lines)))
    return same_surroundings(wanted) in map(same_surroundings, places)


def fingerprints_in(active: ActiveGuard, path: str, text: str) -> list[str]:
    lines = text.split("\n")
    return [fingerprint(lines, match) for match in matches_in(active, path, text)]


def by_lesson(hits: Iterable[Hit]) -> dict[str, list[str]]:
    """The hits' fingerprints, as a turn's notes keep them."""
    found: dict[str, list[str]] = {}
    for hit in hits:
        found.setdefault(hit.active.lesson, []).extend(hit.fingerprints)
    return found


def blob_text(blobs: Blobs, name: str | None) -> str:
    """Empty for what is missing, binary or too large."""
    if name is None:
        return ""
    try:
        return source_text(blobs.read(name, 2 * MAX_FILE_BYTES) or b"") or ""
    except GitError:
        return ""


def file_text(file: str) -> str:
    """Empty for what is missing, binary or too large."""
    try:
        return source_text(files.read_bytes(file, MAX_FILE_BYTES)) or ""
    except (HardwonError, OSError, ValueError):
        return ""


def hits_with(hits: list[Hit], left: ByPath) -> list[Hit]:
    """The hits that have these fingerprints. Of equal matches, the last ones are taken for the new."""
    unexplained = Counter((path, each) for path in left for each in left[path])
    new = []
    for hit in reversed(hits):
        own = [(hit.path, each) for each in hit.fingerprints if unexplained[hit.path, each] > 0]
        unexplained.subtract(own)
        if own:
            new.append(hit)
    return new[::-1]
