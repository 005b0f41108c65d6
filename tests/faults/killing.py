"""Runs work in a forked process, and sends it SIGKILL at its Nth step on a file or a database."""

import itertools
import os
import random
import signal
import sys
import traceback

_ON_FILES = {"write", "fsync", "replace", "rename", "unlink", "mkdir", "rmdir", "utime", "chmod"}
_ON_DATABASES = {"execute", "executemany", "executescript", "backup", "commit", "__exit__"}


def _is_step(frame, event, called):
    if event in ("c_call", "c_return"):
        owner = type(getattr(called, "__self__", None))
        if owner.__module__ == "sqlite3":
            return called.__name__ in _ON_DATABASES
        return called.__name__ in _ON_FILES and (
            called.__module__ == "posix" or owner.__name__ == "BufferedWriter"
        )
    return frame.f_code.co_name in ("execute", "commit") and frame.f_globals["__name__"].startswith("psycopg")


def run(work, kill_at=None):
    """Without `kill_at` it runs to its end, and returns how many steps it took."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        steps = itertools.count()

        def watch(frame, event, called):
            if _is_step(frame, event, called) and next(steps) == kill_at:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(watch)
            work()
            sys.setprofile(None)
            os.write(writing, b"%d" % next(steps))
        except BaseException:
            os.write(writing, traceback.format_exc().encode()[-4000:])
        finally:
            os._exit(0)
    os.close(writing)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with open(reading) as said:
        if kill_at is None:
            return int(said.read())
        answer = said.read()  # Some work takes a few steps fewer on one run than another, and then ends.
        assert status == -signal.SIGKILL or answer.isdigit(), answer
    return None


def old_or_new(kills, prepare, work, look):
    """`look` opens the stores, and returns what they hold. One kill falls in each equal part of the work."""
    prepare()
    old = look()
    prepare()
    work()  # In this process, so that no child spends its steps on imports.
    new = look()
    assert old != new
    prepare()
    steps, chance, outcomes = run(work), random.Random(1), []
    inner = [int((part + chance.random()) * steps / (kills - 2)) for part in range(kills - 2)]
    for step in (0, *inner, steps - 1):
        prepare()
        run(work, step)
        outcomes.append(look())
        assert outcomes[-1] in (old, new), f"killed at step {step} of {steps}"
    assert old in outcomes and new in outcomes
    print(f"{steps} steps: {outcomes.count(old)} old, {outcomes.count(new)} new")
