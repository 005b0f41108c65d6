"""Whether a text claims that a path exists, or only shows what one would look like."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from hardwon.staleness.references.wrapping import unwrapped

_REACH, _LEAD_IN = 160, 600
_MENTION = "\0"
_BUILT = frozenset(
    "node_modules dist build out target bin obj coverage vendor tmp temp __pycache__ venv .venv .git .next "  # noqa: SIM905
    "site-packages .cache .build .gradle generated".split()
)
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:[Mm]y(?:[A-Z_-]|app|module|file|script)|[Yy]our|[Ff]oo|[Bb]ar\b|[Bb]az\b|[Xx]yz|[Ss]ome[A-Z_-]|1234?\b|[XN]+\b)"
    r"|Here\b|Xxx|(?:^|/)(?:file|filename|name|module|example|[a-z])\.\w+$|[a-z]Name[./]|[_-]name[./]"
    r"|\.\w+/\.\w+$|\.local\b|(?:^|/)\.env|[\[(]"
)
_NOT_BEFORE = re.compile(
    r"\b(?:not|no|never|don't|avoid|instead of|rather than|formerly|previously|old|former|was|if|unless|"
    r"vs|renamed from|moved from|removed|deleted?)\b[*_]{0,2}(?: [\w'-]+){0,2}[ (*_]*$",
    re.IGNORECASE,
)
# The names before it in a list: "not `a.py`, `b.py` or" denies the third too.
_LISTED = re.compile(r"(?:`[^`]{1,120}`(?:(?: \w+)? n?or|,? (?:or|and|nor)|,| ?/) ?){1,8}$")
# And the names after it: "`a.py` and `b.py` are generated" speaks of the first too.
_LISTED_AFTER = re.compile(r"\A(?:(?:,? (?:or|and|nor)|,) `[^`]{1,120}`){1,8}")
_SPAN = re.compile(r"`([^` ]{1,120})`")
_WILDCARD = re.compile(r"\*+|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]")
_VERDICT_MARK = re.compile("[❌✗✘🚫✅✓✔]")
_NOT_AFTER = re.compile(
    r"[ )*_,]*(?:\w+ )?\(?(?:(?:is|are|was|were|has been|have been) (?:now )?(?:gone|removed|deleted|renamed|moved|"
    r"replaced|(?:git-?)?ignored|generated|created|optional)|does(?: not|n't) exist|no longer|if (?:it exists|present)|"
    r"exists\b|vs\b|optional|(?:git-?)?ignored|是否存在)",
    re.IGNORECASE,
)
_TO_BE_MADE = re.compile(
    r"\b(?:creat(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|produces?|emits?|outputs?|sav(?:e[sd]?|ing)|writ(?:es?|ten|ing)|"
    r"named|called|bundled|minified|download\w*)\b[^`]{0,40}$|\badd(?: an?| new)[^`]{0,30}$",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"\be\.g\.|\b(?:examples?|for instance|such as|like|naming|convention|[a-z]+[ _-]?case)\b|例如|如：", re.I
)
_OTHER_REPOSITORY = re.compile(
    r"[ )*_,]*(?:in|of|from) (?:that|their|another|the (?!same |current |main |root |whole )\S{1,60}) repo(?:sitory)?\b"
    r"(?! root|'s)"
)
_OTHER_PLACE = re.compile(
    r"\b(?:artifacts?|sandbox|tarball|your (?:own )?(?:project|app|repo))\b", re.IGNORECASE
)
_MADE = re.compile(
    r" (?:runtime|artifacts?|outputs?)\b|[ (*_,:|\u2013\u2014-]*(?:(?:\w+ )?(?:is|are) )?(?:[Aa]uto-?)?[Gg]enerated\b"
)
_ITEM = re.compile(r"[ \t]{0,12}[-*+] ")
_OFTEN_MADE = re.compile(r"20\d\d-\d\d-\d\d\.|^(?:libs?|logs?|artifacts|output|public|data)(?:/[^/]*)?/$")
_BRANCH = re.compile(r"\bbranch(?:es)?\b|分支", re.IGNORECASE)


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def is_often_made(path: str) -> bool:
    """A log with a date for a name, or a folder that is source in some projects and output in others."""
    return bool(_OFTEN_MADE.search(path))


def is_build_output(path: str) -> bool:
    return not _BUILT.isdisjoint(path.split("/"))


class Sentence:
    """The words on either side of a mention."""

    def __init__(self, prose: str, start: int, end: int) -> None:
        self.is_in_a_command = prose.startswith("`", start) and " " in prose[start:end]
        # One character stands for the mention, which may start or end a line.
        lines = f"{prose[max(start - _LEAD_IN, 0) : start]}{_MENTION}{prose[end : end + _REACH]}".split("\n")
        before, _, after = "\n".join(unwrapped(lines)).partition(_MENTION)
        above, _, line = before.rpartition("\n")
        self._above = above if _ITEM.fullmatch(line) else ""
        self._before = line[-_REACH:].replace("e.g. ", "e.g.,").rpartition(". ")[2]
        self._after = after.partition("\n")[0]
        # With the other names of its list left out.
        self._before_list = _LISTED.sub("", self._before)
        self._after_list = _LISTED_AFTER.sub("", self._after)

    @property
    def denies(self) -> bool:
        """It says that the path is gone, wrong, optional or in another repository."""
        after = _NOT_AFTER.match(self._after_list) or _OTHER_REPOSITORY.match(self._after_list)
        return bool(after or _NOT_BEFORE.search(self._before_list))

    @property
    def makes(self) -> bool:
        """It speaks of something that a reader, a build or a program writes."""
        return bool(_TO_BE_MADE.search(self._before_list) or _MADE.match(self._after_list))

    @property
    def gives_examples(self) -> bool:
        return bool(_EXAMPLE.search(self._lead_in) or _VERDICT_MARK.search(self._lead_in + self._after))

    @property
    def is_about_elsewhere(self) -> bool:
        """It speaks of a place that has folders of its own, such as an archive or the reader's project."""
        return bool(_OTHER_PLACE.search(f"{self._lead_in} {self._after.partition('. ')[0]}"))

    @property
    def _lead_in(self) -> str:
        """With the line that leads into a list of paths."""
        above = [line for line in self._above.split("\n") if line.strip() and not _ITEM.match(line)][-1:]
        return " ".join([*above, self._before])

    def shows_a_pattern_with(self, path: str) -> bool:
        """Whether its clause gave a pattern for names, such as `test_*.py`, that this one fits."""
        for span in _SPAN.findall(self._before.rpartition("; ")[2]):
            pattern = _WILDCARD.sub("*", span.rpartition("/")[2])
            is_more_than_an_ending = bool(pattern.rpartition(".")[0].strip("*"))
            if "*" in pattern and is_more_than_an_ending and fnmatchcase(path.rpartition("/")[2], pattern):
                return True
        return False

    def names(self, path: str) -> bool:
        """Whether another code span of it is this path."""
        return any(f"`{path}{slash}`" in self._before + self._after for slash in ("", "/"))

    @property
    def names_branches(self) -> bool:
        return bool(_BRANCH.search(self._before + self._after))
