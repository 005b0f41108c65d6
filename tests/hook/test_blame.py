"""An agent answers for what it did, and only for that."""

import json
import random
import re
import subprocess
import time

import pytest

from hardwon.core.changes import line_hash
from hardwon.hook.turn import baseline, scan
from tests.evidence.histories import BAD, GOOD, hook_in_this_process, outcomes
from tests.hook.test_stop import events
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

FUNCTION = "def fetch(url):\n    answer = requests.get(url)\n    return answer\n"
FILLER = "".join(f"filler_{number} = {number}\n" for number in range(8))


def let_the_clock_tick():
    """Files get their times from a coarse clock. A real hook's own start outlasts its tick."""
    time.sleep(0.011)


def hook(payload, env=None):
    let_the_clock_tick()
    answer = hook_in_this_process(payload)
    let_the_clock_tick()
    return answer


@pytest.fixture(params=["files"])
def agent(repo, request):
    if request.param == "reftable":
        migrate = ["git", "refs", "migrate", "--ref-format=reftable"]
        if subprocess.run(migrate, cwd=repo.root, capture_output=True).returncode:
            pytest.skip("This git has no reftable.")
    repo.run("init", "--agent", "claude-code")
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block", "--path", "src")
    repo.write("src/old.py", FUNCTION)
    repo.write("src/shared.py", FILLER)
    repo.commit()
    repo.hook = hook
    return Agent(repo)


def person(repo, line):
    return subprocess.run(["bash", "-c", line], cwd=repo.root, env=repo.env, capture_output=True, text=True)


def blamed(agent):
    """The places that its stop names."""
    places = re.search(r"Found at: (.*)", agent.send("Stop").get("reason", ""))
    return places[1].split(", ") if places else []


class Story:
    """A person and an agent take turns at git. Each of their mistakes is a line of its own."""

    def __init__(self, agent, seed):
        self.agent, self.repo, self.random = agent, agent.repo, random.Random(seed)
        self.steps = []
        self.own = set()

    def mistake(self, who):
        return f"requests.get({who}_{len(self.steps)})"

    def file(self):
        return self.random.choice(["src/shared.py", "src/old.py", "src/a.py", "src/b.py"])

    def git_line(self):
        branch = self.random.choice(["main", "one", "two"])
        keep_both = "sed -i.bak '/^[<=>|]\\{7\\}/d' src/*.py; rm src/*.bak; git add -A"
        return self.random.choice(
            [
                "git add -A && git commit -m Work",
                "git add -A && git commit -m Work",
                f"git checkout {branch}",
                f"git merge --no-edit {branch} || {{ {keep_both}; git commit --no-edit; }}",
                f"git merge --no-commit {branch} || {{ {keep_both}; }}",
                f"git merge --squash {branch} || {{ {keep_both}; }}",
                f"git cherry-pick {branch} || git cherry-pick --abort",
                f"git rebase {branch} || git rebase --abort",
                f"git checkout {branch} -- src/borrowed.py",
                "git stash -u -- src",
                f"git stash pop || {{ {keep_both}; }}",
            ]
        )

    def person_does(self, line):
        self.steps.append(f"person: {line}")
        person(self.repo, line)

    def agent_does(self, line):
        self.steps.append(f"agent: {line}")
        self.agent.runs(line)

    def person_prepares(self):
        for branch in ("one", "two"):
            self.person_does(f"git checkout -b {branch} main")
            self.person_does(f"echo '{self.mistake('person')}' > src/borrowed.py")
            self.person_does(
                f"echo '{self.mistake('person')}' >> {self.file()}; git add -A; git commit -m Work"
            )
        self.person_does("git checkout main")
        for _ in range(3):
            self.person_does(f"echo '{self.mistake('person')}' >> {self.file()}")
            self.person_does(self.git_line())

    def step(self):
        kind = self.random.choice(["git", "git", "git", "shell", "script", "person", "interrupt"])
        if kind == "git":
            self.agent_does(self.git_line())
        elif kind == "person":
            self.person_does(f"echo '{self.mistake('person')}' >> src/persons.py")
        elif kind == "interrupt":
            self.steps.append("prompt")
            self.agent.prompt("Wait, go on.")
        else:
            line = self.mistake("agent")
            self.own.add(line)
            write = f"echo '{line}' >> {self.file()}"
            self.agent_does(write if kind == "shell" else f'echo "{write}" | cat | "$BASH"')

    def own_lines_left(self):
        search = "git grep -h --untracked requests -- src; git grep -h requests main one two -- src"
        return self.own & set(person(self.repo, search).stdout.splitlines())


