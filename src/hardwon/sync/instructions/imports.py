"""The files that an instruction file brings in by `@path`."""

from __future__ import annotations

import posixpath
import re

from hardwon.core.markdown import without_code_blocks, without_comments
from hardwon.core.text import unix_lines
from hardwon.sync.instructions.file_names import served_folder
from hardwon.sync.instructions.header import read_header

_CODE_SPAN = re.compile(r"``[^`\n]*+(?:`[^`\n]++){0,8}``|`[^`\n]++`")
_IMPORT = re.compile(r"(?<!\S)[*_]{0,3}@((?:\\ |[^\s#])++)")
_BARE_IMPORT = re.compile(r"(?<!\S)@(\S++)")


def imports(path: str, text: str, *, bare: bool = False) -> list[str]:
    """What `@path` names inside the repository. `@alice` looks the same, so a target may not exist.

    With `bare`, only those with no emphasis or punctuation around them: Gemini CLI follows no others.
    """
    if "@" not in text:
        return []
    body = read_header(unix_lines(text.lstrip("\ufeff")))[1]
    prose = _CODE_SPAN.sub("code", without_comments(without_code_blocks(body)))
    if bare:
        named = _BARE_IMPORT.findall(prose)
    else:
        named = [each.replace("\\ ", " ").rstrip(".,;:!?)*_") for each in _IMPORT.findall(prose)]
    # Cursor's rules name a file from the project's folder.
    folder = served_folder(path) if path.endswith(".mdc") else posixpath.dirname(path)
    targets = []
    for relative in named:
        target = posixpath.normpath(posixpath.join(folder, relative))
        if relative and relative[0] not in "/~" and target.partition("/")[0] not in (".", ".."):
            targets.append(target)
    return list(dict.fromkeys(targets))
