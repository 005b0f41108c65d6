"""Process 1 of the sandbox. When it ends, the kernel ends every other process in there."""

import ctypes
import json
import os
import socket
import subprocess
import sys

MS_BIND_RECURSIVE = 0x1000 | 0x4000


def mount(source, target, kind=None, flags=0):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.mount(os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), None):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), target)


def hide(hidden, visible):
    """Covers folders with empty ones, then brings back the parts of them that the run needs."""
    handles = {folder: os.open(folder, os.O_PATH) for folder in visible}
    for folder in filter(os.path.isdir, hidden):
        mount("tmpfs", folder, b"tmpfs")
    for folder, handle in handles.items():
        if not os.path.exists(folder):
            os.makedirs(folder)
            mount(f"/proc/self/fd/{handle}", folder, flags=MS_BIND_RECURSIVE)
        os.close(handle)


def main(plan):
    if os.getpid() != 1:
        sys.exit("Only sandbox.run may start this: it mounts over the home folder.")
    subprocess.run([plan["ip"], "link", "set", "lo", "up"], check=True)
    with (
        socket.socket(fileno=plan["channel"]) as channel,
        socket.create_server(("127.0.0.1", plan["port"])) as listener,
    ):
        hide(plan["hide"], plan["keep"])
        for link, program in plan["links"].items():
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.symlink(program, link)
        socket.send_fds(channel, [b"."], [listener.fileno()])
    client = subprocess.Popen(plan["command"], cwd=plan["cwd"], env=plan["env"])
    while True:  # Orphans are ours to reap.
        pid, status = os.wait()
        if pid == client.pid:
            return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1])))
