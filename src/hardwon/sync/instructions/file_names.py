"""Which files are instruction files, by name. The hook imports this."""

from __future__ import annotations

from hardwon.core.paths import applies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

IGNORE_FILE = ".hardwonignore"
# One person's own, so sync leaves them alone.
PRIVATE_FILES = ("CLAUDE.local.md",)
# What is read first when a limit is passed.
INSTRUCTIONS, LEARNINGS_FILE, LEARNINGS_FOLDER, SKILL = range(1, 5)

_FILES = (
    "CLAUDE.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "CORRAL.md", ".cursorrules", ".windsurfrules",
    ".clinerules",
)  # fmt: skip
_NESTED_FILES = ("/AGENTS.md", "/CLAUDE.md")
_COPILOT_FILE = ".github/copilot-instructions.md"
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".clinerules")
# Of tools that seldom keep anything below the root, so that only the root is probed for them.
_OTHER_FILES = (
    ".junie/guidelines.md", ".roorules", ".goosehints", ".augment-guidelines", "QWEN.md", "WARP.md",
)  # fmt: skip
_OTHER_FOLDERS = (
    ".cline/rules", ".windsurf/rules", ".devin/rules", ".kiro/steering", ".roo/rules", ".kilocode/rules",
    ".junie/rules", ".aiassistant/rules", ".amazonq/rules", ".augment/rules", ".continue/rules", ".trae/rules",
    ".agent/rules", ".agents/rules",
)  # fmt: skip
_MODE_FOLDERS = ("/.roo/rules-", "/.kilocode/rules-")  # The mode's name follows.
_FILE_ENDINGS = tuple(f"/{name}" for name in (*_FILES, _COPILOT_FILE, *_OTHER_FILES))
_FOLDER_MARKS = (*(f"/{folder}/" for folder in (*_RULE_FOLDERS, *_OTHER_FOLDERS)), *_MODE_FOLDERS)
TOOL_FOLDERS = frozenset(
    {
        ".codex",
        ".gemini",
        ".opencode",
        *(folder.partition("/")[0] for folder in (*_RULE_FOLDERS, *_OTHER_FOLDERS)),
    }
)
DOCUMENT_ENDINGS = (".md", ".mdc", ".txt")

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
ROOT_PROBES = (*_OTHER_FILES, *_OTHER_FOLDERS)


def source_rank(path: str) -> int | None:
    """None for a file that sync does not read."""
    if path.endswith(_NESTED_FILES) and "skills/" not in path:
        return INSTRUCTIONS  # Nearly every one, and a prompt asks of each.
    rooted = f"/{path}"
    folder, _, name = rooted.rpartition("/")
    if "/skills/" in rooted and any(f"/{tool}/skills/" in rooted for tool in TOOL_FOLDERS):
        return SKILL if name == "SKILL.md" else None
    if rooted.endswith(_FILE_ENDINGS):
        return INSTRUCTIONS
    if name == "LEARNINGS.md":
        return LEARNINGS_FILE
    if name.endswith(".md") and folder.endswith(("/learnings", "/docs/corral")):
        return LEARNINGS_FOLDER
    if "/." in folder and name.endswith(DOCUMENT_ENDINGS):
        return INSTRUCTIONS if any(mark in f"{folder}/" for mark in _FOLDER_MARKS) else None
    return None


def is_listed(path: str, globs: Sequence[str]) -> bool:
    """Whether `sync.files` names it."""
    return bool(globs) and path.endswith(DOCUMENT_ENDINGS) and applies(globs, path)


def may_link_to_sources(path: str) -> bool:
    if path[0] != "." and "/." not in path and not path.endswith(("learnings", "corral")):
        return False  # Nearly every path, and a prompt asks of each.
    parts = path.split("/")
    return parts[-1] in ("learnings", "corral") or not TOOL_FOLDERS.isdisjoint(parts)


def served_folder(path: str) -> str:
    """The folder whose code an instruction file is about."""
    rooted = f"/{path}"
    starts = (rooted.rfind(f"/{name}/") for name in (*TOOL_FOLDERS, "learnings", "docs/corral"))
    end = max(starts)
    return rooted[1 : end if end >= 0 else rooted.rfind("/")]
