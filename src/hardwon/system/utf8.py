"""For a locale that knows only ASCII, where Python cannot name a file with any other letter."""

from __future__ import annotations

import os
import sys


def restart_in_utf8() -> None:
    """The mode can only be chosen at the start. The variable is for our own children."""
    if "utf8" not in sys._xoptions:
        argv = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, argv, os.environ | {"PYTHONUTF8": "1"})
