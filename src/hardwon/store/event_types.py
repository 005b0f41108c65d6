"""The schema of the ledger's events: each kind, and its fields. The hook never imports this at run time.

A writer gives a kind and that kind's fields, and mypy checks one against the other (`spool/signatures.py`):

    spool.append("write", path="app.py", lines="9f2c41d07be3")

A field that is None or an empty list is left out, so a reader never meets either. A reader gets `EventData`.

To add a field, put it in its kind and in `EventData`. To add a kind, put it in `Kind`, in `FIELDS` and in
`spool/signatures.py`. Then say whether it leaves the device, in `team/receipts/shapes.py`, or stays, in
`tests/store/test_event_types.py`. That test fails until all of these agree.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypedDict

Kind = Literal[
    # An attempt and its turns.
    "attempt",
    "baseline",
    "started",
    "compacted",
    "delegated",
    "stop",
    "package",
    "hook-error",
    # How far a lesson got.
    "installed",
    "manifest",
    "delivered",
    "held",
    "exposed",
    "retrieved",
    "acknowledged",
    "used",
    "retracted",
    # What a person taught.
    "reminded",
    "proposed",
    "taught",
    "repeated",
    # What was written, and what the guards said.
    "guard-ran",
    "write",
    "landed",
    "found",
    "scan",
    "allowed",
    "refused",
    "went-around",
    # What was seen or decided later.
    "sighting",
    "report-read",
    "outcome",
    "hit-judged",
    "request-decided",
    "replay",
    "replayed",
    "rule-dated",
    "ledger-set-aside",
]
Checkpoint = Literal["edit", "stop", "commit", "ci"]
HitKey = Sequence[str]  # Lesson, path and line hash.


class GuardVersion(TypedDict):
    lesson: str
    version: str


class FiredGuard(GuardVersion):
    mode: str
    line: int
    hash: str  # Of the line.
    waiver: NotRequired[str]  # The reason in an allow comment.
    waived: NotRequired[bool]  # Whether that comment was honoured.


class UnableGuard(GuardVersion):
    """One that failed, or was skipped."""

    cause: str


class LessonReceipt(TypedDict, total=False):
    """An item of `lessons`. The ledger makes an event of each, which also has the fields that they share."""

    id: str
    lesson: str
    version: str
    channel: str
    form: str  # Left out if the lesson was given whole.
    tokens: int
    twin: str  # The same for lessons that say the same. Only the spool has it.


class Common(TypedDict, total=False):
    """What any event can have. The spool fills in the first three unless the writer does."""

    id: str
    at: str
    attempt: str | None
    agent: str | None
    model: str | None
    unattributed: str | None  # Why no attempt is credited.


class Attempt(Common, total=False):
    """What has become known about an attempt. Later events add to earlier ones."""

    agent_version: str | None
    parent: str | None
    session: str
    child: str | None
    workflow: str | None
    worktree: str
    transcript: str | None


class Baseline(Common):
    """A turn began."""

    head: str | None


class Started(Common):
    """The attempt was given what is due at its start."""


class Compacted(Common):
    """The attempt lost its context."""


class Delegated(Common):
    """A subagent began or ended, in a client that does not tell its calls from its parent's."""

    running: int
    begun: int


class Stop(Common, total=False):
    """A turn ended."""

    final: bool | None  # So did the session.


class Package(Common):
    """The version of the organisation's package that the attempt works with."""

    package: int | None


class HookError(Common, total=False):
    cause: Required[str]
    message: Required[str]
    event: str | None  # The hook's event, such as `before_tool`.
    paths: Sequence[str]


class Installed(Common):
    lessons: Sequence[LessonReceipt]


class Manifest(Common, total=False):
    """A text that the hook gave to the attempt."""

    digest: Required[str]
    occasion: Required[str]
    tokens: Required[int]
    trimmed: list[str]  # The first of the lessons that did not fit.
    omitted: int | None  # How many did not fit.


class Delivered(Common):
    channel: str
    manifest: str
    occasion: str
    lessons: Sequence[LessonReceipt]


class Held(Common, total=False):
    """A warning waits for the end of a call. Without `text`, it waits no longer."""

    call: Required[str | None]
    text: str  # Its digest.
    due: Sequence[tuple[Kind, Mapping[str, Any]]]  # The events to append once it is handed over.


