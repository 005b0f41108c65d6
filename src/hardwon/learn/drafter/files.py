"""Which of a commit's files can hold the mistake."""

from __future__ import annotations

import re

_NOT_WRITTEN_AS_CODE = re.compile(
    r"""(?:^|/)(?:\.hardwon|vendor|node_modules|third_party|dist|__snapshots__|testdata|fixtures)/
      | \.(?:md|mdx|markdown|rst|txt|adoc|po|pot|svg|csv|tsv|json|jsonl|ipynb|lock|sum|mod|snap|map|patch|diff)$
      | [.-](?:min|pb|lock)\.\w+$
      | (?:^|/)(?:readme|changelog|changes|history|news|authors|license|copying|notice|version)$""",
    re.VERBOSE | re.IGNORECASE,
)
_BESIDE_THE_PRODUCT = re.compile(
    r"""(?:^|/)(?:tests?|__tests__|specs?|e2e|docs?|examples?|playground)/
      | (?:^|/)(?:test_|conftest\.) | [._-](?:test|spec)\.\w+$""",
    re.VERBOSE,
)


def role_of(path: str) -> str:
    """`source`; `support` for tests and examples; `other` for prose, data and generated files."""
    if _NOT_WRITTEN_AS_CODE.search(path):
        return "other"
    return "support" if _BESIDE_THE_PRODUCT.search(path) else "source"
