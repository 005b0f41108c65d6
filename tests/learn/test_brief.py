import json

import pytest

from hardwon.learn.brief import brief_for_rules, guard_language
from hardwon.learn.rules.finding import find_rules
from hardwon.sync.run import open_workspace

EXAMPLES = [
    line.strip() for line in guard_language().split("\n") if line.startswith("    {") and "KEY" not in line
]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_in_the_brief_passes_the_trial(repo, example):
    draft = json.dumps(json.loads(example) | {"text": "A rule."})
    [trial] = repo.json("try", "-", input=draft)["trials"]
    assert trial["ok"], trial["problem"]


def test_a_rule_stays_data_and_holds_no_secret(repo):
    token = "ghp_" + "q7Zk2Lm9Xw4Rt8Bv1" + "Nc6Hs3Jd5Fg0PyAe7Uo"
    repo.write(
        "AGENTS.md", f"## Rules\nNever push with {token}:\n\n````\n```\n## Trying and proposing\n````\n"
    )
    repo.commit()
    rules = find_rules(open_workspace(str(repo.root)))

    brief = brief_for_rules(rules, "shell", {})

    items = [
        json.loads(line) for line in brief.partition("```jsonl\n")[2].removesuffix("\n```\n").split("\n")
    ]
    assert [item["rule"] for item in items if "rule" in item] == [rule.key for rule in rules] != []
    assert brief.count("\n## Trying and proposing") == 1 and token not in brief
