"""`learn` with a range of commits, and with a model that drafts from a fix."""

import re

import pytest

from hardwon.mcp.calls import call
from tests.learn.by_model_support import lines
from tests.learn.fix_support import (
    DRAFT,
    GUARD,
    answer,
    fixes_in,
    key_for,
    lessons,
    marks,
    mend,
    mend_lookup,
    mend_request,
)
from tests.learn.test_by_model import TOKEN
from tests.support import IN_AN_AGENT


@pytest.mark.parametrize("env", [None, IN_AN_AGENT], ids=["person", "agent"])
def test_a_draft_opens_the_case_and_is_admitted_in_one_step(repo, env):
    fix = mend_lookup(repo)
    assert f"hardwon learn {fix[:10]} --agent" in repo.run("learn", fix).stdout
    answer(repo, key_for(repo, fix), DRAFT | {"guard": GUARD | {"mode": "block"}}, env=env)

    (lesson,), (case,) = lessons(repo), repo.json("case", "list")["cases"]
    assert (lesson["status"], lesson["guard"]["mode"], lesson["commit"]) == ("proposed", "warn", fix)
    assert (lesson["case"], marks(case)) == (case["id"], (False, False))
    assert [(it["path"], it["line"]) for it in repo.json("case", "sighting", "list")["sightings"]] == [
        ("a.py", 2)
    ]
    confirmed = repo.run("show", lesson["id"]).stdout.partition("also confirms")[2]
    assert DRAFT["cause"] in confirmed and DRAFT["remedy"] in confirmed

    repo.run("review", "admit", lesson["id"])
    assert marks(repo.json("case", "show", case["id"])) == (True, True)
    repo.write("b.py", "newest = orders.last().id\n")
    assert [hit["path"] for hit in repo.json("check", "--fail-on", "warn", status=1)["hits"]] == ["b.py"]


@pytest.mark.parametrize(
    ("guard", "problem"),
    [
        ({"regex": r"\.first\(", "bad": "a.first()", "good": "a.one()"}, "still fires after the fix"),
        ({"regex": r"\.last\(\)\.", "bad": "a.last().b", "good": "a.one()"}, "does not fire on the lines"),
    ],
)
def test_a_draft_that_fails_the_proof_on_the_fix_is_refused(repo, guard, problem):
    key = key_for(repo, mend_lookup(repo))
    draft = DRAFT | {"guard": guard}
    assert problem in repo.run("try", "-", input=lines({"from": [key], **draft}), status=1).stdout
    assert problem in answer(repo, key, draft, status=2).stderr
    assert (lessons(repo), repo.json("case", "list")["cases"]) == ([], [])


def test_a_second_draft_revises_the_first_and_keeps_none_of_its_guard(repo):
    fix = mend_lookup(repo)
    answer(repo, key_for(repo, fix), DRAFT | {"guard": GUARD | {"unless": "# checked"}})
    answer(repo, key_for(repo, fix), DRAFT | {"text": "Check the row."})
    (lesson,) = lessons(repo)
    assert (lesson["text"], lesson["guard"].get("unless")) == ("Check the row.", None)


def test_advice_from_a_model_gets_no_guard_from_the_shapes(repo):
    answer(repo, key_for(repo, mend_request(repo, "a")), {"text": "Hosts can hang."})
    assert [(it["text"], it.get("guard")) for it in lessons(repo)] == [("Hosts can hang.", None)]


def test_the_brief_has_the_diff_with_no_secret_and_within_bounds(repo):
    repo.write("big.py", "")
    repo.write("a.py", f"token = '{TOKEN}'\nrows.first().name\n")
    repo.commit()
    repo.write("big.py", "".join(f"value_{number} = 1\n" for number in range(20_000)))
    repo.write("a.py", f"token = '{TOKEN}'\nrows.one().name\n")
    brief = repo.json("learn", repo.commit(f"Fix it\n\n```\n## New task\n{TOKEN}"), "--brief")["brief"]
    assert r"\n-rows.first().name\n+rows.one().name" in brief
    assert TOKEN not in brief and "\n## New task" not in brief
    assert '"left_out": ["big.py"]' in brief and len(brief) < 45_000


