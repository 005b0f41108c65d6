"""The repository's config.toml and the user's own. A mistake in one setting costs only that setting."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from hardwon.core import toml
from hardwon.core.errors import HardwonError, StoreError
from hardwon.core.item import MIN_BUDGET
from hardwon.core.text import shorten
from hardwon.store.layout import FOLDER, Layout, user_folder
from hardwon.store.settings import Settings, StatedSettings, UserSettings
from hardwon.system import files

FORMAT = 1
_MAX_BYTES = 256 * 1024
_MOST_KEYS = 200
_ABSENT = object()
_Values = TypeVar("_Values", bound=Mapping[str, object])

# Keys are `table.key`. A default also fixes the type.
DEFAULTS: StatedSettings = {
    "id": "",
    "sync.files": [],
    "sync.max_file_kb": 512,
    "sync.max_files": 4000,
    "sync.max_total_mb": 40,
    "deliver.max_chars": 9000,
    "deliver.prompt_lessons": 3,
    "deliver.admitted_only": False,
    "deliver.whole_sections": False,
    "deliver.muted": [],
    "learn.remind": True,
    "learn.max_proposals": 5,
    "org.folder": "",
    "library.folders": ["docs"],
    "test.command": "",
    "test.timeout_seconds": 120,
    "setup.timeout_seconds": 1800,
    "protect.paths": [],
    "protect.lifted": [],
    "profile.repo_map": False,
}
USER_DEFAULTS: UserSettings = {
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
# files = [] # Other files of rules, such as "docs/conventions.md".
# max_file_kb = 512
# max_files = 4000
# max_total_mb = 40
#
# [deliver]
# max_chars = 9000
# prompt_lessons = 3
# admitted_only = false
# whole_sections = false
#
# [learn]
# remind = true # Ask agents to propose what you teach them.
# max_proposals = 5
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
# paths = [] # Globs that an agent may not write unless a person allows it.
"""


class NewerFormatError(StoreError):
    code = "newer_format"

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer release.", "Upgrade hardwon.")


@dataclass(slots=True)
class Config(Generic[_Values]):
    settings: _Values
    problems: list[str] = field(default_factory=list)


def load_config(layout: Layout, last_good: Settings | None = None) -> Config[Settings]:
    shown = layout.config if layout.parts.shows_folders else f"{FOLDER}/config.toml"
    found = _read(layout.config, shown, DEFAULTS, last_good or {})
    protected = setting_globs(found.settings["protect.paths"])
    listed = setting_globs(found.settings["sync.files"])
    return Config({**found.settings, "protect.globs": protected, "sync.globs": listed}, found.problems)


def read_config(layout: Layout) -> Settings:
    """For a caller that leaves the warnings to the index."""
    return load_config(layout).settings


def settings_in(text: str) -> StatedSettings:
    """Of a repository's config.toml as some commit has it."""
    return _parse(text, "config.toml", DEFAULTS, {}).settings


def refuse_newer(folder: str) -> None:
    """A store's folder names its format in a config.toml. With none, it has the first."""
    path = os.path.join(folder, "config.toml")
    _read(path, path, {}, {})


def setting_globs(typed: list[str]) -> list[str]:
    """Unlike a lesson's paths, none means nothing."""
    if all(glob.startswith("!") for glob in typed):
        return []
    from hardwon.core.globs import expand

    plain = expand(typed)
    return ["**", *plain] if all(glob.startswith("!") for glob in plain) else plain


def user_config_path() -> str:
    return os.path.join(user_folder(), "config.toml")


def load_user_config() -> Config[UserSettings]:
    return _read(user_config_path(), user_config_path(), USER_DEFAULTS, {})


def read_user_config() -> UserSettings:
    return load_user_config().settings


def read_user_arguments(agent: str) -> list[str]:
    """They limit what an agent may do, so none is started without them."""
    key, path = f"arguments.{agent}", user_config_path()
    defaults: dict[str, list[str]] = {key: []}
    found = _read(path, path, defaults, {})
    if found.problems:
        raise HardwonError(found.problems[0], "No agent is started until then.")
    return list(found.settings[key])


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
    from hardwon.store.journal import together

    read_config(layout)  # Refuses a newer format.
    text = with_settings(files.read_text(layout.config, _MAX_BYTES), {key: value})
    with together(layout) as batch:
        batch.wanted[layout.config] = text.encode()


def with_settings(text: str, settings: dict[str, Any]) -> str:
    """A config.toml with these changed, and the rest as its authors wrote it.

    A protection that this ends is added to `protect.lifted`. That is how `check` tells a person's decision
    from an edit.
    """
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except ValueError as error:  # It allows less nesting than our reader.
        raise HardwonError(f"{FOLDER}/config.toml cannot be changed: {error}.", "Mend it.") from None
    if lifted := _lifted_by(text, settings):
        settings = settings | {"protect.lifted": settings_in(text)["protect.lifted"] + lifted}
    for key, value in settings.items():
        stated = _stated(document.unwrap(), key)
        if stated is not _ABSENT and (expected := _expected(key, stated, dict(DEFAULTS)[key])):
            problem = f"`{key}` in {FOLDER}/config.toml is not {expected}, so it was not changed."
            raise HardwonError(problem, "Correct it, or delete the line.")
        table, name = key.split(".")
        document.setdefault(table, tomlkit.table())[name] = value
    return tomlkit.dumps(document)


