"""Reading, stamping and atomically writing files. The hook imports this."""

from __future__ import annotations

import errno
import os
import stat
import time

from hardwon.core import quick_json
from hardwon.core.errors import HardwonError
from hardwon.core.text import decode
from hardwon.system.work_trees import work_trees_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_WRITE_SECONDS = 600


def stamp(path: str) -> str:
    """Changes whenever the file does. Empty if there is none."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{found.st_size}:{found.st_mtime_ns}:{found.st_ctime_ns}:{found.st_ino}"


def read_bytes(path: str, limit: int) -> bytes:
    found = os.stat(path)
    if not stat.S_ISREG(found.st_mode):  # Opening a pipe would wait for ever.
        raise HardwonError("It is not a regular file.", "Name a file.")
    if found.st_size > limit:
        raise HardwonError(f"It is larger than {limit // 1024:,} KB.", "Split it.")
    with open(path, "rb") as file:
        return file.read()


def read_text(path: str, limit: int) -> str:
    return decode(read_bytes(path, limit))


def read_document(path: str, limit: int) -> str:
    """For a file that a person wrote. Too slow for the hook."""
    from hardwon.core.documents import decode_document

    return decode_document(read_bytes(path, limit))


def read_state(path: str) -> dict[str, Any]:
    """A JSON file that only we write and can do without: empty when missing or damaged."""
    try:
        with open(path, "rb") as file:
            state = quick_json.loads(file.read())
    except (OSError, ValueError):
        return {}
    return state if isinstance(state, dict) else {}


def write_state(path: str, state: dict[str, Any], *, durable: bool = False) -> None:
    write_atomically(path, quick_json.dumps(state).encode(), durable=durable)


def write_atomically(path: str, data: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    """A reader sees the old bytes or the new. A link is written through. Without `mode`, a file keeps its own."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if hidden := _aside_from_git(path):
        try:
            return _write_through(hidden, path, data, durable, mode)
        except OSError as error:
            if error.errno != errno.EXDEV:  # The work tree is on another file system.
                raise
    return _write_through(name_aside(path), path, data, durable, mode)


def _aside_from_git(path: str) -> str | None:
    """What a kill leaves beside a file of the work tree, `git add` would pick up."""
    if f"{os.sep}.git{os.sep}hardwon{os.sep}" in path:  # Most writes, and all of the hook's.
        return None
    folder = _our_folder_in_git(os.path.dirname(path))
    if folder and os.access(folder, os.W_OK):
        return name_aside(os.path.join(folder, os.path.basename(path)))
    return None


def _our_folder_in_git(start: str) -> str | None:
    work_trees = work_trees_above(start)
    return os.path.join(work_trees[0].git_dir, "hardwon") if work_trees else None


def _write_through(aside: str, path: str, data: bytes, durable: bool, mode: int | None) -> None:
    try:
        with open(aside, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(aside, mode)
        elif os.path.exists(path):
            os.chmod(aside, stat.S_IMODE(os.stat(path).st_mode))
        replace(aside, path)
    except BaseException as error:
        if os.path.exists(aside):
            remove(aside)
        if isinstance(error, OSError):
            error.filename = path  # A failed write names no file, and the user does not know the other.
        raise


def name_aside(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{random_id(8)}.tmp")


def remove_left_aside(path: str) -> None:
    """What killed writers of this file left behind."""
    from glob import escape, glob

    beside, name = os.path.split(os.path.realpath(path))
    for folder in filter(None, (beside, _our_folder_in_git(beside))):
        for left in glob(os.path.join(escape(folder), f".{escape(name)}.????????.tmp")):
            remove(left)


def remove_abandoned(folder: str) -> None:
    """Every file that was set aside there so long ago that its writer cannot still be at work."""
    from glob import escape, glob

    for left in glob(os.path.join(escape(folder), ".*.????????.tmp")):
        try:
            if time.time() - os.stat(left).st_mtime > _LONGEST_WRITE_SECONDS:
                remove(left)
        except OSError:
            pass


def replace(source: str, target: str) -> None:
    for _ in range(50 if os.name == "nt" else 0):  # Windows refuses while a reader has the target open.
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.02)
    return os.replace(source, target)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def remove_empty_folders(folder: str, *, below: str) -> None:
    try:
        while folder.startswith(os.path.join(below, "")):
            os.rmdir(folder)
            folder = os.path.dirname(folder)
    except OSError:
        pass


def names_in(folder: str) -> list[str]:
    try:
        return sorted([name for name in os.listdir(folder) if name[0] != "."])
    except OSError:
        return []


def random_id(length: int = 12) -> str:
    return os.urandom(length // 2).hex()


def now() -> str:
    return time_text(time.time())


def time_text(moment: float) -> str:
    """UTC, to the millisecond, in a form that sorts."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment)) + f".{int(moment % 1 * 1000):03d}Z"
