import os

import pytest

from hardwon.cli.terminal.console import Console
from hardwon.core.actor import Actor
from hardwon.core.errors import RefusedError
from hardwon.inbox.items import settle
from hardwon.sync.run import open_workspace
from tests.learn.sweep_support import items, parts, report, report_rules, statuses, sweep
from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent, Repo

ENGLISH = (
    "Run the database migrations before the tests.",
    "Always run database migrations before running tests.",
    "Run the database migrations first, then the tests.",
    "Before tests, run database migrations.",
    "You must run the database migrations before any tests.",
    "Run database migrations, and only then run the tests.",
)
CHINESE = (
    "运行测试之前先执行数据库迁移",
    "运行测试之前必须先执行数据库迁移",
    "请在运行测试之前先执行数据库迁移脚本",
)
RUSSIAN = (
    "Запускай миграции базы перед тестами",
    "Всегда запускай миграции базы перед тестами",
    "Перед тестами запускай миграции базы данных",
)


def proposal(repo):
    report(repo, range(3))
    (item,) = items(repo)
    return item


def announced(repo):
    """The number in the line at an agent's start, which must be the one in `status`."""
    line = Agent(repo).send("SessionStart", source="startup").get("systemMessage", "hardwon: 0")
    assert int(line.split()[1]) == repo.json("status")["waiting"]
    return int(line.split()[1])


def test_the_third_defect_makes_one_proposal_whose_key_stays_as_it_grows(repo):
    for run in range(3):
        report(repo, range(2), message=f"Run {run}")
    assert items(repo) == []
    item = proposal(repo)
    assert (item["kind"], item["sweep"]["key"], item["sweep"]["count"]) == ("proposal", "ruff:S113", 3)
    assert {each["where"] for each in item["sweep"]["evidence"]} == {f"src/m{n}.py:1" for n in range(3)}
    report(repo, range(5))
    before = repo.snapshot()
    assert [(each["id"], each["sweep"]["count"]) for each in items(repo)] == [(item["id"], 5)]
    assert (sweep(repo).proposed, repo.snapshot()) == ([], before)


def test_hits_of_a_guard_propose_nothing(repo):
    repo.write("a.py", "".join(f"get(url{number})\n" for number in range(5)))
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    for number in range(3):
        assert Agent(repo).write(f"a{number}.py", f"requests.get(url{number})\n")
        repo.run(
            "case", "sighting", "add", "--signature", f"guard:{id}", "--path", "a.py", "--line", number + 1
        )
    assert items(repo) == []


def test_admitting_gives_the_next_attempt_the_lesson_and_the_skill(repo):
    item = proposal(repo)
    assert "S113" not in Agent(repo, "before").read("src/m0.py")
    repo.run("review", "admit", item["id"])
    agent = Agent(repo, "after")
    told = agent.start() + agent.read("src/m0.py")
    assert item["id"] in told
    assert "Do not suppress it." in told
    assert (repo.json("skill", "show", "avoid-ruff-s113")["number"], items(repo)) == (1, [])


@pytest.mark.parametrize(
    ("only", "expected"), [("lesson", ["admitted", "rejected"]), ("skill", ["rejected", "admitted"])]
)
def test_either_part_can_be_admitted_alone_and_settles_the_signature(repo, only, expected):
    item = proposal(repo)
    repo.run("review", "admit", item["id"], "--only", only)
    assert (statuses(repo, parts(item)), items(repo)) == (expected, [])
    report(repo, range(5))
    assert [(it["kind"], it["id"]) for it in items(repo)] == [
        ("revision", parts(item)[expected.index("admitted")])
    ]


def test_only_is_refused_for_an_ordinary_lesson(repo):
    id = repo.json("add", "Indent with tabs.")["id"]
    repo.run("review", "admit", id, "--only", "skill", status=2)
    assert statuses(repo, [id]) == ["proposed"]


def test_the_walk_shows_the_skill_and_the_evidence_and_takes_one_key(repo, monkeypatch):
    item = proposal(repo)
    monkeypatch.setattr(Console, "can_ask", True)
    monkeypatch.setattr(Console, "has_screen", True)
    shown = repo.run("review", input="k").stdout
    assert all(
        each in shown for each in ("Do not suppress it.", "seen 3 times", "src/m2.py:1", "s[k]ill only")
    )
    assert statuses(repo, parts(item)) == ["rejected", "admitted"]


def test_a_skill_that_changed_since_it_was_read_stops_both(repo):
    lesson, skill = parts(proposal(repo))
    seen = {id: repo.json("show", id)["version"] for id in (lesson, skill)}
    repo.run("skill", "edit", skill, "--text", "Something else.")
    with pytest.raises(RefusedError):
        settle(open_workspace(str(repo.root)), Actor("Test"), "admit", [lesson], seen=seen)
    assert statuses(repo, [lesson, skill]) == ["proposed", "proposed"]


