"""A decision on a server covers the card that was read, and a rejection there can be undone."""

from hardwon.sync.instructions.pieces import key_of
from tests.web.front_pages import status_of
from tests.web.test_decision_effects import RULE, name_a_piece


def push(repo):
    repo.commit()
    repo.run("team", "push")


def test_a_push_that_names_a_piece_refuses_the_decision_and_shows_the_piece(team, repo):
    repo.write("AGENTS.md", f"# Logging\n\n- {RULE}\n")
    id = repo.json("add", "Keep totals in cents.")["id"]
    push(team.join(repo))
    member, queue = team.api(), f"/api/team/projects/{team.project}/queue"

    def admit(item):
        return member.post(
            f"{queue}/decide", json={"id": id, "version": item["version"], "decision": "admit"}
        )

    (read,) = member.get(queue).json()["items"]
    name_a_piece(repo, id, key_of(RULE, ()))
    push(repo)

    assert admit(read).status_code == 409
    (now,) = member.get(queue).json()["items"]
    assert now["replaces"] == [{"lesson": id, "path": "AGENTS.md", "text": RULE}]
    assert admit(now).status_code == 200


def test_an_undone_rejection_reaches_a_clone_that_had_pulled_it(team, repo):
    id = repo.json("add", "Keep totals in cents.")["id"]
    push(team.join(repo))
    team.decide(id, "reject", "By mistake.")
    repo.run("team", "pull")
    assert status_of(repo, id) == "rejected"

    assert team.browser().post("/inbox/undo", data={"id": id}).status_code == 303
    repo.run("team", "pull")
    assert status_of(repo, id) == "proposed"

    team.decide(id)
    repo.run("team", "pull")
    assert status_of(repo, id) == "admitted"
