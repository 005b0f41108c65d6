import json
import subprocess
import sys

import pytest

from hardwon.cases.tool_output import to_sightings
from hardwon.core.changes import line_hash
from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

BAD = "def collect(items=[]):"


def sarif(*results, **run):
    return json.dumps(
        {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "Lint"}}, "results": results, **run}]}
    )


def result(uri, **more):
    location = {
        "artifactLocation": uri if isinstance(uri, dict) else {"uri": uri},
        "region": {"startLine": 1},
    }
    return {"ruleId": "R1", "message": {"text": "Bad"}, "locations": [{"physicalLocation": location}], **more}


def test_ruffs_report_read_again_adds_nothing_however_it_was_saved(repo):
    repo.write("src/my api.py", f"x = 1\n{BAD}\n    pass\n")
    command = [BIN / "ruff", "check", "--isolated", "--no-cache", "--select=B006", "--output-format=sarif"]
    report = subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stdout
    [seen] = repo.json("case", "sighting", "import", "-", input=report)["sightings"]
    assert (seen["type"], seen["target"], seen["path"], seen["line"]) == ("ruff", "B006", "src/my api.py", 2)
    assert seen["hash"] == line_hash(BAD)
    repo.write("src/my api.py", "x = 1\ny = 2\n")
    repo.commit()
    for encoding in ("utf-8-sig", "utf-16"):
        repo.write("again.txt", report.replace("\n", "\r\n").encode(encoding))
        assert repo.json("case", "sighting", "import", "again.txt")["added"] == 0


def test_pytests_failures_and_errors_are_sightings_once(repo):
    repo.write("test_it.py", "def test_ok(): pass\ndef test_no(): assert 1 == 2\ndef test_err(nope): pass\n")
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=j.xml"], cwd=repo.root, capture_output=True)
    seen = repo.json("case", "sighting", "import", "j.xml")["sightings"]
    assert [each["target"] for each in seen] == ["test_it::test_no", "test_it::test_err"]
    repo.write("again", (repo.root / "j.xml").read_text().replace("\n", "\r\n").encode("utf-16"))
    assert repo.json("case", "sighting", "import", "again", "j.xml")["added"] == 0


def test_sarif_paths_are_resolved_and_only_defects_count(repo):
    for name in "abcd":
        repo.write(f"src/{name}.py", "x\n")
    report = sarif(
        result("file:///home/runner/work/src/a.py"),
        result("file:///C:/work/src/b.py"),
        result({"uri": "c.py", "uriBaseId": "SRC"}),
        result({"index": 0}),
        result("../elsewhere.py"),
        result("src/a.py", kind="pass", ruleId="R2"),
        result("src/a.py", suppressions=[{"kind": "inSource"}], ruleId="R3"),
        originalUriBaseIds={"SRC": {"uri": "src/", "uriBaseId": "SRC"}},
        artifacts=[{"location": {"uri": "src/d.py"}}],
    )
    read = repo.json("case", "sighting", "import", "-", input=report)
    assert [each["path"] for each in read["sightings"]] == [f"src/{name}.py" for name in "abcd"]
    assert read["outside"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "{}",
        sarif(3),
        sarif(result("a"), result("b"), result("c")),
        "<html/>",
        "<testsuite>",
        '<!DOCTYPE t [<!ENTITY a "b">]><testsuite>&a;</testsuite>',
    ],
)
def test_one_bad_report_is_named_and_none_is_read(repo, monkeypatch, text):
    monkeypatch.setattr(to_sightings, "MAX_FINDINGS", 2)
    repo.write("good", sarif(result("a.py")))
    repo.write("odd", text)
    assert "odd: " in repo.run("case", "sighting", "import", "good", "odd", status=2).stderr
    assert repo.json("case", "sighting", "list")["total"] == 0


def test_a_sighting_belongs_by_link_or_by_signature_within_scope(repo):
    repo.write("docs/c.md", "Text.\n")
    case = repo.json("case", "open", "Bad", "--signature", "lint:R1", "--path", "src")["id"]
    repo.run("case", "sighting", "import", "-", input=sarif(result("src/a.py"), result("lib/b.py")))
    for _ in range(2):
        repo.run("case", "sighting", "add", case, "--path", "docs/c.md")
    assert {each["path"] for each in repo.json("case", "show", case)["sightings"]} == {
        "src/a.py",
        "docs/c.md",
    }
    assert "2 of 2 sightings" in repo.run("case", "sighting", "list", case).stdout


def test_a_guards_hit_is_a_sighting_and_never_a_recurrence(repo):
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    case = repo.json("case", "open", "Hung", "--signature", f"guard:{lesson}")["id"]
    repo.run("case", "resolve", case, "--reason", "Guarded.")
    assert Agent(repo).write("api.py", "x = 1\nrequests.get(url)\n")
    [seen] = repo.json("case", "sighting", "list", case)["sightings"]
    assert (seen["source"], seen["line"], seen["hash"]) == ("guard", 2, line_hash("requests.get(url)"))
    compared = repo.json("case", "compare", case, seen["id"])
    assert compared["decision"] == "no-match" and "catch" in compared["reason"]