def test_an_agent_cannot_decide_and_its_asking_is_one_request(repo):
    item = proposal(repo)
    repo.run("review", "admit", item["id"], env=IN_AN_AGENT, status=2)
    assert (statuses(repo, parts(item)), announced(repo)) == (["proposed"] * 2, 1)
    repo.run("review", "reject", item["id"], "--reason", "Noise.", env=IN_AN_AGENT, status=2)
    assert announced(repo) == 2
    repo.run("review", "admit", items(repo)[0]["id"])
    assert (statuses(repo, parts(item)), announced(repo)) == (["rejected"] * 2, 0)


def test_a_persons_edit_is_never_overwritten(repo):
    item = proposal(repo)
    repo.run("update", item["id"], "Give every request a timeout.")
    report(repo, range(4))
    assert [each["title"] for each in items(repo)] == ["Give every request a timeout."]
    repo.run("review", "admit", item["id"])
    repo.run("update", item["id"], "Give every call a timeout.")
    report(repo, range(8))
    before = repo.snapshot()
    assert (sweep(repo).revised, repo.snapshot()) == ([], before)


def test_a_damaged_draft_is_left_for_a_person_to_mend(repo):
    for id, path in zip(parts(proposal(repo)), ("lessons/{}.md", "skills/{}/SKILL.md"), strict=True):
        repo.write(".hardwon/" + path.format(id), "---\nnever closed")
    before = repo.snapshot()
    assert (sweep(repo).proposed, repo.snapshot()) == ([], before)


def test_two_recurrences_open_one_revision_and_a_rejected_one_waits_for_double(repo):
    for number in (8, 9):
        repo.write(f"src/m{number}.py", f"get(url{number})\n")
    id = proposal(repo)["id"]
    repo.run("review", "admit", id)
    report(repo, [0, 1, 2, 3, 8, 9])  # One is new; two are older siblings, reported only now.
    assert items(repo) == []
    report(repo, [4])
    assert [(each["kind"], each["id"]) for each in items(repo)] == [("revision", id)]
    assert "came back" not in repo.json("show", id)["text"]
    repo.run("review", "reject", id, "--reason", "It says enough.")
    report(repo, [5])
    assert items(repo) == []
    report(repo, [6])
    assert len(items(repo)) == 1
    repo.run("review", "admit", id)
    assert ("came back" in repo.json("show", id)["text"], items(repo)) == (True, [])


def test_a_rejected_one_is_silent_until_its_count_has_doubled_in_a_clone_too(repo, tmp_path):
    report(repo, range(7))
    (item,) = items(repo)
    repo.run("review", "reject", item["id"], status=2)
    repo.run("review", "reject", item["id"], "--reason", "Noise.")
    repo.commit()
    clone = Repo.create(tmp_path / "clone", repo.env)
    clone.git("pull", str(repo.root), "main")
    for each in (repo, clone):
        report(each, range(13))
        assert items(each) == []
        report(each, range(14))
        assert [(it["sweep"]["key"], len(parts(it))) for it in items(each)] == [("ruff:S113", 2)]


@pytest.mark.parametrize("message", ["Call without a timeout", "Worded otherwise"])
def test_two_clones_that_sweep_one_signature_merge_into_one_item(repo, tmp_path, message):
    repo.admit("Indent with tabs.")
    repo.commit()
    clone = Repo.create(tmp_path / "clone", repo.env)
    clone.git("pull", str(repo.root), "main")
    report(repo, range(3))
    report(clone, range(4), message=message)
    for each in (repo, clone):
        assert sweep(each).proposed
        each.commit()
    repo.git("pull", "--no-rebase", "--no-edit", str(clone.root), "main")
    (item,) = items(repo)
    repo.run("review", "admit", item["id"])
    assert (statuses(repo, parts(item)), items(repo)) == (["admitted"] * 2, [])


def test_many_rules_come_a_few_at_a_time_most_frequent_first(repo):
    report_rules(repo, {f"R{size}": range(size) for size in range(3, 11)})
    listed = repo.json("review")
    keys = {each["sweep"]["key"]: each["id"] for each in listed["items"]}
    assert (list(keys), listed["held_back"]) == ([f"ruff:R{size}" for size in range(10, 5, -1)], 3)
    assert "3 more" in repo.run("review").stdout
    assert (
        f"(ruff:R10, seen 10 times; with skill {parts(listed['items'][0])[1]})\n" in repo.run("review").stdout
    )
    repo.run("review", "reject", keys["ruff:R10"], "--reason", "Noise.")
    assert announced(repo) == 5
    assert {each["sweep"]["key"] for each in items(repo)} == {f"ruff:R{size}" for size in range(5, 10)}


