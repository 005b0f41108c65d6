"""The `guard-ran` receipt: one a change, naming only the guards that were not silent. The hook imports this."""

from __future__ import annotations

from hardwon.core.changes import line_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardwon.guards.active import ActiveGuard, Hit, Verdict
    from hardwon.store.index.reader import Index

_MOST_HITS = 50


def guard_ran(index: Index, checkpoint: str, path: str | None, verdict: Verdict) -> dict[str, Any]:
    """The receipt's fields. `guards` is the digest of the set in force, which is kept beside the ledger."""
    return {
        "checkpoint": checkpoint,
        "path": path,
        "guards": index.summary["guards"],
        "fired": [_fired(hit) for hit in verdict.hits[:_MOST_HITS]],
        "failed": [_named(active) | {"cause": cause} for active, cause in verdict.failed],
        "skipped": [_named(active) | {"cause": cause} for active, cause in verdict.skipped],
    }


def _named(active: ActiveGuard) -> dict[str, Any]:
    return {"lesson": active.lesson, "version": active.version}


def _fired(hit: Hit) -> dict[str, Any]:
    fired = _named(hit.active) | {
        "mode": hit.active.guard.mode,
        "line": hit.line,
        "hash": line_hash(hit.text),
    }
    if hit.waiver is None:
        return fired
    from hardwon.core.secrets.redact import redact

    return fired | {"waiver": redact(hit.waiver), "waived": hit.waived}
