import json

import pytest

from hardwon.cli.terminal.console import Console
from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from tests.support import IN_AN_AGENT, Agent, Repo

TEXT = "Charge in whole cents."
PAY = "def charge(a):\n    return int(a)\n\n\ndef refund(a):\n    return -a\n"
CHANGED = PAY.replace("int(a)", "round(a)")


def watching(repo, *watches, options=()):
    repo.write("src/pay.py", PAY)
    repo.commit()
    lesson = repo.admit(TEXT, *(part for each in watches for part in ("--watch", each)), *options)
    repo.commit()
    return lesson


def change(repo, path="src/pay.py", text=CHANGED):
    repo.write(path, text)
    return repo.commit("Round it")[:10]


def stale(repo, lesson):
    return repo.json("show", lesson)["stale"]


@pytest.mark.parametrize("watch", ["src/pay.py", "src", "*.py", "**", "src/pay.py::charge"])
def test_a_committed_change_is_stale_until_it_is_reverted(repo, watch):
    lesson = watching(repo, watch)
    repo.write("src/pay.py", CHANGED)
    assert stale(repo, lesson) is None
    commit = change(repo)
    change(repo, ".hardwon/notes", "later")
    assert f'in {commit} "Round it"' in stale(repo, lesson)
    assert [item["kind"] for item in repo.json("review")["items"]] == ["stale"]
    change(repo, text=PAY.replace("\n", "\r\n"))
    assert stale(repo, lesson) is None


def test_the_hook_notices_a_move_of_head_that_touches_no_file(repo):
    lesson = watching(repo, "src/pay.py::charge")
    repo.git("pack-refs", "--all")
    assert lesson in Agent(repo, "one").start()
    change(repo)
    assert lesson not in Agent(repo, "two").start()
    repo.git("reset", "--soft", "HEAD^")
    assert lesson in Agent(repo, "three").start()


def test_a_commit_rebuilds_nothing_where_nothing_is_watched(repo):
    lesson = watching(repo)
    index = repo.root / ".git/hardwon/index.db"
    before = index.stat().st_mtime_ns
    change(repo)
    assert stale(repo, lesson) is None
    assert index.stat().st_mtime_ns == before


def test_the_commit_named_is_the_one_that_changed_the_symbol(repo):
    lesson = watching(repo, "src/pay.py::charge")
    change(repo, text="# Money.\n" + PAY.replace("-a", "0 - a"))
    assert stale(repo, lesson) is None
    commit = change(repo)
    change(repo, text=CHANGED + "X = 1\n")
    assert commit in stale(repo, lesson)
    repo.git("reset", "--soft", "HEAD~2")
    assert repo.commit("Squashed")[:10] in stale(repo, lesson)


def test_what_the_reviewer_saw_may_be_committed_later_and_in_parts(repo):
    change(repo, text=PAY)
    repo.write("src/pay.py", CHANGED)
    repo.write("src/new.py", "a = 1\n")
    lesson = repo.admit(TEXT, "--watch", "src", "--watch", "src/pay.py::charge")
    for path in (".hardwon", "src/new.py", "src/pay.py"):
        repo.git("add", path)
        repo.git("commit", "-m", path)
        assert stale(repo, lesson) is None
    (repo.root / "src/new.py").unlink()
    commit = change(repo, text=PAY)
    assert stale(repo, lesson).count(commit) == 2


def test_a_lesson_can_watch_before_the_first_commit(repo):
    repo.write("src/pay.py", PAY)
    lesson = repo.admit(TEXT, "--watch", "src/pay.py::charge")
    assert stale(repo, lesson) is None
    repo.commit()
    assert stale(repo, lesson) is None
    assert change(repo) in stale(repo, lesson)


