import pytest

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON

BAD = "requests.get(url)\n"


@pytest.fixture
def lesson(agent, repo):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    repo.write("old.py", "requests.get(old)\n")
    repo.commit()
    return id


def events(repo, kind):
    with open_ledger(find_layout(str(repo.root))) as ledger:
        return [event.data for event in ledger.events((kind,))]


@pytest.mark.parametrize("committed", [False, True])
def test_a_write_through_the_shell_sends_the_agent_back_once(agent, repo, lesson, committed):
    agent.start()
    agent.generates("pay/new file.py", "import requests\n" + BAD)
    if committed:
        agent.runs("git add -A && git commit -m New")
    index = (repo.root / ".git/index").read_bytes()

    answer = agent.send("Stop")

    assert answer["decision"] == "block"
    assert TIMEOUT_LESSON in answer["reason"] and "pay/new file.py:2" in answer["reason"]
    agent.generates("pay/other.py", "x = 1\n")
    assert agent.send("Stop") == {}
    assert (repo.root / ".git/index").read_bytes() == index
    assert [each["path"] for each in events(repo, "found")] == ["pay/new file.py", "pay/other.py"]


def test_the_last_scan_tells_mended_from_left_standing(agent, repo, lesson):
    agent.start()
    agent.generates("a.py", BAD)
    agent.generates("b.py", BAD)
    agent.send("Stop")
    agent.runs("rm a.py")
    assert agent.send("Stop", stop_hook_active=True) == {}
    assert [key[:2] for key in events(repo, "scan")[-1]["standing"]] == [[lesson, "b.py"]]


def test_what_the_person_wrote_before_or_between_turns_is_not_blamed_on_the_agent(agent, repo, lesson):
    repo.write("dirty.py", BAD)
    agent.start()
    agent.generates("dirty.py", BAD + "x = 1\n")
    agent.runs("mv old.py pay/old.py")
    assert agent.send("Stop") == {}

    repo.write("between.py", BAD)
    agent.prompt("carry on")
    agent.generates("dirty.py", BAD + "requests.get(new)\n")

    reason = agent.send("Stop")["reason"]
    assert "Found at: dirty.py:2\n" in reason


def test_what_a_merge_brought_is_not_the_agents_work(agent, repo, lesson):
    repo.git("checkout", "-b", "theirs")
    repo.write("theirs.py", BAD)
    repo.commit()
    repo.git("checkout", "main")
    agent.start()
    agent.runs("git merge theirs")
    assert agent.send("Stop") == {}


def test_a_warning_that_was_read_and_a_recorded_edit_add_nothing_at_the_stop(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    agent.start()
    agent.write("a.py", BAD)
    assert agent.send("Stop") == {}
    assert events(repo, "found") == []
    assert len(events(repo, "scan")[-1]["standing"]) == 1


def test_without_a_start_the_scan_is_unavailable_and_never_clean(agent, repo, lesson):
    repo.write("a.py", BAD)
    assert agent.send("Stop") == {}
    assert "not seen" in events(repo, "scan")[-1]["unavailable"]


@pytest.mark.parametrize("verb", ["rebase", "merge"])
def test_its_own_commit_is_still_its_own_after_a_rebase_or_merge(agent, repo, lesson, verb):
    middle = "x = 1\n" * 9
    repo.write("both.py", middle)
    repo.commit()
    repo.git("checkout", "-b", "theirs")
    repo.write("both.py", "requests.get(theirs)\n" + middle)
    repo.commit()
    repo.git("checkout", "main")
    agent.start()
    agent.generates("both.py", middle + BAD)
    agent.runs(f"git commit -am Own && git {verb} theirs")
    assert "Found at: both.py:11\n" in agent.send("Stop")["reason"]


def test_a_file_moved_into_a_guards_paths_is_found(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "pay")
    repo.write("tool.py", BAD)
    repo.commit()
    agent.start()
    agent.runs("git mv tool.py pay/tool.py")
    assert "pay/tool.py:1" in agent.send("Stop")["reason"]