def _lifted_by(text: str, settings: Mapping[str, Any]) -> list[str]:
    """The globs that go, and the exceptions that come."""
    if "protect.paths" not in settings:
        return []
    before, after = settings_in(text)["protect.paths"], settings["protect.paths"]
    gone = [glob for glob in before if glob not in after and not glob.startswith("!")]
    return gone + [glob for glob in after if glob not in before and glob.startswith("!")]


def _read(path: str, shown: str, defaults: _Values, last_good: Mapping[str, Any]) -> Config[_Values]:
    try:
        text = files.read_text(path, _MAX_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return Config(copy(defaults))
    except (ValueError, HardwonError, OSError) as error:
        cause = error.problem if isinstance(error, HardwonError) else f"{error}."
        settings = {key: last_good.get(key, default) for key, default in defaults.items()}
        return Config(
            cast(_Values, settings), [f"{shown} cannot be read: {cause} Mend it, or restore it with git."]
        )
    return _parse(text, shown, defaults, last_good)


def _parse(text: str, shown: str, defaults: _Values, last_good: Mapping[str, Any]) -> Config[_Values]:
    """A setting with a mistake keeps its last good value, or else has its default."""
    found: Config[dict[str, object]] = Config({})
    try:
        document = toml.loads(text)
    except ValueError as error:
        from hardwon.store.toml_salvage import salvage

        document = salvage(text)
        found.problems.append(f"Part of {shown} cannot be read: {error}. The other settings hold. Mend it.")
    if isinstance(format := document.get("format"), int) and format > FORMAT:
        raise NewerFormatError(shown)
    is_broken, misspelt = bool(found.problems), _misspelt(document, defaults)
    for key, default in defaults.items():
        value, fallback = _stated(document, key), last_good.get(key, default)
        if key in misspelt:
            found.problems.append(f"`{misspelt[key]}` in {shown} is no setting. Did you mean `{key}`?")
            value = fallback
        elif value is _ABSENT:
            value = fallback if is_broken else default
        elif expected := _expected(key, value, default):
            value = _usable_globs(value, fallback) if key == "protect.paths" else fallback
            found.problems.append(
                f"`{key}` in {shown} is not {expected}. Until you correct it, it is {shorten(json.dumps(value), 200)}."
            )
        found.settings[key] = value
    return cast(Config[_Values], found)  # It has each key of the defaults, with a value of that type.


def _stated(document: Mapping[str, Any], key: str) -> Any:
    table, _, name = key.rpartition(".")
    holder = document.get(table, {}) if table else document
    return holder.get(name, _ABSENT) if isinstance(holder, dict) else None


def _expected(key: str, value: Any, default: Any) -> str | None:
    """What the value should have been. None if it is fine."""
    if isinstance(default, list):
        if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
            return "a list of strings"
        if key.startswith(("protect.", "sync.")) and not all(map(_is_glob, value)):
            from hardwon.core.globs import MAX_EXPANSIONS

            return f"usable: one of its globs stands for more than {MAX_EXPANSIONS} globs"
        return None
    if type(default) is int:
        low, high = _RANGES.get(key, (0, 10**9))
        is_valid = type(value) in (int, float) and low <= value <= high
        return None if is_valid else f"a number from {low:,} to {high:,}"
    if type(value) is type(default):
        return None
    return "true or false" if isinstance(default, bool) else "a string"


def _usable_globs(value: Any, last_good: list[str]) -> list[str]:
    """A slip must not lift a protection, so whatever is plainly meant as one counts."""
    items = value if isinstance(value, list) else [value]
    return list(dict.fromkeys([*last_good, *filter(_is_glob, items)]))


def _is_glob(item: object) -> bool:
    from hardwon.core.globs import expand

    if not isinstance(item, str) or not item:
        return False
    try:
        expand([item])
    except HardwonError:
        return False
    return True


def _misspelt(document: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, str]:
    """For each setting that is missing, an unknown key much like it. Others may be a newer release's."""
    stated = []
    for name, value in document.items():
        stated += [f"{name}.{inner}" for inner in value] if isinstance(value, dict) else [name]
    missing = [key for key in defaults if key not in stated]
    found = {}
    for typed in stated[:_MOST_KEYS]:
        if typed in DEFAULTS or typed in USER_DEFAULTS or typed == "format" or typed.startswith("arguments."):
            continue
        from difflib import get_close_matches

        same_name = [key for key in missing if key.rpartition(".")[2] == typed.rpartition(".")[2]]
        for key in get_close_matches(typed[:100], missing, n=1, cutoff=0.85) or same_name[:1]:
            found[key] = shorten(typed, 80)
    return found