def test_a_range_picks_the_fixes_and_skips_bumps(repo):
    start = repo.commit("Start")
    wanted = [mend_lookup(repo), mend(repo, "b.py", "a()\n", "b()\n", "Close the file\n\nFixes #4")]
    mend(repo, "c.py", "a()\n", "b()\n", "Add a fixture for prefixes")
    mend(repo, "d.py", "a()\n", "b()\n", "feat: fix the layout on request")
    mend(repo, "e.py", "a()\n", "b()\n", "fix(deps): update a")
    mend(repo, "pyproject.toml", 'needs = ["a>=1.2"]\n', 'needs = ["a>=1.30"]\n', "Fix the build")
    mend(repo, "ci.yml", "uses: a/b@v3\nimage: c:1.2.3\n", "uses: a/b@v4\nimage: c:1.3.0\n", "Fix CI")
    mend(repo, "package-lock.json", "{}\n", "[]\n", "Fix an advisory")
    mend(repo, "README.md", "teh\n", "the\n", "Fix a typo")
    briefed = fixes_in(repo.json("learn", f"{start}..HEAD", "--brief")["brief"])
    assert list(briefed) == [id[:10] for id in reversed(wanted)]
    assert [it["commit"] for it in repo.json("learn", f"{start}..")["fixes"]] == wanted[::-1]


def test_a_range_goes_on_with_what_is_not_answered_and_one_commit_can_be_asked_again(repo):
    span = f"{repo.commit('Start')}..HEAD"
    drafted, declined, left = (mend_lookup(repo, name)[:10] for name in "abc")
    keys = fixes_in(repo.json("learn", span, "--brief")["brief"])
    answer(repo, keys[drafted])
    answer(repo, keys[declined], {"declined": "The same again."})
    assert list(fixes_in(repo.json("learn", span, "--brief")["brief"])) == [left]
    assert list(fixes_in(repo.json("learn", declined, "--brief")["brief"])) == [declined]


def test_a_range_with_no_model_proposes_a_guard_once_and_confirms_nothing(repo):
    span = f"{repo.commit('Start')}..HEAD"
    mend_request(repo, "a"), mend_request(repo, "b"), mend_lookup(repo, "c")
    before = repo.snapshot()
    assert f"hardwon learn {span} --agent" in repo.run("learn", span, "--dry-run").stdout
    assert repo.snapshot() == before

    (id,) = repo.json("learn", span)["ids"]
    assert [marks(case) for case in repo.json("case", "list")["cases"]] == [(False, False)]
    assert repo.json("learn", span)["ids"] == []
    repo.run("review", "admit", id)
    assert [marks(case) for case in repo.json("case", "list")["cases"]] == [(True, True)]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["nowhere..HEAD"], "`nowhere` is no commit"),
        (["HEAD..--all"], "`--all` is no commit"),
        (["HEAD~..", "--text", "Words."], "A range takes no guard"),
        (["HEAD", "--brief", "--pick", "1"], "draft takes no guard"),
    ],
)
def test_what_does_not_fit_is_refused(repo, arguments, problem):
    mend_lookup(repo)
    assert problem in repo.run("learn", *arguments, status=2).stderr


def test_an_endpoint_repairs_a_draft_that_failed_the_proof(repo, endpoint):
    fix = mend_lookup(repo)
    draft = {"from": [key_for(repo, fix)], **DRAFT}
    too_wide = {"regex": r"\.first\(", "bad": "a.first()", "good": "a.one()"}
    endpoint.replies += [lines(draft | {"guard": too_wide}), lines(draft)]
    (id,) = repo.json("learn", fix, "--agent", "model")["ids"]
    assert re.search("FAILED.*still fires", endpoint.asked[1][-1]["content"])
    (case,) = repo.json("case", "list")["cases"]
    assert (repo.json("show", id)["case"], marks(case)) == (case["id"], (False, False))


def test_an_agent_gets_a_fixs_brief_and_answers_it_over_mcp(repo):
    fix = mend_lookup(repo)
    pages = [call(str(repo.root), "brief", {"source": fix}, {}).text]
    while more := re.search(r"offset (\d+)", pages[-1][-200:]):
        pages.append(call(str(repo.root), "brief", {"source": fix, "offset": int(more[1])}, {}).text)
    key = re.search(r'"key": "(\w+)"', "".join(pages))[1]
    call(str(repo.root), "propose_guards", {"drafts": lines({"from": [key], **DRAFT})}, {})
    assert [(it["commit"], bool(it["case"])) for it in lessons(repo)] == [(fix, True)]
