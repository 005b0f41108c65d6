"""Fetches, verifies and stages a package, and tells the server what this clone holds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.errors import HardwonError, RefusedError
from hardwon.store.journal import Batch, together
from hardwon.store.layout import Layout
from hardwon.store.package_store import INSTALLED, items_of, package_at
from hardwon.sync.run import sync
from hardwon.system import files
from hardwon.team import contact
from hardwon.team.binding import Binding, read_binding
from hardwon.team.connection import Connection
from hardwon.team.device_manifest import device_manifest, repository_of
from hardwon.team.packages import pinning
from hardwon.team.packages.errors import PackageError
from hardwon.team.packages.format import Package, verify
from hardwon.team.packages.staging import stage, stored_texts

_MOST_STORED = 25_000  # That a request may name.


@dataclass(frozen=True, slots=True)
class Download:
    """A package that is verified, and not yet stored."""

    package: Package
    excluded: str | None  # Why it is not for this repository.
    news: dict[str, Any]  # How it differs from the installed one, as `--json` prints it.


def fetch(layout: Layout, binding: Binding, *, install: bool) -> dict[str, Any]:
    """Stages or installs the server's package, and returns the news."""
    with noting_failure(layout, binding), binding.connect() as server:
        while True:
            found = download(layout, binding, server)
            if (
                accept(layout, binding, server, found, install_with=Batch() if install else None)
                or not install
            ):
                return found.news


def download(layout: Layout, binding: Binding, server: Connection, *, dry_run: bool = False) -> Download:
    """A refusal is noted, reported and raised."""
    try:
        return _download(layout, binding, server)
    except PackageError as error:
        if not dry_run:
            _note_failure(layout, binding, error)
            _report(layout, binding, server)
        raise


def accept(
    layout: Layout, binding: Binding, server: Connection, found: Download, *, install_with: Batch | None
) -> bool:
    """Stages the package, or installs it together with the batch's files: after a kill, both or neither hold.

    False, with nothing written, if another process has just accepted a newer answer.
    """
    with pinning.changing(layout):
        if not _is_bound(layout, binding):
            raise RefusedError("This repository was unbound meanwhile.", "Run `hardwon team bind`.")
        trusted, sequence = pinning.trusted(layout, binding), found.package.statement.sequence
        is_newest = sequence >= trusted.sequence
        if is_newest:
            pinning.save_trusted(layout, replace(trusted, key=found.package.key, sequence=sequence))
            stage(layout, binding, found.package, found.excluded, install_with)
        if is_newest and install_with is not None:
            with together(layout) as batch:
                batch.wanted |= install_with.wanted
                batch.touched |= install_with.touched
        contact.note_accepted(layout)
    if install_with is not None:
        sync(layout)  # So that the next hook has nothing to catch up on.
    _report(layout, binding, server)
    return is_newest


@contextmanager
def noting_failure(layout: Layout, binding: Binding) -> Iterator[None]:
    try:
        yield
    except PackageError:
        raise
    except HardwonError as error:
        _note_failure(layout, binding, error)
        raise


def _download(layout: Layout, binding: Binding, server: Connection) -> Download:
    trusted, stored = pinning.trusted(layout, binding), stored_texts(layout)
    answer = server.call("POST", f"{binding.path}/package", {"have": list(stored)[:_MOST_STORED]})
    package = verify(answer, trusted, stored, files.now())
    excluded = package.statement.target.excludes_repository(repository_of(layout))
    installed = package_at(layout, INSTALLED)
    old = {id: it["digest"] for id, it in (items_of(layout, installed) if installed else {}).items()}
    new = {}
    if not excluded:
        new = {it.lesson.id: name for name, it in zip(package.texts, package.items, strict=True)}
    news = {
        "version": package.statement.version,
        "previous": installed and installed["version"],
        "excluded": excluded,
        "items": len(new),
        "downloaded": len(package.texts.keys() - stored.keys()),
        "added": sorted(new.keys() - old.keys()),
        "changed": sorted(id for id in new.keys() & old.keys() if new[id] != old[id]),
        "removed": sorted(old.keys() - new.keys()),
    }
    return Download(package, excluded, news)


def _note_failure(layout: Layout, binding: Binding, error: HardwonError) -> None:
    with pinning.changing(layout):
        if _is_bound(layout, binding):
            contact.note_failure(layout, error)
            contact.schedule(layout, failed=True)


def report_manifest(layout: Layout, binding: Binding) -> None:
    with binding.connect(seconds=10) as server:
        _report(layout, binding, server)


def _report(layout: Layout, binding: Binding, server: Connection) -> None:
    """A manifest that is lost is made good by the next."""
    with suppress(HardwonError):
        if now := _is_bound(layout, binding):
            server.call("PUT", f"{binding.path}/manifest", device_manifest(layout, now))


def note_success(layout: Layout, binding: Binding) -> None:
    """Once all that was due has been done, the next contact is a whole period away."""
    with pinning.changing(layout):
        if _is_bound(layout, binding):
            contact.schedule(layout, failed=False)


def _is_bound(layout: Layout, binding: Binding) -> Binding | None:
    """The binding as it stands now, if it is still to that project."""
    now = read_binding(layout)
    return now if now and (now.server, now.project) == (binding.server, binding.project) else None
