"""Options that several commands take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from hardwon.core.lesson import KINDS, STATUSES
from hardwon.core.manifest import SCOPES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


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
