"""The repository's files that a file imports. Read by pattern, so a file need not parse."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from hardwon.core.errors import HardwonError
from hardwon.core.paths import folders_above
from hardwon.system import files

_MOST_BYTES = 2 * 1024 * 1024
_MOST_IMPORTS = 200
_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte")


def imported_paths(root: str, path: str) -> list[str]:
    """Paths from the root, in the order of their imports. A Go package is its folder."""
    ending = posixpath.splitext(path)[1]
    reader = _script if ending in _SCRIPT_ENDINGS else _READERS.get(ending)
    found: dict[str, None] = {}
    for count, candidates in enumerate(reader(root, path, _read(root, path)) if reader else ()):
        if count == _MOST_IMPORTS:
            break
        exists = os.path.isdir if ending == ".go" else os.path.isfile
        for candidate in map(posixpath.normpath, candidates):
            if candidate.partition("/")[0] not in ("", "..") and exists(os.path.join(root, candidate)):
                found[candidate] = None
                break
    return [each for each in found if each not in (path, ".")]


def _read(root: str, path: str) -> str:
    try:
        return files.read_text(os.path.join(root, path), _MOST_BYTES)
    except (OSError, ValueError, HardwonError):
        return ""


# Each reader yields, for each import, the paths that it may mean, likeliest first.


def _python(root: str, path: str, text: str) -> Iterator[list[str]]:
    above = folders_above(path)
    outside = [
        each for each in above if not (each and os.path.isfile(os.path.join(root, each, "__init__.py")))
    ]
    bases = [base for folder in outside for base in (folder, posixpath.join(folder, "src"))]
    statement = r"(?m)^[ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+(\([^()]{0,4000}+|[^\n#;]*+)"
    for source, listed in (match.groups("") for match in re.finditer(statement, text)):
        names = re.findall(r"[(,]\s*+([\w.]++)", "," + re.sub(r"#.*+", "", listed))
        dots = len(source) - len(source.lstrip("."))
        package = source[dots:].replace(".", "/")
        for name in names or [""]:
            modules = [posixpath.join(package, name.replace(".", "/")), *([package] if source else [])]
            yield [
                posixpath.join(base, module) + ending if module else posixpath.join(base, "__init__.py")
                for module in modules
                for base in (above[dots - 1 : dots] if dots else bases)
                for ending in (".py", "/__init__.py")
            ]


def _script(root: str, path: str, text: str) -> Iterator[list[str]]:
    aliases = _aliases(root, path)
    for match in re.finditer(
        r"""\b(?:from|import|require)\s{0,9}\(?\s{0,9}["']([^"'\n]{1,300}+)["']""", text
    ):
        name = match[1]
        if name[0] == ".":
            targets = [posixpath.join(posixpath.dirname(path), name)]
        else:
            targets = [place + name[len(prefix) :] for prefix, place in aliases if name.startswith(prefix)]
        # TypeScript imports `a.ts` as `a.js`.
        stems = [
            stem for target in targets for stem in (re.sub(r"\.[cm]?jsx?$", "", target), f"{target}/index")
        ]
        if targets:
            yield [*targets, *(stem + ending for stem in stems for ending in _SCRIPT_ENDINGS)]


def _aliases(root: str, path: str) -> list[tuple[str, str]]:
    """Prefixes of names and the places they stand for: tsconfig.json's, then the usual `@/` and `~/`."""
    found = []
    for folder in folders_above(path):
        config = _read(root, posixpath.join(folder, "tsconfig.json"))  # Often not JSON: it has comments.
        base = re.search(r'"baseUrl"\s*+:\s*+"([^"\n]*+)"', config)
        for name, place in re.findall(
            r'"([^"*\n]++)\*?"\s*+:\s*+\[\s*+"([^"*\n]*+)', config.partition('"paths"')[2]
        ):
            found.append((name, posixpath.join(folder, base[1] if base else "", place)))
        found += [(prefix, posixpath.join(folder, "src/")) for prefix in ("@/", "~/")]
    return found


def _go(root: str, path: str, text: str) -> Iterator[list[str]]:
    for folder in folders_above(path):
        if module := re.search(
            r'(?m)^module[ \t]++"?([^\s"]++)', _read(root, posixpath.join(folder, "go.mod"))
        ):
            for block in re.findall(r"(?m)^import\b[ \t]*+(\([^()]*+|.*+)", text):
                for name in re.findall(r'"([^"\n]*+)"', block):
                    if f"{name}/".startswith(f"{module[1]}/"):
                        yield [posixpath.join(folder, name[len(module[1]) + 1 :])]
            return


def _jvm(root: str, path: str, text: str) -> Iterator[list[str]]:
    for match in re.finditer(r"(?m)^import[ \t]++(?:static[ \t]++)?([\w.]++)", text):
        name = match[1].replace(".", "/")
        yield [
            posixpath.join(folder, each + ending)
            for folder in folders_above(path)
            for each in (name, posixpath.dirname(name))
            for ending in (".java", ".kt")
        ]


def _c(root: str, path: str, text: str) -> Iterator[list[str]]:
    for match in re.finditer(r'(?m)^[ \t]*+#[ \t]*+(?:include|import)[ \t]*+"([^"\n]++)"', text):
        yield [
            posixpath.join(folder, sub, match[1]) for folder in folders_above(path) for sub in ("", "include")
        ]


_READERS = {
    ".go": _go,
    **dict.fromkeys((".py", ".pyi"), _python),
    **dict.fromkeys((".java", ".kt"), _jvm),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".mm"), _c),
}
