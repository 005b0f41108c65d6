"""Fires a client's installed hooks at a scratch repository, so that the real ledger gains nothing."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardwon.agents import registry
from hardwon.agents.registry import HOOK_PROGRAM
from hardwon.agents.sample_events import Sample
from hardwon.agents.settings import install
from hardwon.agents.settings.entries import our_entries
from hardwon.agents.settings.wiring import TIMEOUT_SECONDS, Programs, Wire, plugin_program
from hardwon.store.layout import FOLDER, Layout, find_layout
from hardwon.store.spool import events

# What the answer to each event must hold.
_EXPECTED = {
    "start": "Heron",
    "prompt": "Quartz",
    "after_tool": "Walnut",
    "before_tool": "hardwon refused",
}
_FILES = {
    "LEARNINGS.md": "## Birds\nHeron feathers stay dry.\n",
    "stones/LEARNINGS.md": "## Polishing quartz crystals\nQuartz crystals need polishing with felt.\n",
    "trees/LEARNINGS.md": "## Trees\nWalnut wood is dark.\n",
    "trees/notes.txt": "",
    f"{FOLDER}/.keep": "",
}
_POWERSHELL = re.compile(r"try \{ & '((?:[^']|'')*)'")
_PROMPT = "Polishing quartz crystals with felt"


@dataclass(frozen=True, slots=True)
class Fired:
    kind: str  # The client's name for the event.
    command: str | None
    problem: str | None = None
    fix: str = "Run `hardwon init`."


@contextmanager
def scratch_repository() -> Iterator[Layout]:
    with tempfile.TemporaryDirectory(prefix="hardwon-doctor-", ignore_cleanup_errors=True) as folder:
        root = Path(folder, "repository")
        for path, text in _FILES.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        subprocess.run(["git", "init", "--quiet"], cwd=root, env=_environment(str(root)), capture_output=True)
        yield find_layout(str(root))


def fire_hooks(layout: Layout, scratch: Layout, client: registry.Client) -> list[Fired]:
    text = install.settings_text(layout, client.HOOKS)
    return [_fire(layout, scratch, client, kind, text) for kind in client.EVENTS]


def _fire(layout: Layout, scratch: Layout, client: registry.Client, kind: str, text: str) -> Fired:
    wire = _wire(client, kind, HOOK_PROGRAM)
    entries = our_entries(text, wire)
    if not entries:
        return Fired(kind, None, f"A hook of ours is missing from {client.HOOKS}.")
    spelled = _spelling(entries[0])
    program = _program_in(wire, spelled)
    # A clone is not trusted to run commands: only what `init` would write is run.
    known = [_spelling(_wire(client, kind, program).value), *_for_sh_only(client, kind, program)]
    ours = Path(program).stem == HOOK_PROGRAM and spelled in known
    if not ours or entries[1:] or _is_the_repositorys(layout, program):
        return Fired(kind, None, f"{client.HOOKS} differs from what `init` writes, so that hook was not run.")
    command = shlex.join([program, client.NAME, kind]) if wire.shape == "file" else spelled
    if not shutil.which(program):
        return Fired(kind, command, *missing_program(program))
    shell = None if _POWERSHELL.match(command) else shutil.which("sh")
    argv = [shell, "-c", command] if shell else [program, client.NAME, kind]
    return Fired(
        kind, command, _run(scratch, client, kind, argv), "Reinstall hardwon, and run `hardwon init`."
    )


def _for_sh_only(client: registry.Client, kind: str, program: str) -> list[str]:
    """As an earlier `init` spelled the command."""
    return [f"{shlex.join([program, client.NAME, *event])} || exit 0" for event in ([], [kind])]


def missing_program(program: str) -> tuple[str, str]:
    where = "does not exist" if os.path.isabs(program) else "is not on PATH"
    return f"{program} {where}.", "Install hardwon with pipx or uv, and run `hardwon init` again."


def _run(scratch: Layout, client: registry.Client, kind: str, argv: list[str]) -> str | None:
    """What went wrong, if anything."""
    ours, session = client.EVENTS[kind], f"{client.NAME}-{kind}".replace(".", "-")
    sample = Sample(
        kind,
        session,
        scratch.root,
        prompt=_PROMPT if ours == "prompt" else "",
        reads="trees/notes.txt" if ours == "after_tool" else "",
        writes=f"{FOLDER}/reviews/sample.json" if ours == "before_tool" else "",
    )
    try:
        done = subprocess.run(
            argv,
            input=json.dumps(sample.payload(client.NAME)),
            cwd=scratch.root,
            env=_environment(scratch.root),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"The hook gave no answer in {TIMEOUT_SECONDS} seconds."
    except OSError as error:
        return f"The hook could not be started: {error.strerror}."
    says_nothing = ours in client.CANNOT or (client.NAME, kind) == ("cursor", "postToolUseFailure")
    expected = "" if says_nothing else _EXPECTED.get(ours, "")
    if expected in done.stdout and events.has_spool(scratch, session) and not done.returncode:
        return None
    said = "".join(done.stderr.strip().splitlines()[-1:])
    return (
        f"The hook failed: {said[:300]}" if said else "The hook ran, but did not give the answer it should."
    )


def _wire(client: registry.Client, kind: str, program: str) -> Wire:
    wires = client.wires(Programs(program, "hardwon"))
    return next(wire for wire in wires if wire.shape == "file" or tuple(wire.keys) == ("hooks", kind))


def _spelling(entry: Any) -> str:
    """A plugin's text, or our command in an entry of a hook list."""
    if isinstance(entry, dict):
        entry = entry.get("hooks") or entry.get("bash") or entry.get("command")
    if isinstance(entry, list):
        return next((found for found in map(_spelling, entry) if HOOK_PROGRAM in found), "")
    return entry if isinstance(entry, str) else ""


def _program_in(wire: Wire, spelled: str) -> str:
    if wire.shape == "file":
        return plugin_program(spelled)
    try:
        if quoted := _POWERSHELL.match(spelled):
            return quoted[1].replace("''", "'").replace("\0", "")
        return shlex.split(spelled)[0].replace("\0", "")
    except (ValueError, IndexError):
        return ""


def _is_the_repositorys(layout: Layout, program: str) -> bool:
    """The virtualenv that this process runs from may lie in the repository."""
    known = program in (HOOK_PROGRAM, install.find_programs().hook)
    return not known and (not os.path.isabs(program) or install.is_inside(layout, program))


def _environment(root: str) -> dict[str, str]:
    filtered = {
        name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "HARDWON_"))
    }
    return filtered | {
        "HARDWON_HOME": os.path.join(os.path.dirname(root), "home"),
        "HARDWON_EMBEDDINGS": "off",
    }
