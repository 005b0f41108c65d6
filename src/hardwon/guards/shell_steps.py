"""What a shell line means for duties, in the order in which it runs. The hook imports this."""

from __future__ import annotations

from hardwon.core.errors import GuardError
from hardwon.core.shell import commands as shell
from hardwon.core.shell.options import asks_for_help, program, split_at_subcommand
from hardwon.core.shell.writes import is_formatter
from hardwon.guards.commands import matching, readings
from hardwon.guards.duties import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from hardwon.guards.active import ActiveGuard


def steps_of_line(
    line: str,
    duties_for: Callable[[str], Iterable[ActiveGuard]],
    inside: Callable[[list[str]], list[str]],
    is_ours: Callable[[shell.Command], bool] = lambda command: True,
) -> list[Step]:
    """`duties_for` gives the `run` duties that a case-folded text could match; giving all is only slower.

    `inside` makes the repository's paths of those in the line. `is_ours` tells whether a command runs in it.
    """
    steps = []
    dutiful: set[shell.Command] = set()
    for command in shell.commands(line):
        if command.piped_from in dutiful:  # `make test | tee log` is all the duty's own command.
            dutiful.add(command)
        texts = spellings(command)
        candidates = duties_for("\n".join(texts).casefold()) if texts else ()
        done = [duty.lesson for duty in candidates if _does(duty, texts) and is_ours(command)]
        if done:
            dutiful.add(command)
        if command not in dutiful and (written := inside(shell.written_by(command))):
            steps.append(Step("generated" if is_formatter(command) else "edited", written))
        if done:
            steps.append(Step("ran", done))
        verb = git_verb(command) if texts else ""
        if verb == "commit" and is_ours(command):
            steps.append(Step("commit"))
        elif verb == "push" and is_ours(command):
            steps.append(Step("push"))
    return steps


def does(pattern: str, line: str) -> bool:
    """Whether a line runs what a `run` guard asks for, under whatever launcher."""
    return bool(matching(pattern, spellings_in(line)))


def spellings_in(line: str) -> list[str]:
    return [text for command in shell.commands(line) for text in spellings(command)]


def spellings(command: shell.Command) -> list[str]:
    """The texts that a duty's pattern is tried on. None for a command that only says what it would do."""
    argv = command.argv
    if not argv or asks_for_help(argv) or "--dry-run" in argv:
        return []
    texts = [reading.text for reading in readings([command])]
    if program(argv) == "make" and not any(word.startswith("-") for word in argv):
        texts += [f"make {target}" for target in argv[2:] if target.split() == [target]]  # `make lint test`
    return texts


def git_verb(command: shell.Command) -> str:
    """Empty for any other program."""
    if not command.argv or program(command.argv) != "git":
        return ""
    _, rest = split_at_subcommand("git", command.argv[1:])
    return rest[0] if rest else ""


def _does(duty: ActiveGuard, texts: Sequence[str]) -> bool:
    try:
        return bool(matching(duty.guard.pattern, texts))
    except GuardError:  # Nothing could ever do this duty, and that must not hold up a commit.
        return True
