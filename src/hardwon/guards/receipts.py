"""The `guard-ran` receipt: one a change, naming only the guards that were not silent. The hook imports this."""

from __future__ import annotations

from hardwon.core.changes import line_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.guards.active import ActiveGuard, Hit, Verdict
    from hardwon.store.event_types import Checkpoint, FiredGuard, GuardResults, UnableGuard
    from hardwon.store.index.reader import Index

_MOST_HITS = 50


def guard_ran(index: Index, checkpoint: Checkpoint, path: str | None, verdict: Verdict) -> GuardResults:
    """The receipt's fields. `guards` is the digest of the set in force, which is stored beside the ledger."""
    return {
        "checkpoint": checkpoint,
        "path": path,
        "guards": index.summary["guards"],
        "fired": [_fired(hit) for hit in verdict.hits[:_MOST_HITS]],
        "failed": [_unable(active, cause) for active, cause in verdict.failed],
        "skipped": [_unable(active, cause) for active, cause in verdict.skipped],
    }


def _unable(active: ActiveGuard, cause: str) -> UnableGuard:
    return {"lesson": active.lesson, "version": active.version, "cause": cause}


def _fired(hit: Hit) -> FiredGuard:
    fired: FiredGuard = {
        "lesson": hit.active.lesson,
        "version": hit.active.version,
        "mode": hit.active.guard.mode,
        "line": hit.line,
        "hash": line_hash(hit.text),
    }
    if hit.waiver is None:
        return fired
    from hardwon.core.secrets.redact import redact

    return fired | {"waiver": redact(hit.waiver), "waived": hit.waived}
