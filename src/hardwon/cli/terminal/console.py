"""What every command shares: -C, --json, the workspace, output and the one place that renders errors."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hardwon.agents.registry import agent_mark
from hardwon.cli.terminal.layout import printable
from hardwon.cli.terminal.progress import Progress
from hardwon.core.documents import decode_document
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.glossary import meanings_for
from hardwon.store.layout import Layout, find_layout
from hardwon.system import files
from hardwon.system.requirements import require_tools

if TYPE_CHECKING:
    from hardwon.core.actor import Actor
    from hardwon.core.entry import Entry
    from hardwon.store.workspace import Workspace

FINDINGS, REFUSED, BUG, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141
_Found = TypeVar("_Found")


class Console:
    def __init__(self, folder: str, as_json: bool) -> None:
        self.folder = folder
        self.as_json = as_json
        self._warned: set[str] = set()
        self._progress = Progress()  # From the command's start to its first answer or question.

    @functools.cached_property
    def layout(self) -> Layout:
        return find_layout(self.folder)

    @functools.cached_property
    def workspace(self) -> Workspace:
        from hardwon.sync.freshness import EVERYTHING

        return self._settled(self._up_to_date(EVERYTHING))

    def look_up(
        self, find: Callable[[Workspace], _Found], shown: Callable[[_Found], Sequence[Entry]]
    ) -> _Found:
        """For a command that only reads a few lessons. They are found while git looks for news."""
        from hardwon.sync import large_shelf
        from hardwon.sync.freshness import SHELVES

        found: list[_Found] = []
        workspace = self._up_to_date(SHELVES, lambda likely: found.append(find(likely)))
        if workspace and found and workspace.index.summary["crowded"]:
            if large_shelf.files_moved(
                self.layout, workspace.index, [it.lesson.id for it in shown(found[0])]
            ):
                workspace = None
            else:
                large_shelf.check_when_due(self.layout)
        self.workspace = self._settled(workspace)
        return found[0] if workspace and found else find(self.workspace)

    def _settled(self, workspace: Workspace | None) -> Workspace:
        if workspace is None:
            from hardwon.sync.run import open_workspace

            with self.working("Indexing"):
                workspace = open_workspace(self.folder)
        self.warn_of(workspace.index.meta("problems"))
        return workspace

    def _up_to_date(
        self, depth: int, meanwhile: Callable[[Workspace], None] = lambda _: None
    ) -> Workspace | None:
        """By the hook's test, which spares loading sync and reading the settings."""
        from hardwon.store.index.reader import open_index
        from hardwon.store.workspace import Workspace
        from hardwon.sync.freshness import is_fresh

        index = open_index(self.layout.index)
        # Only sync notices that an organisation's folder has come or gone.
        if index is None or "org" in index.summary["shelves"]:
            return None
        workspace = Workspace(self.layout, index, os.path.realpath(self.folder))
        return (
            workspace
            if is_fresh(self.layout, index, (), depth, None, lambda _: meanwhile(workspace))
            else None
        )

    @functools.cached_property
    def actor(self) -> Actor:
        from hardwon.gate.person import current_actor

        return current_actor(self.layout)

    @property
    def can_ask(self) -> bool:
        return not self.as_json and sys.stdin.isatty() and not self.actor.is_agent

    @property
    def has_screen(self) -> bool:
        return sys.stdout.isatty()

    def path(self, given: str) -> str:
        return given if self.folder == "." else os.path.join(self.folder, given)

    def read(self, given: str, limit: int) -> str:
        """The text of a file that the user named; `-` is standard input."""
        try:
            if given != "-":
                return files.read_document(self.path(given), limit)
            self.hush()
            if sys.stdin.isatty():
                self.notice("Reading from the keyboard. End with Ctrl-D on a line of its own.")
            data = sys.stdin.buffer.read(limit + 1)
            self._progress.start()
            if len(data) > limit:
                raise HardwonError(f"It is larger than {limit // 1024:,} KB.", "Split it.")
            return decode_document(data)
        except HardwonError as error:
            name = "Standard input" if given == "-" else given
            raise HardwonError(f"{name}: {error.problem}", error.advice) from None

    def retrieved(self, entries: Sequence[Entry]) -> None:
        """What an agent looks up from its shell gets a receipt."""
        if agent_mark(os.environ):
            from hardwon.evidence.retrieval import record_retrieved

            record_retrieved(self.workspace, self.actor, entries, "cli")

    def say(self, *lines: str) -> None:
        """For people. With --json it says nothing."""
        if lines and not self.as_json:
            self.hush()
            click.echo("\n".join(map(printable, lines)), color=_colour())

    def write(self, text: str) -> None:
        """A format of its own, such as SARIF, on standard output."""
        self.hush()
        click.echo(text, nl=False)

    def notice(self, line: str) -> None:
        with self._progress.aside():
            click.echo(printable(line), err=True, color=_colour())

    def warn_of(self, problems: list[str]) -> None:
        for problem in problems:
            if problem not in self._warned:
                self._warned.add(problem)
                self.notice(f"warning: {problem}")

    def result(self, data: Mapping[str, Any]) -> None:
        """For programs. Without --json it says nothing."""
        if self.as_json:
            self.write(json.dumps(data, indent=2) + "\n")

    def confirm(self, question: str) -> None:
        self.hush()
        if not click.confirm(question, err=True):
            raise RefusedError("Nothing was changed.", "Run it again when you are ready.")

    def edit(self, text: str, extension: str) -> str | None:
        """In the person's editor. None if they did not save."""
        self.hush()
        try:
            return click.edit(text, extension=extension)
        except click.ClickException as error:
            raise HardwonError(f"{error.message}.", "Set EDITOR to your editor.") from None

    def progress(self, label: str) -> Callable[[int, int], None]:
        """For work that can count its steps."""
        return functools.partial(self._progress.count, label)

    def working(self, label: str) -> AbstractContextManager[None]:
        """Names what is going on, in case it takes long."""
        return self._progress.doing(label)

    def hush(self) -> None:
        """Ends the show of progress. Call it before a prompt, or before serving."""
        self._progress.stop()


