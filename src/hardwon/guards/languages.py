"""The grammars that ast-grep ships, by file ending. Any other name makes it panic. The hook imports this."""

from __future__ import annotations

ENDINGS = {
    "bash": "sh bash zsh bats",
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx cu ino",
    "csharp": "cs",
    "css": "css scss",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json",
    "kotlin": "kt kts",
    "lua": "lua",
    "markdown": "md markdown",
    "nix": "nix",
    "php": "php",
    "python": "py pyi",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
    "zig": "zig",
}
_OTHER_NAMES = {"c++": "cpp", "c#": "csharp", "golang": "go", "shell": "bash", "terraform": "hcl"}


def language_of(path: str) -> str | None:
    name = path.rpartition("/")[2]
    return _by_ending(name.rpartition(".")[2].lower()) if "." in name else None


def language_named(name: str) -> str | None:
    name = name.lower()
    return name if name in ENDINGS else _OTHER_NAMES.get(name) or _by_ending(name)


def grammar_for(language: str, path: str) -> str | None:
    """The grammar with which a guard in this language reads the file, or None if it does not."""
    own = language_of(path)
    if (language, own) == ("typescript", "tsx"):
        return own
    return language if language == own or (language == "cpp" and path.endswith(".h")) else None


def endings_of(language: str | None) -> list[str]:
    """Of the files that a guard in this language judges; with none, of every language."""
    endings = " ".join(ENDINGS.values()).split()
    return [each for each in endings if not language or grammar_for(language, f".{each}")]


def _by_ending(ending: str) -> str | None:
    return next((name for name, endings in ENDINGS.items() if ending in endings.split()), None)
