"""What a lesson can watch, and how each reads at a revision."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass

from hardwon.core import globs
from hardwon.core.errors import HardwonError
from hardwon.core.paths import applies, fixed_prefix
from hardwon.core.secrets.redact import redact
from hardwon.core.text import digest, shorten
from hardwon.staleness import symbols, versions
from hardwon.store.layout import FOLDER, Layout
from hardwon.system.git.snapshots import WORK_TREE, Snapshots

ABSENT = "absent"
SYNTAX = "A watch is a path or glob, PATH::Symbol, dep:NAME or platform:NAME."
_LONGEST_READING = 120


@dataclass(frozen=True, slots=True)
class FileWatch:
    """Its files' contents. Their names do not count, as long as the glob still covers them."""

    plain: tuple[str, ...]
    under: str  # Nothing outside this path can match.

    def covers(self, path: str) -> bool:
        # Or else committing a review would make its own lesson stale.
        return path.startswith(self.under) and not path.startswith(f"{FOLDER}/") and applies(self.plain, path)

    def read(self, snapshots: Snapshots, revision: str | None) -> str:
        contents = sorted(map(snapshots.digest, files_of(self, snapshots, revision).values()))
        return digest(" ".join(contents), 16) if contents else ABSENT


@dataclass(frozen=True, slots=True)
class SymbolWatch:
    under: str  # Its file.
    symbol: str

    def covers(self, path: str) -> bool:
        return path == self.under

    def read(self, snapshots: Snapshots, revision: str | None) -> str:
        handle = snapshots.files(revision, self.under).get(self.under)
        return (handle and symbols.fingerprint(self.under, snapshots.text(handle), self.symbol)) or ABSENT


@dataclass(frozen=True, slots=True)
class VersionWatch:
    """It reads as the versions themselves, so that a change can be told in words."""

    key: str
    under: str = ""

    def covers(self, path: str) -> bool:
        return versions.states_versions(path)

    def read(self, snapshots: Snapshots, revision: str | None) -> str:
        stated: set[str] = set()
        for path, handle in files_of(self, snapshots, revision).items():
            stated |= versions.versions_in(path, snapshots.text(handle)).get(self.key, set())
        words = redact(" | ".join(sorted(stated))) or ABSENT
        return words if len(words) <= _LONGEST_READING else f"{shorten(words, 100)} ({digest(words)})"


Watch = FileWatch | SymbolWatch | VersionWatch


def parse(written: str) -> Watch:
    kind, colon, name = written.partition(":")
    path, colons, symbol = written.partition("::")
    if colons:
        return SymbolWatch(path.removeprefix("./"), symbol)
    if colon and kind in ("dep", "platform"):
        return VersionWatch(versions.key_of(kind, name))
    plain = globs.expand([written])
    return FileWatch(tuple(plain), posixpath.commonpath([fixed_prefix(glob) for glob in plain] or [""]))


def files_of(watch: Watch, snapshots: Snapshots, revision: str | None) -> dict[str, str]:
    listed = snapshots.files(revision, watch.under)
    return {path: handle for path, handle in listed.items() if watch.covers(path)}


def unresolved(layout: Layout, watches: Iterable[str]) -> dict[str, HardwonError]:
    """Those that name nothing in the work tree, each with the reason. With no code, only their form is judged."""
    with Snapshots(layout.root) as snapshots:

        def is_absent(watch: Watch) -> bool:
            return layout.parts.source_tree is not None and watch.read(snapshots, WORK_TREE) == ABSENT

        absent = [each for each in watches if each[0] == "!" or is_absent(parse(each))]
        return {each: _why_absent(each, snapshots) for each in absent}


def _why_absent(written: str, snapshots: Snapshots) -> HardwonError:
    watch = parse(written)
    if written[0] == "!":
        cause, advice = "a watch cannot leave files out", "Watch a narrower glob."
    elif isinstance(watch, VersionWatch):
        cause = "no dependency list, lock file or version file of this repository names it"
        advice = "Check the spelling, or watch the file that states the version."
    elif isinstance(watch, FileWatch) or not files_of(watch, snapshots, WORK_TREE):
        cause, advice = "it matches no file that git tracks or would track", SYNTAX
    elif not symbols.has_symbols(watch.under):
        cause, advice = "symbols cannot be read in this kind of file", f"Watch {watch.under} as a whole."
    else:
        cause, advice = "the file defines no such symbol", "Name it as `function` or `Class.method`."
    return HardwonError(f"`{shorten(written, 200)}` cannot be watched: {cause}.", advice)
