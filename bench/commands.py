"""The commands that are timed."""

from __future__ import annotations

from pathlib import Path

from bench.generated import FILE, a_section, hardwon
from bench.timing import BIN, Case
from hardwon.search.model_files import NoModelError, model_files

_HARDWON = BIN / "hardwon"


def cases(root: Path, env: dict[str, str]) -> list[Case]:
    title, targets = _title(root, env), {1000: 8.0, 10_000: 8.0}
    return [
        Case("`near`", [_HARDWON, "near", FILE], expect=b"on src/area3", targets=targets),
        Case("`--help`", [_HARDWON, "--help"], expect=b"Usage", targets=targets),
        Case("`search` by words", [_HARDWON, "search", title], expect=title.encode(), targets=targets),
    ]


def by_meaning(root: Path, env: dict[str, str]) -> list[Case]:
    """Embeds every lesson first. There is no such case without the model."""
    try:
        folder = Path(model_files()[0]).parent
    except NoModelError as error:
        print(f"\nSearch by meaning is left out: {error}")
        return []
    with_model = {"HARDWON_EMBEDDINGS": "on", "HARDWON_MODEL_DIR": str(folder)}
    hardwon(root, env | with_model, "sync", "--embed")
    argv, targets = [_HARDWON, "search", _title(root, env), "--json"], {1000: 35.0, 10_000: 40.0}
    return [Case("`search` by meaning", argv, expect=b'"by_meaning": true', env=with_model, targets=targets)]


def _title(root: Path, env: dict[str, str]) -> str:
    return a_section(root, env).partition("\n")[0].removeprefix("## ")
