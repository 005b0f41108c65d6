"""A program that follows the docs keeps working."""

import os
from pathlib import Path

import click

from hardwon.server.app import create_app as server_app
from hardwon.server.settings import Settings
from hardwon.web.app import create_app as ui_app
from tests.release import surface, tour
from tests.team_support import Team, running

SNAPSHOT = Path(__file__).with_name("surface.txt")
ADDING = bool(os.environ.get("ADD_TO_SURFACE"))


def test_all_that_is_promised_is_still_there_and_in_the_manual(repo, tmp_path, monkeypatch):
    run = tour.Tour(repo)
    tour.alone(run, monkeypatch)
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        tour.leaving(run, team, *tour.as_a_team(run, team))
        routes = [
            *surface.route_lines("server", server_app(node)),
            *surface.route_lines("ui", ui_app(None, None)),
        ]
    shown = {*surface.command_lines(), *surface.json_lines(run.answers), *surface.mcp_lines(), *routes}
    shown.update(surface.python_lines())
    promised = set(SNAPSHOT.read_text().splitlines())

    runnable = {name for name, it in surface.commands() if not isinstance(it, click.Group)}
    assert runnable - run.answers.keys() == {"mcp"}, "Add the new command to the tour."
    assert sorted(surface.listed_json_lines() - shown) == [], (
        "docs/formats.md has these, but no answer of the tour."
    )
    assert sorted(promised - shown) == [], "These are promised, but gone from the product or from the manual."
    if ADDING:
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(shown)))
    else:
        assert sorted(shown - promised) == [], (
            "The manual now shows these. Set ADD_TO_SURFACE=1 to list them."
        )