def _colour() -> bool | None:
    """None leaves it to click, which colours only a terminal."""
    return False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None


def with_console(function: Callable[..., int | None]) -> Callable[..., None]:
    """Gives a command -C and --json, and a Console as its first argument. It may return an exit status."""

    @click.option("-C", "folder", metavar="DIR", help="Run as if started in DIR.")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    @functools.wraps(function)
    def run(folder: str | None, as_json: bool, **arguments: Any) -> None:
        context = click.get_current_context()
        context.meta["folder"] = os.path.join(context.meta["folder"], folder or "")
        context.meta["as_json"] |= as_json
        console = Console(os.path.normpath(context.meta["folder"]), context.meta["as_json"])

        def command() -> int | None:
            if context.command.name != "uninstall":  # The way out stays open.
                require_tools()
            return function(console, **arguments)

        if status := _guarded(console, command):
            context.exit(status)

    return run


def _guarded(console: Console, command: Callable[[], int | None]) -> int | None:
    try:
        try:
            with console.working("Working"):
                return command()
        finally:
            console.hush()
    except HardwonError as error:
        return report_error(console, error.code, error.problem, error.next_action, REFUSED)
    except (KeyboardInterrupt, click.Abort):
        console.notice("\nInterrupted." if sys.stderr.isatty() else "Interrupted.")
        return INTERRUPTED
    except (click.ClickException, click.exceptions.Exit):
        raise
    except BrokenPipeError:  # The reader has seen enough, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        name = os.path.normpath(error.filename) if isinstance(error.filename, str) else "A file"
        advice = "" if isinstance(error, FileNotFoundError) else ", its permissions and the free space"
        return report_error(
            console, "file", f"{name}: {error.strerror or error}.", f"Check the path{advice}.", REFUSED
        )
    except Exception as error:
        from hardwon.store.index.checksum import discard_if_damaged

        if "layout" in vars(console) and discard_if_damaged(console.layout.index):
            return report_error(
                console, "store", "The index was damaged.", "Run it again: that rebuilds it.", REFUSED
            )
        if os.environ.get("HARDWON_DEBUG"):
            raise
        next_action = "Run it again with HARDWON_DEBUG=1, and report what it prints."
        return report_error(console, "bug", f"This is a bug in hardwon: {error!r}.", next_action, BUG)


def report_error(console: Console, code: str, problem: str, next_action: str, status: int) -> int:
    console.notice(f"hardwon: {problem} {next_action}")
    if not console.as_json and (meanings := meanings_for(problem)):
        console.notice(" ".join(meanings))
    console.result({"error": {"code": code, "problem": problem, "next_action": next_action}})
    return status
