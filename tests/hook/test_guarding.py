import pytest

from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON


@pytest.fixture
def lesson(agent, repo):
    return repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "pay", "--mode", "block")


def test_a_repeat_is_denied_with_the_lesson_and_a_mended_edit_passes(agent, repo, lesson):
    reason = agent.edit("pay/refund.py", "LIMIT = 1", "requests.get(url)")
    assert all(part in reason for part in (TIMEOUT_LESSON, f"[{lesson}]", "pay/refund.py:3", "timeout=5"))
    assert agent.edit("pay/refund.py", "LIMIT = 1", "requests.get(url, timeout=3)") is None
    assert agent.write("other/a.py", "requests.get(url)\n") is None

    clean, denied = repo.json("receipt", "list", "--kind", "guard-ran")["receipts"]
    assert (denied["lesson"], denied["denied"], denied["checkpoint"]) == (lesson, True, "edit")
    assert (clean["lesson"], clean["guards"]) == (None, denied["guards"])


def test_the_file_is_judged_as_it_would_be_after_the_edit(agent, repo, lesson):
    repo.write(
        "pay/a.py",
        b"\xef\xbb\xbfrequests.get(old)\r\nrequests.get(a, timeout=1)\r\nrequests.get(b, timeout=1)\r\n",
    )
    assert agent.edit("pay/a.py", "(old)\n", "(old)\nx = 1\n") is None
    assert "pay/a.py:2, pay/a.py:3" in agent.edit("pay/a.py", ", timeout=1", "", replace_all=True)


def test_a_link_or_a_roundabout_path_is_no_way_around(agent, repo, lesson):
    (repo.root / "alias").symlink_to("pay")
    assert agent.write("alias/a.py", "requests.get(url)\n")
    assert agent.write("other/../pay/a.py", "requests.get(url)  # \ud800\n")


def test_a_warning_adds_context_and_lets_the_write_through(agent, repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    reason, context = agent.tries("Write", file_path="a.py", content="requests.get(url)\n")
    assert reason is None and TIMEOUT_LESSON in context


def test_an_agents_waiver_of_a_block_waits_for_a_person(agent, repo, lesson):
    waived = f"requests.get(url)  # hardwon: allow {lesson} a local socket\n"
    reason = agent.write("pay/a.py", waived)
    (request,) = (item for item in repo.json("review")["items"] if item["kind"] == "allowance")
    assert request["id"] in reason

    repo.run("review", "admit", request["id"])

    assert agent.write("pay/a.py", waived) is None
    assert agent.write("pay/b.py", waived)
    proposal = repo.json("list", "--status", "proposed")["lessons"][0]
    assert (proposal["attempt"], proposal["source"]) == ("session-1", f"waiver:{lesson}")
    assert "a local socket" in proposal["text"]


def test_an_agent_cannot_write_reviews_or_settings(agent, repo, lesson):
    user = repo.env["HOME"] + "/.local/share/hardwon"
    for path in (
        f".hardwon/reviews/{lesson}/x.json",
        ".hardwon/CONFIG.toml",
        f"{user}/reviews/a/b.json",
        ".git/hardwon/requests/r.json",
    ):
        assert "for a person" in agent.tries("Write", file_path=path, content="{}")[0]
    for command in (
        "rm -rf .hardwon",
        "cd .hardwon && echo x >> config.toml",
        "git rm -r .hardwon/reviews/*",
    ):
        assert "for a person" in agent.tries("Bash", command=command)[0]
    assert agent.tries("Bash", command="cat .hardwon/config.toml && git add .hardwon") == (None, None)
    assert agent.write(".hardwon/lessons/mine.md", "requests.get(url) is bad.\n") is None


def test_no_prompt_or_file_content_is_stored(agent, repo, lesson):
    agent.prompt("refund the invoice of private_marker")
    agent.write("pay/a.py", "requests.get(private_marker)\n")
    agent.write("pay/a.py", "private_marker = 1\n")
    repo.run("status")
    stored = [path.read_bytes() for path in (repo.root / ".git/hardwon").rglob("*") if path.is_file()]
    assert stored and not any(b"private_marker" in data for data in stored)


def test_each_file_of_a_patch_is_judged_by_its_own_worktree(agent, repo, lesson):
    repo.commit()
    repo.git("worktree", "add", "inner")
    files = "*** Add File: inner/ok.py\n+x = 1\n*** Add File: pay/a.py\n+requests.get(url)\n"
    patch = f"*** Begin Patch\n{files}*** End Patch"
    event = {"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch}}
    answer = repo.hook(agent.fields | event, "codex")["hookSpecificOutput"]
    assert "pay/a.py:1" in answer["permissionDecisionReason"]


@pytest.mark.parametrize(
    "command",
    [
        "git checkout HEAD~1 -- .hardwon/reviews",
        "git restore --source main .hardwon/config.toml",
        "find .hardwon/reviews -name '*.json' -delete",
    ],
)
def test_an_agent_cannot_roll_reviews_back(agent, command):
    assert "for a person" in agent.tries("Bash", command=command)[0]
