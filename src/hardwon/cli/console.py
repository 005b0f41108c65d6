"""What every command shares: -C, --json, the workspace, output and the one place that renders errors."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from hardwon.agents.registry import agent_mark
from hardwon.cli.layout import printable
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.text import decode
from hardwon.store import files
from hardwon.store.layout import Layout, find_layout

if TYPE_CHECKING:
    from hardwon.core.actor import Actor
    from hardwon.core.entry import Entry
    from hardwon.store.workspace import Workspace

FINDINGS, REFUSED, BUG, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141


class Console:
    def __init__(self, folder: str, as_json: bool) -> None:
        self.folder = folder
        self.as_json = as_json

    @functools.cached_property
    def layout(self) -> Layout:
        return find_layout(self.folder)

    @functools.cached_property
    def workspace(self) -> Workspace:
        workspace = self._up_to_date()
        if workspace is None:
            from hardwon.capture.sync import open_workspace

            workspace = open_workspace(self.folder)
        self.warn_of(workspace.index.meta("problems"))
        return workspace

    def _up_to_date(self) -> Workspace | None:
        """By the hook's test, which spares loading sync and reading the settings."""
        from hardwon.capture.freshness import EVERYTHING, is_fresh
        from hardwon.store.index import open_index
        from hardwon.store.workspace import Workspace

        index = open_index(self.layout.index)
        # Only sync notices that an organisation's folder has come or gone.
        if index and "org" not in index.summary["shelves"] and is_fresh(self.layout, index, (), EVERYTHING):
            return Workspace(self.layout, index, os.path.realpath(self.folder))
        return None

    @functools.cached_property
    def actor(self) -> Actor:
        from hardwon.review.gate import current_actor

        return current_actor(self.layout)

    @property
    def can_ask(self) -> bool:
        return not self.as_json and sys.stdin.isatty() and not self.actor.is_agent

    def path(self, given: str) -> str:
        return os.path.join(self.folder, given)

    def read(self, given: str, limit: int) -> str:
        """The text of a file that the user named; `-` is standard input."""
        try:
            if given != "-":
                return files.read_text(self.path(given), limit)
            data = sys.stdin.buffer.read(limit + 1)
            if len(data) > limit:
                raise HardwonError(f"It is larger than {limit // 1024:,} KB.", "Split it.")
            return decode(data)
        except HardwonError as error:
            name = "Standard input" if given == "-" else given
            raise HardwonError(f"{name}: {error.problem}", error.next_action) from None

    def retrieved(self, entries: Sequence[Entry]) -> None:
        """What an agent looks up from its shell gets a receipt."""
        if agent_mark(os.environ):
            from hardwon.evidence.retrieval import record_retrieved

            record_retrieved(self.workspace, self.actor, entries, "cli")

    def say(self, *lines: str) -> None:
        """For people. With --json it says nothing."""
        if lines and not self.as_json:
            click.echo("\n".join(map(printable, lines)), color=False if os.environ.get("NO_COLOR") else None)

    def notice(self, line: str) -> None:
        click.echo(printable(line), err=True, color=False if os.environ.get("NO_COLOR") else None)

    def warn_of(self, problems: list[str]) -> None:
        for problem in problems:
            self.notice(f"warning: {problem}")

    def result(self, data: Mapping[str, Any]) -> None:
        """For programs. Without --json it says nothing."""
        if self.as_json:
            click.echo(json.dumps(data, indent=2))

    def confirm(self, question: str) -> None:
        if not click.confirm(question, err=True):
            raise RefusedError("Nothing was changed.", "Run it again when you are ready.")

    def progress(self, label: str) -> Callable[[int, int], None]:
        """One line that is redrawn in a terminal; elsewhere, a line at each quarter."""
        shown = -1

        def report(done: int, total: int) -> None:
            nonlocal shown
            if sys.stderr.isatty():
                click.echo(f"\r{label} {done:,} of {total:,}", err=True, nl=done >= total)
            elif (quarter := 4 * done // max(total, 1)) > shown:
                shown = quarter
                click.echo(f"{label} {done:,} of {total:,}", err=True)

        return report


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
        if status := _guarded(console, lambda: function(console, **arguments)):
            context.exit(status)

    return run


def _guarded(console: Console, command: Callable[[], int | None]) -> int | None:
    try:
        return command()
    except HardwonError as error:
        return _report(console, error.code, error.problem, error.next_action, REFUSED)
    except (KeyboardInterrupt, click.Abort):
        console.notice("\nInterrupted.")
        return INTERRUPTED
    except (click.ClickException, click.exceptions.Exit):
        raise
    except BrokenPipeError:  # The reader has seen enough, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        problem = f"{error.filename or 'A file'}: {error.strerror or error}."
        return _report(
            console, "file", problem, "Check the path, its permissions and the free space.", REFUSED
        )
    except Exception as error:
        if os.environ.get("HARDWON_DEBUG"):
            raise
        next_action = "Run it again with HARDWON_DEBUG=1, and report what it prints."
        return _report(console, "bug", f"This is a bug in hardwon: {error!r}.", next_action, BUG)


def _report(console: Console, code: str, problem: str, next_action: str, status: int) -> int:
    console.notice(f"hardwon: {problem} {next_action}")
    console.result({"error": {"code": code, "problem": problem, "next_action": next_action}})
    return status
