"""`demo`."""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from hardwon.cli.console import Console, with_console
from hardwon.cli.demo_script import Demo
from hardwon.cli.layout import indented, style


@click.command("demo")
@click.option("--keep", is_flag=True, help="Keep the scratch repository, and say where it is.")
@with_console
def demo_command(console: Console, keep: bool) -> None:
    """Run the whole loop in a made-up scratch repository: fix, learn, admit, blocked repeat, receipts."""
    folder = Path(tempfile.mkdtemp(prefix="hardwon-demo-")).resolve()
    demo, steps = Demo(folder), []
    console.say("This scratch repository and its bug are made up. The commands and the hook really run.")
    try:
        for number, step in enumerate(demo.steps(), 1):
            command = [f"   $ {step.command}"] if step.command else []
            output = [each for each in indented(step.output, 3) if each]
            console.say("", style(f"{number}. {step.story}", bold=True), *command, *output)
            steps.append(asdict(step))
    finally:
        if keep:
            console.say("", f"The repository is kept in {demo.root}.")
        else:
            shutil.rmtree(folder, ignore_errors=True)
    console.say("", "Try it on a fix of your own: hardwon learn COMMIT --dry-run")
    kept = str(demo.root) if keep else None
    console.result({"made_up": True, "lesson": demo.lesson, "steps": steps, "repository": kept})
