"""The oldest SQLite and git that hardwon works with. The hook imports this only when it must sync, or has failed."""

from __future__ import annotations

import re
from functools import cache

from hardwon.core.errors import UnsupportedError
from hardwon.system.git.run import ask

OLDEST_SQLITE = (3, 31)
OLDEST_GIT = (2, 25)  # For `%as` in a log's format. `--end-of-options` came in 2.24.
NO_SQLITE = "This Python was built without SQLite."
OTHER_PYTHON = (
    "Install hardwon with a Python that brings its own SQLite. "
    "In hardwon's folder, `uv tool install --force --managed-python .` does that."
)
_EXTENSIONS = {"JSON1": "SELECT json('1')", "FTS5": "CREATE VIRTUAL TABLE words USING fts5(text)"}


@cache
def require_tools() -> None:
    _require_sqlite()
    _require_git()


def _require_sqlite() -> None:
    try:
        import _sqlite3
    except ImportError:
        raise UnsupportedError(NO_SQLITE, OTHER_PYTHON) from None
    if _release(_sqlite3.sqlite_version) < OLDEST_SQLITE:
        raise _too_old("This Python's SQLite", _sqlite3.sqlite_version, OLDEST_SQLITE, OTHER_PYTHON)
    db = _sqlite3.connect(":memory:")
    try:
        for extension, sql in _EXTENSIONS.items():
            try:
                db.execute(sql)
            except _sqlite3.DatabaseError:
                problem = f"This Python's SQLite was built without {extension}, which hardwon needs."
                raise UnsupportedError(problem, OTHER_PYTHON) from None
    finally:
        db.close()


def _require_git() -> None:
    """A git that is missing is reported by whatever needs it."""
    version = re.search(r"\d+\.\d+(\.\d+)?", ask(".", "version") or "")
    if version and _release(version[0]) < OLDEST_GIT:
        raise _too_old(
            "The git on PATH", version[0], OLDEST_GIT, "Upgrade git, or put a newer one first on PATH."
        )


def _release(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")[:2]))


def _too_old(tool: str, version: str, oldest: tuple[int, int], next_action: str) -> UnsupportedError:
    return UnsupportedError(
        f"{tool} is {version}, and hardwon needs {oldest[0]}.{oldest[1]} or later.", next_action
    )
