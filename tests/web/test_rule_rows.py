"""The rows for rules on the Memory, Evidence and lesson pages, and their next steps."""

import json
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.evidence.repeats import record_repeat
from hardwon.evidence.rules.records import Counts, Day, RuleRow
from hardwon.evidence.rules.verdicts import OBSERVATION
from hardwon.sync.run import open_workspace
from hardwon.web.rule_chart import chart_of
from tests.evidence.histories import BAD, attempt, hook_in_this_process
from tests.evidence.test_rule_rows import replayed
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON
from tests.web.front_pages import links
from tests.web.reading import form_of
from tests.web.shown_forms import words


def follow(site, step, address="/"):
    [target] = [target for text, target in links(site.get(address), "id=") if text.startswith(step)]
    return site.get(target)


def decide(site, card, button):
    assert f'value="{button}"' in card.text
    return site.post("/inbox/decide", data=form_of(card, "/inbox/decide") | {"decision": button})


def standing(repo, id):
    shown = repo.json("show", id)
    return shown["status"], shown["guard"]["mode"]


@pytest.fixture
def ignored(repo, site):
    repo.hook = hook_in_this_process
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.commit()
    for number in range(5):
        attempt(repo, f"attempt-{number}", (f"src/{number}.py", BAD))
        repo.commit()
    site.post("/evidence/assess")
    return id


def test_an_ignored_warning_comes_first_and_nothing_reads_as_success(site, ignored):
    for address in ("/", "/evidence", f"/evidence?lesson={ignored}", f"/lesson?id={ignored}"):
        page = site.get(address)
        said = words(page)
        before_the_catches = said.partition("Caught")[0]
        assert "Its warning is ignored: 5 of 5 breaks shipped." in before_the_catches, address
        assert "broken in 5 of 5" in before_the_catches and said.count(OBSERVATION) == 1
        assert "Broken in 5 of 5 since." in page.text  # The drawing's text alternative.
    assert "Caught 5 A guard fired, and 5 left standing" in words(site.get("/"))
    assert 'class="good"' not in site.get("/").text
    assert "100% 57% to 100% 5 left standing" in words(site.get("/evidence"))


def test_a_warning_blocks_only_once_a_person_has_admitted_that(repo, site, ignored):
    guard = repo.json("show", ignored)["guard"]
    card = site.post("/lesson/edit", data=form_of(follow(site, "Make it block"), "/lesson/edit"))
    assert standing(repo, ignored) == ("admitted", "warn")

    decide(site, card, "admit")

    assert repo.json("show", ignored)["guard"] == guard | {"mode": "block"}
    for address in ("/", "/evidence", "/"):  # The Evidence page reads the report anew.
        assert "Still broken. Its guard blocks it from now on." in words(site.get(address)), address


@pytest.mark.parametrize(
    ("breaks", "step", "button", "mode"),
    [(6, "Make it block", "admit:block", "block"), (1, "Admit its guard", "admit", "warn")],
)
def test_a_proposed_guard_is_decided_on_its_card(repo, site, breaks, step, button, mode):
    id = repo.json("add", TIMEOUT_LESSON, *TIMEOUT_GUARD)["id"]
    for number in range(breaks):
        replayed(repo, id, f"past-{number}", "2026-01-05", "shipped")
    site.post("/evidence/assess")

    decide(site, follow(site, step), button)

    assert standing(repo, id) == ("admitted", mode)
    assert step not in words(site.get("/"))


def test_advice_that_was_said_again_can_be_given_a_guard(repo, site):
    id = repo.admit("Leave no FIXME.")
    workspace = open_workspace(str(repo.root))
    record_repeat(workspace.layout, workspace.find(id).lesson, "later")
    site.post("/evidence/assess")
    form = form_of(follow(site, "Give it a guard"), "/lesson/edit")
    guard = {"guard": "regex", "pattern": "FIXME", "bad": "# FIXME", "good": "# Done"}

    decide(site, site.post("/lesson/edit", data=form | guard), "admit")

    assert standing(repo, id) == ("admitted", "warn")


def test_many_rules_are_paged_and_the_broken_one_is_not_buried(repo, site):
    drafts = [
        {"text": f"Never <b>{n}</b>.", "guard": {"regex": f"x{n}y", "bad": f"x{n}y", "good": "z"}}
        for n in range(20)
    ]
    ids = repo.json("import", "-", input="\n".join(map(json.dumps, drafts)))["ids"]
    for number in range(6):
        replayed(repo, ids[-1], f"past-{number}", "2026-01-05", "shipped")
    site.post("/evidence/assess")

    def listed(address):
        return [target.partition("=")[2] for text, target in links(site.get(address), "/lesson?") if text]

    assert listed("/")[0] == ids[-1] and site.get("/").text.count("data-rule=") == 5
    assert listed("/evidence?verdict=still-broken") == [ids[-1]]
    [(_, following)] = links(site.get("/evidence"), "rules_page")
    assert sorted(listed("/evidence") + listed(following)) == sorted(ids)
    assert "<b>19</b>" not in site.get("/evidence").text


DAYS = st.dates(date(2026, 1, 1), date(2026, 1, 5)) | st.dates(date(2020, 1, 1), date(2030, 1, 1))
TIMES = st.builds("{}T{:02}".format, DAYS, st.integers(0, 23))


@given(st.lists(st.tuples(TIMES, st.booleans()), min_size=1), st.lists(TIMES, min_size=2, max_size=2))
def test_the_bars_between_two_moments_add_up_to_the_rows_numbers(attempts, moments):
    written, admitted = sorted(moments)
    periods = [Counts(), Counts(), Counts()]
    for at, broken in attempts:
        periods[(at >= written) + (at >= admitted)] += Counts(1, broken)
    applied = Counter(at[:10] for at, _ in attempts)
    breaks = Counter(at[:10] for at, broken in attempts if broken)
    days = [Day(day, applied[day], breaks[day]) for day in sorted(applied)]
    counts = dict(zip(("before", "written", "guarded"), periods, strict=True))

    chart = chart_of(RuleRow("id", "", "admitted", "warn", None, written, admitted, **counts, over_time=days))

    drawn = [Counts(), Counts(), Counts()]
    for bar in chart.bars:
        drawn[sum(moment.slot < bar.slot for moment in chart.moments)] += Counts(bar.applied, bar.broken)
    assert drawn == periods
    slots = [each.slot for each in (*chart.bars, *chart.moments)]
    assert len(set(slots)) == len(slots) and max(slots) < chart.slots <= 35
