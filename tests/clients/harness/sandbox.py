"""Runs a client with loopback as its only network, the real home hidden, and no process left behind.

The model stays in the test's process: the sandbox opens the listening socket and hands it out.
"""

import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.clients.harness.server import serving

CHECKOUT = Path(__file__).resolve().parents[3]
CLIENTS = Path(os.environ.get("HARDWON_CLIENTS") or CHECKOUT / ".clients").resolve()
PORT = 8901  # Each run has a network of its own, so this is always free.
MODEL_URL = f"http://127.0.0.1:{PORT}"
TMPDIR = "/tmp/client"  # Codex refuses one that holds the home folder.

# Read at import, before the `repo` fixture clears the environment.
REAL_HOMES = set(filter(os.path.isdir, [pwd.getpwuid(os.getuid()).pw_dir, str(Path.home())]))
SEARCH_PATH = os.pathsep.join([str(CLIENTS / "tools/bin"), os.environ["PATH"], "/usr/sbin", "/sbin"])


def find(program):
    return shutil.which(program, path=SEARCH_PATH)


def unshare():
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    return [find("unshare"), *user, "--net", "--mount", "--pid", "--ipc", "--kill-child", "--mount-proc"]


@cache
def obstacle():
    """Why no sandbox can be made here, or None."""
    if missing := [program for program in ("unshare", "ip", "node", "rg") if not find(program)]:
        return f"{', '.join(missing)} not found: run scripts/install-clients"
    tried = subprocess.run([*unshare(), "true"], capture_output=True, text=True)
    return f"needs root or user namespaces: {tried.stderr.strip()}" if tried.returncode else None


def run(command, *, cwd, env, folders, route, timeout):
    """Returns the exit status and the output. `folders` stay visible, and `route` answers as the model."""
    tools = {f"{TMPDIR}/bin/{name}": os.path.realpath(find(name)) for name in ("node", "rg")}
    installed = [CHECKOUT, CLIENTS, sys.prefix, sys.base_prefix, *map(os.path.dirname, tools.values())]
    ours, theirs = socket.socketpair()
    plan = {
        "command": [str(word) for word in command],
        "cwd": str(cwd),
        "env": env | {"PATH": f"{TMPDIR}/bin:{env['PATH']}", "TMPDIR": TMPDIR, "PWD": str(cwd)},
        "hide": sorted({os.path.realpath(folder) for folder in (*REAL_HOMES, "/tmp", "/run")} - {"/"}),
        "keep": sorted({str(folder) for folder in (*installed, *folders)} - REAL_HOMES),
        "links": tools,
        "ip": find("ip"),
        "port": PORT,
        "channel": theirs.fileno(),
    }
    init = [sys.executable, "-I", "-S", Path(__file__).with_name("sandbox_init.py"), json.dumps(plan)]
    with ours, theirs, tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [*unshare(), *init],
            env={},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        try:
            theirs.close()
            ours.settimeout(timeout)
            _, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
            assert descriptors, f"The sandbox did not start:\n{read(log)}"
            with serving(socket.socket(fileno=descriptors[0]), route):
                return process.wait(timeout), read(log)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"{command[0]} still ran after {timeout} s:\n{read(log)}") from None
        finally:
            process.kill()
            process.wait()


def read(log):
    log.seek(0)
    return log.read()
