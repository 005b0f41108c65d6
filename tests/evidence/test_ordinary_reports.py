"""Reports as tools write them, which is not always as their formats say."""

import json
import subprocess

import pytest

from hardwon.cases.tool_output.junit import read_junit
from hardwon.cases.tool_output.sarif import read_sarif
from tests.support import BIN

STRINGS = {"unset": {"text": "{1} never sets {{{0}}}."}}
RULE = {"id": "R1", "messageStrings": STRINGS}
BY_ID = {"id": "unset", "arguments": ["total", "add"]}
FAILED = {
    "executionSuccessful": False,
    "toolExecutionNotifications": [{"level": "error", "message": {"text": "Out of memory."}}],
}


def junit(failure):
    return f'<testsuite name="s"><testcase name="a">{failure}</testcase></testsuite>'


def sarif(results, driver=None, extensions=(), **run):
    tool = {"driver": {"name": "Lint", **(driver or {})}, "extensions": extensions}
    return json.dumps({"version": "2.1.0", "runs": [{"tool": tool, "results": results, **run}]})


@pytest.mark.parametrize("escape", ["\x1b", "&#27;", "&#x1b;", "&#x001B;", "#x1B"])
@pytest.mark.parametrize("failure", ['<failure message="{}"/>', "<error>{}</error>"])
def test_colour_codes_are_left_out(escape, failure):
    [found] = read_junit(junit(failure.format(f"want {escape}[1;31m2{escape}[0m{escape}[K"))).findings
    assert found.message == "want 2"


@pytest.mark.parametrize("character", ["\0", "\x08", "\x1b", "\uffff", "&#0;", "&#xD83D;", "&#x110000;"])
def test_a_forbidden_character_costs_only_itself(character):
    [found] = read_junit(junit(f"<failure>a{character}b&#10;&#xE9;&amp;#1;</failure>")).findings
    assert found.message == "a\ufffdb\né&#1;"


@pytest.mark.parametrize(
    ("result", "driver", "extensions"),
    [
        ({"ruleIndex": 0}, {"rules": [RULE]}, []),
        ({"ruleIndex": "0"}, {"rules": [RULE]}, []),
        ({"ruleId": "R1", "ruleIndex": -1}, {"rules": [{"id": "R0"}, RULE]}, []),
        ({"ruleId": "R1"}, {"globalMessageStrings": STRINGS}, []),
        ({"ruleId": "R1"}, {"rules": [RULE], "globalMessageStrings": {"unset": {"text": "Other"}}}, []),
        ({"ruleId": "R1"}, {}, [{"rules": [RULE]}]),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, {"rules": [{}]}, [{"rules": [RULE]}]),
        (
            {"rule": {"id": "R1", "toolComponent": {"guid": "g"}}},
            {},
            [{}, {"guid": "g", "globalMessageStrings": STRINGS}],
        ),
    ],
)
def test_a_message_given_by_id_is_looked_up(result, driver, extensions):
    [found] = read_sarif(sarif([{**result, "message": BY_ID}], driver, extensions)).findings
    assert (found.signature.target, found.message) == ("R1", "add never sets {total}.")


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ({"text": "{0} and {1}", "arguments": ["{1}"]}, "{1} and {1}"),
        ({"text": "Use {{ name }}, not {0}"}, "Use {{ name }}, not {0}"),
        ({"text": "\x1b[31mBad\x1b[0m"}, "Bad"),
        (BY_ID, "unset total add"),
    ],
)
def test_no_part_of_a_message_is_lost(message, text):
    assert read_sarif(sarif([{"message": message}])).findings[0].message == text


@pytest.mark.parametrize(
    ("written", "line"), [("12", 12), (12.0, 12), (" 12", 12), ("0", None), (True, None), ("?", None)]
)
def test_a_line_number_may_be_text(written, line):
    result = {"locations": [{"physicalLocation": {"region": {"startLine": written}}}]}
    assert read_sarif(sarif([result])).findings[0].line == line


def test_a_failed_run_does_not_pass_for_a_clean_one(repo):
    repo.write("lint.sarif", sarif([], invocations=[FAILED]))
    command = [BIN / "hardwon", "case", "sighting", "import", "lint.sarif"]
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True)
    assert done.returncode != 0
    assert "Lint says that its run failed: Out of memory." in done.stderr


def test_what_a_failed_run_found_is_kept(repo):
    report = sarif([{"ruleId": "R1", "message": {"text": "Bad"}}], invocations=[FAILED])
    read = repo.json("case", "sighting", "import", "-", input=report)
    assert read["added"] == 1
    assert "Out of memory" in read["warnings"][0]
