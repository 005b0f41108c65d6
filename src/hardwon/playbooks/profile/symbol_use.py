"""Counts the files that use each top-level symbol. It reads text, not types, so a count is an estimate."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict

from hardwon.learn.drafter.files import role_of
from hardwon.playbooks.profile.tree import Tree

_MOST_FILES = 20_000
_MOST_CHARS = 100 * 1024 * 1024
_NAME = r"([A-Za-z_]\w{2,59})\b"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub|pub\(crate\)|public|internal|abstract|final|sealed|static|partial|data|open"
    r"|async|unsafe|typedef) ){0,5}+"
)
_KEYWORDS = r"def|class|func|function\*?|fn|fun|struct|enum|trait|interface|type|object|record|protocol"
_DEFINITION = re.compile(
    rf"^{_MODIFIERS}(?:{_KEYWORDS}) {_NAME}"
    rf"|^(?:export|pub) (?:const|let|static) (?!fn |enum ){_NAME}"
    rf"|^(?:module\.)?exports\.{_NAME} ="
    rf"|^ {{2,4}}(?:public {_MODIFIERS}(?:class|interface|struct|enum|record)|class(?= \w++(?: <|$))) {_NAME}",
    re.MULTILINE,
)
_IMPORT = re.compile(
    r"^[ \t]{0,16}+(?:from \S{1,200}+ import (?:\([^()]{0,2000}+|.{0,500})"
    r"|(?:import|export|use|pub use) (?:[^{\n]{0,200}+\{[^{}]{0,2000}+\}).{0,200}"
    r"|(?:import|use|pub use|using|alias) .{0,500}"
    r"|(?:const|var|let) [^=\n]{1,200}+= require\(.{0,200})",
    re.MULTILINE,
)
_WORD = re.compile(r"\b[A-Za-z_]\w*+")
_IMPORTED = re.compile(r"""\b\w++(?![./'"]|::| import)""")  # No step of a module's path.
_QUALIFIED = re.compile(r"\b(\w++)(?=(?:\.|::)(\w++))")
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[a-z]_[a-z]")
_NAMED_BY_FOLDER = ("__init__", "index", "mod", "lib")
_IMPORTS_NAMES = ("Python", "JavaScript", "TypeScript", "Vue", "Svelte", "Rust")


def most_referenced(tree: Tree, code: dict[str, str]) -> list[tuple[str, str, int]]:
    """Name, the file that defines it, and how many other source files use it. Tests are not read."""
    texts: dict[str, str] = {}
    room = _MOST_CHARS
    for path in sorted((it for it in code if role_of(it) == "source"), key=lambda it: it.count("/"))[
        :_MOST_FILES
    ]:
        texts[path] = tree.text(path)
        if (room := room - len(texts[path])) < 0:
            break
    homes: dict[str, dict[str, str]] = defaultdict(dict)  # By name: the module of each file that defines it.
    for path, text in texts.items():
        for found in _DEFINITION.finditer(text):
            homes[found[found.lastindex or 0]][path] = _module(path)
    counts = Counter[tuple[str, str]]()
    for path, text in texts.items():
        counts.update(_used(path, text, code[path], homes))
    ranked = sorted(counts.items(), key=lambda it: (-it[1], it[0]))
    return [(name, path, count) for (name, path), count in ranked]


def _used(path: str, text: str, language: str, homes: dict[str, dict[str, str]]) -> list[tuple[str, str]]:
    """A name counts only where the text tells which definition is meant."""
    imports: dict[str, set[str]] = defaultdict(set)  # By name: the words of the statements that import it.
    for statement in _IMPORT.findall(text):
        words = _WORD.findall(statement)
        for name in homes.keys() & _IMPORTED.findall(statement):
            imports[name].update(words)
    qualified = set(_QUALIFIED.findall(text))
    members = {name for _, name in qualified}
    used = []
    for name in homes.keys() & _WORD.findall(text):
        places = homes[name]
        if path in places:
            continue
        beside = imports.get(name, ())
        meant = [it for it, module in places.items() if (module, name) in qualified or module in beside]
        if not meant and (name[0].isupper() or _COMPOUND.search(name)):  # It is no plain word.
            if language == "Go":
                own = (it for it in places if posixpath.dirname(it) == posixpath.dirname(path))
                meant = [] if name in members else list(own)
            elif beside or language not in _IMPORTS_NAMES:
                meant = list(places)
        if len(meant) == 1:
            used.append((name, meant[0]))
    return used


def _module(path: str) -> str:
    """The word by which other files name this one."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem in _NAMED_BY_FOLDER or name.endswith(".go") else stem
