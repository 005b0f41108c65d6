"""One mention of a path, and the parts that it names."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from hardwon.core.mentions import cited_path
from hardwon.core.paths import folders_above
from hardwon.staleness.references.claims import Sentence

_PLACE = re.compile(r"(?::|#L)(?P<line>\d{1,9})[\dL:-]*|::?(?P<symbol>[A-Za-z_][\w.:]*)(?:\(\)|\[.*)?")


@dataclass(frozen=True, slots=True)
class Reference:
    source_path: str
    line: int
    mention: str
    form: str  # link, import, code, word, or ref for one that a lesson lists.
    sentence: Sentence | None = None

    @property
    def path(self) -> str:
        return cited_path(self.mention)

    @property
    def tail(self) -> str:
        """How the path that it names must end."""
        return "/".join(part for part in self.path.split("/") if part not in ("", ".", ".."))

    @property
    def places(self) -> list[str]:
        """From the text's folder, then from each above it. None lies outside the repository.

        That holds for a link to `/guide/a.md` too, since any of those folders may be the root of a site.
        """
        path = self.path
        from_root = self.form == "ref" or (path.startswith("/") and self.form != "link")
        bases = [""] if from_root else folders_above(self.source_path)
        joined = (posixpath.normpath(posixpath.join(base, path.lstrip("/"))) for base in bases)
        return [place for place in joined if place.partition("/")[0] != ".."]

    @property
    def symbol(self) -> str | None:
        place = self.place
        return place["symbol"].replace("::", ".") if place and place["symbol"] else None

    @property
    def place(self) -> re.Match[str] | None:
        return _PLACE.fullmatch(self.mention.removeprefix("mdc:")[len(self.path) :])
