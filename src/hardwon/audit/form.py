"""Whether lessons are well-formed: their size, fields, globs and references."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from hardwon.audit.flags import Flagged
from hardwon.audit.subjects import Subject
from hardwon.core import globs
from hardwon.core.markdown import without_code_blocks
from hardwon.core.paths import fixed_prefix, matches
from hardwon.guards.lost_paths import LostPaths
from hardwon.staleness.references.dead import Resolver, references_in
from hardwon.staleness.references.tree import Tree
from hardwon.staleness.tool_versions import ToolVersions

LONGEST_LESSON, LONGEST_SECTION = 750, 9000  # No larger section fits in one delivery.
_TAG = re.compile(r"[a-z0-9][a-z0-9.+#]*+(?:[-_/:][a-z0-9.+#]++){0,2}")
_PASSING_TAG = re.compile(
    r"(?:(?:pr|mr|gh|issue|sprint|phase|wave|milestone)[-_#]?)?\d+|(?:project|operation|codename)-(?!structure|layout|setup|config).+"
)
_ANOTHER = re.compile(
    r"(?:^|[.;!] )((?:Also|Additionally|Separately|Unrelated(?:ly)?|In addition|On another note|By the way)\b)",
    re.M,
)
_ITEM = re.compile(r"^(?:[-*] |\(\d\) )| \(\d\) ", re.MULTILINE)


def form_flags(subject: Subject, *, noisy: bool) -> Iterator[Flagged]:
    lesson = subject.lesson
    limit = LONGEST_SECTION if subject.synced else LONGEST_LESSON
    if lesson.kind != "skill" and len(lesson.text) > limit and (noisy or not subject.synced):
        yield subject.flag("too-long", f"It has {len(lesson.text):,} characters; the limit is {limit:,}.")
    if subject.synced:
        return
    for tag in lesson.tags:
        if not _TAG.fullmatch(tag) or _PASSING_TAG.fullmatch(tag):
            yield subject.flag("bad-tag", f"The tag `{tag}` is no lower-case key for a lasting topic.", tag)
    if lesson.kind == "constraint" and not (lesson.severity or lesson.guard):  # A guard has its mode.
        yield subject.flag("no-severity", "It is a constraint with no severity.")
    if lesson.kind == "decision" and not lesson.rationale:
        yield subject.flag("no-rationale", "It is a decision with no rationale.")
    if lesson.kind == "skill":
        return
    if another := _ANOTHER.search(subject.prose):
        yield subject.flag("several-insights", f"“{another[1]}” starts another point.", another[1])
    elif (items := len(_ITEM.findall(subject.prose))) > 2:
        yield subject.flag("several-insights", f"It lists {items} points.")


def outdated_guards(subjects: Sequence[Subject], lost: Mapping[str, LostPaths]) -> Iterator[Flagged]:
    for subject in subjects:
        rule, paths = subject.entry.rule, lost.get(subject.lesson.id)
        if rule and rule.question:
            yield subject.flag("rule-changed", rule.question, rule.key)
        if paths:
            yield subject.flag("paths-gone", paths.message, paths.globs, moved_to=paths.moved_to)


def empty_globs(subjects: Sequence[Subject], tree: Tree) -> Iterator[Flagged]:
    """The sections of a file share their globs, so only the first is flagged."""

    @cache
    def is_empty(typed: str) -> bool:
        plain = globs.expand([typed])
        return bool(plain) and not any(_matches_a_file(glob, tree) for glob in plain)

    for subject in {each.path: each for each in reversed(subjects)}.values():
        wanted = [glob for glob in subject.lesson.paths if glob[0] != "!"]
        for glob in filter(is_empty, wanted):
            # Rules files list endings in case one turns up: `**/*.ts, **/*.tsx`.
            if not (subject.synced and tree.exists(fixed_prefix(glob)) and not all(map(is_empty, wanted))):
                lines = (
                    at for at, line in enumerate(subject.file_lines, 1) if glob.removeprefix("**/") in line
                )
                yield subject.flag("empty-glob", f"`{glob}` matches no file.", glob, next(lines, 1))


def _matches_a_file(glob: str, tree: Tree) -> bool:
    prefix, ending = fixed_prefix(glob), re.split(r"[*?\]/]", glob)[-1]
    paths = [*tree.files, *(step.new for step in tree.ahead if step.new)]
    return tree.exists(glob) or any(
        matches(glob, path) for path in paths if path.startswith(prefix) and ending in path
    )


def dead_reference_flags(
    subjects: Sequence[Subject], sources: Sequence[str], resolver: Resolver
) -> Iterator[Flagged]:
    """A file may hold nothing but imports, and so no lesson: `sources` are read for those."""
    owners = {(subject.path, each.line): subject for subject in subjects for each in subject.references}
    references = [each for subject in subjects for each in subject.references]
    for path in sources:
        if "@" in (text := resolver.tree.text(path)):
            references += [
                each for each in references_in(path, without_code_blocks(text)) if each.form == "import"
            ]
    for dead in resolver.dead(references):
        owner = owners.get((dead.source_path, dead.line))
        if owner:
            yield owner.flag("dead-ref", dead.message, dead.mention, dead.line, moved_to=dead.moved_to)
        else:
            place = (dead.source_path, dead.line)
            yield Flagged("dead-ref", dead.message, *place, None, dead.mention, True, dead.moved_to)
    for subject in subjects:
        if not (subject.synced and subject.lesson.kind == "skill"):  # Many are written for any project.
            about = " ".join([subject.heading, *subject.lesson.paths])
            for dead in resolver.dead_targets(subject.path, subject.lesson.text, about):
                yield subject.flag("dead-ref", dead.message, dead.mention)


def wrong_versions(subjects: Sequence[Subject], tree: Tree) -> Iterator[Flagged]:
    """Skills are left out: many are written for any project."""
    versions = ToolVersions(tree)
    for subject in subjects:
        if subject.synced and subject.lesson.kind == "skill":
            continue
        for mention, message in versions.contradicted(subject.prose, subject.path, subject.lesson.paths):
            yield subject.flag("wrong-version", message, mention)
