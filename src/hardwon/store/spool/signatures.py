"""Ties each kind of event to its fields, so that mypy checks every writer. Nothing imports this at run time."""

from typing import Literal, Protocol, Unpack, overload

from hardwon.store import event_types as types
from hardwon.store.layout import Layout


class Append(Protocol):
    """`Spool.append`."""

    @overload
    def __call__(self, kind: Literal["attempt"], **fields: Unpack[types.Attempt]) -> str: ...
    @overload
    def __call__(self, kind: Literal["baseline"], **fields: Unpack[types.Baseline]) -> str: ...
    @overload
    def __call__(self, kind: Literal["started"], **fields: Unpack[types.Started]) -> str: ...
    @overload
    def __call__(self, kind: Literal["compacted"], **fields: Unpack[types.Compacted]) -> str: ...
    @overload
    def __call__(self, kind: Literal["delegated"], **fields: Unpack[types.Delegated]) -> str: ...
    @overload
    def __call__(self, kind: Literal["stop"], **fields: Unpack[types.Stop]) -> str: ...
    @overload
    def __call__(self, kind: Literal["package"], **fields: Unpack[types.Package]) -> str: ...
    @overload
    def __call__(self, kind: Literal["hook-error"], **fields: Unpack[types.HookError]) -> str: ...
    @overload
    def __call__(self, kind: Literal["installed"], **fields: Unpack[types.Installed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["manifest"], **fields: Unpack[types.Manifest]) -> str: ...
    @overload
    def __call__(self, kind: Literal["delivered"], **fields: Unpack[types.Delivered]) -> str: ...
    @overload
    def __call__(self, kind: Literal["held"], **fields: Unpack[types.Held]) -> str: ...
    @overload
    def __call__(self, kind: Literal["exposed"], **fields: Unpack[types.Exposed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["retrieved"], **fields: Unpack[types.Retrieved]) -> str: ...
    @overload
    def __call__(self, kind: Literal["acknowledged"], **fields: Unpack[types.Acknowledged]) -> str: ...
    @overload
    def __call__(self, kind: Literal["used"], **fields: Unpack[types.Used]) -> str: ...
    @overload
    def __call__(self, kind: Literal["retracted"], **fields: Unpack[types.Retracted]) -> str: ...
    @overload
    def __call__(self, kind: Literal["reminded"], **fields: Unpack[types.Reminded]) -> str: ...
    @overload
    def __call__(self, kind: Literal["proposed"], **fields: Unpack[types.Proposed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["taught"], **fields: Unpack[types.Taught]) -> str: ...
    @overload
    def __call__(self, kind: Literal["repeated"], **fields: Unpack[types.Repeated]) -> str: ...
    @overload
    def __call__(self, kind: Literal["replayed"], **fields: Unpack[types.Replayed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["rule-dated"], **fields: Unpack[types.RuleDated]) -> str: ...
    @overload
    def __call__(self, kind: Literal["guard-ran"], **fields: Unpack[types.GuardRan]) -> str: ...
    @overload
    def __call__(self, kind: Literal["write"], **fields: Unpack[types.Write]) -> str: ...
    @overload
    def __call__(self, kind: Literal["landed"], **fields: Unpack[types.Landed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["found"], **fields: Unpack[types.Found]) -> str: ...
    @overload
    def __call__(self, kind: Literal["scan"], **fields: Unpack[types.Scan]) -> str: ...
    @overload
    def __call__(self, kind: Literal["allowed"], **fields: Unpack[types.Allowed]) -> str: ...
    @overload
    def __call__(self, kind: Literal["refused"], **fields: Unpack[types.Refused]) -> str: ...
    @overload
    def __call__(self, kind: Literal["went-around"], **fields: Unpack[types.WentAround]) -> str: ...
    @overload
    def __call__(self, kind: Literal["sighting"], **fields: Unpack[types.Sighting]) -> str: ...
    @overload
    def __call__(self, kind: Literal["report-read"], **fields: Unpack[types.ReportRead]) -> str: ...
    @overload
    def __call__(self, kind: Literal["outcome"], **fields: Unpack[types.Outcome]) -> str: ...
    @overload
    def __call__(self, kind: Literal["hit-judged"], **fields: Unpack[types.HitJudged]) -> str: ...
    @overload
    def __call__(self, kind: Literal["request-decided"], **fields: Unpack[types.RequestDecided]) -> str: ...
    @overload
    def __call__(self, kind: Literal["replay"], **fields: Unpack[types.Replay]) -> str: ...


class Record(Protocol):
    """`record`, for the kinds that are written without an open spool."""

    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["hook-error"],
        /,
        **fields: Unpack[types.HookError],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["retrieved"],
        /,
        **fields: Unpack[types.Retrieved],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["acknowledged"],
        /,
        **fields: Unpack[types.Acknowledged],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["report-read"],
        /,
        **fields: Unpack[types.ReportRead],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["outcome"],
        /,
        **fields: Unpack[types.Outcome],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["hit-judged"],
        /,
        **fields: Unpack[types.HitJudged],
    ) -> str: ...
    @overload
    def __call__(
        self,
        layout: Layout,
        attempt: str | None,
        kind: Literal["request-decided"],
        /,
        **fields: Unpack[types.RequestDecided],
    ) -> str: ...
    @overload
    def __call__(
        self, layout: Layout, attempt: str | None, kind: Literal["replay"], /, **fields: Unpack[types.Replay]
    ) -> str: ...
