import json

import pytest

from tests.support import IN_AN_AGENT, Agent

MODULE = "import requests\n\n\ndef {}(url):\n    return requests.get(url{})\n"
MESSAGE = "fix: Stop the worker hanging\n\nA dead host never answers.\n\nFixes #12\nSigned-off-by: A <a@example.org>"


def write(repo, name, option=""):
    repo.write(f"app/{name}.py", MODULE.format(name, option))


@pytest.fixture
def fix(repo):
    write(repo, "invoices")
    write(repo, "prices")
    repo.commit("Start")
    write(repo, "invoices", ", timeout=5")
    return repo.commit(MESSAGE)


def sightings(repo):
    return repo.json("case", "sighting", "list")["sightings"]


def test_learn_then_admit_is_the_whole_flow(repo, fix):
    printed = repo.run("learn", fix).stdout
    (lesson,) = repo.json("list")["lessons"]
    assert printed.index("Proof:") < printed.index("app/prices.py:5") < printed.index("Replay:")
    assert printed.split("\n")[-2].strip() == f"hardwon review admit {lesson['id']}"
    assert lesson["guard"]["mode"] == "warn"
    assert lesson["text"].startswith("Pass `timeout` to `requests.get`.\n")
    assert "wrong: Stop the worker hanging. A dead host never answers.\n" in lesson["text"]
    assert fix[:10] in lesson["text"]
    assert "Signed" not in lesson["text"]
    repo.run("review", "admit", lesson["id"])
    write(repo, "refunds")
    assert [hit["path"] for hit in repo.json("check", "--fail-on", "warn", status=1)["hits"]] == [
        "app/refunds.py"
    ]


def test_the_audit_has_nothing_against_a_lesson_learned_from_a_squash_merge(repo, fix):
    repo.git("commit", "--amend", "-m", "Stop the worker hanging (#4715)")
    id = repo.json("learn", "HEAD")["id"]
    assert "wrong: Stop the worker hanging.\n" in repo.json("show", id)["text"]
    assert [each["flag"] for each in repo.json("audit", "--all")["findings"] if each["lesson"] == id] == []


def test_the_siblings_of_an_older_fix_are_said_to_be_of_its_tree(repo, fix):
    assert "tree at the fix" not in repo.run("learn", fix, "--dry-run").stdout
    repo.commit("Go on")
    assert "tree at the fix" in repo.run("learn", fix, "--dry-run").stdout


def test_check_gives_a_lessons_whole_text_once_and_then_its_title(repo, fix):
    id = repo.json("learn", fix)["id"]
    write(repo, "refunds")
    checking = ("check", "--all", "--lesson", id, "--fail-on", "warn")
    printed = repo.run(*checking, status=1).stdout
    assert (printed.count("Pass `timeout`"), printed.count("What went wrong")) == (2, 1)
    assert repo.json(*checking, status=1)["hits"][0]["title"] == repo.json("show", id)["title"]


def test_the_case_holds_the_fix_the_proof_and_the_fixed_line(repo, fix):
    learned = repo.json("learn", fix, "--no-replay")
    (case,) = repo.json("case", "list")["cases"]
    assert (case["id"], case["commit"], learned["replay"]) == (learned["case"], fix, None)
    assert case["cause"]["confirmed"]
    assert case["remedy"]["verified"]
    assert "app/invoices.py:5" in case["remedy"]["evidence"]
    assert [(it["source"], it["path"], it["line"]) for it in sightings(repo)] == [
        ("fix", "app/invoices.py", 5)
    ]


def test_a_dry_run_writes_nothing_and_its_guards_can_be_imported(repo, fix):
    before = repo.snapshot()
    learned = repo.json("learn", fix, "--dry-run")
    assert (learned["id"], learned["case"], learned["declined"]) == (None, None, None)
    assert (repo.snapshot(), sightings(repo)) == (before, [])
    assert learned["replay"]["later_fixed"] == 1
    repo.write("in.jsonl", json.dumps({"text": "Set a timeout.", "guard": learned["candidates"][0]["guard"]}))
    assert len(repo.json("import", "in.jsonl")["ids"]) == 1


def test_learning_twice_doubles_nothing_and_keeps_a_persons_words(repo, fix):
    id = repo.json("learn", fix)["id"]
    repo.run("update", id, "My own words.")
    before = repo.snapshot()
    assert repo.json("learn", fix)["id"] == id
    assert (repo.snapshot(), len(sightings(repo))) == (before, 1)


def test_another_pick_revises_the_proposal(repo):
    repo.write("a.py", "def run(job):\n    job.session.fetch_rows(1)\n")
    repo.commit()
    repo.write("a.py", "def run(job):\n    job.session.fetch_rows(1, timeout=5)\n")
    fix = repo.commit("Pass a timeout to fetch_rows")
    first = repo.json("learn", fix, "--mode", "block")
    second = repo.json("learn", fix, "--pick", 2)
    assert (second["id"], second["case"], second["outcome"]) == (first["id"], first["case"], "revised")
    assert repo.json("show", first["id"])["guard"] == second["candidates"][1]["guard"] | {"mode": "block"}
    assert "no candidate 9" in repo.run("learn", fix, "--pick", 9, status=2).stderr


