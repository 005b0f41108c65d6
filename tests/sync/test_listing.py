import pytest

from hardwon.store.layout import RECORDS, find_layout
from hardwon.sync.listing import begin_sources_listing
from hardwon.sync.survey import likely_sources
from hardwon.system.git.run import listed_files
from hardwon.system.git.status import begin_status


@pytest.fixture
def mixed(repo):
    repo.write(".hardwon/lessons/old.md", "Old")
    for name in ("kept", "edited", "deleted", "untracked again", "ignored now", "moved"):
        repo.write(f"{name}/AGENTS.md", name)
    repo.git("add", "-A")
    repo.git("commit", "-m", "Add")
    repo.write(".gitignore", "ignored*\n")
    for name in ("edited", "new/deep é", "staged", "ignored too"):
        repo.write(f"{name}/AGENTS.md", "New")
    (repo.root / "deleted/AGENTS.md").unlink()
    repo.git("rm", "--cached", "untracked again/AGENTS.md", "ignored now/AGENTS.md")
    repo.git("mv", "moved", "arrived")
    repo.git("add", "staged")
    repo.git("init", "nested")
    repo.git("config", "status.showUntrackedFiles", "no")
    for path in ("lessons/old.md", "reviews/old/new.json", "config.toml"):
        repo.write(f".hardwon/{path}", "# New")
    return repo


def test_the_listing_is_gits_own_and_follows_its_index(mixed):
    layout = find_layout(str(mixed.root))
    for step in (("status",), ("--version",), ("add", "-f", "ignored too"), ("rm", "-rq", "kept")):
        mixed.git(*step)
        listed = set(likely_sources(begin_sources_listing(layout)))
        assert listed == set(likely_sources(listed_files(layout.root)))
    assert {"new/deep é/AGENTS.md", "untracked again/AGENTS.md", "deleted/AGENTS.md"} <= listed


def test_a_status_that_passes_over_folders_differs_only_there(mixed):
    head, dirty = begin_status(str(mixed.root))()
    rest = {path: blob for path, blob in dirty.items() if not path.startswith(RECORDS)}
    assert len(rest) == len(dirty) - 2
    assert begin_status(str(mixed.root), RECORDS)() == (head, rest)
