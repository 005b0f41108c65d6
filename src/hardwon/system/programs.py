"""Starting a program, where Windows differs."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence

# Beside `start_new_session`, which Windows ignores: neither Ctrl-C nor a closed console reaches the child.
if sys.platform == "win32":
    APART = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    APART = 0


def words_of(command: str) -> list[str]:
    """On Windows a backslash parts folders, and escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


def located(argv: Sequence[str], folder: str) -> list[str]:
    """Windows finds neither `npm.cmd` by the name `npm`, nor a relative path from the child's folder."""
    program = argv[0]
    if sys.platform == "win32":
        program = (
            shutil.which(os.path.join(folder, program) if os.path.dirname(program) else program) or program
        )
    return [program, *argv[1:]]
