"""The check at each commit. It goes where no hook manager erases it, and the user's own hook keeps running.

It goes at the top of a shell script. Any other hook moves to `hooks.before-hardwon/pre-commit`, and ours runs it.
`hook_managers.py` has the place for each manager.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from hardwon.agents.settings import hook_managers
from hardwon.agents.settings.install import FileChange, find_programs
from hardwon.core.errors import RefusedError
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.git.run import ask

_COMMAND = "hardwon check --staged"
# Only findings stop a commit: a missing or broken hardwon does not. Python also exits 1 when an import
# fails, but then there is nothing on standard output.
_CHECK = """\
if command -v {program} >/dev/null 2>&1; then
  hardwon_status=0; hardwon_found=$({program} check --staged --fail-on block --quiet) || hardwon_status=$?
  if [ -n "$hardwon_found" ]; then
    printf '%s\\n' "$hardwon_found"
    if [ "$hardwon_status" -eq 1 ]; then exit 1; fi
  fi
fi
"""
_LEFTHOOK_ENTRY = "pre-commit:\n  commands:\n    hardwon:\n      run: |\n"
_OURS = re.compile(rb"^# hardwon:begin\r?\n.*?^# hardwon:end\r?\n", re.MULTILINE | re.DOTALL)
_SHELL = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
# Husky 5 to 8 start the script again from this line, so a check above it would run twice.
_HUSKY_START = re.compile(rb"^\. .*/husky\.sh\"?\r?\n", re.MULTILINE)
_HEADER = b"#!/bin/sh\n# Written by `hardwon init --git-hook`.\n"
_BACKUP_SUFFIX = ".before-hardwon"
_CHAIN = f"""\
own_hook="$(cd "$(dirname "$0")" >/dev/null && pwd -P){_BACKUP_SUFFIX}/pre-commit"
if [ -x "$own_hook" ]; then exec "$own_hook" "$@"; fi
""".encode()
_RENAMING_CHAIN = (
    f'if [ -x "$0{_BACKUP_SUFFIX}" ]; then exec "$0{_BACKUP_SUFFIX}" "$@"; fi\n'.encode()
)  # An earlier form.
_HOOK = "pre-commit"
_LEGACY = "pre-commit.legacy"  # The pre-commit framework runs this first, and never rewrites it.
_MAX_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class HookChanges:
    changes: list[FileChange] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class HookCheckup:
    state: Literal["ok", "not installed", "broken"]
    problem: str | None = None
    fix: str | None = None


@dataclass(frozen=True, slots=True)
class _Place:
    path: str
    kind: Literal["hook", "husky", "lefthook"]
    erased_by: str | None = None  # A manager that writes this file again at its next install.


def require_own_hooks(layout: Layout) -> None:
    if not _is_own(layout, _hooks_folder(layout)):
        raise RefusedError(
            "core.hooksPath names a folder that other repositories may share, so nothing was changed.",
            f"Add `{_COMMAND}` to its pre-commit hook yourself.",
        )


def install_git_hook(layout: Layout) -> HookChanges:
    """Also takes the check out of any place where it no longer belongs."""
    require_own_hooks(layout)
    before = _contents(layout)
    for path in _holders(layout):
        if (before[path] or b"").startswith(_HEADER) and not os.access(path, os.X_OK):
            before[path] = None  # To git it was no hook, so mending its mode is a change.
        if _is_misplaced(layout, path):
            _take_out(path)
    notices = []
    if _holders(layout) or not _is_listed_by_user(layout):
        place = _place(layout)
        _put_in(place)
        if place.erased_by:
            notices.append(_will_be_erased(place.erased_by))
    else:
        notices.append("Your own pre-commit settings already run `hardwon check`, so no hook was added.")
    if not os.path.exists(_wanted_mark(layout)):
        files.write_atomically(_wanted_mark(layout), b"")
    return HookChanges(_changes_since(layout, before), notices)


def upgrade_git_hook(layout: Layout) -> HookChanges:
    """Brings a check that was installed before up to date. It adds none."""
    if _holders(layout) and _is_own(layout, _hooks_folder(layout)):
        return install_git_hook(layout)
    return HookChanges()


def uninstall_git_hook(layout: Layout) -> list[FileChange]:
    before = _contents(layout)
    for path in _holders(layout):
        _take_out(path)
    files.remove(_wanted_mark(layout))
    return [change for change in _changes_since(layout, before) if change.action != "unchanged"]


def examine_git_hook(layout: Layout) -> HookCheckup:
    """Reads the hooks and runs none, since the user's own may do anything."""
    again = "Run `hardwon init --git-hook`."
    if not _is_own(layout, _hooks_folder(layout)):
        again = f"Add `{_COMMAND}` to the pre-commit hook in the folder that core.hooksPath names."
    holders, place = _holders(layout), _place(layout)
    if place.path not in holders and _is_listed_by_user(layout):
        return HookCheckup("ok")
    if not holders and not os.path.exists(_wanted_mark(layout)):
        return HookCheckup("not installed")
    if not holders:
        return HookCheckup("broken", "The check was installed, but something has removed it.", again)
    for path in holders:
        if _is_misplaced(layout, path):
            problem = f"The check in {_shown(layout, path)} will not last, or does not run as it should."
            return HookCheckup("broken", problem, again)
    for path in (os.path.join(_hooks_folder(layout), _HOOK), *([place.path] if place.kind == "hook" else [])):
        if not os.access(path, os.X_OK):
            problem = f"{_shown(layout, path)} is missing or not executable, so commits are not checked."
            return HookCheckup("broken", problem, "Run `chmod +x` on it, or your hook manager's install.")
    if missing := _missing_program(_read(place.path) or b""):
        problem = f"The hook cannot find {missing}, so commits are not checked."
        return HookCheckup("broken", problem, f"Put it on PATH. {again}")
    if place.erased_by:
        problem = f"{place.erased_by} will erase the check at its next install."
        return HookCheckup("broken", problem, f"Add `{_COMMAND}` to its settings, then run `hardwon init`.")
    return HookCheckup("ok")


