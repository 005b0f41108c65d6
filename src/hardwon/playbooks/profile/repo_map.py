"""Builds the repo-map: the main folders, entry points and most-referenced symbols."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, StoreError
from hardwon.core.paths import folders_above
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, shorten, tokens, well_formed
from hardwon.learn.drafter.files import role_of
from hardwon.lessons.skills.repo_map import opt_in
from hardwon.playbooks.profile.symbol_use import most_referenced
from hardwon.playbooks.profile.tree import Tree
from hardwon.store.layout import Layout, find_layout
from hardwon.store.repo_map import MAX_TOKENS, RepoMap, save_failure, save_map
from hardwon.store.workspace import Workspace
from hardwon.system.locks import Locked

_MOST_FOLDERS = 24
_MOST_ENTRY_POINTS = 10
_MOST_SYMBOLS = 40
_MAIN = re.compile(
    r"^(?:pub )?(?:async )?fn main\(|^int main\(|^fun main\(|static (?:void|int) [mM]ain\(",
    re.MULTILINE,
)
_MAIN_FILES = ("__main__.py", "manage.py", "wsgi.py", "asgi.py", "lib.rs")


def build_now(workspace: Workspace, actor: Actor) -> RepoMap:
    """On demand. It also opts the repository in, which is for a person to do."""
    opt_in(workspace, actor)
    built = rebuild(workspace.layout)
    if built.error:
        raise StoreError(f"The repo-map could not be built: {built.error}", "Mend that, and run it again.")
    return built


def rebuild(layout: Layout, *, only_if_due: bool = False) -> RepoMap:
    """A failure is stored with the last map, where `profile show` and `skill list` tell of it."""
    with Locked(os.path.join(layout.local, "repo-map.lock"), 0 if only_if_due else 120):
        last = RepoMap(layout)
        if only_if_due and not last.is_old:
            return last
        try:
            tree = Tree(layout.root)
            stamp = tree.digest()
            if not only_if_due or last.state != "built" or stamp != last.tree:
                save_map(layout, map_text(tree), stamp)
        except HardwonError as error:
            save_failure(layout, error.problem)
        except Exception as error:  # Nobody watches the detached process, so nothing may go unrecorded.
            save_failure(layout, redact(shorten(f"{type(error).__name__}: {error}", 300)))
    return RepoMap(layout)


def map_text(tree: Tree) -> str:
    code = tree.code()
    by_file: dict[str, list[str]] = defaultdict(list)
    for name, path, count in most_referenced(tree, code)[:_MOST_SYMBOLS]:
        by_file[path].append(f"{name} ({count:,})")
    sections = {
        "Main folders": _folders(tree, code),
        "Entry points": list(dict.fromkeys(_entry_points(tree, code)))[:_MOST_ENTRY_POINTS],
        "Most-referenced symbols, with the number of files that use each": [
            f"{path}: {', '.join(names)}" for path, names in by_file.items()
        ],
    }
    while tokens(text := _rendered(sections)) > MAX_TOKENS:
        max(sections.values(), key=lambda rows: sum(map(len, rows))).pop()
    return text


def _rendered(sections: dict[str, list[str]]) -> str:
    parts = [
        f"{title}:\n" + "\n".join(f"- {row}" for row in rows) for title, rows in sections.items() if rows
    ]
    return redact(well_formed("\n\n".join(parts))) or "This repository has no folders of code yet."


def _folders(tree: Tree, code: dict[str, str]) -> list[str]:
    """The top folders. While there is room, the one with the most source gives way to those in it."""
    files, source = Counter[str](), Counter[str]()
    languages: dict[str, Counter[str]] = defaultdict(Counter)
    children: dict[str, set[str]] = defaultdict(set)
    for path in tree.paths:
        is_source = path in code and role_of(path) == "source"
        for folder in folders_above(path)[:-1]:
            files[folder] += 1
            source[folder] += is_source
            languages[folder].update([code[path]] if path in code else [])
            children[posixpath.dirname(folder)].add(folder)

    def ranked(holder: str) -> list[str]:
        visible = (each for each in children[holder] if posixpath.basename(each)[0] != ".")
        return sorted(visible, key=lambda each: (-source[each], -files[each], each))

    shown, opened = ranked("")[: _MOST_FOLDERS * 2 // 3], set()
    while len(shown) < _MOST_FOLDERS and (closed := [it for it in shown if source[it] and it not in opened]):
        opened.add(folder := max(closed, key=source.__getitem__))
        inner = [each for each in ranked(folder) if source[each]][: _MOST_FOLDERS - len(shown)]
        if inner and files[inner[0]] == files[folder]:  # It holds nothing else, as in src/main/java.
            shown.remove(folder)
        shown += inner

    def row(folder: str) -> str:
        main = [name for name, count in languages[folder].most_common(1) if count * 3 >= files[folder]]
        return ", ".join([f"{folder}/: {counted(files[folder], 'file')}", *main])

    return [row(folder) for folder in sorted(shown, key=lambda each: each.split("/"))]


def _entry_points(tree: Tree, code: dict[str, str]) -> Iterator[str]:
    """What manifests declare, then files with a main function; of each, the shallowest first."""
    paths = sorted(tree.paths, key=lambda path: path.count("/"))
    for path in paths:
        name = posixpath.basename(path)
        if (
            name in ("pyproject.toml", "package.json")
            and role_of(f"{path}.py") == "source"
            and path.count("/") < 3
        ):
            yield from (shorten(row, 160) for row in _declared(tree, path))
    yield from (path for path in paths if path in code and role_of(path) == "source" and _is_main(tree, path))


def _is_main(tree: Tree, path: str) -> bool:
    text = f"\n{tree.text(path)}"
    if path.endswith(".go"):
        return "\npackage main" in text and "\nfunc main()" in text
    return posixpath.basename(path) in _MAIN_FILES or bool(_MAIN.search(text))


def _declared(tree: Tree, path: str) -> Iterator[str]:
    if path.endswith(".toml"):
        scripts = tree.table(path, "project", "scripts") | tree.table(path, "tool", "poetry", "scripts")
        yield from (f"{target} (the command `{name}`)" for name, target in scripts.items())
        return
    folder, manifest = posixpath.dirname(path), tree.table(path)
    programs = manifest.get("bin")
    named = programs if isinstance(programs, dict) else {manifest.get("name"): programs}
    roles = {f"the command `{name}`": file for name, file in named.items()}
    roles["the package's main file"] = manifest.get("main", "index.js")
    by_file = defaultdict(list)
    for role, file in roles.items():
        by_file[posixpath.normpath(posixpath.join(folder, str(file)))].append(role)
    yield from (f"{file} ({', '.join(names)})" for file, names in by_file.items() if file in tree)


if __name__ == "__main__":  # The hook starts this, detached, when the map is missing or a day old.
    rebuild(find_layout(os.getcwd()), only_if_due=True)
