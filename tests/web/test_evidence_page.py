import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.web.charts import DRAWN, bars
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent
from tests.web.front_pages import BAD, links
from tests.web.shown_forms import form_on, words


@pytest.fixture
def lesson(repo):
    return repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block", "--path", "src")


def miss(repo, lesson, attempt, agent="codex"):
    repo.run("receipt", "add", lesson, "ran-missed", "--attempt", attempt, "--agent", agent)


def test_a_page_load_assesses_nothing_and_a_state_has_no_percentage(repo, site, lesson):
    for _ in range(2):
        assert "not counted yet" in words(site.get("/evidence"))
    for number in range(4):
        miss(repo, lesson, f"a{number}")
    miss(repo, lesson, "b", "gemini")

    apart = site.get("/evidence")
    assert words(apart).count("too few to say") == 2
    assert "%" not in words(apart).replace("95% interval", "") and 'class="interval"' not in apart.text
    merged = words(site.get("/evidence?by=lesson"))
    assert "Merged across" in merged and "0% 0% to 43%" in merged


def test_each_number_opens_as_many_rows_as_it_says(repo, site, lesson):
    Agent(repo).write("src/a.py", BAD)
    miss(repo, lesson, "a")
    miss(repo, lesson, "b")
    pages = [site.get("/evidence" + view) for view in ("", "?by=agent", f"?view=lessons&lesson={lesson}")]
    numbers = {each for page in pages for each in links(page, "/evidence/events") if each[0].isdigit()}
    assert len(numbers) > 10
    for number, address in numbers:
        assert site.get(address).text.count("<summary>") == int(number), address
    assert "session-1" in words(site.get(f"/evidence/receipts?kind=delivered&lesson={lesson}&page=9"))


def test_a_hit_can_be_marked_false_and_true_again(repo, site, lesson):
    agent = Agent(repo)
    agent.start()
    agent.write("src/a.py", BAD)
    agent.send("Stop")
    site.post("/evidence/assess")
    for caught in (0, 1):
        form = form_on(site, "/evidence/events", "/evidence/judge")
        site.post("/evidence/judge", data=form)
        assert f"Caught {caught}" in words(site.get("/"))
        assert "Nothing changed" in words(site.post("/evidence/judge", data=form))
        # A verdict corrects the count. It waives nothing.
        assert lesson in agent.write("src/a.py", BAD)


def test_a_hit_shows_its_line_from_a_file_or_else_from_the_transcript(repo, site, lesson, tmp_path):
    refused = 'page = requests.get(home)  # password="correct-horse-9"'
    call = {"type": "tool_use", "name": "Write", "input": {"content": f"x = 1\n{refused}\n"}}
    transcript = tmp_path / "session.jsonl"
    transcript.write_text(json.dumps({"type": "assistant", "message": {"content": [call]}}) + "\n")
    agent = Agent(repo)
    agent.start(transcript_path=str(transcript))
    assert agent.write("src/a.py", call["input"]["content"])
    agent.send("Stop")
    miss(repo, lesson, "other")
    site.post("/evidence/assess")

    said = words(site.get("/evidence/events"))

    assert "Fired on src/a.py:2 page = requests.get(home)" in said and "correct-horse" not in said
    assert "{'" not in said and "hash" not in said
    transcript.unlink()
    assert "in no file or transcript" in words(site.get("/evidence/events"))
    repo.write("src/a.py", f"{refused}\n")
    assert "page = requests.get(home)" in words(site.get("/evidence/events"))


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_the_export_is_the_commands(repo, site, lesson, tmp_path, format):
    miss(repo, lesson, "=cmd")
    repo.run("report", "--export", tmp_path / f"records.{format}")
    served = site.get(f"/evidence/export?format={format}").text.splitlines()
    written = (tmp_path / f"records.{format}").read_text().splitlines()
    assert served[-2:] == written[-2:] and len(served) == len(written)  # The rule's row has the time.


@given(
    st.dictionaries(
        st.dates(date(2020, 1, 1), date(2030, 1, 1)).map(str),
        st.dictionaries(st.sampled_from(DRAWN), st.integers(1, 9), min_size=1),
        min_size=1,
    )
)
def test_each_bar_holds_exactly_its_days(days):
    drawn = bars(days, "2025-01-01")
    assert len(drawn) <= 30 and drawn[0].first <= min(days) and max(days) <= drawn[-1].last
    for bar in drawn:
        assert bar.total == sum(sum(it.values()) for day, it in days.items() if bar.first <= day <= bar.last)