@pytest.mark.parametrize(
    ("agent", "seed"),
    [*(("files", seed) for seed in range(8)), ("reftable", 12), ("reftable", 13)],
    indirect=["agent"],
)
def test_whatever_both_do_with_git_it_is_blamed_for_all_of_its_own_and_nothing_else(agent, repo, seed):
    story = Story(agent, seed)
    story.person_prepares()
    agent.start()
    for _ in range(16):
        story.step()
    agent.send("Stop")
    standing = {hash for _, _, hash in events(repo, "scan")[-1].get("standing", ())}
    assert standing == set(map(line_hash, story.own_lines_left())), "\n".join(story.steps)


@pytest.mark.parametrize("agent", ["files", "reftable"], indirect=True)
def test_what_it_pulls_is_not_its_own_and_what_it_pushes_is(agent, repo, tmp_path):
    mate = tmp_path / "mate"
    repo.git("clone", "-c", "user.name=Mate", "-c", "user.email=mate@example.org", ".", str(mate))
    repo.git("remote", "add", "origin", str(mate))
    agent.start()
    agent.runs("true")
    (mate / "src/mate.py").write_text(BAD)
    person(repo, f"cd {mate} && git add -A && git commit -m Theirs")
    agent.runs("git pull origin main")
    agent.generates("src/own.py", BAD)
    agent.runs("git add -A && git commit -m Own && git push origin main:own && git fetch")
    assert blamed(agent) == ["src/own.py:1"]


def test_its_commit_is_found_where_git_keeps_no_reflog(agent, repo):
    person(repo, "git config core.logAllRefUpdates false && rm -r .git/logs")
    agent.start()
    agent.runs(f"echo '{BAD}' > src/own.py && git add -A && git commit -m Own")
    assert blamed(agent) == ["src/own.py:1"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [("git revert --no-edit HEAD", []), ("sed -i.b 's/, timeout=5//' src/*.py", ["src/old.py:2"])],
)
def test_a_mended_line_is_its_own_if_it_types_it_again(agent, repo, line, expected):
    repo.git("branch", "stale")
    repo.write("src/old.py", FUNCTION.replace("(url)\n", "(url, timeout=5)\n"))
    repo.commit()
    agent.start()
    agent.runs("make")
    agent.runs(line)
    agent.runs("git stash && git stash pop")
    agent.runs("git commit -am Again")
    assert blamed(agent) == expected


def test_after_an_interrupt_each_keeps_their_own_line_of_one_file(agent, repo):
    agent.start()
    agent.runs("echo 'requests.get(own)' >> src/shared.py")
    agent.tries("Bash", command="make")  # The person refuses this one, so it never returns.
    person(repo, "echo 'requests.get(persons)' | tee -a src/shared.py src/persons.py")
    agent.prompt("Format it all.")
    agent.generates("src/persons.py", "requests.get( persons )\n")
    assert blamed(agent) == ["src/shared.py:9"]


def test_a_long_call_does_not_answer_for_what_another_agent_wrote_meanwhile(agent, repo):
    other = Agent(repo, "other")
    agent.start()
    other.start()
    with agent.shell("make test"):
        other.runs(f"echo '{BAD}' > src/new.py")
    assert (blamed(agent), blamed(other)) == ([], ["src/new.py:1"])


def test_a_job_that_outlives_its_call_is_still_its_own(agent, repo):
    agent.start()
    agent.runs("true &")
    repo.write("src/new.py", BAD)
    assert blamed(agent) == ["src/new.py:1"]


