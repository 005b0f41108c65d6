"""Builds the next index from the last one and what has changed since."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from hardwon.core.entry import Entry
from hardwon.core.paths import applies
from hardwon.core.text import digest, well_formed
from hardwon.delivery.required import overflow
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.index.meta import Shelved, SourceFile, Summary
from hardwon.store.index.reader import FORMAT, Index
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.settings import Settings
from hardwon.store.setup import LEFT_OUT
from hardwon.store.workspace import shelf_at
from hardwon.sync import for_telling, indexing, large_shelf, loading, packaged, survey
from hardwon.sync.instructions.exported_files import carried
from hardwon.sync.instructions.file_names import (
    INSTRUCTIONS,
    PROBES,
    served_folder,
    source_rank,
)
from hardwon.sync.instructions.gathering import Gathered, gather
from hardwon.sync.rule_ties import place_ties
from hardwon.sync.tree_state import TreeState
from hardwon.sync.watching import Watching
from hardwon.system.files import names_in
from hardwon.system.git.sparse import not_checked_out


@dataclass(frozen=True, slots=True)
class Rebuilt:
    index: Index
    upserted: list[str]
    retracted: list[Entry]
    guard_sets: list[str]


def rebuild(layout: Layout, last: Index | None, state: TreeState, *, path: str | None) -> Rebuilt:
    builder = IndexBuilder(last, path)
    known = last.meta("sources") if last else {}
    gathered = gather(layout, state.sources, set(state.listed), state.settings, known)
    selection = gathered.selection
    # The look did not know of the files that are imported only now.
    digests = state.digests | {"sources": survey.summed(gathered.stamps)}
    state = replace(state, sources=gathered.stamps, digests=digests)
    elsewhere = not_checked_out(layout.root, layout.git_dir)
    outside_checkout = {path: source for path, source in known.items() if path in elsewhere}
    sources, upserted = _update_sources(builder, layout, state, gathered, known, outside_checkout)
    retracted = [] if selection.truncated else builder.take_gone()
    watching = Watching(layout, state, last)
    shelved = _update_shelves(builder, layout, state, last.meta("shelved") if last else {}, watching)
    watched = watching.finish()
    so_far = Index(builder.db)
    loaders = loading.find_loaders(layout.root, sources, selection.aliases)
    carriers = carried(so_far, sources, loaders.whole)
    unseen_rules = any(map(source_rank, set(elsewhere) - known.keys()))
    sees_all_files = layout.parts.source_tree is not None and not selection.truncated and not unseen_rules
    said_by = place_ties(builder, layout.root, sees_all_files=sees_all_files) | indexing.replace_pieces(
        builder
    )
    loading.mark_native(builder, loaders, carriers, said_by)
    tree = layout.root if layout.parts.source_tree is not None else None
    tellable, cited = for_telling.prepare(builder, last, tree, state.settings["deliver.muted"])
    guards = indexing.index_guards(builder)

    is_large = sum(key.startswith("repo/") for key in state.shelved) > large_shelf.MOST_RECORDS
    builder.set_record_files(_record_files(layout, state) if is_large else ())
    builder.set_stamps(_stamp_rows(gathered))
    unread = {path: problem for path in selection.read if (problem := sources[path].get("problem"))}
    absent = dict.fromkeys(outside_checkout, "It is outside the sparse checkout. Its earlier lessons stay.")
    shelf_problems = [problem for record in shelved.values() for problem in record["problems"]]
    if any(path.startswith(f"{FOLDER}/") for path in elsewhere):
        shelf_problems.append(" ".join(LEFT_OUT))
    too_much = overflow(so_far.required_items(), int(state.settings["deliver.max_chars"]))
    watches = any(record["watches"] for record in shelved.values())
    holds_secret = any(source.get("holds_secret") for source in sources.values())
    summary: Summary = {
        "format": FORMAT,
        "settings": state.settings,
        "shelves": state.shelves,
        "package": state.package,
        "surveyed": state.digests,
        "crowded": is_large,
        "without_records": is_large and not _protects_records(state.settings),
        "head": state.head if watches or holds_secret else None,
        "guards": digest(guards.in_force),
        "own_guards": digest(guards.own),
        "files": len(selection.read) - len(unread),
        "entries": builder.count("status = 'synced'"),
        "waiting": builder.count("waiting"),
        "truncated": selection.truncated,
    }
    builder.set_meta(
        {
            "summary": summary,
            "sources": sources,
            "carried": carriers,
            "shelved": shelved,
            "watched": watched,
            "tellable": tellable,
            "cited": cited,
            "paths": selection.read,
            "imported": gathered.imported,
            "skipped": selection.skipped | unread | absent,
            "problems": state.problems + shelf_problems + guards.problems + too_much,
        }
    )
    return Rebuilt(builder.finish(), upserted, retracted, [guards.in_force, guards.own])


def _update_sources(
    builder: IndexBuilder,
    layout: Layout,
    state: TreeState,
    gathered: Gathered,
    known: Mapping[str, SourceFile],
    outside_checkout: Mapping[str, SourceFile],
) -> tuple[dict[str, SourceFile], list[str]]:
    sources, upserted = dict(outside_checkout), []
    limit = int(state.settings["sync.max_file_kb"] * 1024)
    for path in gathered.selection.read:
        source, reach = known.get(path, {}), gathered.reaches.get(path)
        has_changed = source.get("stamp") != state.sources[path] or source.get(
            "reach"
        ) != indexing.stored_reach(reach)
        # Whether a secret is indexed depends on what is committed, too.
        if has_changed or source.get("holds_secret"):
            source, changed = indexing.index_source(builder, layout, path, source, limit, reach)
            upserted += changed
        sources[path] = source | {"stamp": state.sources[path]}
    for path in known.keys() - sources.keys():
        builder.mark_gone(builder.versions_in(path))
    return sources, upserted


def _update_shelves(
    builder: IndexBuilder, layout: Layout, state: TreeState, known: Mapping[str, Shelved], watching: Watching
) -> dict[str, Shelved]:
    # One id on two shelves is one lesson. The first shelf has it, and the repository's comes first.
    owners = {well_formed(key).partition("/")[2]: key for key in reversed(state.shelved)}
    installed = packaged.Installed(layout, state) if state.package else None
    if installed:
        owners |= {id: f"{packaged.PACKAGE}/{id}" for id in installed.ids}
    for key in known.keys() - set(owners.values()):
        builder.delete(key.partition("/")[2])
    shelves = {str(scope): shelf_at(layout, scope, folder) for scope, folder in state.shelves.items()}
    shelved: dict[str, Shelved] = {}
    for id, key in sorted(owners.items()):
        scope = key.partition("/")[0]
        package = installed if scope == packaged.PACKAGE else None
        stamp = package.stamp_of(id) if package else f"{shelves[scope].folder} {state.shelved[key]}"
        record = known.get(key)
        if record and record["stamp"] == stamp and not (record["watches"] and watching.head_moved):
            shelved[key] = record
        else:
            if package:
                source = package.source_of(id)
            else:
                source = packaged.Source(shelves[scope])
            problems = indexing.index_shelved(builder, layout, source, id, watching)
            shelved[key] = {"stamp": stamp, "problems": problems, "watches": id in watching.judged}
    return shelved


def _record_files(layout: Layout, state: TreeState) -> Iterator[tuple[str, str, str]]:
    shelf, skills = (
        shelf_at(layout, "repo", layout.shelf),
        set(names_in(os.path.join(layout.shelf, "skills"))),
    )
    for key, record in state.shelved.items():
        scope, _, id = key.partition("/")
        if scope == "repo" and well_formed(id) == id:
            yield id, shelf.path_of(id, skill=id in skills), survey.own_file_stamp(record)


def _protects_records(settings: Settings) -> bool:
    """Then a stop must see them change, whatever that costs."""
    globs = [glob.lower() for glob in settings["protect.globs"] if glob[0] != "!"]
    typical = (f"{FOLDER}/lessons/0.md", f"{FOLDER}/reviews/0/0.json")
    return any(FOLDER in glob or any(applies([glob], path) for path in typical) for glob in globs)


def _stamp_rows(gathered: Gathered) -> Iterator[tuple[str, int, str, str]]:
    for path, stamp in gathered.stamps.items():
        # One that is imported or listed may apply anywhere, so every look takes it in.
        folder = "" if path in gathered.reaches else served_folder(path)
        probed = os.path.relpath(path, folder or ".").replace(os.sep, "/") in PROBES
        if well_formed(path) == path:
            yield folder, 0 if probed else source_rank(path) or INSTRUCTIONS, path, stamp
