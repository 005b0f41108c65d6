"""The whole loop, in each shape that a checkout can have."""

import json
import subprocess

import pytest

from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent, Repo

pytestmark = pytest.mark.fault

FOLDER = "src/größe 部"
C_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def process(repo, *args, status=0):
    command = [BIN / "hardwon", *args, "--json"]
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def clone(repo, folder, *options):
    repo.git("clone", *options, repo.root.as_uri(), folder)
    return identified(Repo(folder, repo.env))


def identified(repo):
    repo.git("config", "user.name", "Test")
    repo.git("config", "user.email", "test@example.org")
    return repo


def with_submodule(repo, tmp_path):
    outer = Repo.create(tmp_path / "outer", repo.env)
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", repo.root, "inner")
    outer.commit()
    return outer, identified(Repo(outer.root / "inner", repo.env))


@pytest.fixture
def seeded(repo):
    repo.write("far/away.py", "def far(): ...\n")
    repo.commit()
    return seed(repo)


def seed(repo):
    repo.write(f"{FOLDER}/LEARNINGS.md", f"## Größe\nMeasure in `{FOLDER}/ü.py` first. See `src/gone.py`.\n")
    repo.write(f"{FOLDER}/ü.py", "import yaml\n\nsettings = yaml.load(text)\n")
    repo.commit()
    return repo


def worktree(repo, tmp_path):
    repo.git("worktree", "add", "-b", "side", tmp_path / "side")
    return Repo(tmp_path / "side", repo.env)


def submodule(repo, tmp_path):
    return with_submodule(repo, tmp_path)[1]


def superproject(repo, tmp_path):
    return seed(with_submodule(repo, tmp_path)[0])


def shallow(repo, tmp_path):
    return clone(repo, tmp_path / "shallow", "--depth=1")


def sparse(repo, tmp_path):
    repo.git("sparse-checkout", "set", "--sparse-index", "src", ".hardwon", ".claude")
    return repo


def detached(repo, tmp_path):
    repo.git("checkout", "--detach")
    return repo


def moved(repo, tmp_path):
    process(repo, "sync")
    return Repo(repo.root.rename(tmp_path / "mö ved 100% #1 'a'"), repo.env)


def c_locale(repo, tmp_path):
    return Repo(repo.root.rename(tmp_path / "größe"), repo.env | C_LOCALE)


@pytest.mark.parametrize(
    "shape", [worktree, submodule, superproject, shallow, sparse, detached, moved, c_locale]
)
def test_the_whole_loop(seeded, tmp_path, shape):
    repo = shape(seeded, tmp_path)
    process(repo, "init", "--agent", "claude-code")
    assert process(repo, "sync")["paths"] == [f"{FOLDER}/LEARNINGS.md"]
    options = (*TIMEOUT_GUARD, "--mode", "block", "--path", FOLDER, "--tag", "größe")
    lesson = process(repo, "add", TIMEOUT_LESSON, *options)["id"]
    process(repo, "review", "admit", lesson)
    repo.commit()

    agent = Agent(repo)
    agent.start()
    assert "Measure in" in agent.read(f"{FOLDER}/ü.py")
    assert lesson in agent.write(f"{FOLDER}/é.py", "requests.get(url)\n")
    behind_its_back = agent.generates(f"{FOLDER}/ß.py", "requests.get(url)\n")
    assert f"{FOLDER}/ß.py" in agent.send("Stop")["reason"]
    assert [hit["path"] for hit in process(repo, "check", status=1)["hits"]] == [f"{FOLDER}/ß.py"]
    behind_its_back.unlink()
    assert process(repo, "check", "--all")["hits"] == []

    repo.write(f"{FOLDER}/ü.py", "import yaml\n\nsettings = yaml.safe_load(text)\n")
    repo.commit("Fix unsafe loading of YAML")
    assert process(repo, "learn", "HEAD")["id"]
    findings = process(repo, "audit", "--all")["findings"]
    assert [each["mention"] for each in findings if each["flag"] == "dead-ref"] == ["src/gone.py"]
    assert sum(cell["numerator"] for cell in process(repo, "report")["cells"]) == 1
    process(repo, "uninstall")
    assert not (repo.root / ".claude").exists()