def test_writes_from_a_parent_folder_are_found_turn_after_turn(agent, repo):
    agent.fields["cwd"] = str(repo.root.parent)
    for name in ("first", "second"):
        repo.write(f"src/persons_{name}.py", BAD)
        agent.prompt("Go on.")
        agent.runs(f"cd project && echo '{BAD}' > src/{name}.py")
        assert blamed(agent) == [f"src/{name}.py:1"]
        agent.send("Stop", stop_hook_active=True)


def test_a_stop_in_another_worktree_judges_its_work_in_both(agent, repo, tmp_path):
    other = tmp_path / "other"
    repo.git("worktree", "add", "-b", "mate", str(other))
    (other / "src/persons.py").write_text(BAD)
    agent.start()
    agent.generates("src/here.py", BAD)
    agent.runs(f"cd {other} && echo '{BAD}' > src/there.py")
    agent.fields["cwd"] = str(other)
    reason = agent.send("Stop")["reason"]
    assert sorted(re.findall(r"src/\w+\.py", reason)) == ["src/here.py", "src/there.py"]


@pytest.mark.parametrize("committed", [True, False], ids=["committed", "uncommitted"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sed -i.b s/url/address/ src/old.py", []),
        ("printf 'def fetch(url):\\n    answer = requests.get(\\n        url,\\n    )\\n' > src/old.py", []),
        ("cat src/old.py >> src/shared.py; echo > src/old.py", []),
        ("sed s/url/address/ src/old.py > src/new.py; rm src/old.py", []),
        ("mkdir src/deep; mv src/old.py src/deep/one.py; mv src/shared.py src/deep/two.py", []),
        ("sed -i.b 's/get(url)/get(\\n        url,  # Why.\\n    )/' src/old.py", []),
        ("sed s/url/address/ src/old.py >> src/shared.py; echo 'kept = 1' > src/old.py", []),
        ("sed s/url/link/ src/old.py > src/new.py; sed -i.b s/requests/pool/ src/old.py", ["src/new.py:2"]),
        ("cp src/old.py src/new.py", ["src/new.py:2"]),
        ("cp src/old.py src/one.py; mv src/old.py src/two.py", ["src/two.py:2"]),
        ("echo 'requests.get(more)' >> src/old.py", ["src/old.py:4"]),
        ("echo > src/old.py; echo 'other = requests.get(link)' > src/new.py", ["src/new.py:1"]),
    ],
)
def test_refactoring_is_no_new_mistake_but_a_copy_is(agent, repo, line, expected, committed):
    if not committed:
        person(repo, "git rm --cached src/old.py && git commit -m Untrack")
    agent.start()
    agent.runs(line)
    assert blamed(agent) == expected
    if committed:
        for options in ((), ("--staged",), ("--base", "HEAD")):
            hits = repo.json("check", *options, status=len(expected))["hits"]
            assert [f"{hit['path']}:{hit['line']}" for hit in hits] == expected
            repo.git("add", "-A")


@pytest.mark.parametrize("committed", [True, False], ids=["committed", "uncommitted"])
@pytest.mark.parametrize("steps", ["add remove", "remove add", "rm add", "add rm", "remove back", "add"])
def test_edits_may_move_a_function_in_either_order(agent, repo, steps, committed):
    if not committed:
        person(repo, "git rm --cached src/old.py && git commit -m Untrack")
    play = {
        "add": lambda: agent.write("src/shared.py", FILLER + FUNCTION),
        "remove": lambda: agent.write("src/old.py", "\n"),
        "back": lambda: agent.write("src/old.py", FILLER + FUNCTION),
        "rm": lambda: agent.runs("rm src/old.py"),
    }
    agent.start()
    assert not any(play[step]() for step in steps.split())
    assert blamed(agent) == (["src/shared.py:10"] if steps == "add" else [])


@pytest.mark.parametrize("brings", ["git stash pop", "git merge --squash mate && git commit -m Squash"])
@pytest.mark.parametrize("how", ["edit", "shell", "move"])
def test_it_may_refactor_what_git_has_just_brought(agent, repo, brings, how):
    repo.git("checkout", "-b", "mate")
    repo.write("src/shared.py", FILLER + FUNCTION)
    person(repo, "git stash" if "stash" in brings else "git commit -am Mate")
    repo.git("checkout", "main")
    agent.start()
    agent.runs(brings)
    if how == "edit":
        assert agent.write("src/shared.py", FILLER + FUNCTION.replace("url", "address")) is None
    else:
        agent.runs(
            "sed -i.b s/url/address/ src/shared.py" if how == "shell" else "mv src/shared.py src/new.py"
        )
    agent.generates("src/own.py", BAD)
    assert blamed(agent) == ["src/own.py:1"]


