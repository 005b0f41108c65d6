"""`demo`."""

from __future__ import annotations

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from hardwon.cli.demo.script import Story
from hardwon.cli.demo.shop import HARDWON, Shop
from hardwon.cli.terminal.console import Console, with_console
from hardwon.cli.terminal.layout import indented, style
from hardwon.cli.ui import no_browser_option, open_browser
from hardwon.core.errors import HardwonError

_PLAY_HISTORY = "import sys; from hardwon.cli.demo.history import play_history; play_history(sys.argv[1])"


@click.command("demo")
@click.option("--keep", is_flag=True, help="Keep the scratch repository, and say where it is.")
@click.option("--ui", is_flag=True, help="Then play a few more attempts, and open the pages on them.")
@no_browser_option
@with_console
def demo_command(console: Console, keep: bool, ui: bool, no_browser: bool) -> None:
    """Run the whole loop in a made-up scratch repository: rules, guards, their breaks, a refusal, the report."""
    folder = Path(tempfile.mkdtemp(prefix="hardwon-demo-")).resolve()
    shop = Shop(folder)
    story, steps = Story(shop), []
    console.say(
        "This scratch repository and its transcripts are made up. The commands and the hook really run."
    )
    try:
        for number, step in enumerate(story.steps(), 1):
            command = [f"   $ {step.command}"] if step.command else []
            output = [each for each in indented(step.output, 3) if each]
            console.say("", style(f"{number}. {step.story}", bold=True), *command, *output)
            steps.append(asdict(step))
        repository = str(shop.root) if keep else None
        result = {"made_up": True, "lesson": story.lesson, "steps": steps, "repository": repository}
        if ui:
            console.say("", "Playing more scripted attempts and made-up cases for the pages…")
            with console.working("Playing"):
                shop.run(sys.executable, "-c", _PLAY_HISTORY, str(folder))
            _serve(console, shop, result, browser=not no_browser)
    finally:
        if keep:
            console.say("", f"The repository is kept in {shop.root}.")
        else:
            shutil.rmtree(folder, ignore_errors=True)
    console.say("", "Try it on your own rules: hardwon learn --rules --dry-run")
    if not ui:
        console.result(result)


def _serve(console: Console, shop: Shop, result: dict[str, Any], *, browser: bool) -> None:
    """In the demo's own environment, so its pages can write, and see nothing of the user's."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # The server must not outlive its folder.
    argv = [*HARDWON, "ui", "--no-browser", "--json"]
    with subprocess.Popen(argv, cwd=shop.root, env=shop.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = _link_in(server.stdout or ())
            console.say(f"Open {link}", "The link works once. Ctrl-C stops the server.")
            console.result(result | {"url": link})
            if browser:
                open_browser(link)
            with suppress(KeyboardInterrupt):
                server.wait()
        finally:
            server.terminate()


def _link_in(lines: Iterable[str]) -> str:
    printed = ""
    for each in lines:
        printed += each
        with suppress(ValueError, KeyError):
            return str(json.loads(printed)["url"])
    raise HardwonError(f"The demo's pages did not start. {printed}".strip(), "Run it again with --keep.")
