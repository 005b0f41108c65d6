"""`learn`: its options, and which source's module runs."""

from __future__ import annotations

from typing import Any

import click

from hardwon.agents import confined, registry
from hardwon.cli.learn_by_model import Asked
from hardwon.cli.learn_fix import learn_from_fix
from hardwon.cli.learn_fixes import learn_from_fixes
from hardwon.cli.learn_rules import learn_from_rules
from hardwon.cli.learn_scan import learn_from_history
from hardwon.cli.lessons.authoring import guard_fields, guard_options
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.options import Number
from hardwon.core.errors import HardwonError
from hardwon.learn import scan
from hardwon.learn.by_model.drafters import ENDPOINT, SECONDS
from hardwon.learn.fix_range import is_range


@click.command("learn")
@click.argument("commit", required=False)
@click.option("--dry-run", is_flag=True, help="Show what would be proposed, and write nothing.")
@click.option("--pick", type=Number(), help="Of the guards or messages that it offers, take this one.")
@click.option("--no-replay", is_flag=True, help="Do not try the guard on past commits.")
@click.option("--text", metavar="TEXT", help="The lesson's words. Default: drafted from the commit.")
@click.option("--path", "paths", multiple=True, metavar="GLOB", help="Where it applies.")
@guard_options
@click.option("--rules", is_flag=True, help="Instead, draft guards from the rules in instruction files.")
@click.option("--transcripts", is_flag=True, help="Instead, learn from what people told agents here.")
@click.option(
    "--reviews",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Instead, learn from review comments on merged pull requests: through `gh`, or from FILE.",
)
@click.option("--brief", is_flag=True, help="Print the task, for any model to draft from.")
@click.option(
    "--agent",
    type=click.Choice([*registry.NAMES, ENDPOINT]),
    metavar="NAME",
    help=f"Have {', '.join(confined.NAMES)} or `{ENDPOINT}` (your model.url) do the drafting.",
)
@click.option(
    "--timeout",
    type=Number(86_400),
    help=f"With --agent: allow N seconds for a batch. Default: {SECONDS}.",
)
@click.option("--scan", "scanning", is_flag=True, help="Instead, look for edits that were made repeatedly.")
@click.option("--limit", type=Number(50), help=f"With --scan: propose at most N. Default: {scan.LIMIT}.")
@click.option(
    "--commits", type=Number(10**8), help=f"With --scan: read the newest N. Default: {scan.COMMITS:,}."
)
@with_console
def learn_command(
    console: Console,
    commit: str | None,
    dry_run: bool,
    no_replay: bool,
    rules: bool,
    transcripts: bool,
    reviews: str | None,
    brief: bool,
    agent: str | None,
    timeout: int | None,
    scanning: bool,
    limit: int | None,
    commits: int | None,
    **options: Any,
) -> None:
    """Draft a lesson and a guard from the commit that fixed a mistake, and prove the guard on it.

    COMMIT may be a range, of which the fixes are taken.

    \b
    hardwon learn HEAD
    hardwon learn HEAD --guard-regex 'verify=False' --text "Never switch off TLS checks."
    hardwon learn v1.2..HEAD --agent claude-code
    hardwon learn --scan
    hardwon learn --rules
    hardwon learn --rules --agent claude-code
    hardwon learn --transcripts --agent claude-code
    hardwon learn --reviews --brief
    """
    guard = guard_fields(options)
    asked = Asked(dry_run, brief, agent, timeout)
    sources = {
        "a commit": commit is not None,
        "--rules": rules,
        "--transcripts": transcripts,
        "--reviews": reviews is not None,
        "--scan": scanning,
    }
    source = _only_source([name for name, is_given in sources.items() if is_given])
    _check_model_options(asked, scanning=scanning)
    if (limit or commits) and not scanning:
        raise HardwonError("--limit and --commits belong to --scan.", "Leave them out.")
    if commit is not None and is_range(commit):
        source = "A range"
    elif commit is not None and asked.wants_a_model:
        source = "A model's draft"
    picked = (options.pop("pick"), options.pop("text")) if transcripts else (None, None)
    if transcripts and (guard or any(options.values())):
        raise HardwonError("--transcripts takes no guard or path.", "Leave them out.")
    if source != "a commit" and (guard or any(options.values())):
        raise HardwonError(f"{source} takes no guard, text, path or pick.", "Leave them out.")

    if commit is not None and source == "a commit":
        learn_from_fix(console, commit, dry_run=dry_run, guard=guard, no_replay=no_replay, **options)
    elif commit is not None:
        learn_from_fixes(console, commit, asked)
    elif rules:
        learn_from_rules(console, asked)
    elif transcripts:
        from hardwon.cli.learn_transcripts import learn_from_transcripts

        learn_from_transcripts(console, asked, *picked)
    elif reviews is not None:
        from hardwon.cli.learn_reviews import learn_from_reviews

        learn_from_reviews(console, reviews or None, asked)
    else:
        learn_from_history(console, limit or scan.LIMIT, commits or scan.COMMITS, dry_run)


def _only_source(given: list[str]) -> str:
    if not given:
        raise HardwonError(
            "No commit was given.",
            "Run `hardwon learn COMMIT`, or give --rules, --transcripts, --reviews or --scan.",
        )
    if given[1:]:
        raise HardwonError(f"It learns from one source, and got {' and '.join(given)}.", "Give one of them.")
    return given[0]


def _check_model_options(asked: Asked, *, scanning: bool) -> None:
    if asked.brief and asked.agent:
        raise HardwonError("--brief prints the task, and --agent sends it.", "Give one of them.")
    if asked.timeout and not asked.agent:
        raise HardwonError("--timeout belongs to --agent.", "Leave it out.")
    if asked.wants_a_model and scanning:
        raise HardwonError("--scan uses no model.", "Leave out --brief and --agent.")
