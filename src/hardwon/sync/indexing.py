"""Puts instruction files and shelved lessons into the next index."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from graphlib import CycleError

from hardwon.core import front_matter, globs
from hardwon.core.entry import Entry, entry_of
from hardwon.core.errors import GitError, GuardError, HardwonError
from hardwon.core.item import OFF_SWITCH
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import ID
from hardwon.core.mentions import mentions
from hardwon.core.review import Standing, standing
from hardwon.core.rule_tie import noted_tie
from hardwon.core.secrets.records import without_secrets
from hardwon.core.secrets.redact import REDACTED, redact, secrets_in
from hardwon.core.text import digest, unix_lines
from hardwon.guards.proof import activate
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.index.meta import GivenReach, SourceFile
from hardwon.store.layout import Layout
from hardwon.sync.instructions.exported_files import channel_facts
from hardwon.sync.instructions.header import read_header
from hardwon.sync.instructions.imports import imports
from hardwon.sync.instructions.pieces import IMPORTED, key_of, remainder, split_pieces
from hardwon.sync.instructions.reach import Reach
from hardwon.sync.instructions.reader import read_instructions
from hardwon.sync.packaged import Source
from hardwon.sync.watching import Watching
from hardwon.system import files
from hardwon.system.git.blobs import Blobs


def index_source(
    builder: IndexBuilder, layout: Layout, path: str, last: SourceFile, limit: int, reach: Reach | None
) -> tuple[SourceFile, list[str]]:
    """What to remember of the file, and the ids that are new or changed."""
    try:
        text = files.read_document(os.path.join(layout.root, path), limit)
        is_same = digest(text) == last.get("digest") and stored_reach(reach) == last.get("reach")
        if is_same and not last.get("holds_secret"):
            return {**last, "problem": None}, []
        holds_secret = bool(secrets_in(text))
        clean = _without_uncommitted_secrets(layout, path, text) if holds_secret else text
        lessons = _read(path, text, clean, reach)
        for paths in {lesson.paths for lesson in lessons}:
            globs.expand(paths)
    except (HardwonError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        return {**last, "problem": f"{cause} Its earlier lessons stay."}, []
    before = builder.versions_in(path)
    twins: set[str] = set()
    for lesson in lessons:
        # Within one file, the same words under another heading say another thing.
        twin = twin_of(lesson.text)
        if twin in twins or _leans_on_heading(lesson):
            twin = twin_of(f"{lesson.heading} {lesson.text}")
        twins.add(twin)
        builder.put(path, Entry(lesson, "synced"), twin=twin, location=f"{path}:{lesson.line}")
    builder.mark_gone(before.keys() - {lesson.id for lesson in lessons})
    changed = [lesson.id for lesson in lessons if before.get(lesson.id) != (lesson.version, lesson.heading)]
    facts: SourceFile = {
        "digest": digest(text),
        "imports": imports(path, text),
        "bare_imports": imports(path, text, bare=True),
        "has_header": read_header(unix_lines(text))[0] is not None,
        "reach": stored_reach(reach),
        "holds_secret": holds_secret,
    }
    return facts | channel_facts(path, clean), changed


def stored_reach(reach: Reach | None) -> GivenReach | None:
    if reach is None:
        return None
    return {"paths": list(reach.paths), "on_request": reach.on_request, "description": reach.description}


def _without_uncommitted_secrets(layout: Layout, path: str, text: str) -> str:
    """Everyone who has the repository can read what is committed, so that reaches agents as written."""
    try:
        with Blobs(layout.root) as blobs:
            committed = (blobs.read(f"HEAD:{path}", 4 * len(text) + 4096) or b"").decode(errors="replace")
    except GitError:
        committed = ""
    return redact(text, keep=unix_lines(committed).__contains__)


def _read(path: str, text: str, clean: str, reach: Reach | None) -> list[Lesson]:
    lessons = read_instructions(path, clean, reach)
    if clean.count("\n") != text.count("\n"):  # A key took several lines.
        placed = read_instructions(path, text)
        if len(placed) == len(lessons):
            lessons = [replace(lesson, line=at.line) for lesson, at in zip(lessons, placed, strict=True)]
    return lessons


def _leans_on_heading(lesson: Lesson) -> bool:
    """`Never do this.` says nothing without its heading, in whichever file it stands."""
    is_file_name = (lesson.source_path or "").endswith(lesson.heading or "")
    return len(lesson.text.encode()) < 24 and len(lesson.text.split()) < 4 and not is_file_name


def twin_of(text: str) -> str:
    return digest(" ".join(text.split()))


def index_shelved(
    builder: IndexBuilder, layout: Layout, source: Source, id: str, watching: Watching
) -> list[str]:
    """Returns what is wrong with its files. A broken file never takes admitted content out of force."""
    shelf = source.shelf
    if not ID.fullmatch(id):
        return [f"{shelf.shown_as}: {id!a} is no id. Name the file with letters, digits and hyphens."]
    reviews, problems = shelf.reviews(id)
    written, unreadable = None, False
    try:
        as_written = shelf.read(id)
        written = as_written and without_secrets(as_written)
    except GuardError as error:
        problems.append(HardwonError(f"{id}: {error.problem}", error.advice))
        unreadable = True
    except HardwonError as error:
        problems.append(error)
        unreadable = True
    try:
        reviewed = standing(reviews, source.withdrawn)
    except CycleError:
        problems.append(HardwonError(f"The reviews of {id} supersede each other.", "Restore them with git."))
        reviewed = Standing()
    entry = entry_of(written, reviewed, unreadable=unreadable)
    if entry is None:
        builder.delete(id)
    else:
        lesson = entry.lesson
        if not lesson.refs and (refs := tuple(mentions(lesson.text))):
            entry = replace(entry, lesson=replace(lesson, refs=refs))
        is_skill, in_force = lesson.kind == "skill", entry.status == "admitted" and reviewed.decided
        try:
            if in_force and (stale := watching.stale(in_force)):
                entry = replace(entry, stale=stale)
        except (HardwonError, OSError) as error:
            problems.append(HardwonError(f"Whether {id} is stale is not known.", str(error)))
        if in_force and is_skill and lesson.text == OFF_SWITCH:
            entry = replace(entry, off=True)
        # Two guards or two skills may share their words; each is still its own.
        twin = twin_of(lesson.text + (id if lesson.guard or is_skill else ""))
        location = _reviewed_page(layout, lesson) if in_force and is_skill else f"`hardwon show {id}`"
        # From the review, not the file: a second import changes that before anyone has looked.
        replaces = in_force.content.note(IMPORTED) if in_force and not lesson.workflow else None
        if tie := noted_tie(in_force.content if in_force else lesson):
            entry = replace(entry, rule=tie)
        builder.put(
            f"{shelf.scope}/{id}",
            entry,
            twin=twin,
            location=location,
            replaces=replaces,
            package=source.package,
        )
    return [str(problem) for problem in problems]


def _reviewed_page(layout: Layout, skill: Lesson) -> str:
    """Where a summary sends an agent. The skill's own file can be edited at any moment, so it is a copy."""
    file = os.path.join(layout.local, "skills", skill.version, "SKILL.md")
    page = front_matter.join({"name": skill.name, "description": skill.description or ""}, skill.text)
    try:
        files.write_atomically(file, page.encode(), durable=False)
    except OSError:
        return f"`hardwon skill show {skill.id} --text`"
    return layout.relative(file, layout.root) or file


