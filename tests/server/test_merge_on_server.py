from tests.server.test_device import admit
from tests.support import Agent
from tests.web.reading import linked
from tests.web.shown_forms import form_on

RULE = "Always give every request a timeout."


def test_a_merge_on_the_server_reaches_a_clone_with_both_reaches(team, repo):
    repo.commit()
    team.join(repo)
    ids = [admit(team, RULE, paths=[folder], rationale=f"It hung in {folder}.") for folder in ("src", "lib")]
    repo.run("team", "pull")
    browser = team.browser()
    [finding] = linked(browser.get("/health?flag=duplicate"), "/health/finding")
    form = form_on(browser, f"/health/finding?id={finding}", "/health/finding", choice="merge")

    assert browser.post("/health/finding", data=form).status_code == 303

    repo.run("team", "pull")
    [gone] = set(ids) - {form["into"]}
    for folder in ("src", "lib"):
        told = Agent(repo, folder).read(f"{folder}/a.py")
        assert RULE in told and "hung in src" in told and "hung in lib" in told and gone not in told
