"""The types of the settings, by `table.key`. `config.py` reads them; the hook imports this only to check types.

A number is a float because a person may write one, as in `max_total_mb = 0.5`.
"""

from __future__ import annotations

from typing import TypedDict

# What the repository's config.toml can state.
StatedSettings = TypedDict(
    "StatedSettings",
    {
        "id": str,
        "sync.files": list[str],
        "sync.max_file_kb": float,
        "sync.max_files": float,
        "sync.max_total_mb": float,
        "deliver.max_chars": float,
        "deliver.prompt_lessons": float,
        "deliver.admitted_only": bool,
        "deliver.whole_sections": bool,
        "deliver.muted": list[str],
        "learn.remind": bool,
        "learn.max_proposals": float,
        "org.folder": str,
        "library.folders": list[str],
        "test.command": str,
        "test.timeout_seconds": float,
        "setup.timeout_seconds": float,
        "protect.paths": list[str],
        "protect.lifted": list[str],
        "profile.repo_map": bool,
    },
)

# `protect.paths` and `sync.files` in the form that the hook can match without a parser.
_DerivedSettings = TypedDict("_DerivedSettings", {"protect.globs": list[str], "sync.globs": list[str]})


class Settings(StatedSettings, _DerivedSettings):
    """A repository's settings in force."""


# What the user's own config.toml can state.
UserSettings = TypedDict(
    "UserSettings",
    {
        "embeddings.folder": str,
        "model.url": str,
        "model.name": str,
        "model.key_variable": str,
        "model.timeout_seconds": float,
        "org.folder": str,
    },
)
