"""A queued run is a process of its own, which waits for its turn and ends with the run."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict

from hardwon.core.errors import NextAction, StoreError
from hardwon.core.text import shorten
from hardwon.playbooks.runs import storage
from hardwon.playbooks.runs.launch import Plan, carry_out
from hardwon.store.layout import Layout
from hardwon.sync.run import open_workspace
from hardwon.system.programs import APART


def queue_run(layout: Layout, plan: Plan) -> storage.Run:
    """Returns as soon as the run is in the queue."""
    starter = subprocess.run(
        [sys.executable, "-P", "-m", __name__],  # -P: import nothing from the repository.
        cwd=layout.root,
        input=json.dumps(asdict(plan)).encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    if run := storage.read_run(layout, plan.run.id):
        return run
    words = shorten(starter.stderr.decode(errors="replace").strip().rpartition("\n")[2], 300)
    raise StoreError(
        f"The run could not be queued: {words}.",
        NextAction("Run it without --queue.", page="Try again, or run it from a terminal."),
    )


def _detach() -> None:
    """The worker is nobody's child for long, so a server that queues runs gathers no zombies."""
    argv = [sys.executable, "-P", "-m", "hardwon.playbooks.runs.background", "work"]
    subprocess.Popen(argv, start_new_session=True, creationflags=APART)


def _work() -> None:
    data = json.load(sys.stdin)
    plan = Plan(**data | {"run": storage.Run(**data["run"])})
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

    def let_go(_: str) -> None:  # Whoever queued the run waits until this pipe closes.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())

    carry_out(open_workspace(os.getcwd()), plan, let_go)


if __name__ == "__main__":
    (_work if sys.argv[1:] else _detach)()
