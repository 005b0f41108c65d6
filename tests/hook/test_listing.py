from types import SimpleNamespace

from hardwon.git.run import listed_files
from hardwon.git.status import begin_status
from hardwon.hook.listing import listing


def test_a_listing_from_the_status_is_gits_own(repo):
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

    root = str(repo.root)
    listed = listing(root, SimpleNamespace(name="start"), begin_status(root), None)
    assert set(listed) == set(listed_files(root))
    assert {"new/deep é/AGENTS.md", "untracked again/AGENTS.md", "deleted/AGENTS.md"} <= set(listed)
