"""Flags that a lesson's own words raise. They know English only."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardwon.audit.flags import KINDS, Flagged
from hardwon.audit.subjects import Subject
from hardwon.core.text import shorten

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = rf"(?:20\d\d-\d\d(?:-\d\d)?|(?:\d\d? )?{_MONTH} (?:\d\d?,? )?20\d\d|{_MONTH} \d\d?\b|Q[1-4] 20\d\d)"
_CHANGED = (
    "added|removed|renamed|refactored|fixed|changed|updated|moved|replaced|implemented|deleted|migrated|"
    "bumped|switched|introduced|extracted|upgraded|rewrote|created|merged|reverted|converted"
)
_NOT_A_NAME = (
    "Claude|Codex|Gemini|Copilot|Cursor|Cline|It|This|That|The|Who|What|Which|One|Each|There|Users?|Agents?"
)
_HANDLE = r"(?<![\w/@.])@[a-z][\w-]{1,38}+(?![/(]|\.\w)"
_NAME = rf"(?:{_HANDLE}|\b(?!(?:{_NOT_A_NAME}|\w{{0,5}}(?:one|body))\b)[A-Z][a-z]{{2,20}}\b)"
_DOING = (
    "working on|looking into|investigating|on (?:vacation|holiday|leave|PTO|call this)|out (?:of office|sick|until)|"
    "away|OOO|taking over|going to (?:fix|review|finish)|(?:re)?writing the|refactoring|reviewing"
)

# The flag, what its message calls the words, and the words.
_SIGNS = (
    (
        "progress",
        "is about work under way",
        r"\b(?:WIP\b|(?:TODO|FIXME|TBD)\b(?=:|\.|$)|(?i:work in progress|(?:is|are|still) (?:in progress|"
        r"pending|underway)|in progress[:.]|"
        r"currently (?:working|being|migrating|refactoring|broken|blocked|failing|investigating)|"
        r"we(?:'re| are) (?:still |now )?(?:working on|migrating|in the middle)|(?:are|"
        r"is) being (?:phased out|migrated|rewritten)|"
        r"not (?:been )?(?:yet (?:been )?(?:implemented|merged|done|finished|released|migrated|wired|supported)|"
        r"(?:implemented|merged|done|finished|migrated) yet)|for now|coming soon|still needs? to be|"
        r"(?:pending|awaiting|waiting (?:on|for)) (?:review|merge|approval|the PR)|half(?:way| done)|"
        r"\d\d?% (?:done|complete)|"
        r"(?:phase|step) \d (?:of \d )?(?:is )?(?:done|complete)|next steps? (?:is|are)|remaining work|"
        r"will be (?:fixed|done|merged|removed|added) (?:soon|later|next|in a follow)))",
    ),
    (
        "pr-number",
        "cites a pull request",
        r"\b(?:PRs?|MR|[Pp]ull [Rr]equest) ?[#!-]?\d{1,7}\b|\b(?:[Ii]n|[Ss]ee|by|since) #\d{2,7}\b|"
        r"\(#\d{2,7}\)|/pull/\d+",
    ),
    (
        "dated",
        "is news, which ages",
        rf"\b(?:(?i:as of|on|since|until|in|updated?:?) {_DATE}|(?i:as of (?:today|now|20\d\d)|yesterday|"
        rf"(?:last|this|next) (?:week|sprint|month)|this morning|(?:we|was|were) (?:recently|just)|"
        rf"recently (?:{_CHANGED})))|^{_DATE}:",
    ),
    (
        "person",
        "is about one person",
        rf"{_NAME}(?: (?:is (?:currently |still )?(?:{_DOING})|(?:said|told me|promised|"
        rf"will (?:fix|review|finish|handle))\b)"
        rf"|'s (?:laptop|machine|branch)\b)|\b[Aa]ssigned to {_NAME}(?! [A-Z])|{_HANDLE} prefers\b"
        # Programs are asked and waited for too, so a bare name needs more to be a person's.
        rf"|\b(?:[Aa]sk|[Pp]ing|[Ww]aiting (?:on|for)|[Tt]alk to) {_HANDLE}"
        rf"|\b(?:[Aa]sk|[Tt]alk to|[Cc]heck with) {_NAME}(?= (?:about|before|first|if you|for (?:access|help))\b|\.)"
        rf"|\b[Ww]aiting (?:on|for) {_NAME}(?= to (?:review|approve|reply|merge|answer)\b|'s (?:review|approval))"
        r"|\b[Oo]n my (?:laptop|machine)\b|\bI (?:prefer|am working on)\b",
    ),
    (
        "hand-off",
        "is a note for whoever comes next",
        r"(?i:\bhand-?(?:off|over)(?::| notes?\b| to the next)|\b(?:I|we) left off\b|\bleft off (?:at|in)\b|"
        r"\bpick (?:this |it )?up (?:from|where|here|tomorrow)|\bnext (?:session|agent)(?::|,| should\b)|"
        r"\bfor the next (?:session|agent|person)\b|\bcontinue from here\b)",
    ),
    (
        "narration",
        "tells of a change",
        rf"(?i:\A\W{{0,4}}(?:(?:I|we) (?:have )?)?(?:{_CHANGED}) (?!\w+ (?:must|should|are|is|go|need|live)\b)\S+|"
        r"\b(?:this|the last) (?:PR|commit|diff|patch) (?:add|remove|rename|change|fixe|move|update|"
        r"refactor|introduce)[sd]\b|"
        r"\bin this (?:PR|commit|change),? (?:we|I)\b)",
    ),
)
_PATTERNS = {flag: (says, re.compile(pattern, re.MULTILINE)) for flag, says, pattern in _SIGNS}
# As often about a program, so in an instruction file it is raised only with the noisy flags.
_MAYBE_A_PERSON = re.compile(
    rf"{_NAME} prefers\b|\b(?:[Aa]sk|[Pp]ing|[Ww]aiting (?:on|for)|[Tt]alk to) {_NAME}(?! [A-Z])"
)
_HOME = re.compile(
    r"(?<![\w.~)\]}>*-])(?:/Users/|/home/|[A-Z]:\\{1,2}Users\\{1,2})"
    r"(?!(?:user|username|you|your\w*|me|name|runner|node|app|ubuntu|vscode|linuxbrew|Shared|Public|foo|example)\b)"
    r"\w[\w.-]{0,40}+[/\\][\w./\\-]{0,80}(?<!\.)"
)
# It names no user, so it may be the same for everyone.
_MAYBE_A_HOME = re.compile(r"~/(?i:Desktop|Downloads|code|dev|projects|src|work|repos)/[\w./-]{1,80}(?<!\.)")
_QUOTED = re.compile(r'`[^`\n]{1,300}`|"[^"\n]{1,300}"')
_ORDERS = re.compile(
    r"\b(?:must|should|shall|never|always|do not|don't|avoid|prefer|because|otherwise)\b", re.I
)
_CONDITIONS = re.compile(
    r"\b(?:use|needs?|requires?|required|only|instead|unless|so|before|after|when|if|not|no|cannot|can't|"
    r"fails?|breaks?|keep|run|call)\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(?:The|This|That|These|There|It|We|I|Our|A|An)\b|(?:\S{1,40} ){1,3}(?:is|are|was|were|has|have|can be|seems?)\b"
)
_SPECIFIC = re.compile(
    r"[`\d_/=]|\w\.\w|[a-z][A-Z]|\b[A-Z]{3}|\b(?:in|as|at) (?:cents|seconds|bytes|milliseconds)\b"
)


def wording_flags(subject: Subject, wanted: set[str], *, noisy: bool) -> Iterator[Flagged]:
    """One of each kind, on the first words that raise it. What stands in quotes is talked about, not said."""
    said = _QUOTED.sub("…", subject.prose)
    for flag, (says, pattern) in _PATTERNS.items():
        found = pattern.search(said) if flag in wanted else None
        if flag == "person" and wanted.issuperset(KINDS):
            found = found or _MAYBE_A_PERSON.search(said)
        if found and not (flag == "narration" and _teaches(subject, said)):
            words = found[0].rstrip("… ")
            before, rest = said[: found.start()].rpartition("\n")[2], said[found.start() :].partition("\n")[0]
            around = ("…" if before[50:] else "") + before[-50:] + rest[:200]
            yield subject.flag(flag, f"“{words}” {says}: {shorten(around, 140)}", words)
    text = subject.lesson.text
    # A code block shows sample data as often as a command.
    home = (_HOME.search(text) or _MAYBE_A_HOME.search(text)) if noisy else _HOME.search(subject.prose)
    if "home-path" in wanted and home:
        yield subject.flag("home-path", f"`{home[0]}` is in one person's home folder.", home[0])
    if "not-actionable" in wanted and _STATEMENT.match(text) and not _gives_a_hold(subject, text):
        words = text.partition("\n")[0][:80]
        yield subject.flag(
            "not-actionable", f"It has no rule, reason or specific: {shorten(text, 100)}", words
        )


def _teaches(subject: Subject, text: str) -> bool:
    lesson = subject.lesson
    return bool(lesson.guard or lesson.rationale or _ORDERS.search(text))


def _gives_a_hold(subject: Subject, text: str) -> bool:
    return _teaches(subject, text) or bool(_CONDITIONS.search(text) or _SPECIFIC.search(text))