def test_a_symbol_is_followed_to_its_new_file(repo):
    repo.write("other.py", PAY)
    lesson = watching(repo, "src/pay.py::charge")
    repo.git("mv", "src/pay.py", "src/money.py")
    repo.commit()
    assert stale(repo, lesson) is None
    assert f"(it is now in src/money.py) in {change(repo, 'src/money.py')}" in stale(repo, lesson)
    repo.run("review", "reconfirm", lesson)
    assert stale(repo, lesson) is None
    assert f"is gone in {change(repo, 'src/money.py', '')}" in stale(repo, lesson)


def test_a_watched_file_that_moved_names_its_new_path(repo):
    lesson = watching(repo, "src/pay.py")
    repo.git("mv", "src/pay.py", "money.py")
    repo.commit()
    assert "is gone (moved to money.py)" in stale(repo, lesson)
    repo.run("update", lesson, "--tag", "money")


def test_a_shallow_clone_is_stale_without_blaming_its_first_commit(repo, tmp_path):
    lesson = watching(repo, "src/pay.py::charge")
    change(repo)
    repo.commit()
    repo.git("clone", "--depth=1", f"file://{repo.root}", str(tmp_path / "shallow"))
    assert "in or before" in stale(Repo(tmp_path / "shallow", repo.env), lesson)


def test_a_users_lesson_is_judged_only_where_it_was_reviewed(repo, tmp_path):
    lesson = watching(repo, "src/pay.py", options=("--scope", "user"))
    other = Repo.create(tmp_path / "other", repo.env)
    other.commit("Start")
    assert stale(other, lesson) is None
    other.run("review", "reconfirm", lesson)
    assert change(repo) in stale(repo, lesson)


@pytest.mark.parametrize(
    ("watch", "path", "template"),
    [
        ("dep:Foo_Bar", "pyproject.toml", '[project]\ndependencies = ["foo-bar>=V", "other>=W"]\n'),
        ("dep:foo", "requirements/dev.txt", "foo==V \\\n  --hash=sha256:W\nfoobar==W\n"),
        ("dep:foo", "uv.lock", '[[package]]\nname="foo"\nversion="V"\n[[package]]\nname="o"\nversion="W"\n'),
        ("dep:@a/b", "web/package.json", json.dumps({"dependencies": {"@a/b": "^V", "o": "W"}})),
        (
            "dep:a",
            "package-lock.json",
            json.dumps({"packages": {"node_modules/a": {"version": "V", "x": "W"}}}),
        ),
        ("dep:@a/b", "yarn.lock", '"@a/b@^1":\n  version "V"\n\no@^1:\n  version "W"\n'),
        ("dep:@a/b", "pnpm-lock.yaml", "packages:\n  '@a/b@V':\n    x: y\n  o@W:\n    x: y\n"),
        ("dep:example.org/a", "go.mod", "go W\nrequire (\n\texample.org/a vV // indirect\n)\n"),
        ("dep:serde", "Cargo.toml", '[dependencies]\nserde = { version = "V" }\no = "W"\n'),
        ("platform:python", "pyproject.toml", '[project]\nrequires-python = ">=V"\nversion = "W"\n'),
        ("dep:foo", "requirements.txt", "foo==V\t# W\n"),
        ("dep:foo", "setup.cfg", "[options]\ninstall_requires = foo>=V\nversion = W\n"),
        ("dep:foo", "pyproject.toml", '[tool.pdm.dev-dependencies]\ntest = ["foo>=V", "o>=W"]\n'),
        ("dep:a", "package.json", json.dumps({"resolutions": {"a": "V", "o": "W"}})),
        ("platform:node", "package.json", json.dumps({"volta": {"node": "V", "yarn": "W"}})),
        ("platform:python", "Dockerfile", "from registry:5000/python:V as base\nFROM node:W\n"),
        ("platform:rust", "Cargo.toml", '[package]\nrust-version = "V"\nmetadata.x.channel = "W"\n'),
        ("platform:node", ".tool-versions", "nodejs V\nruby W\n"),
        ("platform:go", "go.mod", "go V\nrequire example.org/a vW\n"),
        ("platform:rust", "rust-toolchain.toml", '[toolchain]\nchannel = "V" # W\n'),
    ],
)
def test_only_the_watched_version_counts(repo, watch, path, template):
    def written(own, other):
        return template.replace("V", own).replace("W", other)

    repo.write(path, written("1.5", "7.0"))
    lesson = watching(repo, watch)
    change(repo, path, written("1.5", "8.0"))
    assert stale(repo, lesson) is None
    commit = change(repo, path, written("2.5", "8.0"))
    assert all(part in stale(repo, lesson) for part in ("1.5 to", f"2.5 in {commit}"))


