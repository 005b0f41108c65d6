"""Copies uncommitted decisions, and puts back those that a command removed. The hook imports this, but seldom."""

from __future__ import annotations

import os
from binascii import b2a_base64

from hardwon.core.errors import HardwonError
from hardwon.core.text import decode
from hardwon.store import uncommitted
from hardwon.store.layout import FOLDER
from hardwon.store.uncommitted import ENCODING
from hardwon.system import files
from hardwon.system.git.run import ask, git, split_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence

    from hardwon.store.layout import Layout
    from hardwon.store.uncommitted import Copy

_CONFIG = f"{FOLDER}/config.toml"
_WRITTEN = (f"{FOLDER}/lessons/", f"{FOLDER}/skills/")
_REVIEWS = f"{FOLDER}/reviews/"
_MAX_BYTES = 1024 * 1024


def wiring_of(layout: Layout) -> dict[str, str]:
    """The clients' settings as `init` left them, in base64. Without them no guard would run."""
    record = files.read_state(os.path.join(layout.local, "install.json"))
    return {
        path: noted["after"]
        for path, noted in record.items()
        if not os.path.isabs(path) and path != _CONFIG and noted.get("after")
    }


def take_copies(layout: Layout, wiring: Mapping[str, str]) -> str | None:
    """Returns the commit that they differ from."""
    head, bases = _differing(layout, [FOLDER, *wiring])
    decided = {_lesson_of(path) for path in bases if path.startswith(_REVIEWS)}
    copies: dict[str, Copy] = {}
    for path, base in bases.items():
        if path.startswith(_WRITTEN) and _lesson_of(path) not in decided:
            continue  # A proposal, or a revision that nobody has decided.
        data = _read(layout, path)
        if data is None:
            continue
        if path.startswith(f"{FOLDER}/") or wiring.get(path) == b2a_base64(data, newline=False).decode():
            copies[path] = {"text": data.decode(ENCODING), "base": base}
    uncommitted.write_copies(layout, copies)
    return head


def put_back(layout: Layout, head: str | None, began: float) -> list[str]:
    """A file that was edited, and not just removed or reset, is left as it is. So is one that a branch holds.

    `began` is the time at which the command did.
    """
    copies = uncommitted.read_copies(layout)
    moved = {path: copy for path, copy in copies.items() if _read(layout, path) != _bytes(copy)}
    if not moved:
        return []
    committed = _committed_since(layout, head, moved)
    wanted: dict[str, bytes] = {}
    for path, copy in moved.items():
        if path in committed:
            continue
        file = os.path.join(layout.root, path)
        if os.path.realpath(file) != os.path.normpath(file):
            continue  # A branch can bring a link to anywhere.
        now = _read(layout, path)
        if not os.path.lexists(file) or (now is not None and copy["base"] in _blob_ids(now)):
            wanted[path] = _bytes(copy)
        elif path == _CONFIG and now is not None and (merged := _with_lost_protections(layout, copy, now)):
            wanted[path] = merged
    if wanted:
        _write(layout, wanted)
        whole = {path: moved[path] for path, data in wanted.items() if data == _bytes(moved[path])}
        _unstash(layout, whole, began)
    return sorted(wanted)


def _differing(layout: Layout, within: Sequence[str]) -> tuple[str | None, dict[str, str | None]]:
    """HEAD, and each file that differs from it, with its blob there. Ignored files count: `git clean -x`."""
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "--ignored")
    head = None
    bases: dict[str, str | None] = {}
    for row in split_paths(git(layout.root, "status", *options, "--", *within)):
        if row.startswith("# branch.oid ") and row != "# branch.oid (initial)":
            head = row.split()[2]
        elif row.startswith(("? ", "! ")):
            bases.setdefault(row[2:], None)
        elif row.startswith("1 "):
            *_, blob, _, path = row.split(" ", 8)
            bases[path] = blob if blob.strip("0") else None
    return head, bases


