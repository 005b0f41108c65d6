import pytest

from hardwon.cases.recurrence import possible_recurrences
from hardwon.cases.sightings import record_sighting
from hardwon.sync.run import open_workspace
from tests.support import IN_AN_AGENT

OLD = "sibling_response = requests.get(url_of_the_older_sibling)\n"
NEW = "requests.get(new)\n"


@pytest.fixture
def case(repo):
    repo.write("src/old.py", OLD + "first = 1\nsecond = 2\nthird = 3\n")
    repo.commit()
    id = repo.json("case", "open", "Hung", "--signature", "ruff:S113", "--path", "src")["id"]
    repo.run("case", "cause", id, "No timeout.", "--confirm")
    repo.run("case", "remedy", id, "Pass one.", "--verify")
    repo.run("review", "admit", repo.json("case", "draft", id)["id"])
    repo.run("case", "resolve", id)
    repo.commit()
    return id


def seen(repo, path, line=1, signature="ruff:S113"):
    return repo.json("case", "sighting", "add", "--signature", signature, "--path", path, "--line", line)[
        "id"
    ]


def committed(repo, path, text=NEW, line=1):
    repo.write(path, text)
    repo.commit()
    return seen(repo, path, line)


def waiting(repo):
    found = possible_recurrences(open_workspace(str(repo.root)))
    return [(each.sighting.id, each.comparison.decision) for each in found]


def test_a_new_commit_reopens_once_keeps_the_resolution_and_flags_the_lesson(repo, case):
    sighting = committed(repo, "src/new.py")
    assert waiting(repo) == [(sighting, "reopen")]
    repo.run("case", "compare", case, sighting, env=IN_AN_AGENT, status=2)
    assert repo.json("case", "compare", case, sighting)["decision"] == "reopen"
    shown = repo.json("case", "show", case)
    assert (shown["state"], len(shown["resolutions"])) == ("investigating", 1)
    assert "needs revision" in shown["prevention"][0]["lesson"]["labels"]
    before = repo.snapshot()
    assert not repo.json("case", "compare", case, sighting)["recorded"]
    assert repo.snapshot() == before and waiting(repo) == []


def test_another_scope_opens_one_linked_case(repo, case):
    sighting = committed(repo, "lib/new.py", NEW + "requests.get(more)\n")
    linked = repo.json("case", "show", repo.json("case", "compare", case, sighting)["linked"])
    assert (linked["linked_from"], linked["paths"]) == (case, ["lib/new.py"])
    assert [each["id"] for each in linked["sightings"]] == [sighting]
    again = repo.json("case", "compare", case, seen(repo, "lib/new.py", 2))
    assert (again["decision"], again["state"]) == ("no-match", "resolved")


def test_an_older_sibling_is_no_recurrence_even_when_moved_but_a_copy_is(repo, case):
    moved = committed(repo, "src/old.py", "first = 1\nsecond = 2\nthird = 3\nif x:\n    " + OLD, line=5)
    assert "older sibling" in repo.json("case", "compare", case, moved)["reason"]
    repo.git("mv", "src/old.py", "src/renamed.py")
    repo.commit()
    assert "older sibling" in repo.json("case", "compare", case, seen(repo, "src/renamed.py", 5))["reason"]
    assert waiting(repo) == []
    copy = committed(repo, "src/copy.py", OLD)
    assert waiting(repo) == [(copy, "reopen")]


def test_ancestry_decides_whatever_the_clock_says(repo, case):
    repo.write("src/new.py", NEW)
    repo.git("add", "-A")
    repo.git("commit", "-m", "New", "--date=2001-01-01T00:00:00Z")
    assert repo.json("case", "compare", case, seen(repo, "src/new.py"))["decision"] == "reopen"


