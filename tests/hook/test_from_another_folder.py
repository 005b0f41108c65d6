"""An agent that was started above a repository meets the same guards as one that stands in it."""

import pytest

from tests.support import Agent

FORCE = ("--guard-command", "git push .*--force", "--bad", "git push --force", "--good", "git push")


@pytest.fixture
def above(repo):
    repo.write("db/1.sql", "x\n")
    repo.admit("Never force a push.", *FORCE, "--mode", "block")
    repo.run("profile", "protect", "db/**")
    repo.commit()
    agent = Agent(repo)
    agent.fields["cwd"] = str(repo.root.parent)
    return agent


def test_a_line_is_judged_by_the_repository_that_it_enters(above, repo):
    name = repo.root.name
    denied = [
        f"cd {name} && git push --force",
        f"(cd {repo.root}/db; git push --force)",
        f"git -C {name} rm db/1.sql",
        f"echo x > {name}/db/1.sql",
    ]
    passed = ["git push --force", f"cd {name} && git push", f"cat {name}/db/1.sql > copy.sql"]
    assert [line for line in denied + passed if above.tries("Bash", command=line)[0]] == denied


def test_a_neighbours_guards_judge_only_what_runs_there(above, repo):
    other = repo.root.parent / "other"
    (other / ".hardwon").mkdir(parents=True)
    repo.git("init", "-q", str(other))
    above.fields["cwd"] = str(other)
    name = repo.root.name
    denied = [
        f"cd ../{name} && git push --force",
        f"git -C {repo.root} push --force",
        f"rm ../{name}/db/1.sql",
    ]
    passed = [f"git -C ../{name} status && git push --force", f"cat {repo.root}/db/1.sql; git push --force"]
    assert [line for line in denied + passed if above.tries("Bash", command=line)[0]] == denied


def test_editors_and_powershell_meet_the_protection(above, repo):
    name = repo.root.name
    denied = [f"perl -pi -e s/x/y/ {name}/db/1.sql", f"find {name} -name '*.sql' -exec sed -i s/x/y/ {{}} +"]
    passed = [f"perl -pe s/x/y/ {name}/db/1.sql", f"find {name} -name '*.pyc' -delete"]
    assert [line for line in denied + passed if above.tries("Bash", command=line)[0]] == denied
    denied = [rf"Set-Location .\{name}; & git.exe push --force", rf"'y' | Set-Content {name}\db\1.sql"]
    passed = [rf"Copy-Item {name}\db\1.sql {name}"]
    assert [line for line in denied + passed if above.tries("PowerShell", command=line)[0]] == denied
