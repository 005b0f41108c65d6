"""Explains hardwon's own words beside the output that uses them."""

from __future__ import annotations

import click

from hardwon.cli.terminal.layout import style
from hardwon.core.glossary import meanings_for


def explained(*lines: str) -> list[str]:
    """The lines, and then one more if they use such a word."""
    meanings = " ".join(meanings_for("\n".join(map(click.unstyle, lines))))
    return [*lines, style(meanings, dim=True)] if meanings else list(lines)
