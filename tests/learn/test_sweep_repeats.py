"""What the sweep does with a lesson or a rule that a person had to say again."""

from tests.learn.test_offers import NO_MOCKS, add, proposals

GUARD = ("--guard-regex", "FakeDb", "--bad", "FakeDb()", "--good", "Db()")


def items(repo):
    return [(each["kind"], each["lesson"], each["sweep"]["count"]) for each in repo.json("review")["items"]]


def say_again(repo, *attempts):
    for attempt in attempts:
        add(repo, attempt, NO_MOCKS)


def test_a_lesson_that_failed_twice_comes_back_with_the_offer_of_a_guard(repo):
    lesson = repo.admit(NO_MOCKS)
    say_again(repo, "a", "a")
    assert items(repo) == []
    say_again(repo, "b")
    assert items(repo) == [("revision", lesson, 2)]
    assert f"hardwon update {lesson} --guard-regex" in repo.run("show", lesson).stdout

    repo.run("update", lesson, *GUARD)
    repo.run("review", "admit", lesson)
    assert repo.json("show", lesson)["guard"]["regex"] == "FakeDb"
    assert items(repo) == []


def test_a_rule_that_failed_twice_gets_a_lesson_to_put_a_guard_on(repo):
    repo.write("AGENTS.md", f"## Tests\n- Keep them quick.\n- {NO_MOCKS}\n")
    say_again(repo, "a", "b")
    found = items(repo)
    (lesson,) = proposals(repo)
    assert found == [("proposal", lesson["id"], 2)]
    assert lesson["text"] == NO_MOCKS and lesson["source_rule"]

    repo.run("review", "reject", lesson["id"], "--reason", "No pattern finds it.")
    say_again(repo, "c")
    assert items(repo) == []
    say_again(repo, "d")
    assert [(kind, count) for kind, _, count in items(repo)] == [("proposal", 4)]
