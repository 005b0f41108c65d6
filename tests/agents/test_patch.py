import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.agents.patch import parse_patch

SEVERAL = (
    "*** Begin Patch\n*** Add File: a b.txt\n+one\n+\n*** Delete File: old.txt\n"
    "*** Update File: c.py\n*** Move to: d.py\n@@\n-x\n+y\n*** End Patch\n"
)


def update(body):
    (patch,) = parse_patch(f"*** Begin Patch\n*** Update File: f\n{body}\n*** End Patch")
    return patch


@pytest.mark.parametrize(
    "text", [SEVERAL, SEVERAL.replace("\n", "\r\n"), f"apply_patch <<'EOF'\n{SEVERAL}EOF\n - not the patch"]
)
def test_a_patch_lists_its_files(text):
    assert [(each.action, each.path, each.moved_to, each.apply("x\n")) for each in parse_patch(text)] == [
        ("add", "a b.txt", None, "one\n\n"),
        ("delete", "old.txt", None, ""),
        ("update", "c.py", "d.py", "y\n"),
    ]


def test_other_text_holds_no_patch():
    assert parse_patch("") == parse_patch("*** Add File: a\n+b") == []


@pytest.mark.parametrize(
    ("body", "before", "after"),
    [
        ("-x\n+y", "x\nx", "y\nx\n"),
        ("@@ def b():\n-x\n+y", "x\n  def b():\nx\n", "x\n  def b():\ny\n"),
        ("@@ B\n@@ f\n-x\n+y", "f\nx\nB\nf\nx\n", "f\nx\nB\nf\ny\n"),
        ("@@\n-x\n+y\n*** End of File", "x\nx\n", "x\ny\n"),
        ("@@ a\n+y", "a\nb\n", "a\nb\ny\n"),
        ("@@\n a\n\n-b\n+c\n", "a\n\nb\n", "a\n\nc\n"),
        ("@@\n-x\n+y", " x\nx \nx\n", " x\nx \ny\n"),
        ("@@\n a\n-x\n+y", "  a\r\n  x\r\n", "  a\ny\n"),
        ('@@\n-"a" - b\n+y', "“a” – b\n", "y\n"),
        ("@@\n *** Add File: g\n *** End Patch\n+y", "*** Add File: g\n*** End Patch\n", None),
    ],
)
def test_an_update_lands_where_the_client_would_put_it(body, before, after):
    assert update(body).apply(before) == (after or before + "y\n")


@pytest.mark.parametrize("body", ["@@\n-z\n+y", "@@ z\n-a\n+y", "@@\n-b\n@@\n-a\n+y"])
def test_a_patch_that_does_not_apply_still_tells_its_new_lines(body):
    assert update(body).apply("a\nb\n") is None
    assert update(body).added == ["y"]


@given(st.lists(st.tuples(st.sampled_from("  +-"), st.text("ab @*+-", max_size=4)), max_size=30))
def test_a_diff_turns_the_old_text_into_the_new(edits):
    lines = [(" ", "top"), *((sign, f"{text}{number}") for number, (sign, text) in enumerate(edits))]
    old = [text for sign, text in lines if sign != "+"]
    new = [text for sign, text in lines if sign != "-"]
    diff = list(difflib.unified_diff(old, new, lineterm="", n=1))[2:]
    body = "\n".join("@@" if line.startswith("@@") else line for line in diff)
    assert update(body).apply("\n".join(old) + "\n") == "\n".join(new) + "\n"
