"""Review comments from a file of what GitHub's API answered."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.learn.reviews.comments import Comment, Pull, Reviews, sifted

MOST_BYTES = 100 * 1024 * 1024
_ADVICE = "Save it with: gh api --paginate 'repos/{owner}/{repo}/pulls/comments'"
_NO_PULLS = (
    "the file does not say which pull requests were merged or who wrote them. All count as merged, and a reply "
    "counts only from whoever began its thread. To say, append: "
    "gh api --paginate 'repos/{owner}/{repo}/pulls?state=closed'"
)
_VALUE_START = re.compile(r"[^\s\ufeff]")  # Files that were joined may each bring a byte order mark.
_COMMENT, _PULL = TypeAdapter(Comment), TypeAdapter(Pull)


def reviews_in(name: str, text: str) -> Reviews:
    """The text holds one array, several in a row (`--paginate`), or an array of them (`--slurp`)."""
    if not _VALUE_START.search(text):
        raise HardwonError(f"{name} is empty, as a failed `gh` leaves it.", _ADVICE)
    comments, pulls = [], {}
    for number, record in enumerate(_records(name, text), 1):
        try:
            if isinstance(record, dict) and "number" in record:
                pull = _PULL.validate_python(record)
                pulls[pull.html_url] = pull
            else:
                comments.append(_COMMENT.validate_python(record))
        except ValidationError as invalid:
            raise HardwonError(f"{name}: record {number:,} {_fault(record, invalid)}", _ADVICE) from None
    reviews = sifted(comments, pulls or None)
    if comments and not pulls:
        reviews.warnings.append(_NO_PULLS)
    return reviews


def _records(name: str, text: str) -> Iterator[object]:
    decoder = json.JSONDecoder()
    position = 0
    while start := _VALUE_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise HardwonError(f"{name} is not JSON at {place}: {error.msg}.", _ADVICE) from None
        except (ValueError, RecursionError):
            raise HardwonError(f"{name} nests too deeply, or has an endless number.", _ADVICE) from None
        for page in value if isinstance(value, list) else [value]:
            yield from page if isinstance(page, list) else [page]


def _fault(record: object, invalid: ValidationError) -> str:
    if not isinstance(record, dict):
        return "is no JSON object."
    if "message" in record:
        return f'is an error from GitHub: "{shorten(str(record["message"]), 120)}"'
    first = invalid.errors()[0]
    state = "is missing" if first["type"] == "missing" else "is not valid"
    return f"is no review comment: `{'.'.join(map(str, first['loc']))}` {state}."