def test_an_uncommitted_line_counts_only_once_it_is_committed(repo, case):
    repo.write("src/new.py", NEW)
    sighting = seen(repo, "src/new.py")
    assert repo.json("case", "compare", case, sighting)["decision"] == "no-match"
    assert not repo.json("case", "compare", case, sighting)["recorded"]
    repo.commit()
    assert waiting(repo) == [(sighting, "reopen")]


def test_another_signature_or_a_dismissal_leaves_the_case_resolved(repo, case):
    sighting = committed(repo, "src/new.py")
    other = repo.json("case", "compare", case, seen(repo, "src/new.py", signature="ruff:B006"))
    assert other["decision"] == "no-match" and "ruff:S113 (version 1)" in other["reason"]
    assert (
        repo.json("case", "compare", case, sighting, "--dismiss", "--reason", "A mock.")["state"]
        == "resolved"
    )
    committed(repo, "src/new.py", "x = 1\n" + NEW, line=2)
    assert waiting(repo) == []


def test_a_failed_test_comes_back_only_on_committed_code(repo, case):
    repo.run("case", "update", case, "--signature", "test:t::a")
    report = '<testsuite timestamp="{}"><testcase classname="t" name="a"><failure/></testcase></testsuite>'
    repo.write("src/old.py", NEW)
    repo.run("case", "sighting", "import", "-", input=report.format(1))
    assert waiting(repo) == []
    repo.commit()
    [failed] = repo.json("case", "sighting", "import", "-", input=report.format(2))["sightings"]
    assert waiting(repo) == [(failed["id"], "reopen")]


def test_a_defect_that_was_committed_and_fixed_again_still_came_back(repo, case):
    repo.write("src/new.py", NEW)
    before_the_fix = repo.commit()
    repo.write("src/new.py", "requests.get(new, timeout=5)\n")
    repo.commit()
    where = {"path": "src/new.py", "line": 1, "commit": before_the_fix}
    sighting = record_sighting(open_workspace(str(repo.root)), source="fix", case=case, **where)
    assert waiting(repo) == [(sighting.id, "reopen")]


@pytest.mark.parametrize(
    "place",
    [
        ("--path", "src/nowhere.py"),
        ("--path", "src"),
        ("--path", "src/old.py", "--line", "5"),
        ("--path", "src/old.py", "--line", "99"),
        ("--path", "src/new.py", "--commit", "HEAD"),
        ("--path", "src", "--commit", "HEAD"),
        ("--path", "src/old.py", "--line", "99", "--commit", "HEAD"),
    ],
)
def test_a_place_that_holds_no_code_is_refused(repo, place):
    repo.write("src/old.py", OLD + "first = 1\nsecond = 2\nthird = 3\n")
    repo.commit()
    repo.write("src/new.py", NEW)
    repo.run("case", "sighting", "add", "--signature", "ruff:S113", *place, status=2)
    assert repo.json("case", "sighting", "list")["total"] == 0


def test_a_sighting_with_no_line_is_dated_only_where_its_file_settles_it(repo, case):
    def compared(*place):
        sighting = repo.json("case", "sighting", "add", case, *place)["id"]
        return repo.json("case", "compare", case, sighting)

    repo.write("README.md", "Words.\n")
    repo.commit()
    assert compared()["undated"] and compared("--commit", "HEAD")["undated"]
    older = compared("--path", "src/old.py")
    assert "older sibling" in older["reason"]
    repo.run("case", "compare", case, older["sighting"], "--came-back", "--reason", "I say so.", status=2)
    repo.git("mv", "src/old.py", "src/renamed.py")
    repo.commit()
    undated = compared("--path", "src/renamed.py")
    assert undated["undated"] and undated["state"] == "resolved" and waiting(repo) == []
    vouched = ("case", "compare", case, undated["sighting"], "--came-back", "--reason", "I say so.")
    repo.run(*vouched, env=IN_AN_AGENT, status=2)
    repo.write("src/new.py", NEW)
    repo.commit()
    assert compared("--path", "src/new.py")["decision"] == "reopen"
