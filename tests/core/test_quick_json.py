"""The hook's JSON must be the standard library's, byte for byte: digests are made of it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.core import quick_json

TEXTS = st.text(st.characters(exclude_categories=()), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(VALUES)
def test_values_are_written_and_read_as_json_does(value):
    text = json.dumps(value)
    assert quick_json.dumps(value) == text
    assert quick_json.dumps(value, compact=True) == json.dumps(value, separators=(",", ":"))
    assert quick_json.dumps(value, sort_keys=True) == json.dumps(value, sort_keys=True)
    for data in (text, f"\n {text}\r\n", text.encode(), text.encode("utf-8-sig"), text.encode("utf-16")):
        assert repr(quick_json.loads(data)) == repr(json.loads(data))


@pytest.mark.parametrize("data", ["", " ", '{"a": 1', "[1] 2", '"\n"', "\v1", b'"\xff"'])
def test_what_is_no_json_is_refused_as_json_does(data):
    with pytest.raises(ValueError) as expected:
        json.loads(data)
    with pytest.raises(expected.type):
        quick_json.loads(data)


def test_a_value_that_json_cannot_hold_is_refused():
    with pytest.raises(TypeError, match="set is not JSON serializable"):
        quick_json.dumps({"a": {1}})
