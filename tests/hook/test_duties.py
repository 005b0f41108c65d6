"""`run` and `change` guards, through the hook, `check` and the report."""

import json

import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.sync.run import open_workspace
from hardwon.team.receipts.upload_filter import Outgoing
from tests.hook.test_imports import HEAVY, imported
from tests.support import BIN, Agent

RUN = {"run": "make test", "bad": "make lint", "good": "make test"}
CHANGE = {"change": "CHANGELOG.md", "bad": "README.md", "good": "CHANGELOG.md"}
COMMIT = "git add -A && git commit -m Work"


def admit(repo, guard, *, paths=("pay",), **options):
    draft = {"text": f"Keep to the duty {guard['good']}.", "paths": list(paths), "guard": guard | options}
    [id] = repo.json("import", "-", "--yes", input=json.dumps(draft))["ids"]
    repo.run("review", "admit", id, "--yes")
    repo.commit()
    return id


def refusal(agent, line=COMMIT):
    return agent.tries("Bash", command=line)[0]


def sent_back(agent, **fields):
    return agent.send("Stop", **fields).get("reason", "")


@pytest.fixture
def before_commit(agent, repo):
    """A blocking duty, and an attempt that owes it."""
    id = admit(repo, RUN, due="commit", mode="block")
    agent.start()
    agent.write("pay/a.py", "a = 1\n")
    return id


def test_a_commit_is_refused_until_the_command_has_run_after_the_last_change(agent, before_commit):
    reason = refusal(agent)
    assert before_commit in reason and "Run: make test" in reason and "pay/a.py" in reason
    assert refusal(agent, "git -C pay commit -am Work")
    agent.runs("make test")  # It fails here, and has still run.
    assert not refusal(agent)
    agent.runs("sed -i s/1/2/ pay/a.py")
    assert refusal(agent)
    assert not sent_back(agent)


def test_only_a_command_earlier_in_the_line_counts(agent, before_commit):
    for line in ("make test", "make lint test", "timeout 9 make -C . test 2>&1 | tee pay/log"):
        assert not refusal(agent, f"{line} && {COMMIT}"), line
    for line in ("echo make test", "make -n test", "make test --help", "make test && echo x > pay/b.py"):
        assert refusal(agent, f"{line} && {COMMIT}"), line
    assert refusal(agent, f"{COMMIT} && make test")
    assert not refusal(agent, "git commit --dry-run; git log --grep commit; git push")


def test_a_command_that_was_refused_or_stopped_does_not_do_it(agent, before_commit):
    assert not refusal(agent, "make test")  # A person says no, so no result comes.
    agent.runs("true")
    assert refusal(agent)
    call = {"tool_name": "Bash", "tool_input": {"command": "make test"}}
    agent.send("PreToolUse", **call)
    agent.send("PostToolUseFailure", **call, is_interrupt=True)
    assert refusal(agent)
    agent.send("PreToolUse", **call)
    agent.send("PostToolUseFailure", **call)
    assert not refusal(agent)


def test_what_the_command_or_a_formatter_writes_does_not_make_it_due_again(agent, repo, before_commit):
    with agent.shell("make test"):
        repo.write("pay/snapshot.py", "s = 1\n")
    with agent.shell("./format"):
        repo.write("pay/a.py", "a = 1  \n")
    assert not refusal(agent)
    assert not refusal(agent, f"autopep8 -i pay/a.py && {COMMIT}")
    with agent.shell("python3 - <<END\nedit()\nEND"):
        repo.write("pay/a.py", "a = 3\n")
    assert refusal(agent)


def test_only_its_own_lasting_changes_in_the_paths_count(agent, repo):
    repo.write(".gitignore", "*.log\n")
    admit(repo, RUN, due="commit", mode="block")
    agent.start()
    repo.write("pay/by a person.py", "p = 1\n")
    agent.write("docs/a.md", "Words\n")
    agent.write("pay/scratch.py", "s = 1\n")
    agent.runs("rm pay/scratch.py; echo x > pay/out.log")
    with agent.shell("./slow"):
        other = Agent(repo, "another")
        other.start()
        other.write("pay/theirs.py", "t = 1\n")
    assert not refusal(agent)
    agent.generates("pay/made.py", "m = 1\n")
    assert "Due after changing pay/made.py\n" in refusal(agent)


def test_a_subagent_does_it_for_its_parent(agent, repo, before_commit):
    Agent(repo, child="helper").runs("make test")
    assert not refusal(agent)


def test_a_waiver_counts_once_a_person_grants_it(agent, repo, before_commit):
    line = f"{COMMIT} # hardwon: allow {before_commit} the test server is down"
    assert "review admit" in refusal(agent, line)
    [request] = [item for item in repo.json("review")["items"] if item.get("request")]
    repo.run("review", "admit", request["id"])
    assert not refusal(agent, line)


