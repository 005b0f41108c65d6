"""The instruction files that each client loads, by the client's name."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from hardwon.agents.client_settings import of_gemini
from hardwon.agents.loading import claude_code, codex
from hardwon.agents.native_files import Instructions, Loaded, named, skills_in, under, with_imports
from hardwon.agents.settings.switches import first_setting, strings_in


def _gemini(found: Instructions) -> Loaded:
    added = strings_in(first_setting(of_gemini(found.root), "context", "fileName"))
    pages = with_imports(named(found.paths, "GEMINI.md", *added), found.bare_imports, hops=5)
    return Loaded(pages | skills_in(found.paths, ".gemini", ".agents"))


def _copilot(found: Instructions) -> Loaded:
    pages = {".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"}.intersection(found.paths)
    if not found.basic:  # The CLI also follows imports, and reads a folder's files when it works there.
        pages = with_imports(pages, found.bare_imports, hops=5)
        pages |= named(found.paths, "AGENTS.md", "CLAUDE.md", "GEMINI.md")
    rules = under(found.paths, ".claude/rules") | under(
        found.paths, ".github/instructions", ".instructions.md"
    )
    return Loaded(pages | rules | skills_in(found.paths, ".github", ".agents", ".claude"))


def _opencode(found: Instructions) -> Loaded:
    fallbacks = {
        path
        for path in named(found.paths, "CLAUDE.md")
        if path.removesuffix("CLAUDE.md") + "AGENTS.md" not in found.paths
    }
    skills = skills_in(found.paths, ".opencode", ".claude", ".agents")
    return Loaded(named(found.paths, "AGENTS.md") | fallbacks | skills)


def _cline(found: Instructions) -> Loaded:
    rules = under(found.paths, ".clinerules") | under(found.paths, ".cline/rules")
    return Loaded(
        {"AGENTS.md"}.intersection(found.paths)
        | {path for path in rules if path.rpartition("/")[0] in (".clinerules", ".cline/rules")}
        | skills_in(found.paths, ".clinerules", ".cline", ".claude", ".agents")
    )


def _cursor(found: Instructions) -> Loaded:
    rules = {path for path in found.with_header if "/.cursor/rules/" in f"/{path}" and path.endswith(".mdc")}
    skills = skills_in(found.paths, ".cursor", ".agents", ".claude", ".codex")
    return Loaded(rules | named(found.paths, "AGENTS.md") | skills)


LOADED_BY: Mapping[str, Callable[[Instructions], Loaded]] = {
    "claude-code": claude_code.loaded,
    "codex": codex.loaded,
    "gemini": _gemini,
    "copilot": _copilot,
    "opencode": _opencode,
    "cline": _cline,
    "cursor": _cursor,
}
