"""Reads failed tests from JUnit XML. A failure's signature is `test` and the test's full name."""

from __future__ import annotations

import re
import sys
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hardwon.cases.records import Signature
from hardwon.cases.tool_output.finding import ToolFinding, ToolReport, without_colours
from hardwon.core.errors import HardwonError

_AGAIN = "Have the test runner write JUnit XML again."
# Test runners copy a program's output into the report, whether or not XML allows its characters.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:x(?P<hex>[0-9a-fA-F]{1,8})|(?P<decimal>[0-9]{1,8}));")


def read_junit(text: str) -> ToolReport:
    try:
        root = fromstring(_legal_xml(text).lstrip())
    except DefusedXmlException:
        raise HardwonError("It declares XML entities, which are not read.", _AGAIN) from None
    except ParseError as error:
        raise HardwonError(f"It is not valid XML: {error}.", _AGAIN) from None
    if _tag(root) not in ("testsuites", "testsuite"):
        raise HardwonError("It is XML, but not a JUnit report.", _AGAIN)
    findings = [
        _finding(suite, test, failure)
        for suite in root.iter()
        for test in suite
        if _tag(test) == "testcase"
        for failure in [each for each in test if _tag(each) in ("failure", "error")][:1]
    ]
    return ToolReport(findings)


def _legal_xml(text: str) -> str:
    """Without colour codes, and with U+FFFD for each other character that XML forbids."""
    text = without_colours(text)
    text = _REFERENCE.sub(_legal_reference, text)
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def _legal_reference(reference: re.Match[str]) -> str:
    code = int(reference["hex"], 16) if reference["hex"] else int(reference["decimal"])
    if code > sys.maxunicode or _FORBIDDEN.match(chr(code)):
        return "\N{REPLACEMENT CHARACTER}"
    return reference[0]


def _finding(suite: Element, test: Element, failure: Element) -> ToolFinding:
    name = "::".join(filter(None, (test.get("classname") or suite.get("name"), test.get("name"))))
    message = failure.get("message") or failure.text or ""
    # No line: a report gives the test's own, which is not where the defect is.
    signature = Signature("test", name.strip() or "unnamed")
    return ToolFinding("junit", signature, message, test.get("file"), run=suite.get("timestamp"))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
