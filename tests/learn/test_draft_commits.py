"""Drafting from whole commits: history, bad input, siblings and supplied guards."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.errors import GuardError, HardwonError
from hardwon.core.guard import Guard
from hardwon.guards.proof import prove
from hardwon.guards.replay.hunks import hunks, region
from hardwon.guards.siblings import hits_in_tree
from hardwon.learn.drafter.compare import compare
from hardwon.learn.drafter.draft import draft_guards
from hardwon.learn.drafter.site_proof import prove_on_fix, ready
from hardwon.system.git.commits import read_commit

BUGGY = "import requests\n\n\ndef a(url):\n    return requests.get(url)\n\n\ndef b(u):\n    return requests.get(u)\n"
FIXED = BUGGY.replace("get(url)", "get(url, timeout=5)")
ANY_GET = Guard("ast", "requests.get($URL)", "python")


def fix(repo, before, after, message="Mend it"):
    for files in (before, after):
        for path, text in files.items():
            repo.write(path, text)
        repo.commit(message)
    return read_commit(str(repo.root), "HEAD")


def draft(repo, before, after, message="Mend it"):
    return draft_guards(str(repo.root), fix(repo, before, after, message))


def best(drafted):
    assert drafted.declined is None
    return drafted.candidates[drafted.recommended]


def give_history(repo):
    stream = "commit refs/heads/main\ncommitter T <t@example.org> 1 +0000\ndata 1\nx\n" * 60
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=repo.root, check=True)


def test_a_sibling_in_the_same_file_is_listed_and_does_not_fail_the_proof(repo):
    candidate = best(draft(repo, {"app.py": BUGGY}, {"app.py": FIXED}))
    assert candidate.advice == "Pass `timeout` to `requests.get`."
    assert [site[:2] for site in candidate.sites] == [("app.py", 5)]
    assert [site[:2] for site in candidate.siblings] == [("app.py", 9)]
    assert candidate.guard.bad == "return requests.get(url)"
    assert candidate.guard.good == "return requests.get(url, timeout=5)"


def test_tests_docs_and_an_unrelated_hunk_do_not_hide_the_fix(repo):
    before = {"app.py": BUGGY, "util.py": "def size(x):\n    return 1\n", "README.md": "Old.\n"}
    after = {
        "app.py": FIXED,
        "util.py": "def size(x):\n    if not x:\n        return 0\n    return len(x) + 1\n",
        "README.md": "New.\n",
        "tests/test_app.py": "def test_a():\n    assert a('x')\n" * 50,
    }
    assert best(draft(repo, before, after)).shape == "missing keyword"


def test_windows_line_ends_and_utf_16_read_as_plain_text(repo):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    candidate = best(draft(repo, {"app.py": saved(BUGGY)}, {"app.py": saved(FIXED)}))
    assert [site.line for site in (*candidate.sites, *candidate.siblings)] == [5, 9]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def load(p): ...\ndef f(p): return load(p)\n", "def read(p): ...\ndef f(p): return read(p)\n"),
        ("def load(p): ...\ndef f(p): load(p)\n", "def load(p, fast): ...\ndef f(p): load(p, fast=True)\n"),
        ("def load(path): ...\ndef f(p): load(path=p)\n", "def load(file): ...\ndef f(p): load(file=p)\n"),
        ("def f(p):\n    run(p)\n", "def f(p, colour):\n    run(p, colour=colour)\n"),
    ],
)
def test_calls_that_follow_a_changed_definition_are_declined(repo, before, after):
    assert draft(repo, {"app.py": before}, {"app.py": after}).declined


def test_code_that_stands_in_many_places_is_declined(repo):
    others = {"other.py": "".join(f"json.loads(text{n})\n" for n in range(11))}
    drafted = draft(repo, {"app.py": "json.loads(a)\n"} | others, {"app.py": "yaml.safe_load(a)\n"})
    assert "more than 10 other places" in drafted.declined


def test_a_repository_with_a_history_declines_tuning_and_keeps_a_setting(repo):
    give_history(repo)
    tuned = draft(repo, {"a.py": "time.sleep(5)\n"}, {"a.py": "time.sleep(9)\n"})
    assert "that one place" in tuned.declined
    unsafe = draft(repo, {"b.py": "os.chmod(p, 0o777)\n"}, {"b.py": "os.chmod(p, 0o600)\n"})
    assert best(unsafe).guard.pattern == "os.chmod($A, 0o777)"


OWN = "def add_scheme(u): ...\n"


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("repr(x)", "str(x)", "right nearly everywhere"),
        ("y = next(x)", "y = text_of(next(x))", "right nearly everywhere"),
        ("if x: go()", "if x is not None: go()", "that one place"),
        ("x.split()", "x.lower().split()", "that one place"),
        ("loop.start()", "loop.start(handlers=x)", "that one place"),
        ("add_scheme(x)", "to_uri(x)", "own and stays"),
        (
            "cli.option(x); go()\n    cli.option(1)",
            "cli.option(x, many=True); go()\n    cli.option(1)",
            "beside",
        ),
    ],
)
def test_a_repository_with_a_history_declines_what_was_wrong_in_one_place(repo, before, after, words):
    give_history(repo)
    old, new = ({"a.py": f"def f(x):\n    {line}\n", "own.py": OWN} for line in (before, after))
    assert words in draft(repo, old, new).declined


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("open(x)", "open(x, encoding='utf-8')"),
        ("eval(x)", "ast.literal_eval(x)"),
        ("urlopen(URL)", "urlopen(URL, timeout=x)"),
    ],
)
def test_a_repository_with_a_history_keeps_the_known_traps(repo, before, after):
    give_history(repo)
    assert draft(repo, *({"a.py": f"def f(x):\n    {line}\n"} for line in (before, after))).candidates


def test_advice_shows_the_replacement_when_its_arguments_differ(repo):
    drafted = draft(repo, {"a.py": "inspect.isclass(x)\n"}, {"a.py": "isinstance(x, type)\n"})
    assert best(drafted).advice == "Write `isinstance(x, type)` instead of `inspect.isclass(x)`."


def test_a_go_rule_gives_the_hook_its_literal_without_a_regex(repo):
    old, new = ({"a.go": f"package a\nvar s = {code}\n"} for code in ("os.Getenv(k)", "trim(os.Getenv(k))"))
    guard = best(draft(repo, old, new)).guard
    assert "regex" not in guard.pattern
    assert ready(guard, ()).literals == ["getenv"]


def test_a_call_with_other_bit_flags_is_no_sibling(repo):
    code = "os.open(a, os.O_WRONLY | os.O_CREAT{})\nos.open(b, os.O_CREAT | os.O_WRONLY)\n"
    appends = "os.open(c, os.O_WRONLY | os.O_CREAT | os.O_APPEND)\n"
    old, new = ({"a.py": code.format(more) + appends} for more in ("", " | os.O_TRUNC"))
    assert [site.line for site in best(draft(repo, old, new)).siblings] == [2]


def test_a_secret_never_becomes_a_pattern(repo):
    secret = "ghp_" + "Zq7Kx2Lm9Rt4Vw8Ny3Hs6Pj5Gu1Tk0QwErTy"
    assert draft(repo, {"a.py": f"api.login('{secret}')\n"}, {"a.py": "api.login('guest')\n"}).declined


def test_a_merge_is_compared_with_its_first_parent_and_a_revert_with_what_it_undoes(repo):
    repo.write("app.py", BUGGY)
    base = repo.commit()
    repo.git("switch", "-c", "topic")
    repo.write("app.py", FIXED)
    repo.commit()
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "-m", "Merge\n\nWhy.", "topic")
    merge = read_commit(str(repo.root), "HEAD")
    assert (merge.parent, merge.subject, merge.body) == (base, "Merge", "Why.")
    assert best(draft_guards(str(repo.root), merge)).shape == "missing keyword"
    repo.write("app.py", BUGGY)
    repo.git("revert", "--no-edit", repo.commit())
    assert best(draft_guards(str(repo.root), read_commit(str(repo.root), "HEAD"))).shape == "missing keyword"


@pytest.mark.parametrize(
    ("revision", "words"), [("HEAD", "root commit"), ("nope", "no commit"), ("-p", "no commit")]
)
def test_a_commit_that_cannot_be_compared_is_refused(repo, revision, words):
    repo.commit()
    with pytest.raises(HardwonError, match=words):
        read_commit(str(repo.root), revision)


def test_the_boundary_of_a_shallow_clone_is_not_called_a_root(repo, tmp_path):
    fix(repo, {"app.py": BUGGY}, {"app.py": FIXED})
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(HardwonError, match="shallow clone"):
        read_commit(str(tmp_path / "shallow"), "HEAD")


def test_files_that_were_not_looked_at_are_named(repo):
    before = {"a.bin": b"\0\1\0\0", "big.py": "x = 1\n", "bad.py": "def (:\n  f(a\n"}
    after = {"a.bin": b"\0\2\0\0", "big.py": "x = 1\n" * 200_000, "bad.py": "def (:\n  g(a\n"}
    drafted = draft(repo, before, after)
    assert drafted.declined == "The commit changes no code that could be read."
    assert drafted.unread == (
        "a.bin was not looked at: it is binary.",
        "big.py was not looked at: it is larger than 1 MB.",
        "Part of bad.py was not looked at: it does not parse.",
    )


@pytest.mark.parametrize("guard", [ANY_GET, Guard("regex", r"requests\.get\(\w+\)")])
def test_a_supplied_guard_gets_its_examples_from_the_fix(repo, guard):
    candidate = prove_on_fix(str(repo.root), fix(repo, {"app.py": BUGGY}, {"app.py": FIXED}), guard)
    prove(candidate.guard)
    assert candidate.guard.bad == "return requests.get(url)"
    assert [site.line for site in (*candidate.sites, *candidate.siblings)] == [5, 9]


@pytest.mark.parametrize(
    ("guard", "words"),
    [
        (Guard("ast", "requests.get($$$)", "python"), "still fires after the fix"),
        (Guard("ast", "requests.get(u)", "python"), "does not fire on the lines"),
        (Guard("ast", "requests.get($A)", "go"), "covers none of those files"),
        (Guard("regex", "(?<=x)get"), "RE2 cannot read"),
        (Guard("ast", "requests.get($A)", "python", "x", "y"), "does not fire on its bad example"),
    ],
)
def test_a_supplied_guard_that_fails_says_which_half(repo, guard, words):
    with pytest.raises(GuardError, match=words):
        prove_on_fix(str(repo.root), fix(repo, {"app.py": BUGGY}, {"app.py": FIXED}), guard)


def test_siblings_are_found_at_a_commit_or_in_the_work_tree(repo):
    fix(repo, {"app.py": BUGGY}, {"app.py": FIXED})
    repo.write("new: file.py", "requests.get(z)\n")

    def places(revision):
        return [(hit.path, hit.line) for hit in hits_in_tree(str(repo.root), ready(ANY_GET, ()), revision)]

    assert places("HEAD~") == [("app.py", 5), ("app.py", 9)]
    assert places(None) == [("app.py", 9), ("new: file.py", 1)]


def test_the_same_edit_elsewhere_has_the_same_key():
    [one] = compare("a.py", "x = requests.get(url)\n", "x = requests.get(url, timeout=5)\n").edits
    [same] = compare("b/c.py", "f(requests.get(a, b=1))\n", "f(requests.get(a, b=1, timeout=t))\n").edits
    [other] = compare("a.py", "x = requests.get(url)\n", "x = requests.get(url, stream=True)\n").edits
    assert one.key == same.key != other.key


LINES = st.lists(st.sampled_from("abcde"), max_size=12)
SCRAPS = st.lists(
    st.sampled_from([*"()[]{},.=!:\n '\"$é", "f", "x", "if ", "not ", "1", "defer "]), max_size=14
)


@given(LINES, LINES)
def test_a_line_that_no_hunk_holds_is_found_again(olds, news):
    changes = hunks(olds, news)
    for line in range(len(olds)):
        i, j, k, m = region(changes, line, line + 1)
        assert any(start <= line < end for start, end, _, _ in changes) or olds[i:j] == news[k:m]


@given(st.sampled_from(["py", "ts", "go", "sh"]), SCRAPS.map("".join), SCRAPS.map("".join))
def test_any_text_can_be_compared(ending, one, other):
    edits = compare(f"a.{ending}", f"g({one})\n", f"g({other})\n").edits
    assert all(edit.forms and edit.key for edit in edits)
