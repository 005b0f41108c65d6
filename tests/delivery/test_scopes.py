import pytest

from tests.lessons.skill_support import left_out, publish, told, with_org
from tests.support import IN_AN_AGENT, Agent

RELEASE = ("--workflow", "release")


def test_the_closest_of_one_name_wins(repo):
    with_org(repo)
    farther = {}
    for scope in ("org", "repo", "workflow", "user"):
        id = publish(
            repo, "ship", f"As {scope} does.", "--scope", scope, *(RELEASE if scope == "workflow" else ())
        )
        assert f"As {scope} does." in told(repo, *RELEASE)
        assert left_out(repo, *RELEASE) == farther
        farther[id] = "shadowed"


def test_the_environment_names_the_workflow(repo):
    id = publish(repo, "ship", "Sign the tag.", *RELEASE)
    assert left_out(repo) == {id: "other workflow"}
    assert "Sign the tag." in Agent(repo).start(env={"HARDWON_WORKFLOW": "release"})


@pytest.mark.parametrize(
    "where", [("--scope", "repo"), ("--scope", "user"), ("--scope", "workflow", *RELEASE)]
)
def test_a_closer_switch_removes_a_farther_skill_until_it_is_taken_away(repo, where):
    with_org(repo)
    id = publish(repo, "ship", "Sign the tag.", "--scope", "org")
    for _ in range(2):
        repo.run("skill", "off", "ship", *where)
        repo.run("skill", "off", "ship", *where)
        assert told(repo, *RELEASE) == ""
        assert left_out(repo, *RELEASE)[id] == "off"
        assert ("Sign the tag." in told(repo)) == ("workflow" in where)
        repo.run("skill", "on", "ship", *where)
        assert "Sign the tag." in told(repo, *RELEASE)
    assert [it["id"] for it in repo.json("skill", "list")["skills"]] == [id]


def test_a_users_switch_leaves_the_repository_alone(repo):
    publish(repo, "ship")
    before = repo.snapshot()
    repo.run("skill", "off", "ship", "--scope", "user")
    repo.run("skill", "on", "ship")
    assert repo.snapshot() == before
    assert "Tag, then push." in told(repo)


def test_an_agents_switch_waits_for_a_person(repo):
    publish(repo, "ship")
    repo.run("skill", "off", "ship", "--scope", "user", env=IN_AN_AGENT, status=2)
    assert "Tag, then push." in told(repo)
    (waiting,) = repo.json("review")["items"]
    repo.run("review", "admit", waiting["id"])
    assert told(repo) == ""


def test_nothing_shadows_a_required_skill(repo):
    with_org(repo)
    publish(repo, "ship", "As the org does.", "--scope", "org", "--required")
    mine = publish(repo, "ship", "As I like.", "--scope", "user")
    assert "As the org does." in told(repo)
    assert left_out(repo) == {mine: "shadowed"}
    repo.run("skill", "new", "ship", "--text", "As we like.", "--required", status=2)
