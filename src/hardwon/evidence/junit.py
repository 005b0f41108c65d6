"""Reads failed tests from JUnit XML. A failure's signature is `test` and the test's full name."""

from __future__ import annotations

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from hardwon.core.case import Signature
from hardwon.core.errors import HardwonError
from hardwon.evidence.reported import Reported

_AGAIN = "Have the test runner write JUnit XML again."


def read_junit(text: str) -> list[Reported]:
    try:
        root = fromstring(text.lstrip())
    except DefusedXmlException:
        raise HardwonError("It declares XML entities, which are not read.", _AGAIN) from None
    except ParseError as error:
        raise HardwonError(f"It is not valid XML: {error}.", _AGAIN) from None
    if _tag(root) not in ("testsuites", "testsuite"):
        raise HardwonError("It is XML, but not a JUnit report.", _AGAIN)
    return [
        _finding(suite, test, failure)
        for suite in root.iter()
        for test in suite
        if _tag(test) == "testcase"
        for failure in [each for each in test if _tag(each) in ("failure", "error")][:1]
    ]


def _finding(suite: Element, test: Element, failure: Element) -> Reported:
    name = "::".join(filter(None, (test.get("classname") or suite.get("name"), test.get("name"))))
    message = failure.get("message") or failure.text or ""
    # No line: a report gives the test's own, which is not where the defect is.
    signature = Signature("test", name.strip() or "unnamed")
    return Reported("junit", signature, message, test.get("file"), run=suite.get("timestamp"))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