def _will_be_erased(manager: str) -> str:
    return (
        f"{manager} writes the pre-commit hook anew at each install, which erases the check. "
        f"To keep it, add `{_COMMAND}` to the settings of {manager}."
    )


def _missing_program(script: bytes) -> str | None:
    named = re.search(rb"if command -v (.+) >/dev/null 2>&1; then\s+hardwon_status", script)
    with suppress(ValueError):
        program = " ".join(shlex.split(os.fsdecode(named[1]))) if named else "hardwon"
        return None if shutil.which(program) else program
    return None


# Where the check belongs, and where it is.


def _hooks_folder(layout: Layout) -> str:
    named = ask(layout.root, "rev-parse", "--git-path", "hooks") or f"{layout.common_dir}/hooks"
    return os.path.realpath(os.path.join(layout.root, named))


def _is_own(layout: Layout, path: str) -> bool:
    inside = (os.path.join(layout.root, ""), os.path.join(layout.common_dir, ""))
    return os.path.join(path, "").startswith(inside)


def _place(layout: Layout) -> _Place:
    hooks = _hooks_folder(layout)
    hook = os.path.join(hooks, _HOOK)
    script = hook_managers.husky_script(hooks)
    if script and _is_own(layout, os.path.realpath(script)):
        return _Place(script, "husky")
    manager = hook_managers.manager_of(_read(hook) or b"")
    if manager is hook_managers.PRE_COMMIT:
        return _Place(os.path.join(hooks, _LEGACY), "hook")
    local = hook_managers.lefthook_local(layout.root) if manager is hook_managers.LEFTHOOK else None
    if local and _is_own(layout, os.path.realpath(local)):
        theirs = _OURS.sub(b"", _read(local) or b"")
        if _HOOK.encode() not in theirs:  # YAML allows a key only once.
            return _Place(local, "lefthook")
    return _Place(hook, "hook", manager.name if manager else None)


def _candidates(layout: Layout) -> list[str]:
    """Every file that this release or an earlier one may have put the check in."""
    hooks = _hooks_folder(layout)
    folders = (hooks, os.path.realpath(os.path.join(layout.common_dir, "hooks")))
    paths = [os.path.join(folder, name) for folder in folders for name in (_HOOK, _LEGACY)]
    for script in (hook_managers.husky_script(hooks), hook_managers.lefthook_local(layout.root)):
        if script and _is_own(layout, os.path.realpath(script)):
            paths.append(script)
    return [path for path in dict.fromkeys(paths) if _is_own(layout, path)]


def _holders(layout: Layout) -> list[str]:
    return [path for path in _candidates(layout) if _OURS.search(_read(path) or b"")]


def _is_misplaced(layout: Layout, path: str) -> bool:
    place = _place(layout)
    if path != place.path or (place.erased_by and _is_listed_by_user(layout)):
        return True
    return _OURS.sub(b"", _read(path) or b"") == _HEADER + _RENAMING_CHAIN


def _is_listed_by_user(layout: Layout) -> bool:
    """Whether the user's own hook, or the settings of the manager that wrote it, run the check."""
    hooks = _hooks_folder(layout)
    hook = os.path.join(hooks, _HOOK)
    paths = [hook_managers.husky_script(hooks) or hook]
    if manager := hook_managers.manager_of(_read(hook) or b""):
        paths += [os.path.join(layout.root, name) for name in manager.settings]
    theirs = set(paths) - set(_holders(layout))
    return os.access(hook, os.X_OK) and any(map(hook_managers.names_the_check, theirs))