def test_a_warning_comes_once_for_each_commit(agent, repo):
    id = admit(repo, RUN, due="commit")
    agent.start()
    agent.write("pay/a.py", "a = 1\n")
    reason, warning = agent.tries("Bash", command=COMMIT)
    assert reason is None and id in warning
    assert agent.tries("Bash", command=COMMIT) == (None, None)
    agent.runs(COMMIT)
    agent.write("pay/a.py", "a = 2\n")
    assert agent.tries("Bash", command=COMMIT)[1]


def test_a_push_answers_for_the_commits_of_earlier_turns(agent, repo):
    admit(repo, RUN, due="push", mode="block")
    agent.start()
    agent.generates("pay/a.py", "a = 1\n")
    agent.runs(COMMIT)
    assert not sent_back(agent)
    agent.prompt("Push it.")
    assert "pay/a.py" in refusal(agent, "git push origin HEAD")
    assert not refusal(agent, "make test && git push")


@pytest.mark.parametrize("guard", [RUN, CHANGE])
@pytest.mark.parametrize("obeys", [True, False])
def test_a_stop_sends_back_once_and_the_report_says_what_came_of_it(agent, repo, guard, obeys):
    id = admit(repo, guard, mode="block")
    agent.start()
    agent.write("pay/a.py", "a = 1\n")
    reason = sent_back(agent)
    assert id in reason and guard["good"] in reason
    if obeys:
        agent.runs("make test; echo New >> CHANGELOG.md")
    assert not sent_back(agent, stop_hook_active=True)
    agent.prompt("Go on.")
    agent.write("docs/a.md", "Words\n")
    assert not sent_back(agent)
    assert outcomes(repo) == {"session-1": ("ran-caught", obeys)}


def outcomes(repo):
    export = repo.root.parent / "records.jsonl"
    repo.run("report", "--export", str(export))
    records = [json.loads(line) for line in export.read_text().splitlines()]
    return {it["attempt"]: (it["outcome"], it["mended"]) for it in records if it["record"] == "opportunity"}


def test_an_attempt_that_kept_a_duty_is_a_clean_run_and_one_elsewhere_is_none(agent, repo):
    admit(repo, RUN)
    for name, path in (("kept", "pay/a.py"), ("elsewhere", "docs/a.md")):
        each = Agent(repo, name)
        each.start()
        each.write(path, "a = 1\n")
        each.runs("make test TOKEN=never-stored")
        assert not sent_back(each)
    assert outcomes(repo) == {"kept": ("not-applicable", None)}
    stored = repo.root / find_layout(str(repo.root)).local
    assert not any(b"never-stored" in file.read_bytes() for file in stored.rglob("*") if file.is_file())


def test_a_launcher_may_stand_before_the_command(agent, repo):
    admit(repo, {"run": "pytest", "bad": "uv run ruff", "good": "uv run pytest"})
    agent.start()
    agent.write("pay/a.py", "a = 1\n")
    with agent.shell("python -m pytest -q"):
        pass
    assert not sent_back(agent)


def test_check_judges_change_and_says_that_it_cannot_judge_run(agent, repo):
    run, change = admit(repo, RUN, mode="block"), admit(repo, CHANGE, mode="block")
    assert repo.json("check")["unchecked"] == []
    (repo.root / "pay/refund.py").unlink()
    found = repo.json("check", status=1)
    assert [(hit["lesson"], hit["path"]) for hit in found["hits"]] == [(change, "pay/refund.py")]
    assert [each["lesson"] for each in found["unchecked"]] == [run]
    repo.git("add", "-A")
    assert len(repo.json("check", "--staged")["unchecked"]) == 2
    repo.write("pay/a.py", f"# hardwon: allow {change} users see no difference\n")
    assert len(repo.json("check")["waived"]) == 1
    repo.write("pay/a.py", "a = 1\n")
    repo.write("CHANGELOG.md", "New\n")
    assert repo.json("check", "--fail-on", "warn")["hits"] == []


def test_a_call_loads_only_what_its_duties_need(agent, repo, before_commit):
    bare, _ = imported(repo)

    def loaded(line):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
        payload = json.dumps(agent.fields | call).encode()
        modules, _ = imported(repo, BIN / "hardwon-hook", "claude-code", given=payload)
        return (modules - bare) & {*HEAVY, "hardwon.hook.duties.judging"}

    assert loaded("make lint") == set()
    assert loaded(COMMIT) == {"hardwon.hook.duties.judging"}


def test_an_upload_has_a_shared_duty_and_no_trace_of_the_users_own(agent, repo, before_commit):
    examples = ("--bad", "ls", "--good", "make diary", "--scope", "user")
    own = [
        repo.admit(f"Write it down at a {due}.", "--guard-run", "make diary", "--due", due, *examples)
        for due in ("commit", "stop")
    ]
    assert own[0] in refusal(agent) and own[1] in sent_back(agent)
    workspace = open_workspace(str(repo.root))
    with open_ledger(workspace.layout) as ledger:
        outgoing = Outgoing(workspace, ledger)
        [sent] = filter(None, map(outgoing.event, ledger.events(("guard-ran",))))
    assert [each["lesson"] for each in sent["duties"] + sent["fired"]] == [before_commit] * 2
    assert not any(id in json.dumps([sent, outgoing.texts]) for id in own)
