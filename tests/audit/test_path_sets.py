from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from hardwon.audit import path_sets
from hardwon.core import globs
from hardwon.core.paths import applies

GLOBS = ["a", "b", "a/b", "a/*", "a/**", "a/*.py", "*.py", "**/b", "a/*/b", "{a,b}/a", "a/b/x.py", "**"]
FOLDERS = [parts for depth in range(4) for parts in product("abc", repeat=depth)]
PATHS = ["/".join((*folder, name)) for folder in FOLDERS for name in ("x.py", "y.md", "b")]
typed = st.lists(st.sampled_from([*GLOBS, *(f"!{glob}" for glob in GLOBS)]), max_size=3)


def reached(paths):
    plain = globs.expand(paths)
    return {path for path in PATHS if applies(plain, path)}


@given(typed, typed)
def test_joining_loses_no_path_and_covering_is_never_claimed_falsely(first, second):
    assert reached(first) | reached(second) <= reached(path_sets.joined(first, second))
    assert path_sets.covers(first, first)
    if path_sets.covers(first, second):
        assert reached(second) <= reached(first)


def test_an_exception_that_the_other_side_does_not_touch_stays():
    assert path_sets.joined(["src", "!src/made"], ["lib"]) == ("src", "lib", "!src/made")
