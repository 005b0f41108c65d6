"""`hardwon try`, and the same trial on cards and in `learn`."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hardwon.agents.transcripts.calls import calls
from hardwon.agents.transcripts.passage import Source
from hardwon.learn.trial import try_lines
from hardwon.learn.trial.records import Limits
from hardwon.store.layout import find_layout

TIMEOUT = {
    "ast": "requests.get($URL)",
    "language": "python",
    "bad": "requests.get(url)",
    "good": "requests.get(url, timeout=5)",
}
PIP = {"command": "pip install", "bad": "pip install x", "good": "uv add x"}
FORMAT = {"run": "make fmt", "due": "commit", "bad": "make test", "good": "make fmt"}
LOCK = {"path": "*.lock", "bad": "uv.lock", "good": "app.py"}
CHANGELOG = {"change": "CHANGELOG.md", "bad": "README.md", "good": "CHANGELOG.md"}


def draft(guard, **fields):
    return json.dumps({"text": "Keep the rule.", "guard": guard, **fields})


def tried(repo, *lines, status=0):
    return repo.json("try", "-", input="\n".join(lines), status=status)["trials"]


def transcript(repo, session, *uses, cwd=None):
    cwd = str(cwd or repo.root)
    folder = Path.home() / ".claude/projects" / re.sub(r"\W|_", "-", cwd)
    folder.mkdir(parents=True, exist_ok=True)
    blocks = ({"type": "tool_use", "name": name, "input": given} for name, given in uses)
    records = ({"type": "assistant", "cwd": cwd, "message": {"content": [block]}} for block in blocks)
    (folder / f"{session}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def bash(line):
    return "Bash", {"command": line}


def edit(path, old="a", new="b"):
    return "Edit", {"file_path": path, "old_string": old, "new_string": new}


def test_each_line_is_answered_and_nothing_is_written(repo):
    repo.write("app.py", "x = 1\n")
    before = sorted(repo.root.rglob("*"))
    lines = ['{"text": "\\d"}', "", "[1]", '{"rule": "k", "declined": "Taste."}', draft({"regex": "("})]
    lines += [draft(TIMEOUT, also_bad=[1]), draft({"test": "tests/test_a.py"}), draft(TIMEOUT), "[" * 100_000]
    trials = tried(repo, *lines, status=1)
    assert [trial["line"] for trial in trials] == [1, 3, 4, 5, 6, 7, 8, 9]
    assert [trial["line"] for trial in trials if trial["ok"]] == [4, 7, 8]
    assert all(trial["problem"] for trial in trials if not trial["ok"])
    assert sorted(repo.root.rglob("*")) == before


def test_hits_have_the_whole_match_and_near_misses_the_name(repo):
    repo.write(
        "app.py", "def load():\n    requests.get(\n        url\n    )\n    requests.get(url, verify=ca)\n"
    )
    commit = repo.commit()
    (trial,) = tried(repo, draft(TIMEOUT))
    (hit,) = trial["hits"]
    assert (hit["path"], hit["line"], hit["match"]) == ("app.py", 2, "requests.get(\n        url\n    )")
    assert hit["context"].startswith("def load():")
    assert [miss["line"] for miss in trial["near_misses"]] == [5]
    assert [hit["commit"] for hit in trial["commits"]["hits"]] == [commit]
    assert not trial["noisy"]


def test_a_call_is_found_however_it_is_spaced(repo):
    repo.write("app.py", "requests . get (url)\n(requests\n  .get(url))\n")
    (trial,) = tried(repo, draft(TIMEOUT))
    assert trial["hit_count"] == 2


def test_a_mended_mistake_is_found_in_the_past_alone(repo):
    repo.write("app.py", "requests.get(url)\n")
    repo.commit()
    repo.write("app.py", "requests.get(url, timeout=5)\n")
    repo.commit()
    (trial,) = tried(repo, draft(TIMEOUT))
    assert (trial["hits"], trial["commits"]["applied"], trial["commits"]["fired"]) == ([], 2, 1)
    assert "fires nowhere else" in repo.run("try", "-", input=draft(TIMEOUT)).stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (draft(TIMEOUT | {"ast": "kind: call_expression"}), "nearest valid kind is `call`"),
        (draft(TIMEOUT | {"ast": "kind: lambda"}), "call, attribute, identifier, argument_list"),
        (draft(PIP | {"bad": "echo 'pip install x'"}), "read as: `echo …`"),
        (draft(PIP, also_bad=["sudo pip install y", "pip3 install y"]), "also_bad 2"),
        (draft(PIP, also_good=["python -m pip install y"]), "also_good 1"),
        (draft(PIP, paths=["web"], also_bad=["cd web && pip install y", "pip install y"]), "outside `paths`"),
        (draft(PIP | {"unless": "-e"}, also_bad=["pip install -e ."]), "`unless` excuses"),
        (draft(TIMEOUT, also_good=["requests.get(a.b)"]), "matches `requests.get(a.b)`"),
        (draft(LOCK, also_bad=["uv.toml"]), "also_bad 1"),
        (draft(FORMAT, also_good=["make format"]), "also_good 1"),
    ],
)
def test_a_failure_says_what_to_change(repo, line, said):
    (trial,) = tried(repo, line, status=1)
    assert said in trial["problem"]


def test_a_fix_that_is_not_matched_is_shown_by_its_lines(repo):
    repo.write("app.py", "import requests\nrequests.post(url)\n")
    repo.commit()
    repo.write("app.py", "import requests\nrequests.post(url, timeout=5)\n")
    (trial,) = tried(repo, draft(TIMEOUT, commit=repo.commit()), status=1)
    assert "app.py:2 `requests.post(url)`" in trial["problem"]


def test_further_examples_are_never_stored(repo):
    line = draft(PIP, also_bad=["pip install unstored"], also_good=["uv add unstored"])
    assert tried(repo, line)[0]["ok"]
    assert repo.json("import", "-", input=line)["ids"]
    assert not any(b"unstored" in content for content in repo.snapshot().values())


def test_globs_list_their_files_and_warn_when_they_have_none(repo):
    for path in ("uv.lock", "src/app.py", "CHANGELOG.md"):
        repo.write(path, "1\n")
    repo.commit()
    repo.write("src/app.py", "2\n")
    forgetful = repo.commit()
    lock, duty, *lost = tried(
        repo,
        draft(LOCK),
        draft(CHANGELOG, paths=["src"]),
        draft(FORMAT, paths=["lib"]),
        draft(LOCK | {"path": "gen/**", "bad": "gen/a"}),
        draft(TIMEOUT, paths=["lib"]),
    )
    assert (lock["hits"], duty["hits"]) == ([{"path": "uv.lock"}], [{"path": "src/app.py"}])
    assert not lock["warnings"] and not duty["warnings"]
    assert [hit["commit"] for hit in duty["commits"]["hits"]] == [forgetful]
    assert all("no file" in trial["warnings"][0] for trial in lost)


def test_a_command_guard_is_tried_on_the_scripts(repo):
    repo.write("setup.sh", "pip list\npip install x\necho 'pip install y'\n")
    repo.write("package.json", '{"scripts": {\n  "setup": "pip install z"\n}}\n')
    (trial,) = tried(repo, draft(PIP))
    assert [(hit["path"], hit["line"]) for hit in trial["hits"]] == [("package.json", 2), ("setup.sh", 2)]
    assert [miss["text"] for miss in trial["near_misses"]] == ["pip list"]


def test_transcripts_of_this_repository_are_judged_call_by_call(repo):
    repo.write("src/app.py", "1\n")
    transcript(repo, "careful", edit("src/app.py"), bash("make fmt && git commit -m x"), edit("CHANGELOG.md"))
    hasty = [bash("make fmt"), edit("src/app.py", new="requests.get(u)"), bash("git commit -m x; make fmt")]
    transcript(repo, "hasty", *hasty, bash("pip install x"), bash("echo 1 > uv.lock"))
    transcript(repo, "reader", bash("echo 'pip install x'; git commit"))
    transcript(repo, "neighbour", bash("pip install x"), cwd=f"{repo.root}-old")
    lines = [draft(guard, paths=["src"]) for guard in (TIMEOUT, FORMAT, CHANGELOG)]
    lines.append(draft(FORMAT | {"run": "make lint", "good": "make lint"}, paths=["src"]))
    *trials, lint = tried(repo, draft(PIP), draft(LOCK), *lines)
    assert lint["transcripts"]["fired"] == 2
    for trial in trials:
        assert trial["transcripts"]["read"] == 3
        assert [hit["attempt"] for hit in trial["transcripts"]["hits"]] == ["hasty"]


LS = {"command": "ls"}
STORED_CALLS = {
    "codex": {"payload": {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "ls"}'}},
    "gemini": {"type": "gemini", "toolCalls": [{"id": "1", "name": "run_shell_command", "args": LS}] * 2},
    "copilot": {"type": "tool.execution_start", "data": {"toolName": "bash", "arguments": LS}},
    "cline": {
        "messages": [
            {"content": [{"type": "tool_use", "name": "run_commands", "input": {"commands": ["ls"]}}]}
        ]
    },
}


@pytest.mark.parametrize("agent", [*STORED_CALLS, "opencode"])
def test_the_calls_of_other_clients_are_read(tmp_path, agent):
    path = tmp_path / "transcript"
    if agent == "opencode":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("CREATE TABLE session AS SELECT 's' id, '1.0' version")
            db.execute("CREATE TABLE message AS SELECT 'm' id, '{}' data")
            columns = "'p' id, 'm' message_id, 's' session_id, 1 time_created, 1 time_updated, ? data"
            part = {"type": "tool", "tool": "bash", "state": {"input": LS}}
            db.execute(f"CREATE TABLE part AS SELECT {columns}", [json.dumps(part)])
    else:
        path.write_text(json.dumps(STORED_CALLS[agent]) + "\n")
    assert [call.event.commands for call in calls(Source(agent, str(path), "s", None), "/")] == [["ls"]]


def test_no_secret_is_shown(repo):
    token = "ghp_" + "q7Zr2LmX9vKd4TbW8nHs3JfY6cPa1GeU5oRi"
    body = "MIIEowIBAAKCAQEAq7Zr2LmX9vKd4TbW8nHs3JfY6cPa1GeU5oRiq7Zr2LmX9vKd"
    key = "\n".join(["-----BEGIN RSA PRIVATE" + " KEY-----", *[body] * 6, "-----END RSA PRIVATE KEY-----"])
    repo.write("app.py", f'KEY = """{key}"""\nrequests.get("{token}")\nrequests.get(u, auth="{token}")\n')
    repo.commit()
    transcript(repo, "s", bash(f"pip install https://{token}@example.org/x"), bash(f"pip login {token}"))
    part = {"regex": r"ghp_\w{20}", "bad": "ghp_" + "x" * 20, "good": "ok"}
    trials = tried(repo, draft(TIMEOUT), draft(PIP), draft(part))
    assert trials[0]["hits"] and trials[1]["transcripts"]["hits"] and trials[2]["hits"]
    assert token[4:20] not in json.dumps(trials) and body[:20] not in json.dumps(trials)


def test_a_search_that_a_limit_ends_says_so(repo):
    repo.write("app.py", "requests.get(url)\n")
    repo.commit()
    limits = Limits(tree_seconds=0, history_seconds=0)
    (trial,) = try_lines(find_layout(str(repo.root)), draft(TIMEOUT), limits)
    assert trial.unread and trial.commits.ran_out_of_time and not trial.commits.read


def test_a_noisy_guard_is_marked_in_the_trial_on_its_card_and_in_learn(repo):
    repo.write("app.py", "".join(f"requests.get(url{number})\n" for number in range(25)))
    repo.write("api.py", "requests.get(url)\n")
    repo.commit()
    repo.write("api.py", "requests.get(url, timeout=5)\n")
    fix = repo.commit("Fix the hang")
    (trial,) = tried(repo, draft(TIMEOUT))
    assert (trial["noisy"], trial["hit_count"], len(trial["hits"])) == (True, 25, 20)
    learned = repo.json("learn", fix, "--guard-ast", TIMEOUT["ast"], "--language", "python")

    assert learned["trial"]["noisy"]
    assert "Noisy" in repo.run("show", learned["id"]).stdout
