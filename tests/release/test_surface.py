"""A program written against a release keeps working in every later one."""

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


def test_nothing_that_was_released_is_gone_and_nothing_is_added_unseen(repo, tmp_path, monkeypatch):
    run = tour.Tour(repo)
    tour.alone(run, monkeypatch)
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        tour.leaving(run, team, *tour.as_a_team(run, team))
        routes = [
            *surface.route_lines("server", server_app(node)),
            *surface.route_lines("ui", ui_app(None, None)),
        ]
    now = {*surface.command_lines(), *surface.json_lines(run.answers), *surface.mcp_lines(), *routes}
    now.update(surface.python_lines())
    released = set(SNAPSHOT.read_text().splitlines())

    runnable = {name for name, it in surface.commands() if not isinstance(it, click.Group)}
    assert runnable - run.answers.keys() == {"mcp"}, "Add the new command to the tour."
    assert sorted(released - now) == [], "These were released, and must stay."
    if ADDING:
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(now)))
    else:
        assert sorted(now - released) == [], "These are new. To promise them for good, set ADD_TO_SURFACE=1."
