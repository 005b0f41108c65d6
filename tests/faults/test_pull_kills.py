"""A pull that is killed leaves the package, the reviews and the settings all old or all new."""

import pytest

from hardwon.core.actor import Actor
from hardwon.server.settings import Settings
from hardwon.store.layout import find_layout
from hardwon.team.joining import pull
from tests.faults.killing import old_or_new
from tests.faults.test_kills import lessons, restorer
from tests.server.test_device import admit
from tests.team_support import Team, running

pytestmark = pytest.mark.fault


def test_team_pull(repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        repo.commit()  # A new config.toml takes its id from the first commit.
        team.join(repo, share=False)
        for number in range(2):
            admit(team, f"Rule {number} holds.")
        protected = team.browser("admin").post("/profile/protect", data={"glob": "migrations/**"})
        assert protected.status_code == 303

        def work():
            pull(find_layout(str(repo.root)), Actor("member"))

        def look():
            return lessons(repo), repo.json("team", "status")["installed"]["version"], repo.snapshot()

        old_or_new(12, restorer(repo), work, look)
        assert b"migrations/**" in repo.snapshot()[".hardwon/config.toml"]
