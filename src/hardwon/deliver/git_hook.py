"""The pre-commit check. The user's own hook keeps running."""

from __future__ import annotations

import os
import re
import shlex

from hardwon.core.errors import RefusedError
from hardwon.deliver.install import FileChange, find_programs
from hardwon.git.run import ask
from hardwon.store import files
from hardwon.store.layout import Layout

# Only findings stop a commit: a missing or broken hardwon does not. Python also exits 1 when an import
# fails, but then there is nothing on standard output.
_BLOCK = """\
# hardwon:begin
if command -v {program} >/dev/null 2>&1; then
  hardwon_status=0; hardwon_found=$({program} check --staged --fail-on block --quiet) || hardwon_status=$?
  if [ -n "$hardwon_found" ]; then
    printf '%s\\n' "$hardwon_found"
    if [ "$hardwon_status" -eq 1 ]; then exit 1; fi
  fi
fi
# hardwon:end
"""
_OURS = re.compile(rb"^# hardwon:begin\n.*?^# hardwon:end\n", re.MULTILINE | re.DOTALL)
_SHELL = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
_ALONE = b"#!/bin/sh\n# Written by `hardwon init --git-hook`.\n"
_KEPT = ".before-hardwon"
_CHAIN = f'if [ -x "$0{_KEPT}" ]; then exec "$0{_KEPT}" "$@"; fi\n'.encode()
_MAX_BYTES = 64 * 1024 * 1024


def install_git_hook(layout: Layout) -> FileChange:
    path = _hook_path(layout)
    if path is None:
        raise RefusedError(
            "core.hooksPath names a folder that other repositories may share.",
            "Add `hardwon check --staged --fail-on block` to its pre-commit hook yourself.",
        )
    block = _BLOCK.format(program=shlex.quote(find_programs().cli)).encode()
    old = files.read_bytes(path, _MAX_BYTES) if os.path.isfile(path) else None
    if old is not None and _OURS.search(old):
        new = _OURS.sub(lambda _: block, old, count=1)
    elif old and (shebang := _SHELL.match(old)) and os.access(path, os.X_OK) and not os.path.islink(path):
        # In place, because hook managers find their work by the script's own name.
        new = shebang[0] + block + old[shebang.end() :]
    else:
        if os.path.lexists(path + _KEPT):
            raise RefusedError(f"{path}{_KEPT} is in the way.", "Move it, then run this again.")
        if os.path.lexists(path):
            os.rename(path, path + _KEPT)
        new = _ALONE + block + _CHAIN
    if new != old:
        files.write_atomically(path, new)
        if new.startswith(_ALONE):
            os.chmod(path, 0o755)
    return FileChange(os.path.relpath(path, layout.root), old, new)


def uninstall_git_hook(layout: Layout) -> list[FileChange]:
    path = _hook_path(layout)
    old = files.read_bytes(path, _MAX_BYTES) if path and os.path.isfile(path) else b""
    theirs = _OURS.sub(b"", old)
    if path is None or theirs == old:
        return []
    if theirs != _ALONE + _CHAIN:
        files.write_atomically(path, theirs)
    elif os.path.lexists(path + _KEPT):
        os.replace(path + _KEPT, path)
    else:
        os.remove(path)
    return [FileChange(os.path.relpath(path, layout.root), old, theirs if os.path.lexists(path) else None)]


def _hook_path(layout: Layout) -> str | None:
    named = ask(layout.root, "rev-parse", "--git-path", "hooks") or f"{layout.common_dir}/hooks"
    folder = os.path.join(os.path.realpath(os.path.join(layout.root, named)), "")
    ours = folder.startswith((os.path.join(layout.root, ""), os.path.join(layout.common_dir, "")))
    return folder + "pre-commit" if ours else None
