"""Options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from hardwon.core.item import SCOPES
from hardwon.core.lesson import KINDS, STATUSES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Number(click.ParamType[int]):
    """As click's IntRange, without its algebra in the help and in errors."""

    name = "N"

    def __init__(self, most: int = 10**9, *, least: int = 1) -> None:
        self._least, self._most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with suppress(ValueError):
            if self._least <= int(value) <= self._most:
                return int(value)
        raise click.BadParameter(f"it takes a whole number from {self._least} to {self._most:,}.", ctx, param)


def limit_option(default: int | None, most: int = 10**9) -> Decorator:
    about = f"Show at most N. Default: {default or 'all'}."
    return click.option("--limit", type=Number(most), default=default, help=about)


def together(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


# Named as the fields of store.entries.Filters.
filter_options = together(
    click.option(
        "--status", "statuses", multiple=True, type=click.Choice(STATUSES), help="Only this status."
    ),
    click.option(
        "--kind", "kinds", multiple=True, type=click.Choice([*KINDS, "skill"]), help="Only this kind."
    ),
    click.option("--scope", "scopes", multiple=True, type=click.Choice(SCOPES), help="Only this scope."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only with this tag."),
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
format_option = click.option(
    "--format",
    type=click.Choice(["text", "json", "sarif", "github"]),
    default="text",
    help="github is annotations for Actions. Default: text.",
)
