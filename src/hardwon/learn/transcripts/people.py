"""Takes out of a text what says who wrote it: home folders, addresses, and the names that git knows."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from hardwon.agents import registry
from hardwon.system.git.run import ask

_COMMITS = 5000
_HOME = re.compile(r"(?:(?<![\w.])/(?:home|Users)/|\b[A-Za-z]:[\\/]+Users[\\/]+)(\w[\w.-]*)")
_HOME_IN_A_NAME = re.compile(r"(?<![\w-])-(?:home|Users)-[\w-]+")  # Claude Code names a project's folder so.
_ADDRESS = re.compile(r"(?<![\w.+-])(?!git@)[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}")
_GITHUB_LOGIN = re.compile(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com")
_SHORTEST_NAME = 3
_NEVER = "(?!)"


class People:
    """`texts` show whose home folders there are."""

    def __init__(self, root: str, worktrees: Sequence[str], texts: Iterable[str]) -> None:
        authors, logins = _authors(root)
        full_names = {name for name in authors if " " in name}
        # Any of these may also be a plain word, so each counts only where it is used as a name.
        capitalised = {part for name in authors for part in name.split() if part[0].isupper()}
        accounts = {name.lower() for name in capitalised | authors}
        accounts.update(name for text in texts for name in _HOME.findall(text))
        self._certain = re.compile(rf"(?<!\w)(?i:{_any_of(full_names | logins)})(?!\w)")
        self._possible = re.compile(
            rf"(?<!\w)(?:{_any_of(capitalised)})(?!\w)"
            rf"|(?<=@)(?i:{_any_of(accounts)})(?!\w)"
            rf"|(?<![\w.-])(?:{_any_of(accounts - set(os.listdir(root)))})(?=/)"  # As in a branch's name.
        )
        self._worktree = re.compile(rf"(?:{_any_of(worktrees)})(?:([/\\])|(?![\w.-]))")
        self._own_home = re.compile(rf"(?<![\w.])(?:{_any_of([os.path.expanduser('~')])})(?![\w-])")

    def named_in(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._certain.findall(text)))

    def without_folders(self, text: str) -> str:
        text = self._worktree.sub(lambda found: "" if found[1] else ".", text)
        text = _HOME.sub("~", self._own_home.sub("~", text))
        return _HOME_IN_A_NAME.sub("FOLDER", text)

    def anonymous(self, text: str) -> str:
        text = _ADDRESS.sub("ADDRESS", self.without_folders(text))
        return self._possible.sub("NAME", self._certain.sub("NAME", text))


def _authors(root: str) -> tuple[set[str], set[str]]:
    """Their names and their logins. Bots and agents are left out, since people talk about them."""
    lines = (ask(root, "log", f"-{_COMMITS}", "--format=%aN%x09%aE") or "").splitlines()
    lines.append(ask(root, "config", "user.name") or "")
    agents = {name.partition("-")[0] for name in registry.NAMES}
    names, logins = set(), set()
    for line in set(lines):
        name, _, address = line.partition("\t")
        if name.strip() and "[bot]" not in line and name.lower().split()[0] not in agents:
            names.add(name.strip())
            logins.update(_GITHUB_LOGIN.findall(address))
    return names, logins


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted((text for text in texts if len(text) >= _SHORTEST_NAME), key=len, reverse=True)
    return "|".join(map(re.escape, longest_first)) or _NEVER
