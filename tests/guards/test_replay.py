import pytest

from hardwon.guards.replay.sieve import hunks_of
from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.system.git.history import newest_commits, stream
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Repo

BAD, GOOD = "page = requests.get(url)\n", "page = requests.get(url, timeout=9)\n"
FILLER = "".join(f"value_{n} = {n}\n" for n in range(30))


def change(repo, path, text):
    repo.write(path, text)
    return repo.commit(f"Change {path}")


def replay(repo, *options, guard=TIMEOUT_GUARD):
    return repo.json("replay", repo.json("add", TIMEOUT_LESSON, *guard)["id"], *options)


def fates(found):
    return {(each["path"], each["fate"]) for each in found["flagged"]}


def test_each_added_match_gets_its_fate(repo, monkeypatch):
    added = {name: change(repo, f"{name}.py", BAD) for name in ("fixed", "rewritten", "deleted", "stands")}
    fix = change(repo, "fixed.py", GOOD)
    change(repo, "rewritten.py", "page = cache.read()\n")
    (repo.root / "deleted.py").unlink()
    change(repo, "stands.py", FILLER + BAD)
    found = replay(repo)
    assert {each["commit"]: (each["fate"], each["now"]) for each in found["flagged"]} == {
        added["fixed"]: ("later_fixed", None),
        added["rewritten"]: ("later_removed", None),
        added["deleted"]: ("later_removed", None),
        added["stands"]: ("still_stands", "stands.py:31"),
    }
    assert found["flagged"][-1]["ended_by"] == fix
    monkeypatch.setattr("hardwon.cli.terminal.progress.DELAY_SECONDS", 0)
    printed = repo.run("replay", found["lesson"])
    assert "1 later fixed the same way" in printed.stdout
    assert "recurr" not in printed.output
    assert "7 of 7" in printed.stderr


def test_the_ledger_keeps_counts_and_places_but_no_code(repo):
    head = change(repo, "a.py", BAD)
    found = replay(repo)
    with open_ledger(find_layout(str(repo.root))) as ledger:
        (event,) = ledger.events(("replay",))
        assert ledger.count(("guard-ran", "sighting")) == 0
    assert (event.lesson, event.version) == (found["lesson"], found["version"])
    assert (event.data["head"], event.data["commits"], event.data["still_stands"]) == (head, 1, 1)
    assert event.data["examples"] == [{"commit": head, "path": "a.py", "line": 1, "fate": "still_stands"}]
    assert "requests" not in str(event.data)


def test_a_match_is_followed_through_a_rename_and_an_edit_of_its_line(repo):
    change(repo, "old.py", FILLER + BAD)
    repo.git("mv", "old.py", "nëw name.py")
    repo.commit()
    change(repo, "nëw name.py", FILLER + BAD.replace("page", "reply"))
    change(repo, "nëw name.py", FILLER + GOOD.replace("page", "reply"))
    assert [each["fate"] for each in replay(repo)["flagged"]] == ["later_fixed"]


def test_a_file_that_moves_into_scope_is_new_there(repo):
    change(repo, "lib/a.py", BAD)
    repo.git("mv", "lib", "src")
    moved = repo.commit()
    found = replay(repo, guard=(*TIMEOUT_GUARD, "--path", "src"))
    assert [each["commit"] for each in found["flagged"]] == [moved]


def test_a_change_inside_a_long_call_adds_and_ends_a_match(repo):
    call = "page = requests.get(\n    url{}\n)\n"
    change(repo, "a.py", call.format(",\n    timeout=3"))
    dropped = change(repo, "a.py", call.format(""))
    change(repo, "a.py", call.format(",\n    timeout=4"))
    assert [(it["commit"], it["fate"]) for it in replay(repo)["flagged"]] == [(dropped, "later_fixed")]


def test_text_in_a_string_is_no_match_even_if_its_hunk_reads_as_code(repo):
    change(repo, "a.py", f'"""\n{FILLER}{FILLER}"""\n')
    change(repo, "a.py", f'"""\n{FILLER}{BAD}{FILLER}"""\n')
    assert replay(repo)["flagged"] == []


def test_a_branch_whose_changes_cancel_out_is_still_looked_at(repo):
    change(repo, "a.py", GOOD)
    repo.git("switch", "-c", "side")
    change(repo, "a.py", BAD)
    change(repo, "a.py", GOOD)
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "side")
    assert [each["fate"] for each in replay(repo)["flagged"]] == ["later_fixed"]


def test_a_match_that_a_merge_dropped_does_not_stand(repo):
    change(repo, "a.py", GOOD)
    repo.git("switch", "-c", "side")
    change(repo, "a.py", BAD)
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "-s", "ours", "side")
    assert fates(replay(repo)) == {("a.py", "later_removed")}


def test_a_fix_that_only_takes_something_out_counts_as_the_same_way(repo):
    guard = ("--guard-regex", "--insecure", "--bad", "curl --insecure x", "--good", "curl x")
    change(repo, "a.sh", "curl --insecure $HOST\n")
    change(repo, "b.sh", "set -e\ncurl --insecure $HOST\n")
    change(repo, "a.sh", "curl $HOST\n")
    change(repo, "b.sh", "set -e\n")
    assert fates(replay(repo, guard=guard)) == {("a.sh", "later_fixed"), ("b.sh", "later_removed")}


def test_utf16_is_read_and_a_huge_file_is_reported(repo):
    change(repo, "wide.py", BAD.encode("utf-16"))
    change(repo, "huge.py", BAD + "# padding\n" * 120_000)
    found = replay(repo)
    assert fates(found) == {("wide.py", "still_stands")}
    assert found["unread"] == [{"path": "huge.py", "reason": "the file is larger than 1 MB"}]


def test_a_shallow_clone_says_where_history_ends_and_blames_no_boundary(repo, tmp_path):
    change(repo, "a.py", BAD)
    boundary = change(repo, "b.py", GOOD)
    change(repo, "c.py", BAD)
    repo.git("clone", "--depth=2", repo.root.as_uri(), str(tmp_path / "shallow"))
    found = replay(Repo(tmp_path / "shallow", repo.env))
    assert boundary[:10] in found["history_ends"]
    assert (fates(found), found["untraced"]) == ({("c.py", "still_stands")}, ["a.py:1"])
    assert "newest 1 commit" in replay(repo, "--commits", 1)["history_ends"]


def test_a_missing_object_costs_only_the_commits_that_need_it(repo):
    change(repo, "first.py", BAD)
    lost = change(repo, "lost.py", FILLER)
    blob = repo.git("rev-parse", "HEAD:lost.py")
    change(repo, "lost.py", "x = 1\n")
    change(repo, "last.py", BAD)
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    found = replay(repo)
    assert fates(found) == {("first.py", "still_stands"), ("last.py", "still_stands")}
    assert len(found["unread"]) == 2
    assert lost[:10] in found["unread"][0]["path"]


def test_a_lesson_with_no_guard_is_refused(repo):
    repo.commit()
    assert "has no guard" in repo.run("replay", repo.json("add", "Be kind.")["id"], status=2).stderr


@pytest.mark.parametrize("context", [0, 3])
def test_hunks_turn_the_old_lines_into_the_new(repo, context):
    old, new = list("abcdefghijklmnopq"), list("XabcefgYZijklmnop")
    change(repo, "a", "\n".join(old))
    change(repo, "a", "\n".join(new))
    root = str(repo.root)
    _, last = stream(root, newest_commits(root, 9).commits, context=context)
    for i, j, k, m in reversed(hunks_of(next(last.changes()).patch)):
        old[i:j] = new[k:m]
    assert old == new
