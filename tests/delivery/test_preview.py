import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.core import fence
from tests.lessons.skill_support import configure, draft, left_out, publish, told, with_org
from tests.support import Agent, Repo, without_request

CLAUDE = ("--agent", "claude-code")
records = st.fixed_dictionaries(
    {
        "is_skill": st.booleans(),
        "admitted": st.sampled_from([True, True, False]),
        "length": st.sampled_from([1, 30, 120, 900]),
        "options": st.sampled_from([(), (), ("--path", "pay"), ("--workflow", "release")]),
    }
)


def test_the_real_hook_says_what_the_preview_shows(repo):
    numbers = itertools.count()

    @settings(max_examples=6)
    @given(
        st.lists(records, min_size=3, max_size=7), st.integers(1000, 4000), st.sampled_from(["", "release"])
    )
    def check(records, budget, workflow):
        fresh = Repo.create(
            repo.root.parent / f"example-{next(numbers)}", repo.env | {"HARDWON_WORKFLOW": workflow}
        )
        configure(fresh, f"[deliver]\nmax_chars = {budget}")
        fresh.write("pay/LEARNINGS.md", "## Refunds\nNever refund twice.\n")
        fresh.write("mail/LEARNINGS.md", "## Bounced newsletters\nSuppress bounced newsletters for a week.\n")
        admitted = []
        for number, record in enumerate(records):
            text = f"{'Sound' if record['admitted'] else 'Unread'} {number}." + " é🔒" * record["length"]
            command = ("skill", "new", f"s{number}", "--text") if record["is_skill"] else ("add",)
            id = fresh.json(*command, text, *record["options"])["id"]
            admitted += [id] * record["admitted"]
        if admitted:
            fresh.run("review", "admit", *admitted)
        options, prompt = (*CLAUDE, "--workflow", workflow), "Why do we suppress bounced newsletters?"
        agent = Agent(fresh)
        heard = [agent.whole_start(), agent.prompt(prompt), agent.read("pay/x.py")]
        assert without_request(heard[0]) == told(fresh, *options)
        assert "\n\n".join(filter(None, heard[1:])) == told(
            fresh, *options, "--prompt", prompt, "--path", "pay/x.py"
        )
        assert "\n\n".join(filter(None, heard)) == told(fresh, "--attempt", "session")
        assert any(heard)
        assert all(fence.size(text) <= budget and "Unread" not in text for text in heard)

    check()


def test_the_deepest_rule_is_served_and_the_omission_is_stated(repo):
    configure(repo, "[deliver]\nmax_chars = 1500")
    repo.write("pay/AGENTS.md", "## Filler\n" + "word " * 8000)
    repo.write("pay/refunds/AGENTS.md", "## Refunds\nNever refund twice.\n")
    shown = repo.json("preview", "--path", "pay/refunds/x.py")
    assert "Never refund twice." in shown["text"] and "Cut for space" in shown["text"]
    assert [(it["id"], it["to"]) for it in shown["trimmed"]] == [("pay/AGENTS.md#filler", "cut")]


def test_trimming_is_shown_farthest_first(repo):
    with_org(repo, "[deliver]\nmax_chars = 3000")
    for scope in ("user", "repo", "org"):
        publish(repo, scope, "word " * 400, "--scope", scope)
    assert [(it["scope"], it["to"]) for it in repo.json("preview")["trimmed"]] == [
        ("org", "summary"),
        ("repo", "summary"),
    ]
    assert "org, to a summary" in repo.run("preview").stdout


def test_an_estimator_gets_lessons_only_and_less_room(repo):
    skill = publish(repo, "ship")
    large = repo.admit("word " * 1000)
    assert left_out(repo, "--consumer", "playbook") == {}
    shown = repo.json("preview", "--consumer", "estimator")
    assert left_out(repo, "--consumer", "estimator") == {skill: "lessons only"}
    assert (shown["budget"], shown["trimmed"][0]["id"]) == (3000, large)
    repo.run("update", large, "--required")
    repo.run("review", "admit", large)
    assert repo.json("preview", "--consumer", "estimator")["trimmed"] == []


def rejected(repo):
    id = repo.json("add", "Use tabs.")["id"]
    repo.run("review", "reject", id, "--reason", "We use spaces")
    return id


def switched_off(repo):
    publish(repo, "ship")
    repo.run("skill", "off", "ship", "--scope", "user")
    return "ship"


def shadowed(repo):
    publish(repo, "ship", "Mine.", "--scope", "user")
    return publish(repo, "ship")


def section(path, text="## Tabs\nUse tabs.\n", settings=""):
    def write(repo):
        configure(repo, settings)
        repo.write(path, text)
        return f"{path}#tabs"

    return write


def retracted(repo):
    id = section("CLAUDE.md")(repo)
    repo.run("sync")
    repo.write("CLAUDE.md", "")
    return id


@pytest.mark.parametrize(
    ("make", "options", "reason", "hint"),
    [
        (lambda repo: repo.admit("Use tabs."), (), None, "at its start, whole"),
        (lambda repo: repo.admit("Use tabs.", "--path", "pay"), ("--path", "pay/x"), None, "opening a path"),
        (
            lambda repo: repo.admit("Use tabs.", "--path", "pay"),
            ("--path", "ui/x"),
            "does not apply",
            "only to pay",
        ),
        (lambda repo: repo.admit("Use tabs.", "--path", "pay"), (), "no occasion", "a path in pay"),
        (lambda repo: repo.admit("Use tabs.", "--workflow", "release"), (), "other workflow", "`release`"),
        (lambda repo: repo.json("add", "Use tabs.")["id"], (), "unreviewed", "review admit"),
        (lambda repo: draft(repo, "ship"), (), "draft", "review admit"),
        (rejected, (), "rejected", "We use spaces"),
        (switched_off, (), "off", "in the user scope"),
        (shadowed, (), "shadowed", "is closer"),
        (retracted, (), "retracted", "gone from CLAUDE.md"),
        (section("CLAUDE.md"), (), "native", "Claude Code loads it by itself"),
        (
            section("LEARNINGS.md", settings="[deliver]\nadmitted_only = true"),
            (),
            "unreviewed",
            "hardwon import",
        ),
        (
            section(".cursor/rules/tabs.mdc", "---\ndescription: Tabs\n---\nUse tabs.\n"),
            (),
            "only on request",
            "prompt",
        ),
    ],
)
def test_why_gives_the_cause_in_a_sentence(repo, make, options, reason, hint):
    answer = repo.json("preview", *CLAUDE, "--why", make(repo), *options)
    assert (answer["told"], answer["reason"]) == (reason is None, reason)
    assert hint in answer["explanation"]


def test_an_attempt_is_explained_by_what_was_recorded(repo):
    configure(repo, "[deliver]\nmax_chars = 1500")
    first = repo.admit("one " * 200, "--severity", "must")
    second, elsewhere = repo.admit("two " * 200), repo.admit("Use cents.", "--path", "pay")
    heard = Agent(repo).whole_start()
    repo.run("update", first, "Reworded.")
    repo.run("review", "admit", first)
    late = repo.admit("Use tabs.")
    assert told(repo, "--attempt", "session-1") == heard != told(repo)
    answers = [
        repo.json("preview", "--attempt", "session-1", "--why", id) for id in (first, second, elsewhere, late)
    ]
    assert [it["reason"] for it in answers] == [None, "over budget", "no occasion", "admitted later"]
    assert "another version" in answers[0]["explanation"]
    repo.run("preview", "--attempt", "nobody", status=2)
    repo.run("preview", "--attempt", "session-1", "--path", "x", status=2)