def test_edits_may_change_a_name_in_a_function_that_they_move_but_not_in_a_copy(agent, repo):
    renamed = FUNCTION.replace("url", "address")
    agent.start()
    assert agent.write("src/old.py", "kept = 1\n") is None
    assert agent.write("src/new.py", renamed) is None
    assert blamed(agent) == []
    agent.generates("src/other.py", renamed)
    assert len(blamed(agent)) == 1


def test_one_patch_may_move_a_line(agent, repo):
    line = "    answer = requests.get(url)"
    body = f"*** Add File: src/new.py\n+if url:\n+{line}\n*** Update File: src/old.py\n@@\n-{line}\n+    answer = 1"
    call = {"tool_name": "apply_patch", "tool_input": {"command": f"*** Begin Patch\n{body}\n*** End Patch"}}
    del repo.hook
    assert repo.hook(agent.fields | {"hook_event_name": "PreToolUse"} | call, "codex") == {}


def test_an_edit_may_keep_the_other_side_of_a_conflict_and_check_lets_the_merge_pass(agent, repo):
    person(
        repo,
        f"git checkout -b mate; printf '{FUNCTION}' > src/shared.py; git commit -am Mate; git checkout main",
    )
    person(repo, "echo 'def fetch(): pass' > src/shared.py; git commit -am Main")
    agent.start()
    agent.runs("git merge mate")
    assert agent.write("src/shared.py", FUNCTION + BAD)
    assert agent.write("src/shared.py", FUNCTION) is None
    agent.runs("git add -A")
    assert blamed(agent) == [] and repo.json("check", "--staged")["hits"] == []
    person(repo, f"echo '{BAD}' >> src/shared.py; git add -A")
    assert [hit["line"] for hit in repo.json("check", "--staged", status=1)["hits"]] == [4]


def test_what_a_stop_has_no_time_for_counts_as_unavailable_until_a_later_one_judges_it(
    agent, repo, monkeypatch
):
    lesson = repo.ids("list")[0]
    agent.start()
    with agent.shell():
        for name, text in (("a", GOOD), ("b", GOOD), ("c", BAD)):
            repo.write(f"src/{name}.py", text)
    monkeypatch.setattr(scan, "SCAN_SECONDS", -1)  # Each stop then judges one file.
    for _ in "ab":
        assert blamed(agent) == [] and outcomes(repo, lesson) == {"session-1": "unavailable"}
        agent.prompt("Anything else?")
    assert blamed(agent) == ["src/c.py:1"] and outcomes(repo, lesson) == {"session-1": "ran-caught"}


def test_a_turn_stores_little_and_no_text_however_many_files_there_are(agent, repo):
    def stored():
        state_files = (repo.root / ".git/hardwon").rglob("*")
        return b"".join(
            file.read_bytes() for file in state_files if file.is_file() and ".db" not in file.name
        )

    def fill(folder, text):
        for number in range(700):
            repo.write(f"src/{folder}/module_{number}.py", f"private_{number} = 1\n{text}")

    fill("theirs", BAD)
    before = len(stored())
    agent.start()
    with agent.shell():
        fill("own", GOOD)
    agent.runs(f"echo '{BAD}' >> src/theirs/module_0.py")
    assert blamed(agent) == ["src/theirs/module_0.py:3"]
    assert len(stored()) - before < 20_000 and b"private" not in stored()


def test_a_file_whose_earlier_matches_are_unknown_is_unchecked_and_not_blamed(agent, repo, monkeypatch):
    monkeypatch.setattr(baseline, "LOOK_SECONDS", -1)
    repo.write("src/persons.py", BAD)
    agent.start()
    agent.generates("src/persons.py", BAD + "x = 1\n")
    assert blamed(agent) == []
    assert "too many" in json.dumps(events(repo, "guard-ran"))
