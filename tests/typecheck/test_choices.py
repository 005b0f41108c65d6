"""mypy catches `status == "admited"`, but not the same word after `in` or `case`. This does."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import hardwon
from hardwon.cases.records import CaseSeverity
from hardwon.core.guard import MODES, TYPES
from hardwon.core.lesson import Kind, Scope, Severity, Status
from hardwon.core.review import Decision

# By the name of the variable or attribute. Other things have these names too, such as the kind of an event.
CHOICES = {
    "status": {*get_args(Status)},
    "decision": {*get_args(Decision), "forget"},
    "scope": {*get_args(Scope)},
    "kind": {*get_args(Kind)},
    "severity": {*get_args(Severity), *get_args(CaseSeverity)},
    "type": {*TYPES},
    "mode": {*MODES},
}


def comparisons(tree: ast.AST) -> Iterator[tuple[ast.expr, list[ast.expr]]]:
    """Each subject of an `in` or a `match`, with what it is compared to."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Tuple() | ast.Set() as options]):
                yield node.left, options.elts
            case ast.Match():
                patterns = [inner for case in node.cases for inner in ast.walk(case.pattern)]
                yield node.subject, [it.value for it in patterns if isinstance(it, ast.MatchValue)]


def strays(source: str) -> Iterator[str]:
    """Words that stand among a type's choices, and are not one of them."""
    for subject, options in comparisons(ast.parse(source)):
        choices = CHOICES.get(ast.unparse(subject).rpartition(".")[2], set())
        words = {it.value for it in options if isinstance(it, ast.Constant) and it.value}
        if words & choices:
            yield from sorted(words - choices)


def test_a_misspelt_choice_is_found() -> None:
    assert list(strays('entry.status not in ("proposed", "admited")')) == ["admited"]
    assert list(strays('match decision:\n case "admit" | "reconfrim": pass')) == ["reconfrim"]


def test_no_choice_is_misspelt() -> None:
    sources = Path(hardwon.__file__).parent.rglob("*.py")
    assert [(path, word) for path in sources for word in strays(path.read_text("utf-8"))] == []
