import json

import pytest

from hardwon.core.errors import HardwonError
from hardwon.core.guard import TYPES
from hardwon.mcp.tools import TOOLS


def test_what_models_often_send_is_forgiven():
    given = {"text": "a\ud800", "paths": "src", "kind": None, "x": None, "guard": {"regex": "b", "ast": None}}
    assert TOOLS["add"].checked(given) == {"text": "a?", "paths": ["src"], "guard": {"regex": "b"}}


@pytest.mark.parametrize(
    ("tool", "given", "said"),
    [
        ("near", {"paths": []}, "`paths` is missing"),
        ("near", {"path": "a"}, "It takes: paths"),
        ("near", {"paths": ["a"] * 101}, "more than 100"),
        ("near", {"paths": ["a", 1]}, "paths.1"),
        ("search", {"query": "a", "limit": True}, "integer"),
        ("add", {"text": "a", "kind": "rule"}, "constraint"),
        ("add", {"text": "a", "guard": {"pattern": "b"}}, "It takes: regex"),
        ("add", {"text": "a", "\ud800": 1}, "not valid"),
    ],
)
def test_a_refusal_names_what_to_mend(tool, given, said):
    with pytest.raises(HardwonError, match=said):
        TOOLS[tool].checked(given)


def test_the_schemas_are_plain_and_name_every_type_of_guard():
    listed = json.dumps([tool.describe() for tool in TOOLS.values()])
    assert not [key for key in ("$ref", "title", "anyOf", "additionalProperties") if f'"{key}"' in listed]
    assert set(TYPES) <= set(TOOLS["add"].parameters["guard"]["properties"])
