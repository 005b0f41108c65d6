"""Which guards cover which files, for a look at thousands of them. The hook imports this."""

from __future__ import annotations

import json

from hardwon.core.paths import fixed_prefix, folders_above
from hardwon.guards.active import ActiveGuard, in_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index import Index


class Scope:
    """The guards that share their paths, type and language."""

    def __init__(self, globs: list[str], type: str, language: str | None) -> None:
        self.globs = globs
        self.type = type
        self.language = language
        self.literals: dict[int, list[str]] = {}  # By the guard's row in the index.


class Coverage:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._guards: dict[int, ActiveGuard] = {}
        self._by_path: dict[str, tuple[Scope, ...]] = {}
        self._by_prefix: dict[str, list[Scope]] = {}
        scopes: dict[tuple[str, ...], Scope] = {}
        for row, globs, type, language, literals in index.guard_rows():
            if (globs, type, language) not in scopes:
                scopes[globs, type, language] = Scope(json.loads(globs), type, language)
            scopes[globs, type, language].literals[row] = literals.split("\n")
        for scope in scopes.values():
            for prefix in {fixed_prefix(glob) for glob in scope.globs if glob[0] != "!"} or {""}:
                self._by_prefix.setdefault(prefix, []).append(scope)

    def scopes(self, path: str) -> tuple[Scope, ...]:
        """Empty where no guard reads the file."""
        if path not in self._by_path:
            places = (path, *folders_above(path))
            near = dict.fromkeys(scope for place in places for scope in self._by_prefix.get(place, ()))
            self._by_path[path] = tuple(it for it in near if in_scope(it.type, it.language, it.globs, path))
        return self._by_path[path]

    def guards(self, path: str, text: str | None = None) -> list[ActiveGuard]:
        """Those that cover the path, and that the text could set off if there is one."""
        folded = None if text is None else text.casefold()
        return [
            self._guard(row)
            for scope in self.scopes(path)
            for row, literals in scope.literals.items()
            if folded is None or any(literal in folded for literal in literals)
        ]

    def _guard(self, row: int) -> ActiveGuard:
        if row not in self._guards:
            self._guards[row] = ActiveGuard.from_dict(self._index.guard_spec(row))
        return self._guards[row]
