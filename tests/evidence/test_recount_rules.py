"""An outsider gets every number of the rules' rows from the export."""

import random
import re
import sys

from tests.evidence.recounting import RULES_SCRIPT, assert_rules_recount, comparable, recounted
from tests.evidence.rule_histories import Rules


def test_the_export_recounts_to_the_rows_in_both_formats(repo, tmp_path):
    rules, rows = Rules(repo), []
    for chance in map(random.Random, range(6)):
        rules.become(rules.history(chance))
        for name in ("records.csv", "records.jsonl"):
            found = repo.json("report", "--export", tmp_path / name)
            assert_rules_recount(tmp_path / name, found["rules"])
        assert recounted(tmp_path / "records.jsonl") == comparable(found["cells"])
        rows += found["rules"]
    # The histories are worth the comparison.
    assert {row["change"]["moment"] for row in rows if row["change"]} == {"written", "admitted"}
    assert all(any(row[key] for row in rows) for key in ("worker_changes", "corrected_before"))
    assert any(row["after"]["applied"] for row in rows if not row["mode"])


def test_the_script_needs_only_the_standard_library():
    assert set(re.findall(r"^(?:import|from) (\w+)", RULES_SCRIPT, re.M)) <= sys.stdlib_module_names