@dataclass(frozen=True, slots=True)
class GuardSets:
    """Each set is JSON, which receipts name by its digest."""

    in_force: str
    own: str  # Without a package's guards.
    problems: list[str]


def index_guards(builder: IndexBuilder) -> GuardSets:
    rows, named, problems = [], [], []
    for row, entry in builder.guarded():
        try:
            active = activate(entry.lesson)
        except HardwonError as error:
            # Every door shows the index's problems, so they name no option.
            problems.append(f"The guard of {entry.lesson.id} cannot run. {error.on_page}")
            continue
        if REDACTED in active.guard.pattern and REDACTED in active.guard.bad:
            problems.append(
                f"The guard of {active.lesson} was stored with its pattern redacted, so it misses its mistake. "
                "Write the pattern and the examples again."
            )
        rows.append((row, replace(entry.lesson, guard=active.guard), active.literals, active.to_dict()))
        scope = {"type": active.guard.type, "language": active.guard.language, "globs": active.globs}
        named.append({"lesson": active.lesson, "version": active.version, "mode": active.guard.mode, **scope})
    builder.set_guards(rows)
    packaged = builder.packaged_ids()
    own = [it for it in named if it["lesson"] not in packaged]
    return GuardSets(json.dumps(named), json.dumps(own), problems)


def replace_pieces(builder: IndexBuilder) -> dict[int, list[int]]:
    """An admitted import takes the place of the piece of a section that it came from.

    Cuts such pieces from what sections deliver. For each import, returns the sections that still say the same.
    """
    replacers = builder.replacers()
    if not replacers and not builder.count("replaced != ''"):
        return {}
    keys = {key for _, key, _ in replacers}
    holders = defaultdict(list)
    for row, pieces, before in builder.section_pieces():
        if pieces is None:  # Parsing is slow, so it is done once, and only where something was imported.
            pieces = " ".join(piece.key for piece in split_pieces(builder.lesson_at(row)))
            builder.set_pieces(row, pieces)
        replaced = [key for key in pieces.split() if key in keys]
        if replaced != before.split():
            builder.set_replaced(row, " ".join(replaced), remainder(builder.lesson_at(row), replaced))
        for key in replaced:
            holders[key].append(row)

    def says(row: int, wanted: str) -> bool:
        section = builder.lesson_at(row)
        return any(key_of(piece.text, section.paths) == wanted for piece in split_pieces(section))

    same = {}
    for row, key, entry in replacers:
        own = key_of(entry.lesson.text, entry.lesson.paths)  # A bullet's key, unless a person reworded it.
        if holders[key] and (own == key or (entry.lesson.kind == "skill" and says(holders[key][0], own))):
            same[row] = holders[key]
    return same