def _wanted_mark(layout: Layout) -> str:
    """How `doctor` tells a check that was erased from one that nobody asked for."""
    return os.path.join(layout.shared, "git-hook")


# Putting it in, and taking it out.


def _put_in(place: _Place) -> None:
    old, block = _read(place.path), _block(place)
    mode = None
    if old is not None and _OURS.search(old):
        new = _OURS.sub(lambda _: block, old, count=1)
    elif place.kind == "lefthook":
        new = _with_line_end(old or b"") + block
    elif place.kind == "husky":  # It gives the script to `sh`, whatever its first line says.
        new = _with_block_first(old or b"", block)
    elif old and _SHELL.match(old) and os.access(place.path, os.X_OK) and not os.path.islink(place.path):
        new = _with_block_first(old, block)
    else:
        _move_users_hook(place.path)
        new = _HEADER + block + _CHAIN
    if new.startswith(_HEADER):
        mode = 0o755
        _link_neighbours(place.path)
    files.remove_left_aside(place.path)
    if new != _read(place.path) or (mode and not os.access(place.path, os.X_OK)):
        files.write_atomically(place.path, new, mode=mode)


def _take_out(path: str) -> None:
    theirs = _OURS.sub(b"", _read(path) or b"")
    wrappers = {
        _HEADER + _CHAIN: _backup_path(path),
        _HEADER + _RENAMING_CHAIN: os.path.join(os.path.dirname(path), _HOOK + _BACKUP_SUFFIX),
    }
    if theirs in wrappers and os.path.lexists(wrappers[theirs]):
        os.replace(wrappers[theirs], path)
        _remove_backup_folder(path)
    elif theirs in wrappers or not theirs:
        os.remove(path)
    else:
        files.write_atomically(path, theirs)


def _block(place: _Place) -> bytes:
    check = _CHECK.format(program=shlex.quote(find_programs().cli))
    if place.kind == "lefthook":
        check = _LEFTHOOK_ENTRY + "".join(" " * 8 + line for line in check.splitlines(keepends=True))
    return f"# hardwon:begin\n{check}# hardwon:end\n".encode()


def _with_block_first(script: bytes, block: bytes) -> bytes:
    """First, because a script may end with `exec` or `exit`."""
    opening = _HUSKY_START.search(script) or re.match(rb"#![^\n]*\n", script)
    at = opening.end() if opening else 0
    return script[:at] + block + script[at:]


def _with_line_end(text: bytes) -> bytes:
    return text + b"\n" if text and not text.endswith(b"\n") else text


def _backup_path(path: str) -> str:
    """Under its own name and as deep as before, since a hook may read its name or be a relative link."""
    return os.path.join(os.path.dirname(path) + _BACKUP_SUFFIX, _HOOK)


def _move_users_hook(path: str) -> None:
    backup = _backup_path(path)
    if not os.path.lexists(path):
        return
    if os.path.lexists(backup):
        raise RefusedError(
            f"{backup} is in the way, so the commit hook was not added.", "Move it, and try again."
        )
    os.makedirs(os.path.dirname(backup), exist_ok=True)
    os.rename(path, backup)


def _link_neighbours(path: str) -> None:
    """A moved hook still finds the files that lay beside it."""
    hooks, backup = os.path.dirname(path), _backup_path(path)
    for name in os.listdir(hooks) if os.path.lexists(backup) else ():
        if name not in (_HOOK, _LEGACY) and not name.endswith(".sample"):
            with suppress(OSError):  # It is there already, or the system allows no links.
                os.symlink(
                    f"../{os.path.basename(hooks)}/{name}", os.path.join(os.path.dirname(backup), name)
                )


def _remove_backup_folder(path: str) -> None:
    folder = os.path.dirname(_backup_path(path))
    with suppress(OSError):
        for name in os.listdir(folder):
            if os.path.islink(os.path.join(folder, name)):
                os.remove(os.path.join(folder, name))
        os.rmdir(folder)


# What changed.


def _read(path: str) -> bytes | None:
    return files.read_bytes(path, _MAX_BYTES) if os.path.isfile(path) else None


def _contents(layout: Layout) -> dict[str, bytes | None]:
    holders = _candidates(layout)
    backups = [each for path in holders for each in (_backup_path(path), path + _BACKUP_SUFFIX)]
    return {path: _read(path) for path in holders + backups}


def _changes_since(layout: Layout, before: dict[str, bytes | None]) -> list[FileChange]:
    holders = _holders(layout)
    return [
        FileChange(_shown(layout, path), old, _read(path))
        for path, old in before.items()
        if path in holders or old != _read(path)
    ]


def _shown(layout: Layout, path: str) -> str:
    return os.path.relpath(path, layout.root).replace(os.sep, "/")