class Exposed(Common, total=False):
    lessons: Required[Sequence[LessonReceipt]]
    channel: str | None
    manifest: str | None
    occasion: str | None
    evidence: str  # Left out if a transcript showed it.


class Retrieved(Common):
    channel: str
    lessons: Sequence[LessonReceipt]


class Acknowledged(Retrieved):
    """The attempt said that it read them."""


class Used(Common):
    """The attempt cited a lesson."""

    lesson: str
    version: str | None


class Retracted(Common):
    """A lesson's source is gone."""

    lesson: str
    version: str
    worktree: str
    content: dict[str, Any]  # `Lesson.to_dict()`.


class Reminded(Common):
    """The hook reminded the attempt to propose a lesson."""

    cause: str
    call: str  # A digest of what it was about, so that nothing is reminded of twice.


class Proposed(Common):
    """The attempt offered a lesson."""

    lesson: str
    outcome: str  # `new`, or the status of the lesson that says so already.
    told: NotRequired[bool]  # The person has been shown a line about it.


class Taught(Common):
    """A correction that a lesson was drafted from. `evidence/repeats.py` writes it."""

    lesson: str


class Repeated(Common):
    """A correction said what a lesson or a section says already. `evidence/repeats.py` writes it."""

    lesson: str
    version: str
    rule: str | None  # The key of the rule within the section, where that is known.


class GuardResults(TypedDict, total=False):
    """The part of `guard-ran` that is the same wherever the guards run."""

    checkpoint: Required[Checkpoint]
    path: str | None  # None for a command.
    guards: str  # The digest of the set in force.
    fired: Sequence[FiredGuard]
    failed: Sequence[UnableGuard]
    skipped: Sequence[UnableGuard]
    occasions: Sequence[str]  # The lessons whose guard names an occasion, and met it.


class GuardRan(Common, GuardResults, total=False):
    only: (
        str  # The one type of guard that ran, where that is not the types for a file's text or for a command.
    )
    duties: Sequence[GuardVersion]  # Those that applied. Where it is set, no other guard ran.
    places: Sequence[str] | None  # The paths that put a command in a guard's scope.
    denied: bool | None


class Write(Common):
    """The attempt set out to write these lines."""

    path: str
    lines: str  # Their hashes, joined.


class Landed(Common):
    """An edit succeeded."""

    paths: Sequence[str]


class Found(Write):
    """A stop found lines that none of the attempt's edits explains."""


class Scan(Common, total=False):
    """A stop looked at the work tree, or says why it could not."""

    state: str  # Changes when there is anything new to judge.
    since: str
    head: str | None
    files: int
    standing: Sequence[HitKey]  # The hits that are still there.
    sent_back: Sequence[HitKey]
    unreached: Sequence[str]  # Paths for which the time ran out.
    unavailable: str


class Allowed(Common):
    """A person's grant let a change to protected paths through."""

    paths: Sequence[str]


class Refused(Common, total=False):
    cause: Required[str]
    paths: Sequence[str]


class WentAround(Common, total=False):
    """Protected paths changed without a grant."""

    paths: Required[Sequence[str]]
    told: bool | None


class Sighting(Common, total=False):
    """One observation of a defect. `cases/sighting.py` explains the fields."""

    source: Required[str]
    type: str | None
    target: str | None
    path: str | None
    line: int | None
    hash: str | None
    commit: str | None
    lesson: str | None
    version: str | None
    case: str | None
    message: str | None
    checkpoint: Checkpoint | None


class ReportRead(Common):
    """A tool's report was turned into sightings."""

    findings: int


class Outcome(Common):
    """An outcome that a person recorded."""

    lesson: str
    version: str
    outcome: str
    sighting: str | None
    by: str
    reason: str | None


class HitJudged(Common):
    """A person's verdict on one line that a guard fired on."""

    lesson: str | None
    sighting: str
    path: str | None
    hash: str | None
    false: bool
    by: str
    reason: str | None


class RequestDecided(Common):
    request: Mapping[str, Any]  # As `store/requests.py` has it, without any code.


class ReplayExample(TypedDict):
    commit: str
    path: str
    line: int
    fate: str


class Replay(Common):
    """A guard was run over the repository's history."""

    lesson: str
    version: str
    head: str
    commits: int
    later_fixed: int
    later_removed: int
    still_stands: int
    history_ends: str | None
    files_unread: int
    examples: Sequence[ReplayExample]


