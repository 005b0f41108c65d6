"""Says what a guard does in plain words, for someone who decides on it without reading patterns fluently."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.core.guard import Due, Guard

_DUE: dict[Due, str] = {"stop": "ends its turn", "commit": "commits", "push": "pushes"}
_MOST_PATHS = 3


def in_plain_words(guard: Guard, paths: Sequence[str]) -> str:
    """One sentence on when the guard fires. It leaves out the mode, which a reviewer has yet to choose."""
    if guard.is_duty:
        return _duty(guard, paths)
    if guard.type == "test":
        return f"Fires when the test `{guard.pattern}` fails after a change to {_a_file(paths)}."
    if guard.type == "path":
        return _path(guard)
    if guard.type == "command":
        return _command(guard, paths)
    return _code(guard, paths)


def above_its_patterns(guard: Guard, paths: Sequence[str]) -> str:
    """The same for a card that goes on to show the guard's parts, so that no regex is there twice."""
    sentence = in_plain_words(guard, paths)
    if guard.type in ("regex", "command", "run"):
        sentence = sentence.replace(f"that matches `{guard.pattern}`", "that matches the pattern below")
    return sentence.replace(f"also matches `{guard.unless}`", "also matches the one under “unless”")


def parts_of(guard: Guard) -> dict[str, str]:
    """Its options and examples by their titles, for a card that shows them under the pattern."""
    bad, good = ("Not done by", "Done by") if guard.is_duty else ("Fires on", "Silent on")
    parts = {
        "Unless": guard.unless or "",
        "Due": f"before the agent {_DUE[guard.due]}" if guard.is_duty else "",
        "Only for": "new files" if guard.new_files else "",
        "Also sees": "quoted arguments and redirections" if guard.verbatim else "",
        "Counted where": guard.occasion or "",
    }
    parts[bad], parts[good] = guard.examples
    return {title: text for title, text in parts.items() if text}


def _duty(guard: Guard, paths: Sequence[str]) -> str:
    if guard.type == "run":
        duty = f"run a command that matches `{guard.pattern}`"
    else:
        duty = f"also change a file that matches `{guard.pattern}`"
    example = guard.good.strip()
    if example and example != guard.pattern:
        duty += f", such as `{example}`,"
    return f"After changing {_a_file(paths)}, the agent must {duty} before it {_DUE[guard.due]}."


def _path(guard: Guard) -> str:
    act = "creates" if guard.new_files else "edits, creates or deletes"
    return f"Fires when the agent itself {act} a file that matches `{guard.pattern}`{_unless(guard, 'path')}."


def _command(guard: Guard, paths: Sequence[str]) -> str:
    sentence = f"Fires when the agent runs a command that matches `{guard.pattern}`"
    if guard.verbatim:
        sentence += " (quoted arguments and redirections included)"
    if paths:
        sentence += f" in or on {_listed(paths)}"
    return f"{sentence}{_unless(guard, 'command')}."


def _code(guard: Guard, paths: Sequence[str]) -> str:
    code = f"{guard.language} code" if guard.language else "text"
    if guard.type == "regex":
        found = f"{code} that matches `{guard.pattern}`"
    elif "\n" in guard.pattern.strip():  # A rule in YAML says less to a reader than its example.
        found = f"{code} like `{' '.join(guard.bad.split())}`"
    else:
        found = f"{code} of the form `{guard.pattern.strip()}`"
    return f"Fires when a change to {_a_file(paths)} adds {found}{_unless(guard, 'line')}."


def _unless(guard: Guard, what: str) -> str:
    return f", unless the {what} also matches `{guard.unless}`" if guard.unless else ""


def _a_file(paths: Sequence[str]) -> str:
    return f"a file in {_listed(paths)}" if paths else "any file"


def _listed(paths: Sequence[str]) -> str:
    included = [path for path in paths if not path.startswith("!")]
    excluded = [path[1:] for path in paths if path.startswith("!")]
    listed = _any_of(included) if included else "the repository"
    return f"{listed} (but not {_any_of(excluded)})" if excluded else listed


def _any_of(paths: Sequence[str]) -> str:
    named = [f"`{path}`" for path in paths[:_MOST_PATHS]]
    if len(paths) > _MOST_PATHS:
        named.append(f"{len(paths) - _MOST_PATHS} more")
    *others, last = named
    return f"{', '.join(others)} or {last}" if others else last
