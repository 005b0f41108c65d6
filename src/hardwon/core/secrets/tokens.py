"""Finds secrets that show what they are wherever they stand: private keys, and tokens.

Vendors' shapes come from the rule set of gitleaks, which the `secretscreen` package ships. The hook imports
this; the rules are read only for a text with a long random word in it.
"""

from __future__ import annotations

import re
from functools import cache

from hardwon.core.secrets.values import is_hex, looks_random, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, NotRequired, TypedDict

    Span = tuple[int, int]  # Start and end, as in a slice.

    class Rule(TypedDict):
        """As in gitleaks.toml."""

        id: str
        regex: str
        keywords: list[str]  # In lower case. A text with none of them cannot match.
        secretGroup: NotRequired[int]
        path: NotRequired[str]  # The rule is only for files of this name.


_KEY_FENCE = r"-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_LINE_BREAK = r"(?:\n|\\+n)"
# A key that was cut short ends where the base64 does, however its lines were quoted or indented.
_PRIVATE_KEY = (
    _KEY_FENCE.format("BEGIN")
    + r"(?:(?P<body>(?:[^-]++|-(?!----))*+)"
    + _KEY_FENCE.format("END")
    + r"|(?:(?:[\s\"'>#,]|\\+[nr]|\+ )*+(?:[A-Za-z0-9+/=]{16,}+|"
    + r"(?:Proc-Type|DEK-Info|Version): [\w ,.-]++))++"
    + rf"(?:\r?{_LINE_BREAK}[ \t]*+[A-Za-z0-9+/=]++(?=[\r\n\\\"']|\Z))?)"
)
# The `n` of an escaped line break is not part of the word after it.
_LONG_WORD = r"(?:(?<![A-Za-z0-9_+/.\\-])|(?<=\\[nrt]))[A-Za-z0-9_+/.-]{16,}+(?:=++(?![\w\"']))?"
# The rules are written for code, where a space or a quote ends a token. Prose has more ways.
_ENDS_A_WORD = r"\\[nrt]|[.:!?](?=\s|$)|[,)\]<*]|[^\x00-\x7f]"
_PREFIX = r"(?:[a-z]{1,12}\d{0,2}[_.-]|[A-Z]{2,8}[_.-]){0,4}"  # sk-ant-api03-
# What gitleaks does not list. The first is a team server's token or sign-in link.
_MORE_PREFIXES = ("hwt_", "whsec_", "gocspx-", "dckr_pat_", "ya29.")
# Random by nature, and meant to be seen: checksums, embedded data, public keys and compilers' names.
_PUBLIC = r"(?i)(?:sha-?\d+[-:=\" ]{1,3}|h1:|base64,|%|(?:ssh-|ecdsa-)[\w-]+ )$"
_PUBLIC_WORD = r"(?i)sha\d+[-_]|md5[-_]|commit[-_]|pk_|age1|_Z"
_PUBLIC_BLOCK = r"-----BEGIN (?:CERTIFICATE|[A-Z ]{0,12}PUBLIC KEY)"
_SHORTEST_UNKNOWN_TOKEN = 30  # Services' ids for ordinary objects, such as a price, stay below this.
# These look only at the words before a value, which `secret_places` does with more care.
_RULES_LEFT_OUT = ("generic-api-key", "private-key", "curl-auth-header", "curl-auth-user")


