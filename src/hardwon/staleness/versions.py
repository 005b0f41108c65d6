"""The versions of dependencies and platforms that manifests, lock files and version files state."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from hardwon.core import toml

Stated = Iterator[tuple[str, str]]  # `dep:NAME` or `platform:NAME`, and a version or a range.

_NOT_OURS = {"node_modules", "vendor", "third_party", "testdata", "fixtures", "site-packages"}
_PLATFORM_NAMES = {"nodejs": "node", "golang": "go", "rustc": "rust", "python3": "python"}
_REQUIREMENT = re.compile(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+((?:[\[(<>=!~;@].*)?)")
_LOCKED = re.compile(r"""^ {2}['"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/](\d[^\s:('"_]*+)""", re.MULTILINE)
_NPM_TABLES = (
    "dependencies",
    "devDependencies",
    "peerDependencies",
    "optionalDependencies",
    "overrides",
    "resolutions",
)


def key_of(kind: str, name: str) -> str:
    """Spellings that the package managers take for one name share a key."""
    name = re.sub(r"[-_.]+", "-", name.strip().lower())
    return f"{kind}:{_PLATFORM_NAMES.get(name, name) if kind == 'platform' else name}"


def states_versions(path: str) -> bool:
    return _reader(path) is not None


@lru_cache(maxsize=64)
def versions_in(path: str, text: str) -> dict[str, set[str]]:
    """By key. Of a file that does not parse, what could be read."""
    found: dict[str, set[str]] = defaultdict(set)
    reader = _reader(path)
    try:
        for what, version in reader(path, text) if reader else ():
            found[key_of(*what.split(":", 1))].add(version or "any")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return dict(found)


def _requirements(lines: Iterable[Any]) -> Stated:
    for line in lines:
        bare = re.split(r"\s(?:#|--)", line)[0].rstrip(" \t\\") if isinstance(line, str) else ""
        if found := _REQUIREMENT.fullmatch(bare):
            wanted, _, marker = "".join(found[2].replace("'", '"').split()).partition(";")
            yield f"dep:{found[1]}", ",".join(sorted(wanted.split(","))) + (marker and f";{marker}")


def _table(table: dict[str, Any], kind: str = "dep") -> Stated:
    """`name = "1.0"`, or `name = { version = "1.0" }`."""
    for name, value in table.items():
        if isinstance(value, dict):
            if value.get("workspace") is True:  # The workspace's manifest has its version.
                continue
            parts = (value.get(key) for key in ("version", "git", "rev", "tag", "branch"))
            yield f"{kind}:{value.get('package', name)}", " ".join(str(part) for part in parts if part)
        else:
            yield f"{kind}:{name}", str(value)


def _tables_in(data: dict[str, Any]) -> Stated:
    """At any depth, as Cargo's targets and workspaces and Poetry's groups have them."""
    for name, value in data.items():
        if name == "metadata":  # Other tools' settings.
            continue
        if isinstance(value, dict):
            is_list = name in ("packages", "dev-packages") or name.endswith("dependencies")
            yield from _table(value) if is_list else _tables_in(value)
        elif name in ("rust-version", "channel"):
            yield "platform:rust", str(value)
        elif name in ("python_version", "python_full_version"):
            yield "platform:python", str(value)


def _pyproject(_: str, text: str) -> Stated:
    data = toml.loads(text)
    project = data.get("project", {})
    groups = [*project.get("optional-dependencies", {}).values(), *data.get("dependency-groups", {}).values()]
    groups += [project.get("dependencies", ()), data.get("build-system", {}).get("requires", ())]
    groups += [data.get("tool", {}).get("uv", {}).get("dev-dependencies", ())]
    groups += data.get("tool", {}).get("pdm", {}).get("dev-dependencies", {}).values()
    yield from _requirements(line for group in groups for line in group)
    if "requires-python" in project:
        yield "platform:python", "".join(project["requires-python"].split())
    for what, version in _tables_in(data.get("tool", {}).get("poetry", {})):
        yield "platform:python" if what == "dep:python" else what, version


def _setup(path: str, text: str) -> Stated:
    for found in re.findall(r"""python_requires ?= ?['"]?([^'"\n]{1,80})""", text):
        yield "platform:python", "".join(found.split())
    if path.endswith(".py"):
        # Any word may be quoted there, so a bare name counts only as a line of a list.
        quoted = r"""['"]([\w.\[\]-]{1,80} ?[<>=!~]=?[^'"\n]{1,80})['"]|^ ++['"]([\w.-]{1,80})['"],$"""
        yield from _requirements(map("".join, re.findall(quoted, text, re.MULTILINE)))
    else:
        lines = re.sub(r"(?m)^install_requires ?=", " ", text).split("\n")
        yield from _requirements(line for line in lines if line[:1].isspace())