class Replayed(Common, total=False):
    """Guards were played over the attempt's transcript. The lists hold their signatures, by outcome."""

    began: Required[str]
    history: str  # Shared by the attempts that resumed one another.
    calls: int
    stamp: str  # Of the transcript as it was then.
    private: bool  # They are the user's own.
    kept: Sequence[str]
    mended: Sequence[str]
    shipped: Sequence[str]
    broken: Sequence[str]
    unknown: Sequence[str]
    passed_by: Sequence[str]  # Their rule did not apply.


class RuleDated(Common):
    """Git shows when the rule behind a lesson was first written in an instruction file."""

    lesson: str
    written: str
    path: str


class LedgerSetAside(Common):
    """The first event of a ledger that took a damaged one's place."""


FIELDS: dict[Kind, type] = {
    "attempt": Attempt,
    "baseline": Baseline,
    "started": Started,
    "compacted": Compacted,
    "delegated": Delegated,
    "stop": Stop,
    "package": Package,
    "hook-error": HookError,
    "installed": Installed,
    "manifest": Manifest,
    "delivered": Delivered,
    "held": Held,
    "exposed": Exposed,
    "retrieved": Retrieved,
    "acknowledged": Acknowledged,
    "used": Used,
    "retracted": Retracted,
    "reminded": Reminded,
    "proposed": Proposed,
    "taught": Taught,
    "repeated": Repeated,
    "guard-ran": GuardRan,
    "write": Write,
    "landed": Landed,
    "found": Found,
    "scan": Scan,
    "allowed": Allowed,
    "refused": Refused,
    "went-around": WentAround,
    "sighting": Sighting,
    "report-read": ReportRead,
    "outcome": Outcome,
    "hit-judged": HitJudged,
    "request-decided": RequestDecided,
    "replay": Replay,
    "replayed": Replayed,
    "rule-dated": RuleDated,
    "ledger-set-aside": LedgerSetAside,
}


class EventData(TypedDict, total=False):
    """The fields of every kind, as readers get them. Most readers go through events of several kinds at once.

    A spool gives an event whole. A ledger moves `id`, `at`, `kind`, `attempt`, `lesson` and `version` to
    columns, and makes one event of each item of `lessons`.
    """

    kind: Kind
    clone: str  # Added by a server: the clone that sent the event.
    agent: str
    agent_version: str
    at: str
    attempt: str
    began: str
    begun: int
    broken: Sequence[str]
    by: str
    call: str
    calls: int
    case: str
    cause: str
    channel: str
    checkpoint: Checkpoint
    child: str
    commit: str
    commits: int
    content: dict[str, Any]
    denied: bool
    digest: str
    due: Sequence[tuple[Kind, Mapping[str, Any]]]
    duties: Sequence[GuardVersion]
    event: str
    evidence: str
    examples: Sequence[ReplayExample]
    failed: Sequence[UnableGuard]
    false: bool
    files: int
    files_unread: int
    final: bool
    findings: int
    fired: Sequence[FiredGuard]
    form: str
    guards: str
    hash: str
    head: str
    history: str
    history_ends: str
    id: str
    kept: Sequence[str]
    later_fixed: int
    later_removed: int
    lesson: str
    lessons: Sequence[LessonReceipt]
    line: int
    lines: str
    manifest: str
    mended: Sequence[str]
    message: str
    model: str
    occasion: str
    occasions: Sequence[str]
    omitted: int
    outcome: str
    package: int
    parent: str
    only: str
    passed_by: Sequence[str]
    path: str
    paths: Sequence[str]
    places: Sequence[str]
    private: bool
    reason: str
    request: Mapping[str, Any]
    rule: str
    running: int
    sent_back: Sequence[HitKey]
    session: str
    shipped: Sequence[str]
    sighting: str
    since: str
    skipped: Sequence[UnableGuard]
    source: str
    stamp: str
    standing: Sequence[HitKey]
    state: str
    still_stands: int
    target: str
    text: str
    tokens: int
    told: bool
    transcript: str
    trimmed: list[str]
    twin: str
    type: str
    unattributed: str
    unavailable: str
    unknown: Sequence[str]
    unreached: Sequence[str]
    version: str
    workflow: str
    worktree: str
    written: str
