"""Lays a verified package out as shelves in .git. The caller holds `pinning.changing`."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hardwon.core.package_target import Target
from hardwon.core.review import Decision, Review
from hardwon.store.journal import Batch, finish
from hardwon.store.layout import Layout
from hardwon.store.package_store import (
    INSTALLED,
    STAGED,
    folder_of,
    package_at,
    packages_folder,
    pointer_path,
)
from hardwon.store.shelf import Shelf, format_lesson, format_review
from hardwon.system import files
from hardwon.system.locks import Locked
from hardwon.team.binding import Binding
from hardwon.team.packages.format import Item, Package, ServerReviews, item_digest

if TYPE_CHECKING:
    from hardwon.store.package_store import PackagePointer


def stage(
    layout: Layout,
    binding: Binding,
    package: Package,
    excluded: str | None,
    install_with: Batch | None = None,
) -> None:
    """With a reason why it is not for this repository, none of its items is put in force.

    With a batch, nothing is staged: writing the batch installs the package.
    """
    statement = package.statement
    _finish_last_pull(layout)
    _remove_unused(layout)
    wanted = _files_of(package, excluded)
    about = {
        "version": statement.version,
        "origin": f"`{binding.project_name}` at {binding.server}",
        "items": 0 if excluded else len(package.items),
        "target": None if statement.target == Target() else statement.target.to_dict(),
        "excluded": excluded,
    }
    staged, installed = package_at(layout, STAGED), package_at(layout, INSTALLED)
    sound = installed if installed and _is_sound(layout, installed) else None
    # The index reads again only the items that differ, unless what it read them from was damaged.
    lineage = sound["lineage"] if sound else files.random_id()
    same = next((it for it in (sound, staged) if it and _is_same(layout, it, about, wanted)), None)
    folder = same["folder"] if same else _write(layout, wanted)
    pointer = json.dumps(about | {"folder": folder, "lineage": lineage, "expires": statement.expires})
    if install_with is not None:
        files.remove(pointer_path(layout, STAGED))  # Or a hook could install it over this one.
        install_with.wanted[pointer_path(layout, INSTALLED)] = pointer.encode()
    elif same and same is sound:  # Only its expiry moves, so no attempt need wait for it.
        files.remove(pointer_path(layout, STAGED))
        files.write_atomically(pointer_path(layout, INSTALLED), pointer.encode())
    else:
        files.write_atomically(pointer_path(layout, STAGED), pointer.encode())


def stored_texts(layout: Layout) -> dict[str, str]:
    """The items that a server need not send again, by digest."""
    stored = filter(None, (package_at(layout, stage) for stage in (STAGED, INSTALLED)))
    texts = (
        it for each in stored for it in _read(layout, each, "texts.json").values() if isinstance(it, str)
    )
    return {item_digest(text): text for text in texts}


def remove_packages(layout: Layout) -> None:
    _finish_last_pull(layout)
    for stage in (STAGED, INSTALLED):
        files.remove(pointer_path(layout, stage))
    _remove_unused(layout)


def _finish_last_pull(layout: Layout) -> None:
    """One that was killed has yet to install a folder which nothing else names."""
    if os.path.exists(layout.journal):
        with Locked(layout.sync_lock):
            finish(layout)


def _files_of(package: Package, excluded: str | None) -> dict[str, bytes]:
    written, listed = {"texts.json": json.dumps(package.texts)}, {}
    for digest, item in () if excluded else zip(package.texts, package.items, strict=True):
        lesson, scope = item.lesson, item.lesson.scope
        path = Shelf(scope, "", "").path_of(lesson.id, skill=lesson.kind == "skill")
        written[f"{scope}/{path}"] = format_lesson(lesson)
        written |= {f"{scope}/reviews/{lesson.id}/{it.id}.json": format_review(it) for it in _reviews(item)}
        listed[lesson.id] = {"shelf": scope, "digest": digest, "binding": scope == "org" and lesson.required}
    written["items.json"] = json.dumps(listed)
    reviews = package.statement.reviews
    if excluded:
        reviews = {id: ServerReviews((), it.carried + it.left_out) for id, it in reviews.items()}
    written["reviews.json"] = json.dumps(reviews, sort_keys=True)
    laid = {path: text.encode(errors="replace") for path, text in written.items()}
    return laid | {"sums.json": json.dumps(_sums(laid)).encode()}


def _reviews(item: Item) -> Iterator[Review]:
    """The fewest that give the item the standing that it has on the server."""
    steps: dict[Decision, object] = {"admit": True, "flag": item.needs_revision, "off": item.off}
    earlier: tuple[str, ...] = ()
    for decision in filter(steps.get, steps):
        by = item.admitted_by if decision == "admit" else "the team"
        reason = item.needs_revision if decision == "flag" else None
        taken = item.fingerprints if decision == "admit" else {}
        yield Review(decision, decision, by, item.admitted_at, item.lesson, reason, earlier, None, taken)
        earlier = (decision,)


def _write(layout: Layout, wanted: Mapping[str, bytes]) -> str:
    """Nothing names the folder until it is whole."""
    name = files.random_id()
    for path, data in wanted.items():
        file = Path(packages_folder(layout), name, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return name


def _is_same(
    layout: Layout, stored: PackagePointer, about: dict[str, Any], wanted: Mapping[str, bytes]
) -> bool:
    return {**stored, **about} == stored and _on_disk(layout, stored) == wanted


def _is_sound(layout: Layout, package: PackagePointer) -> bool:
    found = _on_disk(layout, package)
    return bool(found.pop("sums.json", None)) and _sums(found) == _read(layout, package, "sums.json")


def _on_disk(layout: Layout, package: PackagePointer) -> dict[str, bytes]:
    folder = Path(folder_of(layout, package))
    with suppress(OSError):
        return {
            it.relative_to(folder).as_posix(): it.read_bytes() for it in folder.rglob("*") if it.is_file()
        }
    return {}


def _sums(laid: Mapping[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(data).hexdigest() for path, data in laid.items()}


def _read(layout: Layout, package: PackagePointer, name: str) -> dict[str, Any]:
    return files.read_state(os.path.join(folder_of(layout, package), name))


def _remove_unused(layout: Layout) -> None:
    # In this order, since a hook may rename the first to the second meanwhile.
    used = [it["folder"] for stage in (STAGED, INSTALLED) if (it := package_at(layout, stage))]
    for name in set(files.names_in(packages_folder(layout))) - set(used):
        shutil.rmtree(os.path.join(packages_folder(layout), name), ignore_errors=True)
