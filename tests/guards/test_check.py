import pytest

from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON

BAD = "requests.get(url)\n"


@pytest.fixture
def lesson(repo):
    repo.write("src/old.py", "import requests\n" + BAD)
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src", "--mode", "block")
    repo.commit()
    return id


def hits(repo, *options, **more):
    return [
        (hit["path"], hit["line"])
        for hit in repo.json("check", *options, "--fail-on", "warn", status=1, **more)["hits"]
    ]


def test_each_mode_judges_its_own_changes_and_leaves_gits_index_alone(repo, lesson):
    repo.git("checkout", "-b", "work")
    repo.write("src/committed.py", BAD)
    repo.commit()
    repo.write("src/staged.py", BAD)
    repo.git("add", "-A")
    repo.write("src/staged.py", "mended = True\n")
    repo.write("src/new ü.py", ("\r\n" + BAD).encode("utf-16"))
    for path in ("outside.py", "src/notes.txt"):
        repo.write(path, BAD)
    index = (repo.root / ".git/index").read_bytes()

    assert hits(repo) == [("src/new ü.py", 2)]
    assert hits(repo, "--staged") == [("src/staged.py", 1)]
    assert hits(repo, "--base", "main") == [("src/committed.py", 1), ("src/new ü.py", 2)]
    assert hits(repo, "--base", "main..work") == [("src/committed.py", 1)]
    assert hits(repo, "--all") == [("src/committed.py", 1), ("src/new ü.py", 2), ("src/old.py", 2)]
    assert (repo.root / ".git/index").read_bytes() == index


def test_moving_a_file_adds_no_match(repo, lesson):
    (repo.root / "src/sub").mkdir()
    (repo.root / "src/old.py").rename(repo.root / "src/sub/old.py")
    assert repo.json("check")["files"] == 1
    repo.git("add", "-A")
    assert repo.json("check", "--staged")["hits"] == []


def test_a_proposed_guard_runs_only_when_asked_for(repo):
    id = repo.json("add", TIMEOUT_LESSON, *TIMEOUT_GUARD)["id"]
    repo.write("a.py", BAD)
    assert repo.json("check")["hits"] == []
    assert hits(repo, "--lesson", id) == [("a.py", 1)]


def test_a_persons_waiver_counts_and_is_recorded(repo, lesson):
    repo.write("src/a.py", f"requests.get(url)  # hardwon: allow {lesson} a local socket\n")
    repo.git("add", "-A")
    assert repo.json("check", "--staged")["waived"][0]["waiver"] == "a local socket"
    (receipt,) = repo.json("receipt", "list", "--kind", "guard-ran")["receipts"]
    assert (receipt["checkpoint"], receipt["fired"][0]["waiver"]) == ("commit", "a local socket")


def test_an_agents_waiver_holds_up_every_check_until_it_is_granted(repo, lesson):
    repo.write("src/a.py", f"requests.get(url)  # hardwon: allow {lesson} trust me\n")
    request = repo.json("check", env=IN_AN_AGENT, status=1)["hits"][0]["request"]
    repo.run("check", status=1)
    repo.run("review", "admit", request)
    repo.run("check", env=IN_AN_AGENT)


def test_a_file_too_large_to_judge_is_named_and_counts_as_a_warning(repo, lesson):
    repo.write("src/big.py", BAD * 100_000)
    assert [each["path"] for each in repo.json("check", "--fail-on", "warn", status=1)["unchecked"]] == [
        "src/big.py"
    ]
    assert "src/big.py" in repo.run("check", "--fail-on", "block").stderr


@pytest.mark.parametrize("revision", ["nope", "--output=x", "main..nope", ""])
def test_an_unknown_revision_is_refused(repo, lesson, revision):
    assert "is no commit" in repo.run("check", f"--base={revision}", status=2).stderr


def test_a_file_moved_into_a_guards_paths_is_new_to_it(repo, lesson):
    repo.write("scripts/tool.py", "import tools\n" * 9 + BAD)
    repo.commit()
    (repo.root / "scripts/tool.py").rename(repo.root / "src/tool.py")
    assert hits(repo) == [("src/tool.py", 10)]
    repo.git("add", "-A")
    assert hits(repo, "--staged") == [("src/tool.py", 10)]


def test_a_stray_nul_does_not_hide_a_source_file(repo, lesson):
    repo.write("src/a.py", BAD + "END = '\0'\n")
    assert hits(repo) == [("src/a.py", 1)]


def test_a_header_is_judged_as_c_and_as_cpp(repo):
    for language in ("c", "cpp"):
        guard = (
            "--guard-ast",
            "gets($A);",
            "--bad",
            "gets(a);",
            "--good",
            "fgets(a);",
            "--language",
            language,
        )
        repo.admit(f"No gets in {language}.", *guard)
    repo.write("a.h", "void f() { gets(a); }\n")
    assert hits(repo) == [("a.h", 1)] * 2


def test_an_agents_uncommitted_waiver_is_held_in_every_mode(repo, lesson):
    repo.write("src/old.py", f"requests.get(new)  # hardwon: allow {lesson} trust me\n")
    assert hits(repo, "--all", env=IN_AN_AGENT) == [("src/old.py", 1)]
