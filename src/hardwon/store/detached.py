"""Work that goes on beside a hook or a command, and may outlive it. The hook imports this."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

    from hardwon.store.layout import Layout


def start_detached(layout: Layout, module: str) -> Popen[bytes]:
    import subprocess

    from hardwon.system.programs import APART

    argv = [sys.executable, "-P", "-m", module]  # -P: import nothing from the repository.
    nothing = subprocess.DEVNULL
    return subprocess.Popen(
        argv,
        cwd=layout.root,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        start_new_session=True,
        creationflags=APART,
    )
