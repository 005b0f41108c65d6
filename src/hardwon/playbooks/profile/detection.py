"""What a repository's files show about it. Nothing is run, and each finding names its file."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, shorten, well_formed
from hardwon.learn.drafter.files import role_of
from hardwon.playbooks.profile import known_files
from hardwon.playbooks.profile.tree import Tree
from hardwon.staleness.versions import states_versions, versions_in

KINDS = ("language", "platform", "command", "convention")
_SMALLEST_SHARE = 0.02  # Of the files of code.
_MOST_PROJECTS = 8

Found = tuple[str, str, str]  # Name, value and the file that shows it.


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    name: str
    value: str
    path: str


def detect(tree: Tree) -> list[Finding]:
    by_kind: dict[str, list[Found]] = {kind: [] for kind in KINDS}
    by_kind["language"] += _languages(tree)
    for folder in _projects(tree):
        by_kind["platform"] += _platforms(tree, folder)
        start = f"cd {shlex.quote(folder[:-1])} && " if folder else ""
        by_kind["command"] += ((name, start + line, path) for name, line, path in _commands(tree, folder))
        by_kind["convention"] += _conventions(tree, folder)
    return [
        Finding(kind, name, shorten(redact(well_formed(value)), 200), path)
        for kind, found in by_kind.items()
        for name, value, path in found
    ]


def _languages(tree: Tree) -> Iterator[Found]:
    code = tree.code()
    paths = defaultdict(list)
    for path, language in code.items():
        paths[language].append(path)
    for language, count in Counter(code.values()).most_common():
        if count / len(code) >= _SMALLEST_SHARE:
            yield language, f"{counted(count, 'file')}, {count / len(code):.0%}", _typical(paths[language])


def _typical(paths: list[str]) -> str:
    """From the folder that has the most source."""
    source = [path for path in paths if role_of(path) == "source"] or paths
    sizes = Counter(map(posixpath.dirname, source))
    return max(source, key=lambda path: sizes[posixpath.dirname(path)])


def _projects(tree: Tree) -> list[str]:
    """The root, and each folder in it with a kind of manifest that the root lacks, such as `backend/`."""
    subprojects = (
        f"{folder}/"
        for folder, _, name in (path.partition("/") for path in tree.paths)
        if name in known_files.MANIFESTS
        and name not in tree
        and folder[0] != "."
        and role_of(f"{folder}/a") == "source"
    )
    return ["", *dict.fromkeys(subprojects)][:_MOST_PROJECTS]


def _platforms(tree: Tree, folder: str) -> Iterator[Found]:
    for path in filter(states_versions, _named(tree, folder, "*")):
        for key, stated in versions_in(path, tree.text(path)).items():
            if key.startswith("platform:"):
                yield shorten(well_formed(key.partition(":")[2]), 40), ", ".join(sorted(stated)), path
    for name, file, keys in known_files.VERSION_KEYS:
        if isinstance(value := tree.value(folder + file, *keys), str):
            yield name, value, folder + file
    for name, file, pattern in known_files.VERSION_LINES:
        for path in _named(tree, folder, file)[:1]:
            if found := re.search(pattern, tree.text(path), re.MULTILINE):
                yield name, found[1], path
    manager = tree.value(path := f"{folder}package.json", "packageManager")
    if isinstance(manager, str) and "@" in manager:
        name, _, version = manager.partition("@")
        yield shorten(well_formed(name), 20), version.partition("+")[0], path


def _commands(tree: Tree, folder: str) -> list[Found]:
    """What the project wrote down. A toolchain's own command fills in only where it wrote nothing."""
    written = [*_targets(tree, folder), *_scripts(tree, folder), *_python_runners(tree, folder)]
    usual = [
        (purpose, line, path)
        for file, sign, lines in known_files.USUAL_COMMANDS
        for path in _named(tree, folder, file)[:1]
        if sign in tree.text(path)
        for purpose, line in lines.items()
        if purpose not in {name for name, _, _ in written}
    ]
    for file, program in known_files.WRAPPERS.items():
        if folder + file in tree:
            usual = [(name, re.sub(rf"^{program} ", f"./{file} ", line), path) for name, line, path in usual]
    distinct: dict[str, Found] = {}
    for found in written + usual:
        distinct.setdefault(found[1], found)
    return sorted(distinct.values(), key=lambda found: list(known_files.PURPOSES).index(found[0]))


