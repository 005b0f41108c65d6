"""An edit to one cell of a Jupyter notebook. The hook imports this.

Guards see the cells' source, one cell after another, and not the JSON that holds it.
"""

from __future__ import annotations

import json

from hardwon.agents.event import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CellEdit:
    __slots__ = ("mode", "cell_id", "source")

    def __init__(self, mode: str, cell_id: str, source: str) -> None:
        self.mode = mode  # "insert" or "delete". Any other replaces the cell.
        self.cell_id = cell_id
        self.source = source

    def sides(self, notebook: str) -> tuple[str, str]:
        """The source of all cells, before and after."""
        cells = _cells(notebook)
        before = [_joined(cell.get("source")) for cell in cells]
        after = list(before)
        position = self._position(cells)
        if self.mode == "insert":
            after.insert(0 if position is None else position + 1, self.source)
        elif self.mode == "delete":
            if position is not None:
                del after[position]
        elif not cells:
            after = [self.source]
        else:
            after[self._most_alike(before) if position is None else position] = self.source
        return "\n".join(before), "\n".join(after)

    def _position(self, cells: list[dict[str, Any]]) -> int | None:
        """Claude Code calls a cell that has no id `cell-N`."""
        for names in ([cell.get("id") for cell in cells], [f"cell-{n}" for n in range(len(cells))]):
            if self.cell_id in names:
                return names.index(self.cell_id)
        return None

    def _most_alike(self, sources: list[str]) -> int:
        """VS Code's ids are not in the file, so the cell that shares most lines is taken to be the one."""
        lines = set(self.source.split("\n"))
        shared = [len(lines.intersection(source.split("\n"))) for source in sources]
        return shared.index(max(shared))


def cell_edit(given: Any) -> CellEdit:
    """From the arguments of Claude Code's tool, or of VS Code's."""
    if not isinstance(given, dict):
        given = {}
    return CellEdit(
        mode=text_at(given, "edit_mode") or text_at(given, "editType"),
        cell_id=text_at(given, "cell_id") or text_at(given, "cellId"),
        source=text_at(given, "new_source") or _joined(given.get("newCode"), "\n"),
    )


def _cells(notebook: str) -> list[dict[str, Any]]:
    try:
        return [cell for cell in json.loads(notebook)["cells"] if isinstance(cell, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []


def _joined(source: Any, separator: str = "") -> str:
    """Source comes as one string or as a list of lines."""
    if isinstance(source, list):
        return separator.join(line for line in source if isinstance(line, str))
    return source if isinstance(source, str) else ""
