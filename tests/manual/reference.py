"""docs/commands.md, from the commands' own help and the schemas of tools and routes. `make docs` writes it."""

import inspect
import re
from pathlib import Path

import click

from hardwon.cli.main import COMMANDS
from tests.manual import reference_for_programs
from tests.release.surface import commands

PAGE = Path(__file__).parents[2] / "docs/commands.md"
_SHARED = {"-C", "--json"}
_SEVERAL = 3
_OPENING = """\
# Commands

<!-- Made by `make docs` from the commands' help and the schemas. Edit those, not this page. -->

Every command takes `--help`, `-C DIR` and `--json`. [Formats](formats.md#what-commands-print) has the exit statuses."""


def reference():
    contents, sections, described = ["| Group | Commands |", "|---|---|"], [], {}
    runnable = [(name, it) for name, it in commands() if name and _runs_by_itself(it)]
    for title, members in COMMANDS.items():
        names = [name for name, _, _ in members]
        contents.append(f"| {title} | {', '.join(f'[{name}](#{name})' for name in names)} |")
        for top in names:
            sections.append(f"## {top}")
            sections += [_entry(name, it, described) for name, it in runnable if name.split()[0] == top]
    contents.append("| For programs | [MCP tools](#mcp-tools), [HTTP routes](#http-routes) |")
    sections += [*reference_for_programs.tools(_prose), *reference_for_programs.routes(_prose)]
    return "\n\n".join([_OPENING, "\n".join(contents), *sections]) + "\n"


def _runs_by_itself(command):
    return not isinstance(command, click.Group) or command.invoke_without_command


def _entry(name, command, described):
    context = click.Context(command)
    pieces = [] if isinstance(command, click.Group) else command.collect_usage_pieces(context)[1:]
    first, *rest = map(_paragraph, inspect.cleandoc(command.help).split("\n\n"))
    opening = f"**`{' '.join(['hardwon', name, *pieces])}`** {first}"
    return "\n\n".join(filter(None, [opening, *rest, _options(name, context, described)]))


def _options(name, context, described):
    """Several that an earlier command has described are only named."""
    options = (it for it in context.command.params if isinstance(it, click.Option))
    records = [it.get_help_record(context) for it in options if not it.hidden and not _SHARED & set(it.opts)]
    source = max(described, key=lambda it: len(described[it] & set(records)), default=None)
    repeated = [it for it in records if it in described.get(source, ())]
    if len(repeated) < _SEVERAL:
        repeated = []
    own = [it for it in records if it not in repeated]
    described[name] = set(own)
    lines = [f"- `{spelling}` {_prose(help)}".rstrip() for spelling, help in own]
    if repeated:
        lines.append(f"- As for `{source}`: {', '.join(f'`{it.split()[0]}`' for it, _ in repeated)}")
    return "\n".join(lines)


def _paragraph(text):
    if text.startswith("\b"):  # Click's mark for lines that it must not wrap.
        return f"```sh\n{inspect.cleandoc(text[1:])}\n```"
    return _prose(text)


def _prose(text):
    """Escapes what Markdown would take for emphasis or a tag, outside code."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    return "".join(it if it.startswith("`") else re.sub(r"([*<$])", r"\\\1", it) for it in pieces)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