def _purposes(names: list[str]) -> Iterator[tuple[str, str]]:
    for purpose, usual in known_files.PURPOSES.items():
        if name := next((name for name in usual if name in names), None):
            yield purpose, name


def _targets(tree: Tree, folder: str) -> Iterator[Found]:
    for file, program in known_files.TASK_FILES.items():
        heads = re.findall(r"^(\w[\w .-]{0,200}+):(?![:=])", tree.text(folder + file), re.MULTILINE)
        for purpose, target in _purposes(" ".join(heads).split()):
            yield purpose, f"{program} {target}", folder + file


def _scripts(tree: Tree, folder: str) -> Iterator[Found]:
    path = f"{folder}package.json"
    named = str(tree.value(path, "packageManager")).partition("@")[0]
    locked = (manager for file, manager in known_files.NODE_LOCKS.items() if folder + file in tree)
    manager = named if named in known_files.NODE_LOCKS.values() else next(locked, "npm")
    scripts = [
        name for name, line in tree.table(path, "scripts").items() if "no test specified" not in str(line)
    ]
    for purpose, script in _purposes(scripts):
        yield purpose, f"{manager} run {script}", path
    for purpose, script in _purposes(list(tree.table(path := f"{folder}composer.json", "scripts"))):
        yield purpose, f"composer run-script {script}", path


def _python_runners(tree: Tree, folder: str) -> Iterator[Found]:
    for file, sign, line in known_files.PYTHON_RUNNERS:
        if folder + file in tree and sign in tree.text(folder + file):
            yield "test", line, folder + file


def _conventions(tree: Tree, folder: str) -> Iterator[Found]:
    for tool, (purpose, *patterns) in known_files.TOOLS.items():
        configured = [path for pattern in patterns for path in _named(tree, folder, pattern)]
        configured += [path for path, keys in _homes(folder, tool) if tree.value(path, *keys) is not None]
        if configured:
            yield purpose, tool, configured[0]
    for name, file, keys in known_files.STYLE_KEYS:
        if isinstance(value := tree.value(folder + file, *keys), str | int):
            yield name, str(value), folder + file
    if style := _editor_style(tree.text(path := f"{folder}.editorconfig")):
        yield "style", style, path
    for name, value, pattern in known_files.DOCUMENTS if not folder else ():
        if paths := _named(tree, "", pattern):
            yield name, value, min(paths, key=lambda path: not re.search(r"/(?:ci|tests?)[.-]", path))


def _homes(folder: str, tool: str) -> list[tuple[str, tuple[str, ...]]]:
    """Where a tool's settings may stand inside a manifest."""
    key = {"eslint": "eslintConfig"}.get(tool, tool)
    return [(f"{folder}pyproject.toml", ("tool", tool)), (f"{folder}package.json", (key,))]


def _editor_style(text: str) -> str:
    """The first section that sets the indentation."""
    for section in f"\n{text}".split("\n[")[1:]:
        head, *lines = section.split("\n")
        settings = [line.strip() for line in lines if line.startswith(("indent_", "max_line_length"))]
        if settings:
            return f"[{head.strip()} {', '.join(settings)}"
    return ""


def _named(tree: Tree, folder: str, pattern: str) -> list[str]:
    if "*" not in pattern:
        return [folder + pattern] if folder + pattern in tree else []
    holder, name = posixpath.split(folder + pattern)
    near = (path for path in tree.paths if path.rpartition("/")[0] == holder)
    return [path for path in near if fnmatchcase(path.rpartition("/")[2], name)]