def test_a_declined_fix_writes_nothing_until_text_is_given(repo, fix):
    repo.write("README.md", "Words.\n")
    repo.commit("Explain")
    before = repo.snapshot()
    learned = repo.json("learn", "HEAD")
    assert (learned["id"], learned["candidates"], repo.snapshot()) == (None, [], before)
    assert learned["declined"]
    assert "--text" in repo.run("learn", "HEAD").stdout
    advice = repo.json("learn", "HEAD", "--text", "Explain things.")
    assert repo.json("review", "admit", advice["id"])["decided"][0]["status"] == "admitted"


def test_a_supplied_guard_goes_through_the_proof(repo, fix):
    before = repo.snapshot()
    assert "still fires" in repo.run("learn", fix, "--guard-regex", "requests.get", status=2).stderr
    assert "does not fire" in repo.run("learn", fix, "--guard-regex", "urlopen", status=2).stderr
    assert repo.snapshot() == before
    (candidate,) = repo.json("learn", fix, "--guard-regex", r"get\(\w+\)", "--path", "app")["candidates"]
    assert candidate["guard"]["good"] == "return requests.get(url, timeout=5)"
    assert [site["path"] for site in candidate["siblings"]] == ["app/prices.py"]


def test_admitting_what_an_agent_learned_confirms_its_cause_and_remedy(repo, fix):
    def marks():
        case = repo.json("case", "show", learned["case"])
        return case["cause"]["confirmed"], case["remedy"]["verified"]

    learned = repo.json("learn", fix, env=IN_AN_AGENT)
    assert learned["next"] == [f"hardwon review admit {learned['id']}"]
    confirmed = repo.run("show", learned["id"]).stdout.partition("also confirms")[2]
    assert "A dead host never answers." in confirmed
    assert "Pass `timeout`" in confirmed
    assert "Only a person" in repo.run("review", "admit", learned["id"], env=IN_AN_AGENT, status=2).stderr
    assert marks() == (False, False)
    repo.run("review", "admit", learned["id"])
    assert repo.json("show", learned["id"])["status"] == "admitted"
    assert marks() == (True, True)


@pytest.mark.parametrize(("part", "mark"), [("cause", "confirmed"), ("remedy", "verified")])
def test_learning_does_not_vouch_for_words_that_an_agent_put_in_the_case(repo, fix, part, mark):
    case = repo.json("learn", fix, env=IN_AN_AGENT)["case"]
    repo.run("case", part, case, "Words that no person has read.", env=IN_AN_AGENT)
    learned = repo.json("learn", fix)
    assert f"{mark} {part}" in repo.run("review", "admit", learned["id"], status=2).stderr
    printed = [repo.run(*command.split()[1:]).stdout for command in learned["next"]]
    assert "no person has read" in printed[0]
    assert repo.json("show", learned["id"])["status"] == "admitted"


def test_a_case_keeps_the_scope_and_the_cause_that_a_person_gave_it(repo, fix):
    id = repo.json("case", "open", "It hangs", "--commit", fix, "--path", "app")["id"]
    repo.run("case", "cause", id, "My own words.")
    for _ in range(2):
        assert repo.json("learn", fix)["case"] == id
    (case,) = repo.json("case", "list")["cases"]
    assert (case["paths"], case["cause"]["text"], case["cause"]["confirmed"]) == (
        ["app"],
        "My own words.",
        True,
    )


def test_a_bare_merge_and_a_revert_say_what_went_wrong(repo, fix):
    repo.git("checkout", "-b", "old", "HEAD~1")
    repo.git("merge", "--no-ff", "--no-edit", "main")
    assert "wrong: Stop the worker hanging.\n" in repo.json("learn", "HEAD", "--dry-run")["text"]
    write(repo, "invoices")
    repo.git("revert", "--no-edit", repo.commit("Wait longer"))
    assert 'wrong: "Wait longer" had to be reverted.' in repo.json("learn", "HEAD", "--dry-run")["text"]


def test_a_supplied_guard_that_fails_is_told_what_was_not_looked_at(repo, fix):
    repo.write("big.py", "x = 1\n" * 200_000)
    refused = repo.run("learn", repo.commit(), "--guard-regex", "x = 2", status=2)
    assert "big.py was not looked at" in refused.stderr


@pytest.mark.parametrize("revision", ["HEAD~1", "nowhere", "--output=x"])
def test_a_revision_that_is_no_fix_is_refused(repo, fix, revision):
    repo.run("learn", "--", revision, status=2)
    assert not (repo.root / ".hardwon").exists()


