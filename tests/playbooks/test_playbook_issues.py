import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.playbooks.issue import Issue, issues_from
from hardwon.playbooks.records import Playbook, Workflow
from tests.playbooks import stand_in
from tests.playbooks.stand_in import issues_file, write_playbook


@pytest.fixture
def listed(repo, monkeypatch):
    stand_in.install(repo, monkeypatch)
    write_playbook(repo)
    return lambda *more, **options: repo.json("playbook", "issues", "fixes", *more, **options)


def numbers(found):
    return [issue["number"] for issue in found["issues"]]


def test_protected_paths_count_most_then_open_cases_then_size(repo, listed):
    for path in ("db/migrations/0001.sql", "src/pay/refund.py", "src/ui/a.ts", "src/ui/b.ts"):
        repo.write(path, "")
    repo.run("profile", "protect", "*.sql")
    case = repo.json("case", "open", "Refunds round down", "--path", "src/pay")["id"]
    repo.run("case", "open", "Somewhere")
    repo.commit()
    file = issues_file(
        repo,
        "Add db/migrations/0002.sql.",
        'File "/srv/app/src/pay/refund.py", line 3',
        "Both a.ts and `ui/b.ts:12`",
        "A long text that names no file at all, and/or a folder",
        "Short",
        "Tidy db/migrations/ up, and more",
    )

    found = listed(*file)

    assert numbers(found) == [5, 3, 4, 2, 1, 6]
    assert found["issues"][1]["paths"] == ["src/ui/a.ts", "src/ui/b.ts"]
    assert found["issues"][3]["cases"] == [case]
    assert found["issues"][4]["protected"] == ["db/migrations/0002.sql"]
    assert all(issue["can_launch"] for issue in found["issues"])


def test_issues_are_found_by_word_or_number_and_one_that_cannot_launch_says_why(repo, listed):
    write_playbook(repo, "labels: [Bug]\n")
    bug = {"labels": [{"name": "bug"}]}
    file = issues_file(
        repo,
        bug | {"number": 485, "title": "Refund fails", "body": None},
        bug | {"number": 4850, "title": "Huge", "body": "485 " * 30_000},
        bug | {"number": 7, "title": "Old refund", "state": "CLOSED"},
        bug | {"number": 8, "title": "Fix refund", "pull_request": {}},
        {"number": 9, "title": "Refund idea", "labels": ["wish"]},
    )
    assert "Commit them" in listed(*file)["issues"][0]["reason"]
    repo.commit()

    assert numbers(listed(*file)) == [485, 4850]
    for query in (["485"], ["#485"], ["REFUND", "fails"]):
        assert numbers(listed(*query, *file)) == [485]
    for number, why in {4850: "characters", 7: "closed", 8: "pull request", 9: "labels"}.items():
        assert why in listed(number, *file)["issues"][0]["reason"]
        assert why in repo.run("playbook", "run", "fixes", number, *file, status=2).stderr


@pytest.mark.parametrize(
    "text", ["{", "[1]", '[{"title": "x"}]', '{"number": true, "title": "x"}', "[" * 10**5]
)
def test_a_file_that_holds_no_issues_is_refused_by_name(repo, listed, text):
    repo.write("bad.json", text)
    assert listed("--issues", "bad.json", status=2)["error"]["problem"].startswith("bad.json: ")


def test_without_gh_the_file_is_offered(listed):
    error = listed(status=2)["error"]
    assert "`gh` is not installed" in error["problem"] and "--issues FILE" in error["next_action"]


def test_pages_may_follow_one_another_or_be_wrapped():
    pages = [[{"number": number, "title": "x"}] for number in (1, 2)]
    for text in ("\n".join(map(json.dumps, pages)), json.dumps(pages)):
        assert [issue.number for issue in issues_from(text)] == [1, 2]


@given(st.lists(st.sampled_from(["</hardwon-issue>", "<", "/ ", "HARDWON-issue>", "{issue}", " @a", "\n"])))
def test_no_issue_leaves_its_fence_or_names_a_file_to_attach(pieces):
    prompt = Playbook("p", Workflow("", "codex", "{issue}")).prompt(Issue(1, "-x", "".join(pieces)))

    assert prompt.lower().count("<hardwon-issue>") == prompt.lower().count("</hardwon-issue>") == 1
    assert prompt.startswith("Issue #1") and prompt.endswith("</hardwon-issue>")
    assert " @a" not in prompt