def test_what_a_sparse_checkout_leaves_out_is_neither_retracted_nor_dead(seeded):
    seeded.write("far/AGENTS.md", "## Far\nKeep far things far.\n")
    seeded.write("far/Makefile", "distant:\n")
    seeded.write("Makefile", "close:\n")
    text = "See `far/away.py::far`, `far/` and `far/gone.py`. Run `make distant`."
    seeded.write("AGENTS.md", f"## Map\n{text}\n")
    seeded.admit("Call far first.", "--watch", "far/away.py::far")
    seeded.commit()
    before = seeded.json("list")["lessons"]

    seeded.git("sparse-checkout", "set", "src", ".hardwon")
    synced = seeded.json("sync")

    assert synced["retracted"] == 0
    assert [each["path"] for each in synced["skipped"]] == ["far/AGENTS.md"]
    assert seeded.json("list")["lessons"] == before
    findings = seeded.json("audit", "--all")["findings"]
    assert {each["mention"] for each in findings if each["flag"] == "dead-ref"} == {
        "far/gone.py",
        "src/gone.py",
    }
    seeded.git("sparse-checkout", "disable")
    assert seeded.json("sync")["skipped"] == []
    (seeded.root / "far/AGENTS.md").unlink()
    assert seeded.json("sync")["retracted"] == 1


def test_a_sparse_checkout_without_the_lessons_says_so_and_passes_no_check(seeded):
    seeded.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    seeded.commit()
    seeded.git("sparse-checkout", "set", "src")
    advice = "git sparse-checkout add .hardwon"

    assert advice in seeded.run("list").stderr
    for command in (["check"], ["add", "One more."], ["init"]):
        assert advice in seeded.run(*command, status=2).stderr.splitlines()[-1]
    seeded.git(*advice.split()[1:])
    assert seeded.run("check").stderr == ""


def test_a_file_of_a_submodule_that_is_not_checked_out_is_not_dead(seeded, tmp_path):
    outer, _ = with_submodule(seeded, tmp_path)
    outer.write("AGENTS.md", "## Map\nSee `inner/far/away.py` and `inner/far/gone.py`.\n")
    outer.commit()
    assert [each["mention"] for each in outer.json("audit", "--all")["findings"]] == ["inner/far/gone.py"]
    assert clone(outer, tmp_path / "bare of it").json("audit", "--all")["findings"] == []


def test_a_moved_repository_keeps_its_lessons_guards_and_receipts(seeded, tmp_path):
    before = seeded.snapshot()
    seeded.run("init", "--agent", "claude-code")
    lesson = seeded.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    assert Agent(seeded).write("a.py", "requests.get(url)\n")

    repo = Repo(seeded.root.rename(tmp_path / "elsewhere"), seeded.env)

    assert lesson in Agent(repo, "session-2").write("a.py", "requests.get(url)\n")
    assert sum(cell["numerator"] for cell in process(repo, "report")["cells"]) == 2
    process(repo, "uninstall")
    assert {path for path in repo.snapshot() if not path.startswith(".hardwon/")} == set(before)


@pytest.mark.parametrize("set_up_before", [False, True])
@pytest.mark.parametrize("apart", ["branches", "clones", "shallow clones"])
def test_two_that_each_add_and_admit_a_lesson_merge(seeded, tmp_path, apart, set_up_before):
    if set_up_before:
        seeded.run("init", "--agent", "claude-code")
    start, lessons = seeded.commit(), set()
    for name in ("one", "other"):
        depth = ["--depth=1"] if apart == "shallow clones" else []
        side = seeded if apart == "branches" else clone(seeded, tmp_path / name, *depth)
        side.git("switch", "--create", name, start)
        side.commit(f"Work of {name}")
        side.run("init", "--agent", "claude-code")
        lessons.add(side.admit(f"The lesson of {name}."))
        side.commit()
        if side is not seeded:
            side.git("push", "origin", name)

    seeded.git("switch", "one")
    seeded.git("merge", "--no-edit", "other")
    assert set(seeded.ids("list", "--status", "admitted")) == lessons