def _toml_lock(_: str, text: str) -> Stated:
    data = toml.loads(text)
    for package in data.get("package") or data.get("packages") or ():
        # One from git can change and keep its version.
        pinned = re.search(
            r"\b[0-9a-f]{40}\b(?!.*#)", f"{package.get('source')} {package.get('revision')}"[:2000]
        )
        yield (
            f"dep:{package['name']}",
            str(package.get("version", "")) + (f" {pinned[0][:10]}" if pinned else ""),
        )


def _pipfile_lock(_: str, text: str) -> Stated:
    data = json.loads(text)
    for group in ("default", "develop"):
        yield from _table(data.get(group, {}))


def _package(_: str, text: str) -> Stated:
    data = json.loads(text)
    for name in _NPM_TABLES:
        yield from _table(data.get(name) or {})
    for name in ("engines", "volta"):
        yield from _table(data.get(name) or {}, "platform")


def _package_lock(_: str, text: str) -> Stated:
    data = json.loads(text)
    for place, package in (data.get("packages") or data.get("dependencies") or {}).items():
        if place and "version" in package:
            yield f"dep:{place.rpartition('node_modules/')[2]}", str(package["version"])


def _yarn_lock(_: str, text: str) -> Stated:
    name = ""
    for line in text.split("\n"):
        if line[:1] not in ("", " ", "#"):
            entry = line.lstrip('"')
            name = entry[:1] + entry[1:].partition("@")[0]
        elif line.startswith(("  version ", "  version:")):
            yield f"dep:{name}", line.split()[-1].strip('"')


def _pnpm_lock(_: str, text: str) -> Stated:
    yield from ((f"dep:{name}", version) for name, version in _LOCKED.findall(text))


def _go(_: str, text: str) -> Stated:
    for line in text.split("\n"):
        words = [word for word in line.partition("//")[0].split() if word not in ("require", "replace")]
        if len(words) == 2 and words[0] in ("go", "toolchain"):
            yield "platform:go", words[1]
        elif len(words) > 1 and "." in words[0] and not words[1].endswith("/go.mod"):
            yield f"dep:{words[0]}", " ".join(word for word in words[1:] if not word.startswith("h1:"))


def _version_file(path: str, text: str) -> Stated:
    name = path.rpartition("/")[2]
    platform = {".nvmrc": "node", "rust-toolchain": "rust"}.get(name) or name[1:].removesuffix("-version")
    for line in text.split("\n"):
        if words := line.partition("#")[0].split():
            yield f"platform:{words.pop(0) if name == '.tool-versions' else platform}", " ".join(words)


def _dockerfile(_: str, text: str) -> Stated:
    for image, tag in re.findall(r"(?im)^FROM (?:--\S++ )?(?:[^\s/]++/)*+([^\s:@]++):([\w.-]++)", text):
        yield f"platform:{image}", tag


_READERS: dict[str, Callable[[str, str], Stated]] = {
    "pyproject.toml": _pyproject,
    "setup.py setup.cfg": _setup,
    "*requirements*.txt *requirements*.in constraints*.txt": lambda _, text: _requirements(text.split("\n")),
    "Pipfile Cargo.toml rust-toolchain.toml": lambda _, text: _tables_in(toml.loads(text)),
    "Pipfile.lock": _pipfile_lock,
    "poetry.lock uv.lock pdm.lock pylock.toml Cargo.lock": _toml_lock,
    "package.json": _package,
    "package-lock.json npm-shrinkwrap.json": _package_lock,
    "yarn.lock": _yarn_lock,
    "pnpm-lock.yaml": _pnpm_lock,
    "go.mod go.sum": _go,
    ".*-version .tool-versions .nvmrc rust-toolchain": _version_file,
    "mise.toml .mise.toml": lambda _, text: _table(toml.loads(text).get("tools", {}), "platform"),
    "Dockerfile": _dockerfile,
}
_BY_NAME = {name: reader for names, reader in _READERS.items() for name in names.split()}
_WILDCARDS = [name for name in _BY_NAME if "*" in name]


def _reader(path: str) -> Callable[[str, str], Stated] | None:
    folder, _, name = path.rpartition("/")
    if name.endswith((".txt", ".in", "-version")):
        name = f"requirements-{name}" if folder.endswith("requirements") else name
        name = next((pattern for pattern in _WILDCARDS if fnmatchcase(name, pattern)), name)
    return _BY_NAME[name] if name in _BY_NAME and _NOT_OURS.isdisjoint(folder.split("/")) else None
