"""The repository's config.toml and the user's own."""

from __future__ import annotations

import os
from typing import Any

from hardwon.core import toml
from hardwon.core.errors import HardwonError, StoreError
from hardwon.core.manifest import MIN_BUDGET
from hardwon.store import files
from hardwon.store.layout import FOLDER, Layout, user_folder

FORMAT = 1
_MAX_BYTES = 256 * 1024

# Keys are `table.key`. A default also fixes the type.
DEFAULTS: dict[str, Any] = {
    "id": "",
    "sync.max_file_kb": 512,
    "sync.max_files": 4000,
    "sync.max_total_mb": 40,
    "deliver.max_chars": 9000,
    "deliver.prompt_lessons": 3,
    "deliver.admitted_only": False,
    "org.folder": "",
    "library.folders": ["docs"],
    "test.command": "",
    "test.timeout_seconds": 120,
    "setup.timeout_seconds": 1800,
    "protect.paths": [],
    "profile.repo_map": False,
}
USER_DEFAULTS: dict[str, Any] = {
    "embeddings.folder": "",
    "model.url": "",
    "model.name": "",
    "model.key_variable": "",
    "model.timeout_seconds": 20,
    "org.folder": "",
}
_RANGES = {"deliver.max_chars": (MIN_BUDGET, 9000)}

_TEMPLATE = """\
format = {format}
id = "{id}"

# The defaults:
#
# [sync]
# max_file_kb = 512
# max_files = 4000
# max_total_mb = 40
#
# [deliver]
# max_chars = 9000
# prompt_lessons = 3
# admitted_only = false
#
# [library]
# folders = ["docs"]
#
# [test]
# command = "" # For test guards, such as "pytest -q {{test}}".
# timeout_seconds = 120
#
# [setup]
# timeout_seconds = 1800
#
# [protect]
# paths = [] # Globs that an agent may not write without a person's allowance.
"""


class NewerFormatError(StoreError):
    code = "newer_format"

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer release.", "Upgrade hardwon.")


def read_config(layout: Layout) -> dict[str, Any]:
    """With `protect.globs`, the form of `protect.paths` that the hook can match without a parser."""
    try:
        settings = _read(layout.config, DEFAULTS)
    except HardwonError as error:
        if layout.pool:  # Where a server keeps its copy is nothing to its readers.
            error.problem = error.problem.replace(layout.config, f"{FOLDER}/config.toml")
        raise
    return settings | {"protect.globs": protected_globs(settings["protect.paths"])}


def refuse_newer(folder: str) -> None:
    """A store's folder names its format in a config.toml. With none, it has the first."""
    try:
        _read(os.path.join(folder, "config.toml"), {})
    except NewerFormatError:
        raise
    except HardwonError:
        pass  # Whoever reads its settings says so.


def protected_globs(typed: list[str]) -> list[str]:
    """Unlike a lesson's paths, none means nothing."""
    if all(glob.startswith("!") for glob in typed):
        return []
    from hardwon.core.globs import expand

    plain = expand(typed)
    return ["**", *plain] if all(glob.startswith("!") for glob in plain) else plain


def user_config_path() -> str:
    return os.path.join(user_folder(), "config.toml")


def read_user_config() -> dict[str, Any]:
    return _read(user_config_path(), USER_DEFAULTS)


def read_user_arguments(agent: str) -> list[str]:
    key = f"arguments.{agent}"
    return list(_read(user_config_path(), {key: []})[key])


def new_config(layout: Layout, id: str | None) -> str:
    """The text of a first config.toml. A repository that is set up again keeps its id."""
    memo = os.path.join(layout.shared, "repository.json")
    id = files.read_state(memo).get("id") or id or files.random_id(16)
    try:
        files.write_state(memo, {"id": id})
    except OSError:
        pass
    return _TEMPLATE.format(format=FORMAT, id=id)


def set_config(layout: Layout, key: str, value: Any) -> None:
    """Change one setting of an existing file."""
    read_config(layout)
    text = with_settings(files.read_text(layout.config, _MAX_BYTES), {key: value})
    files.write_atomically(layout.config, text.encode())


def with_settings(text: str, settings: dict[str, Any]) -> str:
    """A config.toml with these changed, and the rest as its authors wrote it."""
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except ValueError as error:  # It allows less nesting than our reader.
        raise HardwonError(f"{FOLDER}/config.toml cannot be changed: {error}.", "Mend it.") from None
    for key, value in settings.items():
        table, name = key.split(".")
        document.setdefault(table, tomlkit.table())[name] = value
    return tomlkit.dumps(document)


def _read(path: str, defaults: dict[str, Any]) -> dict[str, Any]:
    try:
        document = toml.loads(files.read_text(path, _MAX_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return dict(defaults)
    except (ValueError, HardwonError, OSError) as error:
        cause = error.problem if isinstance(error, HardwonError) else f"{error}."
        raise HardwonError(f"{path} cannot be read: {cause}", "Mend it, or restore it with git.") from None
    if isinstance(format := document.get("format"), int) and format > FORMAT:
        raise NewerFormatError(path)
    return {key: _setting(path, document, key, default) for key, default in defaults.items()}


def _setting(path: str, document: dict[str, Any], key: str, default: Any) -> Any:
    table, _, name = key.rpartition(".")
    holder = document.get(table, {}) if table else document
    value = holder.get(name, default) if isinstance(holder, dict) else None
    if isinstance(default, list):
        valid = isinstance(value, list) and all(isinstance(item, str) and item for item in value)
        expected = "a list of strings"
    elif type(default) is int:
        low, high = _RANGES.get(key, (0, 10**9))
        valid = type(value) in (int, float) and low <= value <= high  # type: ignore[operator]
        expected = f"a number from {low:,} to {high:,}"
    else:
        valid = type(value) is type(default)
        expected = "true or false" if isinstance(default, bool) else "a string"
    if not valid:
        raise HardwonError(f"`{key}` in {path} is not {expected}.", "Correct it, or delete the line.")
    return value
