"""Which guards cover which files, for a look at thousands of them. The hook imports this."""

from __future__ import annotations

from hardwon.core import quick_json
from hardwon.core.paths import applies, fixed_prefix, folders_above
from hardwon.guards.active import ActiveGuard, in_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.core.guard import GuardType
    from hardwon.store.index.reader import Index


class Scope:
    """The guards that share their paths, type and language."""

    def __init__(self, globs: list[str], type: GuardType, language: str | None) -> None:
        self.globs = globs
        self.type = type
        self.language = language
        self.literals: list[tuple[str, int]] = []  # Each with its guard's row in the index.
        self._whole_folders: dict[str, bool] = {}
        self._endings: dict[str, bool] = {}

    def covers(self, path: str) -> bool:
        """As `in_scope`, but what holds for a whole folder or an ending is worked out once."""
        folder, _, name = path.rpartition("/")
        ending = name[name.rfind(".") :] if "." in name else ""
        if ending not in self._endings:
            self._endings[ending] = in_scope(self.type, self.language, (), f"file{ending}")
        if not self._endings[ending] or path.startswith(".hardwon/"):
            return False
        if folder not in self._whole_folders:
            takes_all_below = not any(glob[0] == "!" or glob.endswith("/*") for glob in self.globs)
            self._whole_folders[folder] = bool(folder) and takes_all_below and applies(self.globs, folder)
        return self._whole_folders[folder] or applies(self.globs, path)


class Coverage:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._guards: dict[int, ActiveGuard] = {}
        self._by_path: dict[str, tuple[Scope, ...]] = {}
        self._by_folder: dict[str, list[Scope]] = {}
        self._by_prefix: dict[str, list[Scope]] = {}
        scopes: dict[tuple[str, ...], Scope] = {}
        for row, globs, type, language, literals in index.guard_rows():
            if (globs, type, language) not in scopes:
                scopes[globs, type, language] = Scope(quick_json.loads(globs), type, language)
            scopes[globs, type, language].literals += [(literal, row) for literal in literals.split("\n")]
        for scope in scopes.values():
            for prefix in {fixed_prefix(glob) for glob in scope.globs if glob[0] != "!"} or {""}:
                self._by_prefix.setdefault(prefix, []).append(scope)

    def scopes(self, path: str) -> tuple[Scope, ...]:
        """Empty where no guard reads the file."""
        if path not in self._by_path:
            folder = path.rpartition("/")[0]
            if folder not in self._by_folder:
                places = folders_above(path)
                self._by_folder[folder] = [it for place in places for it in self._by_prefix.get(place, ())]
            near = dict.fromkeys(self._by_folder[folder] + self._by_prefix.get(path, []))
            self._by_path[path] = tuple([scope for scope in near if scope.covers(path)])
        return self._by_path[path]

    def guards(self, path: str, text: str | None = None) -> list[ActiveGuard]:
        """Those that cover the path, and that the text could set off if there is one."""
        folded = None if text is None else text.casefold()
        rows = [
            row
            for scope in self.scopes(path)
            for literal, row in scope.literals
            if folded is None or literal in folded
        ]
        return [self._guard(row) for row in dict.fromkeys(rows)]

    def _guard(self, row: int) -> ActiveGuard:
        if row not in self._guards:
            self._guards[row] = ActiveGuard.from_dict(self._index.guard_spec(row))
        return self._guards[row]
