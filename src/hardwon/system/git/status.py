"""HEAD and the files that differ from it, in one call that leaves git's index alone. The hook imports this."""

from __future__ import annotations

from hardwon.system.git.run import begin, begin_untracked, split_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Status = tuple[str | None, dict[str, str | None]]


def status(root: str) -> Status:
    """HEAD, and each dirty or untracked path with its blob in HEAD. A rename is a deletion and a new file."""
    return begin_status(root)()


def begin_status(root: str, passing_over: Sequence[str] = ()) -> Callable[[], Status]:
    options = (
        "--no-renames",
        "--porcelain=v2",
        "-z",
        "--branch",
        "--no-ahead-behind",
        "--ignore-submodules=all",
    )
    if not passing_over:
        output = begin(root, "status", *options, "-uall")
        return lambda: _parsed(split_paths(output()))
    # In its search for untracked files, `status` walks even the folders that a pathspec leaves out.
    output = begin(root, "status", *options, "-uno", "--", *(f":!{folder}" for folder in passing_over))
    untracked = begin_untracked(root, passing_over)
    return lambda: _parsed([*split_paths(output()), *(f"? {path}" for path in untracked())])


def _parsed(records: list[str]) -> Status:
    head: str | None = None
    dirty: dict[str, str | None] = {}
    for record in records:
        if record.startswith("# branch.oid "):
            head = None if record.endswith(")") else record.split()[2]
        elif record[0] == "?":
            dirty[record[2:]] = None
        elif record[0] in "1u":
            fields = record.split(" ", 8 if record[0] == "1" else 10)
            blob = fields[8 if record[0] == "u" else 6]
            dirty[fields[-1]] = blob if blob.strip("0") else None
    return head, dirty
