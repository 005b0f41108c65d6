"""Real processes that the kernel ends if they use too much memory or processor time."""

import resource
import subprocess

from tests.support import BIN

MEMORY_BYTES = 768 * 1024**2
CPU_SECONDS = 15


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def capped(repo, program, *args, input=""):
    """It must end by itself, and not in a bug. The hook's deadline is lifted, so that it hides nothing."""
    done = subprocess.run(
        [BIN / program, *args],
        input=input,
        cwd=repo.root,
        env=repo.env | {"HARDWON_HOOK_DEADLINE": "200"},
        capture_output=True,
        encoding="utf-8",
        preexec_fn=_cap,
    )
    assert done.returncode in (0, 1, 2), (args[:2], done.returncode, done.stderr[-400:])
    for sign in ("Traceback", "MemoryError", "RecursionError", "report this if it lasts"):
        assert sign not in done.stderr + done.stdout, (args[:2], done.stderr[-400:])
    assert len(done.stderr) < 5000, done.stderr[:400]
    return done
