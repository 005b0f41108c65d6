"""An admitted import takes the place of the piece of a section that it came from."""

from __future__ import annotations

from collections import defaultdict

from hardwon.store.index.builder import IndexBuilder
from hardwon.sync.instructions.pieces import key_of, remainder, split_pieces


def replace_pieces(builder: IndexBuilder) -> dict[int, list[int]]:
    """Cuts them from what sections deliver. For each import, returns the sections that still say the same."""
    replacers = builder.replacers()
    if not replacers and not builder.count("replaced != ''"):
        return {}
    keys = {key for _, key, _ in replacers}
    holders = defaultdict(list)
    for row, pieces, before in builder.section_pieces():
        if pieces is None:  # Parsing is slow, so it is done once, and only where something was imported.
            pieces = " ".join(piece.key for piece in split_pieces(builder.lesson_at(row)))
            builder.set_pieces(row, pieces)
        replaced = [key for key in pieces.split() if key in keys]
        if replaced != before.split():
            builder.set_replaced(row, " ".join(replaced), remainder(builder.lesson_at(row), replaced))
        for key in replaced:
            holders[key].append(row)

    def says(row: int, wanted: str) -> bool:
        section = builder.lesson_at(row)
        return any(key_of(piece.text, section.paths) == wanted for piece in split_pieces(section))

    same = {}
    for row, key, entry in replacers:
        own = key_of(entry.lesson.text, entry.lesson.paths)  # A bullet's key, unless a person reworded it.
        if holders[key] and (own == key or (entry.lesson.kind == "skill" and says(holders[key][0], own))):
            same[row] = holders[key]
    return same
