"""`test` guards: a test of the repository's own, run by the command in config.toml."""

from __future__ import annotations

import math
import os
import posixpath
import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.core.errors import GuardError, RefusedError
from hardwon.core.guard import Guard
from hardwon.core.paths import applies
from hardwon.guards.active import ActiveGuard, Hit, Verdict
from hardwon.store.index.reader import Index
from hardwon.store.layout import Layout
from hardwon.store.trust import is_trusted
from hardwon.system.git.run import environment, git, split_paths
from hardwon.system.git.scratch import scratch_tree
from hardwon.system.processes import run_limited
from hardwon.system.programs import words_of

if TYPE_CHECKING:
    from hardwon.store.workspace import Workspace
    from hardwon.system.git.commits import Commit

_NO_COMMAND = (
    'no test command is set: put `command = "pytest -q {test}"` under [test] in .hardwon/config.toml'
)
_UNTRUSTED = "it is not trusted on this device: run `hardwon trust`, or in CI pass --trust"
# Git ignores these, and tests cannot run without them.
_INSTALLED = ("node_modules", ".venv", "venv")
_TEST_FILE = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|testdata|fixtures|conftest)(?:[/_.-]|$)")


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


def to_trust(index: Index, guards: Sequence[ActiveGuard]) -> list[str]:
    """What a person sees before trusting, and what the digests are of."""
    command = index.settings["test.command"]
    tests = sorted({f"test: {active.guard.pattern}" for active in guards if active.guard.type == "test"})
    return [f"test command: {command}", *tests] if command else []


def run_tests(
    layout: Layout,
    index: Index,
    guards: Sequence[ActiveGuard],
    changed: Sequence[str],
    *,
    trusted: bool = False,
    seconds: float = math.inf,
) -> dict[str, Verdict]:
    """Runs each test whose lesson covers a changed path. Verdicts are by the test's file."""
    verdicts: dict[str, Verdict] = {}
    outcomes: dict[str, tuple[str, str]] = {}
    give_up = time.monotonic() + seconds
    for active in guards:
        if active.guard.type != "test":
            continue
        target = _located(layout.root, active)
        path = target.partition("::")[0]
        own = files_named_by(active)
        if not any(
            each in own or (applies(active.globs, each) and each[:9] != ".hardwon/") for each in changed
        ):
            continue
        verdict = verdicts.setdefault(path, Verdict())
        limit = min(index.settings["test.timeout_seconds"], give_up - time.monotonic())
        if not index.settings["test.command"]:
            verdict.skipped.append((active, _NO_COMMAND))
        elif not trusted and not all(is_trusted(layout, what) for what in to_trust(index, [active])):
            verdict.skipped.append((active, _UNTRUSTED))
        elif limit <= 0 and target not in outcomes:
            verdict.skipped.append((active, "there was no time left"))
        else:
            if target not in outcomes:
                outcomes[target] = _run(index.settings["test.command"], target, layout.root, limit)
            outcome, cause = outcomes[target]
            if outcome == "failed":
                verdict.hits.append(Hit(active, path, 1, f"{target} fails", None))
            elif outcome == "crashed":
                verdict.failed.append((active, cause))
    return verdicts


def prove_on_fix(workspace: Workspace, commit: Commit, guard: Guard) -> None:
    """With the fix's tests: it fails an assertion on the code before, and passes on the code after."""
    root, settings = workspace.layout.root, workspace.index.settings
    if not settings["test.command"]:
        raise GuardError("The test cannot be run.", f"{_NO_COMMAND.capitalize()}.")
    if not is_trusted(workspace.layout, to_trust(workspace.index, [])[0]):
        raise RefusedError("The test command is not trusted on this device.", "Run `hardwon trust`.")

    def run_in(tree: str) -> tuple[str, str]:
        for name in _INSTALLED:
            if os.path.isdir(f"{root}/{name}") and not os.path.lexists(f"{tree}/{name}"):
                os.symlink(f"{root}/{name}", f"{tree}/{name}", target_is_directory=True)
        # Or an editable install would import the work tree's code.
        search = os.pathsep.join(filter(None, (f"{tree}/src", tree, os.environ.get("PYTHONPATH"))))
        return _run(
            settings["test.command"], guard.pattern, tree, settings["test.timeout_seconds"], PYTHONPATH=search
        )

    with scratch_tree(root, commit.id) as tree:
        outcome, cause = run_in(tree)
    if outcome != "passed":
        raise GuardError(
            f"The test does not pass after the fix: {cause}.", "Name a test that the fix mended."
        )
    written = split_paths(
        git(root, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", commit.parent, commit.id)
    )
    tests = [path for path in written if path == guard.pattern.partition("::")[0] or _TEST_FILE.search(path)]
    with scratch_tree(root, commit.parent, overlay=(commit.id, tests) if tests else None) as tree:
        outcome, cause = run_in(tree)
    if outcome == "passed":
        raise GuardError("The test also passes before the fix.", "Name a test that shows the mistake.")
    if outcome == "crashed":
        raise GuardError(
            f"Before the fix {cause}, and a crash proves nothing.", "Make it fail by an assertion."
        )


def files_named_by(active: ActiveGuard) -> list[str]:
    """Where its test may be: a `Checked by:` line may name it from its own file's folder."""
    path = active.guard.pattern.partition("::")[0]
    source, in_file, _ = active.lesson.partition("#")
    return [posixpath.join(posixpath.dirname(source), path), path] if in_file else [path]


def _located(root: str, active: ActiveGuard) -> str:
    path, mark, name = active.guard.pattern.partition("::")
    return next((it for it in files_named_by(active) if os.path.exists(f"{root}/{it}")), path) + mark + name


def _run(command: str, target: str, folder: str, seconds: float, **env: str) -> tuple[str, str]:
    """The outcome, and its cause in words. No shell is involved, so the target stays one argument."""
    path, _, name = target.partition("::")
    if path.startswith("-") or not os.path.exists(os.path.join(folder, path)):
        return "crashed", f"{path} does not exist"
    values = {"test": target, "path": path, "name": name, "folder": posixpath.dirname(path) or "."}
    placeholder = re.compile(r"\{(test|path|name|folder)\}")
    try:
        words = words_of(command) + ([] if placeholder.search(command) else ["{test}"])
        argv = [placeholder.sub(lambda found: values[found[1]], word) for word in words]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in environment()}
        finished = run_limited(argv, folder, seconds, inherited | {"NO_COLOR": "1"} | env)
    except (OSError, ValueError) as error:
        return "crashed", f"the test command could not start ({error})"
    if finished.status is None:
        return "crashed", f"the test ran out of time after {seconds:.0f} seconds"
    outcome = outcome_of_test(finished.status, finished.output)
    if outcome == "crashed":
        return outcome, f"the test crashed or did not run (exit status {finished.status})"
    return outcome, "it fails an assertion"


def outcome_of_test(status: int, output: str) -> str:
    """`passed`, `failed` or `crashed`. When in doubt it crashed, which proves nothing."""
    if status == 0:
        return "crashed" if _NOTHING_RAN.search(output) else "passed"
    return "failed" if status > 0 and _ASSERTION.search(output) and not _CRASH.search(output) else "crashed"