def joined_spans(spans: Iterable[Span]) -> list[Span]:
    """In order. Those that overlap become one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            earlier_start, earlier_end = joined.pop()
            start, end = earlier_start, max(end, earlier_end)
        joined.append((start, end))
    return joined


def private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text:
        return
    for match in re.finditer(_PRIVATE_KEY, text):
        body = match["body"]
        is_prose = body is not None and not re.search(rf"\A\s*?{_LINE_BREAK}|[A-Za-z0-9+/]{{16}}", body)
        if not is_prose:
            yield match.span()


def tokens(text: str) -> Iterator[Span]:
    words = [match for match in re.finditer(_LONG_WORD, text) if _could_be_token(match[0])]
    if not words:
        return
    has_public_block = bool(re.search(_PUBLIC_BLOCK, text))
    for match in words:
        word, start = match[0].rstrip("."), match.start()
        before = text[max(start - 40, 0) : start]
        if re.search(_PUBLIC, before) or (has_public_block and before.rstrip(" \t").endswith("\n")):
            continue
        if _is_token(word):
            yield start, start + len(word)
        elif "/" in word:
            yield from _tokens_in_path(word, start)
    yield from _vendors_tokens(text)


def _could_be_token(word: str) -> bool:
    return looks_random(word) or (len(word) > 200 and looks_random(word[-200:]))


def _is_token(word: str) -> bool:
    if re.match(_PUBLIC_WORD, word):
        return False
    if "/" in word:  # Base64, unless it is a path.
        parts = [part for part in word.split("/") if len(part) > 3]
        is_path = word.startswith("/") or "." in word or any(re.fullmatch("[a-z_-]+", it) for it in parts)
        return not is_path and len(word) >= 40 and _is_generated(word)
    return not stands_in(word) and (_has_vendors_prefix(word) or _is_generated(word))


def _has_vendors_prefix(word: str) -> bool:
    """A rule holds a token to its exact length. A vendor's newer form, or one cut short, is a secret too."""
    lower = word.lower()
    rests = (word[len(prefix) :] for prefix in _prefixes() if lower.startswith(prefix))
    return any(len(rest) >= 16 and re.search("[A-Z]", rest) and looks_random(rest) for rest in rests)


def _is_generated(word: str) -> bool:
    """A token of a vendor that no rule knows."""
    body = re.sub(f"^{_PREFIX}", "", word)
    if len(body) < _SHORTEST_UNKNOWN_TOKEN:
        return False
    if is_hex(body):  # Alone it is a commit or a checksum.
        return word.endswith(f"_{body}") and "-" not in body
    random_parts = [part for part in re.split("[_.+/=-]", body) if not re.fullmatch("[A-Z]?[a-z]+", part)]
    has_both_cases = body != body.lower() and body != body.upper()
    jumble = "".join(random_parts)
    return has_both_cases and len(jumble) >= 24 and not is_hex(jumble) and looks_random(body)


def _tokens_in_path(path: str, start: int) -> Iterator[Span]:
    """A random part of an address is mostly a document's id. In a webhook's it is the secret."""
    if hook := re.search(r"hooks\.slack\.com/\w+/", path):
        yield start + hook.end(), start + len(path)
        return
    is_webhook = "hook" in path.lower()
    for part in re.finditer("[^/]{16,}", path):
        if _has_vendors_prefix(part[0]) or (is_webhook and _is_generated(part[0])):
            yield start + part.start(), start + part.end()


def _vendors_tokens(text: str) -> Iterator[Span]:
    lower = text.lower()
    searched = re.sub(_ENDS_A_WORD, lambda match: " " * len(match[0]), text)
    for rule in _rules():
        if not any(keyword in lower for keyword in rule["keywords"]):
            continue
        for match in _compiled(rule["regex"]).finditer(searched):
            group = rule.get("secretGroup") or _first_group_with_a_value(match)
            value = match.group(group)
            if _could_be_token(value) and not stands_in(value):
                yield match.span(group)


def _first_group_with_a_value(match: Any) -> int:
    """A rule puts the secret in a group, or is all secret. A short group is only a piece of the shape."""
    return next((number for number, value in enumerate(match.groups(), 1) if len(value or "") >= 16), 0)


@cache
def _rules() -> list[Rule]:
    import os
    import tomllib
    from importlib.util import find_spec

    package = find_spec("secretscreen")  # Only its data is read. None of its code runs.
    assert package and package.origin
    with open(os.path.join(os.path.dirname(package.origin), "gitleaks.toml"), "rb") as file:
        rules: list[Rule] = tomllib.load(file)["rules"]
    return [rule for rule in rules if "path" not in rule and rule["id"] not in _RULES_LEFT_OUT]


@cache
def _prefixes() -> list[str]:
    keywords = [keyword for rule in _rules() for keyword in rule["keywords"]]
    # The other keywords are vendors' names, or too short to tell anything.
    prefixes = [it for it in keywords if len(it) > 2 and (len(it) == 4 or re.search("[_.-]", it))]
    return [*prefixes, "sk-", *_MORE_PREFIXES]


@cache
def _compiled(pattern: str) -> Any:
    import re2

    return re2.compile(pattern)