@pytest.mark.parametrize("texts", [ENGLISH[:3], CHINESE, RUSSIAN])
def test_three_similar_proposals_become_one_that_settles_them(repo, texts):
    other = repo.json("add", "Indent with tabs.")["id"]
    ids = [repo.json("add", text, "--path", f"p{n}")["id"] for n, text in enumerate(texts)]
    (item,) = (each for each in items(repo) if each["id"] != other)
    assert sorted(item["sweep"]["stands_for"]) == sorted(ids)
    repo.run("review", "admit", item["id"])
    assert repo.json("show", item["id"])["paths"] == ["p0", "p1", "p2"]
    assert (statuses(repo, ids), [each["id"] for each in items(repo)]) == (["rejected"] * 3, [other])


def test_a_proposal_is_never_grouped_with_its_opposite(repo):
    banned = [repo.json("add", f"{it} mock the database in tests.")["id"] for it in ("Never", "Do not")]
    repo.run("add", "Always mock the database in tests.")
    assert len(items(repo)) == 3
    banned.append(repo.json("add", "Don't mock the database in unit tests.")["id"])
    assert len(items(repo)) == 2
    repo.run("add", "Mock the database in tests.")  # After the group has its draft.
    (group,) = (each["sweep"] for each in items(repo) if each.get("sweep"))
    assert sorted(group["stands_for"]) == sorted(banned)


def test_a_group_keeps_its_key_and_follows_the_same_thresholds(repo):
    for text in ENGLISH[:3]:
        repo.run("add", text)
    (item,) = items(repo)
    repo.run("review", "reject", item["id"], "--reason", "The Makefile does it.")
    for text in ENGLISH[3:5]:
        repo.run("add", text)
    assert [each["sweep"] for each in items(repo)] == [None, None]
    repo.run("add", ENGLISH[5])
    (again,) = items(repo)
    assert (again["sweep"]["key"], again["sweep"]["count"]) == (item["sweep"]["key"], 6)
    repo.run("review", "admit", again["id"])
    late = [repo.json("add", text)["id"] for text in ENGLISH[:2]]
    assert [(it["kind"], it["sweep"]["stands_for"]) for it in items(repo)] == [("revision", late)]


def test_personal_and_guarded_lessons_are_never_merged(repo):
    for text in ENGLISH[:3]:
        repo.run("add", text, "--scope", "user")
        repo.run("add", text, *TIMEOUT_GUARD)
    assert [each["sweep"] for each in items(repo)] == [None] * 6


def test_status_counts_what_is_due_without_writing_it(repo):
    report(repo, range(3))
    for text in ENGLISH[:3]:
        repo.run("add", text)
    before = repo.snapshot()
    assert (repo.json("status")["waiting"], announced(repo), repo.snapshot()) == (2, 2, before)
    assert (len(items(repo)), announced(repo)) == (2, 2)


@pytest.mark.parametrize(("decision", "state"), [("admit", "investigating"), ("reject", "resolved")])
def test_a_possible_recurrence_comes_to_the_inbox_by_itself(repo, decision, state):
    repo.commit()
    case = repo.json("case", "open", "A call hung", "--signature", "ruff:S113", "--path", "src")["id"]
    repo.run("case", "resolve", case, "--reason", "Mended.")
    report(repo, [0])
    (item,) = items(repo)
    assert (item["kind"], item["recurrence"]["case"], announced(repo)) == ("recurrence", case, 1)
    repo.run("review", "reject", item["id"], status=2)
    repo.run("review", decision, item["id"], "--reason", "Looked.", env=IN_AN_AGENT, status=2)
    repo.run("review", decision, item["id"], "--reason", "Looked.")
    assert (announced(repo), items(repo), repo.json("case", "show", case)["state"]) == (0, [], state)


def test_a_damaged_ledger_is_a_warning_and_lessons_can_still_be_reviewed(repo, monkeypatch):
    item = proposal(repo)
    repo.run("add", TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.write(".git/hardwon/ledger.db", b"not a database" * 100)
    listed = repo.run("review")
    assert (item["id"] in listed.stdout, "was damaged" in listed.stderr) == (True, True)
    monkeypatch.setattr(Console, "can_ask", True)
    monkeypatch.setattr(Console, "has_screen", True)
    repo.run("review", input="aa")
    assert len(repo.ids("list", "--status", "admitted")) == 3


def test_a_read_only_checkout_lists_its_inbox(repo):
    id = repo.json("add", "Indent with tabs.")["id"]
    report(repo, range(3))
    modes = {path: path.stat().st_mode for path in (repo.root, *repo.root.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        if os.access(repo.root, os.W_OK):
            pytest.skip("needs permissions that bind")
        listed = repo.json("review")
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    assert [each["id"] for each in listed["items"]] == [id]
    assert "could not write" in listed["warnings"][0]
