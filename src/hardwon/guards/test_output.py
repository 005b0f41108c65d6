"""Tells a test that failed an assertion from one that crashed, by what its runner printed."""

from __future__ import annotations

import re

_ASSERTION = re.compile(
    r"""AssertionError | AssertionFailedError | ComparisonFailure | ERR_ASSERTION | ExpectationNotMet
      | ^E\ +(?:assert\b|Failed:) | ^FAILED\ .{0,500}\ -\ (?:assert\b|Failed:)   # pytest
      | ^\ *---\ FAIL:                                                           # go test
      | \bexpect\(.{0,80}\)\.                                                    # Jest
      | \bassertion\ (?:`.{0,80}`\ )?failed                                      # Rust
      | ^\ *(?:Expected|expected:)\ | \bAssert\.\w+\(?\)?\ (?:Failure|failed) | ^Failed\ asserting""",
    re.MULTILINE | re.VERBOSE,
)
_CRASH = re.compile(
    r"""^panic: | \[(?:build|setup)\ failed\] | ERROR\ collecting | ERROR\ at\ setup | Test\ suite\ failed\ to\ run
      | ^\ *(?:E\ +)?(?:Type|Reference|Syntax|Import|ModuleNotFound|Name)Error\b""",
    re.MULTILINE | re.VERBOSE,
)
_NOTHING_RAN = re.compile(
    r"no tests to run|no tests ran|No tests? (?:files )?found|^Ran 0 tests|^[= ]*\d+ skipped in ",
    re.MULTILINE,
)


def outcome_of_test(status: int, output: str) -> str:
    """`passed`, `failed` or `crashed`. When in doubt it crashed, which proves nothing."""
    if status == 0:
        return "crashed" if _NOTHING_RAN.search(output) else "passed"
    return "failed" if status > 0 and _ASSERTION.search(output) and not _CRASH.search(output) else "crashed"
