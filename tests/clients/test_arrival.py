"""`exposed` and `used`, from the transcripts that the real clients write."""

from hardwon.agents.transcripts import typed_prompts
from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from tests.clients.harness import Call, Child, Compact, Read, Say, Write, only, script

GUARD = ("--guard-regex", r"sleep\(", "--bad", "sleep(1)", "--good", "wait()", "--mode", "block")


def steps_of(repo, attempt=None):
    shown = repo.json("receipt", "show", *([attempt] if attempt else []))
    return shown, {each["lesson"]: each for each in shown["lessons"]}


def used(lessons):
    return {id for id, each in lessons.items() if each["used"]["at"]}


def test_each_attempts_own_transcript_shows_what_arrived_and_what_it_cited(client, repo):
    repo.write("src/app.py", "limit = 7\n")
    repo.write("web/page.js", "let a\n")
    everywhere = repo.admit("Keep commits small.", "--severity", "must")
    on_path = repo.admit("Write a < b && c > d, never <b>&amp;</b>.", "--path", "src")
    childs = repo.admit("Escape every page.", "--path", "web")
    guarded = repo.admit("Never poll by sleeping.", "--path", "jobs", *GUARD)
    repo.run("init", "--agent", client.name)
    child = Child([Read("web/page.js"), Say(f"I kept to [{childs}].")])
    steps = [Read("src/app.py"), Write("jobs/a.py", "sleep(1)\n"), child, Say(f"I followed {on_path}.")]

    run = client.run(repo, "Tidy the project", steps)

    shown, parent = steps_of(repo)
    assert (shown["agent"], shown["parent"]) == (client.name, None)
    assert shown["model"] and (shown["agent_version"] or client.name == "gemini")
    for id in (on_path, guarded):
        assert parent[id]["installed"]["at"] < parent[id]["delivered"]["at"], parent[id]
        assert parent[id]["delivered"]["at"] <= (parent[id]["exposed"]["at"] or ""), parent[id]
    assert "Keep commits small" in run.first
    if client.name == "copilot":
        assert "stores no context" in parent[everywhere]["exposed"]["reason"]
    else:
        assert parent[everywhere]["exposed"]["at"]
    assert childs in run.after(child)
    assert childs not in parent
    assert used(parent) == {on_path}
    assert parent[guarded]["used"]["reason"] == "not cited"
    with open_ledger(find_layout(repo.root)) as ledger:
        assert typed_prompts(ledger.attempt(shown["attempt"])) == ["Tidy the project"]
    if client.name == "gemini":
        assert shown["children"] == []
        assert "nobody" in repo.run("receipt", "list", "--lesson", childs).stdout
    else:
        (child_id,) = shown["children"]
        about_child, own = steps_of(repo, child_id)
        assert about_child["model"] and own[childs]["exposed"]["at"]
        assert used(own) == {childs}


@only("codex", "opencode")
def test_a_summary_that_repeats_an_id_is_no_citation(client, repo, monkeypatch):
    lesson = repo.admit("Keep commits small.")
    repo.run("init", "--agent", client.name)
    monkeypatch.setattr(script, "SUMMARY", f"<summary>I was told [{lesson}].</summary>")
    run = client.run(repo, "Look around", [Compact(), Say("Done.")])
    assert "I was told" in str(run.last.body)
    assert used(steps_of(repo)[1]) == set()


@only("claude-code")
def test_a_forked_child_is_not_credited_with_its_parents_words(client, repo, monkeypatch):
    lesson = repo.admit("Keep commits small.")
    repo.run("init", "--agent", client.name)
    client.run(repo, "Look around", [Say(f"I keep to [{lesson}].")])
    plain = client.call

    def forking(step):
        call = plain(step)
        more = {"subagent_type": "fork"} if isinstance(step, Child) else None
        return Call(call.tool, call.arguments | more, call.namespace) if more else call

    monkeypatch.setattr(client, "call", forking)
    run = client.run(
        repo,
        "Go on",
        [Child([Say("Nothing to report.")])],
        resume=True,
        env={"CLAUDE_CODE_FORK_SUBAGENT": "1"},
    )

    assert "I keep to" in str(run.children[0].first.body)
    shown, parent = steps_of(repo)
    assert used(parent) == {lesson}
    assert used(steps_of(repo, shown["children"][0])[1]) == set()
