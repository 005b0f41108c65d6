"""The rules of a repository, each once, and where each applies."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from hardwon.core.errors import HardwonError
from hardwon.core.paths import is_literal
from hardwon.core.secrets.redact import redact
from hardwon.guards.languages import endings_of, language_named
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.file_names import SKILL, served_folder, source_rank
from hardwon.sync.instructions.rules import Rule, rules_in
from hardwon.system import files

__all__ = ["Rule", "find_rules"]

_MOST_BYTES = 16 * 1024 * 1024  # `sync` has applied the user's own limit.
_FOLDER_IN_HEADING = re.compile(r"`([\w./-]+)`|(?<![\w/])([\w.-]+/[\w./-]*)")
# "Go" and "C" are also ordinary words, so a heading names a language only in a few ways.
_LANGUAGE_IN_HEADING = re.compile(
    r"\W*([\w#+]+(?: ?(?:/|&|and) ?[\w#+]+)*)(?:[ -](?:code|coding|style|conventions|guidelines|standards"
    r"|rules|specific|files|best practices))*\W*|.*\(([\w#+]+(?: ?/ ?[\w#+]+)*)\)",
    re.IGNORECASE,
)


def find_rules(workspace: Workspace) -> list[Rule]:
    """Those of the files that `sync` reads, but for skills. A copied rule applies wherever a copy does."""
    root = workspace.layout.parts.source_tree
    if root is None:
        return []
    sources = workspace.index.meta("sources")
    paths = [path for path in sources if source_rank(path) != SKILL]
    found: dict[str, Rule] = {}
    for path in sorted(paths, key=lambda path: (path.count("/"), path)):
        given = sources[path].get("reach")
        for written in _read(root, path):
            rule = replace(written, paths=tuple(given["paths"])) if given else written
            rule = replace(rule, paths=_scope(root, rule))
            first = found.setdefault(rule.key, rule)
            found[rule.key] = replace(first, paths=_either(first.paths, rule.paths))
    return list(found.values())


def _read(root: str, path: str) -> list[Rule]:
    try:
        text = files.read_document(os.path.join(root, path), _MOST_BYTES)
    except (OSError, HardwonError):  # `sync` reports it.
        return []
    rules = rules_in(path, text)
    return rules if redact(text) == text else [_without_secrets(rule) for rule in rules]


def _without_secrets(rule: Rule) -> Rule:
    return replace(
        rule,
        text=redact(rule.text),
        headings=tuple(map(redact, rule.headings)),
        lead_in=redact(rule.lead_in),
        before=redact(rule.before),
        code=redact(rule.code),
        after=redact(rule.after),
    )


def _scope(root: str, rule: Rule) -> tuple[str, ...]:
    """A heading that names a folder or a language narrows the file's scope. Globs in front matter stand."""
    home = served_folder(rule.source_path)
    if rule.paths not in ((), (home,)) or not is_literal(home):
        return rule.paths
    folder = home
    endings: list[str] = []
    for heading in rule.headings:
        folder = _folder_named(root, home, heading) or folder
        endings = _endings_named(heading) or endings
    if endings:
        return tuple(f"{folder}/**/*.{ending}".lstrip("/") for ending in endings)
    return (folder,) if folder else ()


def _folder_named(root: str, home: str, heading: str) -> str | None:
    names = [(quoted or bare).strip("/") for quoted, bare in _FOLDER_IN_HEADING.findall(heading)]
    if len(names) != 1 or {"", ".", ".."} & set(names[0].split("/")):
        return None
    folder = f"{home}/{names[0].removeprefix(f'{home}/')}".lstrip("/")
    return folder if os.path.isdir(os.path.join(root, folder)) else None


def _endings_named(heading: str) -> list[str]:
    found = _LANGUAGE_IN_HEADING.fullmatch(heading[:200])
    if not found:
        return []
    names = re.split(r" ?[/&] ?| and ", found[1] or found[2])
    languages = [language_named(name) for name in names]
    # A heading "Bash" or "JSON" is about commands or data as often as about such files.
    if not all(languages) or {"bash", "json", "yaml", "markdown", "html"} & set(languages):
        return []
    return list(dict.fromkeys(ending for language in languages for ending in endings_of(language)))


def _either(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    if not one or not other:
        return ()
    both = dict.fromkeys((*one, *other))
    return tuple(glob for glob in both if not glob.startswith("!") or (glob in one and glob in other))
