import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.agents.settings.jsonc import append, parse, put, remove
from hardwon.core.errors import HardwonError


def test_comments_trailing_commas_and_a_byte_order_mark_are_read():
    assert parse('\ufeff// a\n{"b": /* c */ ["//", 1,],}') == {"b": ["//", 1]}
    assert parse(" // nothing yet") == {}


@pytest.mark.parametrize(
    "rest",
    ['"a" 1}', '"a": 1 "b": 2}', "a: 1}", '"a": 01}', '"a": "b', ",}", "/* a", "}}", '"a":' + "[" * 999],
)
def test_bad_input_is_refused_with_its_line(rest):
    with pytest.raises(HardwonError, match="line 2"):
        parse("{\n" + rest)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}\n", '{\n  "k": [\n    1\n  ]\n}\n'),
        ("{ }", '{ "k": [1] }'),
        ('{"a":0}', '{"a":0,"k":[1]}'),
        ('{ "a": 0 }', '{ "a": 0, "k": [1] }'),
        ('{\r\n\t"a": 0 // why\r\n}', '{\r\n\t"a": 0, // why\r\n\t"k": [\r\n\t\t1\r\n\t]\r\n}'),
        ('{\n "a": 0,\n // end\n}', '{\n "a": 0,\n // end\n "k": [\n  1\n ],\n}'),
        ("{\n  // none\n}", '{\n  // none\n  "k": [\n    1\n  ]\n}'),
    ],
)
def test_a_new_member_follows_the_style_of_the_file_and_leaves_no_trace(before, after):
    assert put(before, ["k"], [1]) == append(before, ["k"], 1) == after
    assert remove(after, ["k"]) == before


def test_an_empty_file_gets_an_object():
    assert put("// mine", ["a", "b"], 1) == '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'


def test_putting_the_same_value_or_removing_nothing_changes_nothing():
    text = '{"a": [ 1 /* b */ ]}'
    assert put(text, ["a"], [1]) == remove(text, ["a", 1]) == remove(text, ["c", "d"]) == text
    assert put(text, ["a"], [True]) == '{"a": [true]}'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"k": 1, "a": 2, "k": 3}', '{"a": 2}'),
        ('{\n  "k": 1,\n  "a": 2\n}', '{\n  "a": 2\n}'),
        ('{ // mine\n  "k": 1}', "{ // mine\n  }"),
        ('{\n  "a": 2,\n  "k": 1 // mine\n}', '{\n  "a": 2\n  // mine\n}'),
    ],
)
def test_removing_keeps_neighbours_and_comments(before, after):
    assert remove(before, ["k"]) == after


@pytest.mark.parametrize(
    ("edit", "text", "keys"), [(put, "[]", "a"), (put, '{"a": null}', "ab"), (append, '{"a": {}}', "a")]
)
def test_a_parent_of_the_wrong_type_is_refused(edit, text, keys):
    with pytest.raises(HardwonError, match="is not an"):
        edit(text, list(keys), 1)


NAMES = st.sampled_from(["a", "b", "//", 'é"'])
VALUES = st.recursive(
    st.none() | st.integers(0, 9) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\n  ", "\r\n\t", " // note, ]\n", "/* note */"])


def written(draw, value):
    if not isinstance(value, dict | list):
        return json.dumps(value)
    is_object = isinstance(value, dict)
    names = [f"{json.dumps(key)}:{draw(GAPS)}" for key in value] if is_object else [""] * len(value)
    children = zip(names, value.values() if is_object else value, strict=True)
    inside = ",".join(draw(GAPS) + name + written(draw, child) + draw(GAPS) for name, child in children)
    # An empty container over two lines is the one layout that comes back closed up.
    if not value:
        inside = draw(st.sampled_from(["", " ", "/* note */", "// note\n"]))
    elif draw(st.booleans()):
        inside += "," + draw(GAPS)
    return f"{{{inside}}}" if is_object else f"[{inside}]"


@given(st.data(), st.dictionaries(NAMES, VALUES), st.lists(VALUES, max_size=3), VALUES)
def test_edits_match_the_same_edit_on_the_value_and_can_be_undone(data, members, array, value):
    settings = {"list": array, **members}
    text = written(data.draw, settings)
    assert parse(text) == settings

    added = put(text, ["new", "inner"], value)
    assert parse(added) == {**settings, "new": {"inner": value}}
    assert remove(added, ["new"]) == text

    longer = append(text, ["list"], value)
    assert parse(longer) == {**settings, "list": [*array, value]}
    assert remove(longer, ["list", len(array)]) == text

    for key in settings:
        assert parse(put(text, [key], value)) == {**settings, key: value}
        assert parse(remove(text, [key])) == {name: each for name, each in settings.items() if name != key}
    for index in range(len(array)):
        assert parse(remove(text, ["list", index]))["list"] == array[:index] + array[index + 1 :]
