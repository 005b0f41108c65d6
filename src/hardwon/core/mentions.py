"""The paths that a text mentions. Whether they exist is the caller's question."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from hardwon.core.markdown import without_code_blocks

_LONGEST = 300
# Without a slash, only a known ending tells `config.py` from `config.debug`.
_ENDINGS = (
    "astro bash bat bazel bzl c cc cfg cjs clj cmake conf cpp cs csproj css csv cts dart erl ex exs fs go "
    "gradle graphql h hcl hpp hs html ini ipynb java jl js json jsonc jsonl jsx kt kts less lock lua m md "
    "mdc mdx mjs mk mm mod mts nix php pl plist prisma proj properties props proto ps1 py pyi rb rs rst "
    "scala scss sh sln sol sql svelte swift targets tf toml ts tsx txt vue xml yaml yml zig zsh"
)
_FILE_NAME = re.compile(
    rf".*\w\.(?:{_ENDINGS.replace(' ', '|')})"
    r"|\.(?:env|[a-z]+(?:rc|ignore|config|attributes|rules))(?:\.\w+)?"
    r"|(?:Docker|Make|Gem|Just|just|Rake|Proc|Jenkins)file|CODEOWNERS"
)
_CANDIDATE = re.compile(
    r"`(?P<code>[^`\n]++)`"
    r"|\]\((?:<(?P<spaced>[^<>\n]++)>|(?P<link>(?:[^\s()]|\([^\s()]*+\))++))"
    r"|^ {0,3}\[[^\]\n]++\]:[ \t]++(?P<definition>\S++)$"
    r"|(?P<word>(?:[^\s`\]]|\](?!\())++)",
    re.MULTILINE,
)
_LOCATION = re.compile(r"(?:::?|#)[\w:.#()\[\]-]*$")
_PATH = re.compile(r"[\w.@+$()\[\]/-]+")
_NOT_HERE = re.compile(
    r"@|-|//|/(?:tmp|usr|etc|var|home|opt|dev|Users)/|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|app)/"
    r"|(?:Node|Next|Vue|Nuxt|React|Express|Three)\.js$|[\d./]+$"
)
_PLACEHOLDER = re.compile(r"path/to/|\$[A-Z(]|XXX|xxx|NNN|YYYY|(?:^|/)(?:foo|your[-_]\w+)\b")


@dataclass(frozen=True, slots=True)
class Mention:
    written: str  # With forward slashes.
    form: str  # link, code or word
    start: int  # Of the link's target, code span or word that holds it.
    end: int


def mentions(text: str) -> list[str]:
    """As written, with forward slashes. Code blocks hold examples, so they are left out."""
    return list(dict.fromkeys(each.written for each in mentions_in(without_code_blocks(text))))


def mentions_in(prose: str) -> Iterator[Mention]:
    for match in _CANDIDATE.finditer(prose):
        written = match[match.lastgroup or 0].strip()
        if match.lastgroup in ("spaced", "link", "definition"):
            target = unquote(written).replace("\\", "/")
            if _could_be_path(cited_path(target).replace(" ", "_")):
                yield Mention(target, "link", *match.span())
        elif written.endswith("\\") and prose[match.end() : match.end() + 1].isalnum():
            continue  # The writer tried to escape a backtick.
        elif match.lastgroup == "code" and " " not in written:
            yield from (Mention(each, "code", *match.span()) for each in _checked(written, quoted=True))
        elif "/" in written or "\\" in written:
            for word in written.split():
                found = _checked(word.lstrip("(\"'*@").rstrip(".,;:!?)\"'*"), quoted=False)
                yield from (Mention(each, "word", *match.span()) for each in found)


def is_file_name(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(name))


def cited_path(mention: str) -> str:
    """Without `mdc:`, and without a symbol, line or anchor."""
    return _LOCATION.sub("", mention.removeprefix("mdc:")) if len(mention) <= _LONGEST else ""


def _checked(written: str, *, quoted: bool) -> list[str]:
    mention = written.replace("\\", "/")
    path = cited_path(mention)
    if not _could_be_path(path):
        return []
    name = path.rpartition("/")[2]
    is_file = is_file_name(name)
    if not quoted:  # Prose is full of and/or, as in browser/Node.js.
        return [mention] if is_file and "/" in path and _could_be_path(name) else []
    # `/review` is a command or a route, and `\d+` a pattern.
    return [mention] if is_file or ("/" in path and not path.startswith("/")) else []


def _could_be_path(path: str) -> bool:
    return bool(_PATH.fullmatch(path)) and not _NOT_HERE.match(path) and not _PLACEHOLDER.search(path)
