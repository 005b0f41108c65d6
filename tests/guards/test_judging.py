import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.guards import engines, literals
from hardwon.guards.judge import judge
from hardwon.guards.languages import ENDINGS
from hardwon.guards.proof import activate, prove

AST = Guard("ast", "get($URL)", "python", "get(u)", "get(u, timeout=1)")
REGEX = Guard("regex", r"\bget\(\w+\)", None, "get(u)", "get(u, timeout=1)")


def active(guard, id="abcdef12"):
    return activate(Lesson(id, "Text.", guard=guard))


def lines(guard, before, after):
    return [hit.line for hit in judge([active(guard)], "a.py", before, after).standing]


@pytest.mark.parametrize("guard", [AST, REGEX], ids=["ast", "regex"])
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "x = 1\nget(a)\n", [2]),
        ("get(a, timeout=1)\n", "get(a)\n", [1]),
        ("get(a)\nx = 1\n", "get(a)\nx = 2\n", []),
        ("get(a)\nx = 1\n", "x = 1\nif x:\n    get(a)\n", []),
        ("x = get(a)\n", "y = get(a)\n", []),
        ("get(a)\nx = 1\n", "get(a)\nx = 1\nget(a)\n", [3]),
        ("x = 1\nget(a)\n", "get(a)\nx = 1\nget(a)\n", [1]),
        ("get(a)\nx = 1\n", "get(a, timeout=1)\nx = 1\nget(b)\n", [3]),
        ("", "s = '日本語 🎉'\nget(a)\n", [2]),
    ],
)
def test_only_matches_that_the_change_adds_fire(guard, before, after, expected):
    assert lines(guard, before, after) == expected


def test_an_edit_inside_an_old_match_does_not_fire():
    guard = Guard("ast", "kind: except_clause\nnot: {has: {kind: identifier}}", "python")
    before = "try:\n    a()\nexcept:\n    b()\n"
    assert lines(guard, "", before) == [3]
    assert lines(guard, before, before + "    c()\n") == []


def test_a_regex_anchors_at_each_line_and_blames_the_line_with_the_text():
    assert lines(Guard("regex", r"^\s*print\("), "", "x = 1\n\n\n    print(x)\n") == [4]


def test_rules_that_run_as_one_are_told_apart():
    others = [active(Guard("ast", f"{name}($A)", "python"), name) for name in ("put", "post")]
    verdict = judge([active(AST), *others], "a.py", "", "post(get(a))\nput(a, b)\n")
    assert sorted(hit.active.lesson for hit in verdict.hits) == ["abcdef12", "post"]


def test_a_guard_that_crashes_does_not_take_the_others_with_it():
    broken = active(Guard("ast", "kind: no_such_kind", "python"), "broken")
    verdict = judge([broken, active(AST)], "a.py", "", "get(a)\n")
    assert ([guard.lesson for guard, _ in verdict.failed], len(verdict.hits)) == (["broken"], 1)


@pytest.mark.parametrize(
    "text", ["get(a)\n" + "x" * 2_000_000, "def f(:\n  [get(a\n"], ids=["huge", "broken"]
)
def test_a_guard_that_could_not_look_says_so(text):
    verdict = judge([active(AST)], "a.py", "", text)
    assert (len(verdict.skipped), verdict.hits) == (1, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("get(a)  # hardwon: allow abcdef12 a local call\nget(b)\n", [2]),
        ("# hardwon: allow abcd a local call\nget(a)\nget(b)\n", [3]),
        ("get(a) /* hardwon: allow [abcdef12] a local call */\n", []),
        ("get(a)  # hardwon: allow abcdef12\n", [1]),
        ("get(a) /* hardwon: allow abcdef12 */\n", [1]),
        ("get(a)  # hardwon: allow 99999999 another guard\n", [1]),
        ("get(a); s = '# hardwon: allow abcdef12 in a string'\n", [1]),
    ],
)
def test_a_waiver_needs_a_comment_the_id_and_a_reason(text, expected):
    assert lines(REGEX, "", text) == expected


@pytest.mark.parametrize(
    ("guard", "cause"),
    [
        (Guard("ast", "foo(", "python", "foo(1)", "bar()"), "does not fire|cannot use"),
        (Guard("ast", "foo($A)", "toml", "foo(1)", "bar()"), "no grammar"),
        (Guard("ast", "foo($A)", None, "foo(1)", "bar()"), "No language"),
        (Guard("ast", "rule: {kind: nope}", "python", "foo(1)", "bar()"), "cannot use"),
        (Guard("ast", "rule: [", "python", "foo(1)", "bar()"), "cannot be read"),
        (Guard("regex", "foo(?!x)", None, "foo", "bar"), "look-around"),
        (Guard("regex", "foo", None, "foo", "food"), "good example"),
        (Guard("regex", "foo", None, "foo", ""), "needs a bad and a good"),
    ],
)
def test_a_guard_that_does_not_work_is_refused_quietly(guard, cause, capfd):
    with pytest.raises(GuardError, match=cause):
        prove(guard)
    assert capfd.readouterr().err == ""


def test_a_go_call_matches_as_people_write_it():
    guard = Guard("ast", "fmt.Println($A)", "golang", "fmt.Println(x)", "log.Print(x)")
    prove(guard)
    assert len(judge([active(guard)], "a.go", "", "package a\nfunc f() { fmt.Println(x) }\n").hits) == 1


def test_every_language_that_we_name_has_a_grammar():
    assert all(engines.Tree("x", language).root.text() == "x" for language in ENDINGS)


def test_the_literal_is_the_longest_fixed_text():
    assert literals.of_regex(r"\bDateTime\.Now\b|utcnow\(\)?") == ["datetime.now", "utcnow("]
    assert literals.of_regex(r"foo|\d+") == []
    assert active(AST).literals == ["get"]


_PIECES = [
    *"abA()|?*+.^$",
    "ab",
    "ba",
    "(?i)",
    "(?:",
    "[ab]",
    "[]a]",
    "{0,2}",
    "{2}",
    r"\.",
    r"\x61",
    r"\b",
    r"\Qa\E",
    r"\Q\E",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(_PIECES), max_size=7).map("".join), st.text("abAB.", max_size=6))
def test_a_literal_never_hides_a_match(pattern, text):
    try:
        found = engines.regex_matches(pattern, text)
    except GuardError:
        found = assume(False)
    needed = literals.of_regex(pattern)
    assert not (found and needed) or any(literal in text.casefold() for literal in needed)


code = st.lists(st.sampled_from(["get(a)", "get(b)", "x = get(a)", "get(a, timeout=1)", "pass"]), max_size=8)


@given(code, st.randoms())
def test_reordering_lines_adds_nothing_and_inserting_one_adds_one(before, random):
    after = random.sample(before, len(before))
    assert lines(AST, "\n".join(before), "\n".join(after)) == []
    after.insert(random.randint(0, len(after)), "get(a)")
    assert len(lines(AST, "\n".join(before), "\n".join(after))) == 1