def _committed_since(layout: Layout, head: str | None, copies: Mapping[str, Copy]) -> set[str]:
    """Such a file leaves the work tree with its branch, as any other does."""
    commits = [
        "--branches",
        "--remotes",
        "--tags",
        "--ignore-missing",
        "HEAD",
        *([f"^{head}"] if head else []),
    ]
    options = (
        "--format=",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--root",
        "-m",
        "--no-show-signature",
    )
    fields = split_paths(git(layout.root, "log", *options, *commits, "--", *_tops(copies)))
    found = {(path, about.split()[3]) for about, path in zip(fields[::2], fields[1::2], strict=False)}
    # A lesson's file may have been edited between its copy and its commit.
    return _found_among(copies, found) | {path for path, _ in found if path.startswith(_WRITTEN)}


def _unstash(layout: Layout, restored: Mapping[str, Copy], began: float) -> None:
    """Git refuses to pop a stash whose files are there, so one that the command made must let go of them."""
    newest = ask(layout.root, "log", "-1", "--no-show-signature", "--format=%ct %H %P", "refs/stash", "--")
    if not newest or not restored:
        return
    made, stash, _, _, *untracked = newest.split()
    if int(made) < int(began):
        return
    found = set()
    for commit in (stash, *untracked):
        for row in split_paths(git(layout.root, "ls-tree", "-rz", commit, "--", *_tops(restored))):
            about, _, path = row.partition("\t")
            found.add((path, about.split()[2]))
    if in_stash := _found_among(restored, found):
        from hardwon.system.git.stash_editing import leave_out

        leave_out(layout.root, stash, in_stash)


def _found_among(copies: Mapping[str, Copy], blobs: Collection[tuple[str, str]]) -> set[str]:
    return {path for path, blob in blobs if path in copies and blob in _blob_ids(_bytes(copies[path]))}


def _tops(paths: Iterable[str]) -> list[str]:
    return sorted({FOLDER if path.startswith(f"{FOLDER}/") else path for path in paths})


def _blob_ids(data: bytes) -> set[str]:
    """What git may call these bytes, with either hash and with or without its change of line ends."""
    from hashlib import sha1, sha256

    blobs = [b"blob %d\0%s" % (len(each), each) for each in {data, data.replace(b"\r\n", b"\n")}]
    return {
        algorithm(blob, usedforsecurity=False).hexdigest() for blob in blobs for algorithm in (sha1, sha256)
    }


def _with_lost_protections(layout: Layout, copy: Copy, now: bytes) -> bytes | None:
    """The settings are another commit's now. They stay, and gain the globs that were never committed."""
    from hardwon.store import config

    def protected(data: bytes) -> list[str]:
        return list(config.settings_in(decode(data))["protect.paths"])

    base = git(layout.root, "cat-file", "blob", copy["base"]) if copy["base"] else b""
    try:
        present = protected(now)
        known = protected(base) + present
        lost = [glob for glob in protected(_bytes(copy)) if glob not in known]
        return config.with_settings(decode(now), {"protect.paths": present + lost}).encode() if lost else None
    except HardwonError:
        return None


def _write(layout: Layout, wanted: Mapping[str, bytes]) -> None:
    from hardwon.store.journal import together

    with together(layout) as batch:
        for path, data in wanted.items():
            batch.wanted[os.path.join(layout.root, path)] = data
        batch.touched.add(os.path.join(layout.shelf, "reviews"))


def _lesson_of(path: str) -> str:
    return path.split("/")[2].removesuffix(".md")


def _bytes(copy: Copy) -> bytes:
    return copy["text"].encode(ENCODING)


def _read(layout: Layout, path: str) -> bytes | None:
    file = os.path.join(layout.root, path)
    try:
        return None if os.path.islink(file) else files.read_bytes(file, _MAX_BYTES)
    except (HardwonError, OSError):
        return None