@pytest.mark.parametrize(
    ("watch", "cause"),
    [
        ("src/none.py", "matches no file"),
        ("src/pay.py::none", "defines no such symbol"),
        ("notes.txt::a", "this kind of file"),
        ("dep:none", "no dependency list"),
        ("!src", "cannot leave files out"),
        ("../out", "outside the repository"),
    ],
)
def test_a_watch_that_names_nothing_is_refused(repo, watch, cause):
    repo.write("notes.txt", "a")
    lesson = watching(repo)
    assert cause in repo.run("add", "Other.", "--watch", watch, status=2).stderr
    assert cause in repo.run("update", lesson, "--watch", watch, status=2).stderr


def test_only_a_persons_update_that_changes_nothing_reconfirms(repo):
    lesson = watching(repo, "src")
    change(repo)
    repo.run("update", lesson, TEXT, env=IN_AN_AGENT)
    repo.run("review", "reconfirm", lesson, env=IN_AN_AGENT, status=2)
    assert stale(repo, lesson)
    repo.run("update", lesson, TEXT)
    assert stale(repo, lesson) is None
    assert repo.json("review")["items"] == []


def test_an_expired_lesson_stays_and_can_be_proposed_again(repo):
    lesson = watching(repo, "src/pay.py::charge", "src/pay.py::refund")
    change(repo, text=PAY.replace("refund", "give_back"))
    repo.run("review", "repropose", lesson, status=2)
    repo.run("review", "expire", lesson, status=2)
    repo.run("review", "expire", lesson, "--reason", "Amounts are decimals now.")
    (new,) = repo.json("review", "repropose", lesson)["lessons"]
    assert (new["status"], new["text"], new["watch"]) == ("proposed", TEXT, ["src/pay.py::charge"])
    assert lesson in new["source"]
    assert repo.ids("list", "--status", "expired") == [lesson]
    assert new["id"] in repo.run("review", "repropose", lesson, status=2).stderr


@pytest.mark.parametrize(("keys", "status"), [("c", "admitted"), ("eNo longer.\n", "expired")])
def test_the_walk_settles_a_stale_lesson_and_its_use_stays_on_record(repo, monkeypatch, keys, status):
    lesson = watching(repo, "src")
    events.record(find_layout(str(repo.root)), "attempt-1", "used", lesson=lesson)
    commit = change(repo)
    monkeypatch.setattr(Console, "can_ask", True)
    monkeypatch.setattr(Console, "has_screen", True)
    assert commit in repo.run("review", input=keys).stdout
    shown = repo.json("show", lesson)
    assert (shown["status"], shown["stale"], shown["used"]) == (status, None, 1)


def test_a_locked_git_dependency_is_stale_when_only_its_commit_changes(repo):
    lock = '[[package]]\nname = "a"\nversion = "1.0"\nsource = "git+https://example.org/a#{}"\n'
    repo.write("Cargo.lock", lock.format("a" * 40))
    lesson = watching(repo, "dep:a")
    change(repo, "Cargo.lock", lock.format("b" * 40))
    assert "to 1.0 bbbbbbbbbb" in stale(repo, lesson)


def test_a_new_member_that_takes_the_workspaces_version_changes_nothing(repo):
    repo.write("Cargo.toml", '[workspace.dependencies]\nserde = "1.0"\n')
    lesson = watching(repo, "dep:serde")
    change(repo, "member/Cargo.toml", "[dependencies]\nserde.workspace = true\n")
    assert stale(repo, lesson) is None
