"""What an index holds beside its lessons, one JSON value a key. The hook imports this only to check types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from hardwon.core.lesson import Scope
    from hardwon.store.package_store import PackagePointer
    from hardwon.store.settings import Settings

FileChannel = Literal["block", "skill-folder"]


class Summary(TypedDict):
    """What every reader needs. It is read as the index opens."""

    format: str
    settings: Settings
    shelves: dict[Scope, str]  # Folders.
    package: PackagePointer | None  # The installed one.
    surveyed: dict[str, str]  # For each part of the survey, the digest of its files' stamps.
    crowded: bool  # The repository has too many lessons for a hook to look at each file.
    without_records: bool  # The hook leaves the lessons' and reviews' files out when it asks git.
    head: str | None  # Set only if a new commit could change the index.
    guards: str  # The digest of the guards in force.
    own_guards: str  # The same, without a package's.
    files: int  # Instruction files that were read.
    entries: int  # Their sections.
    waiting: int  # Lessons that wait for a person.
    truncated: str | None  # Why not all instruction files were read.


class GivenReach(TypedDict):
    """Where a file applies that is imported, or listed in `sync.files`."""

    paths: list[str]
    on_request: bool
    description: str | None


class SourceFile(TypedDict, total=False):
    """An instruction file, as it was last read."""

    stamp: str
    digest: str
    imports: list[str]
    bare_imports: list[str]  # Those with nothing around the path.
    has_header: bool
    reach: GivenReach | None
    holds_secret: bool
    problem: str | None
    # Only of a file that holds lessons which we wrote there:
    channel: FileChannel
    at_start: bool  # Agents load it at their start, not only for some paths.
    block: str


class Carrier(TypedDict):
    """An instruction file that holds lessons which we wrote there."""

    channel: FileChannel
    lessons: dict[str, str]  # By id, the versions in force that it holds word for word.
    native: list[str]  # The ids among them that a hook need not tell again.
    agents: list[str]  # Those that load the file by themselves.


class Shelved(TypedDict):
    """A lesson's file and reviews, as they were last read."""

    stamp: str
    problems: list[str]
    watches: bool


class WatchMemo(TypedDict):
    """What was stale at one commit, so that the next build judges only what has changed since."""

    head: str | None
    verdicts: dict[str, str | None]


class Tellable(TypedDict):
    """What delivery knows of the instruction files as a whole."""

    inputs: str  # A digest of all that the single rules were worked out from.
    with_own_file: list[str]  # The agents that load an always-on file by themselves.
    watched: dict[str, str]  # The first of `cited`, by path alone.


class Meta(TypedDict):
    summary: Summary
    sources: dict[str, SourceFile]  # By path.
    carried: dict[str, Carrier]  # By path.
    shelved: dict[str, Shelved]  # By `scope/id`.
    watched: WatchMemo | None
    tellable: Tellable
    cited: dict[str, dict[str, str]]  # By instruction file, the state of each path that it refers to.
    paths: list[str]  # The instruction files that were chosen.
    imported: list[str]  # The other documents that they bring in, whether those exist or not.
    skipped: dict[str, str]  # By path, why a file was not read.
    problems: list[str]
