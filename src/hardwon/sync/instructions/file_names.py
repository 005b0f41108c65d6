"""Which files are instruction files, by name. The hook imports this."""

from __future__ import annotations

IGNORE_FILE = ".hardwonignore"
# Nobody's lessons, but their presence changes what a client loads by itself.
PRIVATE_FILES = ("CLAUDE.local.md",)
# What is read first when a limit is passed.
INSTRUCTIONS, LEARNINGS_FILE, LEARNINGS_FOLDER, SKILL = range(1, 5)

_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "CORRAL.md", ".cursorrules", ".windsurfrules", ".clinerules")
_NESTED_FILES = ("/AGENTS.md", "/CLAUDE.md")
_COPILOT_FILE = ".github/copilot-instructions.md"
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".clinerules")
_TOOLS = (
    ".claude", ".agents", ".agent", ".codex", ".gemini", ".github", ".opencode", ".cline", ".clinerules",
    ".cursor", ".windsurf",
)  # fmt: skip
_TOOL_NAMES = frozenset(_TOOLS)

# In any one folder, a change to its instructions shows in one of these.
PROBES = (
    *_FILES,
    *_RULE_FOLDERS[:-1],
    _COPILOT_FILE,
    ".claude/CLAUDE.md",
    "LEARNINGS.md",
    "learnings",
    "docs/corral",
    IGNORE_FILE,
    ".gitignore",
)


def source_rank(path: str) -> int | None:
    """None for a file that sync does not read."""
    if path.endswith(_NESTED_FILES) and "skills/" not in path:
        return INSTRUCTIONS  # Nearly every one, and a prompt asks of each.
    rooted = f"/{path}"
    folder, _, name = rooted.rpartition("/")
    if "/skills/" in rooted and any(f"/{tool}/skills/" in rooted for tool in _TOOLS):
        return SKILL if name == "SKILL.md" else None
    if name in _FILES or rooted.endswith(f"/{_COPILOT_FILE}"):
        return INSTRUCTIONS
    if name == "LEARNINGS.md":
        return LEARNINGS_FILE
    if name.endswith(".md") and folder.endswith(("/learnings", "/docs/corral")):
        return LEARNINGS_FOLDER
    if "/." in folder and name.endswith((".md", ".mdc", ".txt")):
        return INSTRUCTIONS if any(f"/{rules}/" in rooted for rules in _RULE_FOLDERS) else None
    return None


def may_link_to_sources(path: str) -> bool:
    if path[0] != "." and "/." not in path and not path.endswith(("learnings", "corral")):
        return False  # Nearly every path, and a prompt asks of each.
    parts = path.split("/")
    return parts[-1] in ("learnings", "corral") or not _TOOL_NAMES.isdisjoint(parts)


def served_folder(path: str) -> str:
    """The folder whose code an instruction file is about."""
    rooted = f"/{path}"
    starts = (rooted.rfind(f"/{name}/") for name in (*_TOOLS, "learnings", "docs/corral"))
    end = max(starts)
    return rooted[1 : end if end >= 0 else rooted.rfind("/")]