def test_an_agent_learns_over_mcp(repo, fix):
    from hardwon.mcp.calls import call

    assert call(str(repo.root), "learn", {"commit": fix, "guard": {"regex": "urlopen"}}, {}).is_error
    text, is_error = call(str(repo.root), "learn", {"commit": fix}, {})
    (lesson,) = repo.json("list")["lessons"]
    assert (is_error, lesson["status"]) == (False, "proposed")
    assert "app/prices.py:5" in text
    assert f"hardwon review admit {lesson['id']}" in text


def test_show_has_the_proof_the_siblings_and_the_last_replay(repo, fix):
    id = repo.json("learn", fix, "--no-replay")["id"]
    assert f"hardwon replay {id}" in repo.run("show", id).stdout
    repo.run("replay", id)
    printed = repo.run("show", id).stdout
    for part in ("fires at app/invoices.py:5", "app/prices.py:5", "1 later fixed the same way"):
        assert part in printed
    repo.run("update", id, "--guard-regex", "urlopen", "--bad", "urlopen(a)", "--good", "get(a)")
    evidence = repo.json("show", id)["evidence"]
    assert (evidence["proof"], evidence["replay"]) == (None, None)
    assert "does not hold" in evidence["problems"][0]


def test_the_review_card_runs_a_replay_that_is_missing(repo, fix, capsys, monkeypatch):
    from hardwon.cli.inbox.review_walk import review_card
    from hardwon.cli.terminal.console import Console

    monkeypatch.setattr("hardwon.learn.trial.card._QUICK_SECONDS", 600)
    id = repo.json("learn", fix, "--no-replay")["id"]
    console = Console(str(repo.root), False)
    review_card(console, console.workspace.find(id))
    assert "1 later fixed the same way, 0 later removed, 1 still stands" in capsys.readouterr().out


def test_the_case_names_the_attempt_that_wrote_the_mistake(repo):
    repo.json("add", "Anything.")
    Agent(repo, "writer").write("app/a.py", MODULE.format("a", ""))
    repo.commit()
    write(repo, "a", ", timeout=5")
    learned = repo.json("learn", repo.commit(MESSAGE))
    assert learned["origin"]["attempt"] == repo.json("case", "list")["cases"][0]["attempt"] == "writer"


def test_a_scan_proposes_an_edit_that_was_made_twice_and_only_once(repo, fix):
    assert repo.json("learn", "--scan")["candidates"] == []
    write(repo, "prices", ", timeout=8")
    again = repo.commit("Give prices a timeout")
    assert repo.json("learn", "--scan", "--dry-run")["ids"] == repo.ids("list") == []
    scanned = repo.json("learn", "--scan")
    assert scanned["candidates"][0]["commits"] == [again, fix]
    (id,) = scanned["ids"]
    assert repo.json("learn", "--scan")["ids"] == []
    repo.run("review", "reject", id, "--reason", "Noise.")
    assert repo.json("learn", "--scan")["ids"] == []
    repo.run("review", "admit", id)


def test_a_second_fix_of_a_guarded_mistake_is_a_sighting_and_no_second_guard(repo, fix):
    lesson = repo.json("learn", fix, "--no-replay")["id"]
    repo.run("review", "admit", lesson)
    write(repo, "prices", ", timeout=9")

    again = repo.json("learn", repo.commit("Fix the other hang"), "--no-replay")

    assert (again["id"], lesson in again["declined"]) == (None, True)
    assert {each["path"] for each in sightings(repo) if each["lesson"] == lesson} == {
        "app/invoices.py",
        "app/prices.py",
    }


def test_a_later_fix_shows_that_an_older_guard_missed(repo, fix):
    narrow = ("--guard-regex", r"requests\.get\(link\)", "--bad", "requests.get(link)", "--good", "pass")
    older = repo.admit("Pass `timeout` to `requests.get`.", *narrow, "--path", "app")
    repo.commit()
    agent = Agent(repo)
    agent.start()
    agent.write("app/refunds.py", MODULE.format("refunds", "").replace("url", "address"))
    agent.send("Stop")
    repo.commit("Add refunds")
    repo.write("app/refunds.py", MODULE.format("refunds", ", timeout=5").replace("url", "address"))

    assert repo.json("learn", repo.commit("Fix a hang"), "--no-replay")["id"]

    (cell,) = repo.json("report", "--lesson", older)["cells"]
    assert (cell["numerator"], cell["denominator"], cell["outcomes"]["ran-missed"]) == (0, 1, 1)


def test_a_card_in_a_terminal_confirms_the_words_that_it_showed(repo, fix, monkeypatch):
    learned = repo.json("learn", fix, env=IN_AN_AGENT)
    repo.run("case", "cause", learned["case"], "Words that came later.", env=IN_AN_AGENT)
    for name in ("can_ask", "has_screen"):
        monkeypatch.setattr(f"hardwon.cli.terminal.console.Console.{name}", True)
    assert "Words that came later." in repo.run("review", input="a").stdout
    assert repo.json("case", "show", learned["case"])["cause"]["confirmed"]
