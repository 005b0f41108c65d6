import shutil

import pytest

from tests.faults import killing

pytestmark = pytest.mark.fault


def test_a_killed_init_leaves_no_temporary_file_and_the_next_one_finishes(repo):
    def init():
        repo.run("init", "--agent", "claude-code", "--agent", "codex", "--git-hook")

    def reset():
        repo.git("clean", "-fdx")
        shutil.rmtree(repo.root / ".git/hardwon")
        (repo.root / ".git/hooks/pre-commit").unlink()

    init()
    whole = sorted(repo.snapshot())
    reset()
    steps = killing.run(init)
    for step in range(0, steps, max(steps // 25, 1)):
        reset()
        killing.run(init, step)
        assert set(repo.snapshot()) <= set(whole)
        assert not list(repo.root.glob(".git/hooks/.*.tmp"))
        init()
        assert sorted(repo.snapshot()) == whole
        assert repo.root.joinpath(".git/hooks/pre-commit").stat().st_mode & 0o100
