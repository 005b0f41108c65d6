import json
import shutil

import pytest

from hardwon.mcp.answers import MAX_CHARS
from hardwon.mcp.calls import call
from tests.support import IN_AN_AGENT

GOOD = "Give every request a timeout, because a hung call blocks the worker."


def flags(repo, *options):
    return [each["flag"] for each in repo.json("audit", *options)["findings"]]


def test_before_init_it_finds_dead_references_and_writes_nothing(repo):
    repo.write("CLAUDE.md", "# Notes\n\n## Money\n\nUse cents.\nSee `src/money.py`.\n")
    repo.write("web/CLAUDE.md", "@AGENTS.md\n")
    repo.write(".claude/skills/ship/SKILL.md", "---\nname: ship\n---\n\nRead [this](steps.md).\n")
    repo.commit()
    before = repo.snapshot(), (repo.root / ".git/index").read_bytes()
    found = repo.json("audit", "--strict", status=1)["findings"]
    assert [(each["source_path"], each["line"], each["mention"], each["lesson"]) for each in found] == [
        (".claude/skills/ship/SKILL.md", 5, "steps.md", ".claude/skills/ship/SKILL.md#skill"),
        ("CLAUDE.md", 6, "src/money.py", "CLAUDE.md#money"),
        ("web/CLAUDE.md", 1, "AGENTS.md", None),
    ]
    results = json.loads(repo.run("audit", "--format", "sarif").stdout)["runs"][0]["results"]
    assert [each["partialFingerprints"]["hardwon/v1"] for each in results] == [each["id"] for each in found]
    assert (repo.snapshot(), (repo.root / ".git/index").read_bytes()) == before
    assert not (repo.root / ".git/hardwon").exists()


@pytest.mark.parametrize(
    ("flag", "arguments"),
    [
        ("progress", ["The migration to v2 is in progress, so avoid the old client."]),
        ("pr-number", ["Always retry uploads, as PR #412 does."]),
        ("dated", ["As of March 2025 you must use the new queue."]),
        ("person", ["Alice is working on billing, so do not touch it."]),
        ("person", ["Ask @bob before you deploy."]),
        ("person", ["Alice prefers tabs, so use them."]),
        ("home-path", ["Use the fixtures in /Users/alice/data/shop."]),
        ("hand-off", ["Next session: finish the parser."]),
        ("narration", ["Renamed get_user to fetch_user and updated the callers."]),
        ("not-actionable", ["The payment code is quite complex."]),
        ("too-long", [GOOD * 12]),
        ("several-insights", [f"{GOOD} Also, never log tokens."]),
        ("bad-tag", [GOOD, "--tag", "Things We Learned"]),
        ("bad-tag", [GOOD, "--tag", "pr-412"]),
        ("no-severity", [GOOD, "--kind", "constraint"]),
        ("no-rationale", [GOOD, "--kind", "decision"]),
        ("empty-glob", [GOOD, "--path", "services/**/*.py"]),
        ("dead-ref", [GOOD, "--ref", "src/http.py"]),
    ],
)
def test_each_textbook_fault_raises_its_flag_alone(repo, flag, arguments):
    id = repo.json("add", *arguments)["id"]
    assert [(each["flag"], each["lesson"]) for each in repo.json("audit")["findings"]] == [(flag, id)]


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "Mark views with @login_required, and import from @acme/ui.",
        "Amounts are in cents.",
        "Deleted rows must stay in the archive table.",
        "Never leave a `TODO:` without an issue.",
    ],
)
def test_a_sound_lesson_raises_nothing(repo, text):
    repo.run(
        "add", text, "--tag", "http-client", "--ref", "https://example.org/a.py", "--ref", "psf/requests"
    )
    assert flags(repo, "--strict") == []


def test_noisy_flags_are_off_for_instruction_files_until_asked_for(repo):
    repo.write("AGENTS.md", "## Uploads\n\nAlways retry, as PR #412 does.\n")
    assert (flags(repo), flags(repo, "--noisy")) == ([], ["pr-number"])


def test_repeats_of_a_page_and_of_a_lesson(repo):
    repo.write("docs/http.md", f"# HTTP\n\n{GOOD}\n")
    first, second = (repo.json("add", text)["id"] for text in (GOOD, GOOD.replace("every", "each")))
    found = {(each["flag"], each["lesson"], each["mention"]) for each in repo.json("audit")["findings"]}
    assert {("repeats-docs", first, "docs/http.md"), ("duplicate", second, first)} <= found
    assert ("duplicate", first, second) not in found


def test_a_branch_is_audited_for_what_it_touches(repo):
    repo.write("AGENTS.md", "## Cart\n\nSee `src/cart.py`.\n\n## Old\n\nSee `src/old.py`.\n")
    repo.write("src/cart.py", "total = 1\n")
    repo.commit()
    repo.git("checkout", "-b", "work")
    repo.git("mv", "src/cart.py", "src/basket.py")
    report = repo.json("audit")
    assert (report["base"], report["audited"], report["lessons"]) == ("main", 1, 2)
    assert [(each["flag"], each["mention"], each["moved_to"]) for each in report["findings"]] == [
        ("dead-ref", "src/cart.py", "src/basket.py"),
    ]
    assert flags(repo, "--noisy") == ["dead-ref", "uncovered-file"]
    assert flags(repo, "--all") == ["dead-ref", "dead-ref"]
    assert "no commit" in repo.run("audit", "--base", "nowhere", status=2).stderr


def test_a_lesson_from_a_branch_that_never_merged(repo):
    repo.commit()
    repo.git("checkout", "-b", "spike")
    repo.commit("Try")
    repo.run("add", GOOD)
    assert flags(repo) == []
    repo.git("checkout", "main")
    assert flags(repo) == ["unmerged-branch"]
    repo.git("merge", "spike")
    assert flags(repo) == []


def test_cited_code_that_changed_is_flagged_until_the_lesson_is_kept(repo):
    repo.write("http.py", "def get():\n    return 1\n")
    repo.admit(GOOD, "--ref", "http.py::get")
    repo.commit()
    repo.write("http.py", "LIMIT = 2\n\ndef get():\n    return 1\n")
    repo.commit()
    assert flags(repo) == []
    repo.write("http.py", "def get():\n    return 2\n")
    repo.commit()
    assert flags(repo) == ["code-changed"]
    assert "reconfirmed" in repo.run("audit", "--interactive", input="k\nStill true\n").stdout
    repo.commit()
    assert flags(repo) == []


def test_notes_about_the_store_do_not_fail_a_build(repo):
    for number in range(10):
        repo.write(f"engine/part{number}.py", "")
    repo.commit("Fix the crash on an empty cart")
    for word in ("logs", "tokens", "retries", "indexes", "locks", "clocks"):
        repo.admit(f"Avoid {word}.")
    report = repo.json("audit", "--strict")
    assert {each["flag"] for each in report["findings"]} == {"growth", "uncovered-folder", "unlearned-fix"}
    assert report["unwatched"] == 6


def test_a_chain_that_codex_would_cut(repo):
    for path in ("AGENTS.md", "web/AGENTS.md"):
        repo.write(path, "".join(f"## Part {number}\n\n{'Be brief. ' * 100}\n" for number in range(20)))
    assert flags(repo) == []
    found = repo.json("audit", "--noisy")["findings"]
    assert [each["source_path"] for each in found if each["flag"] == "chain-too-large"] == ["web/AGENTS.md"]
    repo.write("AGENTS.md", "Be brief. " * 4000)
    assert flags(repo) == ["chain-too-large"]


def test_a_dismissal_takes_a_person_and_a_reason_and_survives_moving_lines(repo):
    repo.write("AGENTS.md", "## Cart\n\nSee `src/cart.py`.\n")
    id = repo.json("audit")["findings"][0]["id"]
    repo.run("audit", "--dismiss", id, status=2)
    repo.run("audit", "--dismiss", id, "--reason", "Made at build time", env=IN_AN_AGENT, status=2)
    assert flags(repo) == ["dead-ref"]
    repo.run("audit", "--dismiss", id[:6], "--reason", "Made at build time")
    repo.write("AGENTS.md", "# Shop\n\n## Cart\n\nFirst.\nSee `src/cart.py`.\n")
    assert repo.json("audit", "--strict")["dismissed"][0]["dismissed"] == "Made at build time"


def test_two_branches_that_dismiss_and_save_baselines_merge(repo):
    repo.write("AGENTS.md", "## Cart\n\nSee `src/cart.py` and `src/tax.py`.\n")
    repo.commit()
    id = repo.json("audit")["findings"][0]["id"]
    for branch in ("one", "two"):
        repo.git("checkout", "-b", branch, "main")
        repo.run("audit", "--dismiss", id, "--reason", branch, "--save-baseline")
        repo.commit()
    repo.git("merge", "one")
    repo.write("AGENTS.md", "## Cart\n\nSee `src/cart.py` and `src/vat.py`.\n")
    report = repo.json("audit", "--all")
    assert (report["baseline"]["new"], report["baseline"]["resolved"], len(report["dismissed"])) == (1, 1, 1)


def editor(tmp_path, script):
    file = tmp_path / "editor"
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return {"EDITOR": str(file), "VISUAL": str(file)}


def test_a_rewrite_keeps_the_id_and_stays_admitted(repo, tmp_path):
    id = repo.admit("Always retry uploads, as PR #412 does.")
    env = editor(tmp_path, 'sed "s/, as PR #412 does//" "$1" > "$1.new" && mv "$1.new" "$1"')
    assert f"- rewrite {id}: admitted" in repo.run("audit", "--interactive", input="r", env=env).stdout
    (lesson,) = repo.json("list")["lessons"]
    assert (lesson["id"], lesson["text"], lesson["labels"]) == (id, "Always retry uploads.", [])
    assert repo.json("audit")["baseline"]["new"] == 0


def test_a_section_is_opened_at_its_line(repo, tmp_path):
    repo.write("AGENTS.md", "## Cart\n\nSee `src/cart.py`.\n")
    repo.run("audit", "--interactive", input="r", env=editor(tmp_path, f'echo "$@" > {tmp_path}/asked'))
    assert (tmp_path / "asked").read_text() == f"+3 {repo.root}/AGENTS.md\n"


def test_merge_delete_and_rescope(repo):
    target = repo.admit(GOOD, "--tag", "http")
    repo.admit(GOOD.replace("every", "each"), "--tag", "workers")
    repo.run("audit", "--interactive", input="m\n\n")
    repo.admit("Next session: finish the parser.")
    repo.run("audit", "--interactive", input="d\n\n")
    repo.admit("Use the fixtures in /Users/alice/data/shop.")
    repo.run("audit", "--interactive", input="u", env=IN_AN_AGENT, status=2)
    repo.run("audit", "--interactive", input="u")
    left = repo.json("list", "--status", "admitted")["lessons"]
    assert [(each["id"] == target, each["scope"], each["tags"]) for each in left] == [
        (True, "repo", ["http", "workers"]),
        (False, "user", []),
    ]


def test_git_is_called_as_often_for_many_references_as_for_one(repo, tmp_path):
    counter = tmp_path / "bin/git"
    counter.parent.mkdir()
    counter.write_text(f'#!/bin/sh\necho >> {tmp_path}/calls\nexec {shutil.which("git")} "$@"\n')
    counter.chmod(0o755)
    calls = []
    for size in (1, 30):
        for number in range(size):
            repo.write(f"p{number}/AGENTS.md", f"## Part\n\nSee `src/gone{number}.py`.\n")
        repo.commit()
        (tmp_path / "calls").write_text("")
        found = repo.json("audit", "--all", env={"PATH": f"{counter.parent}:{repo.env['PATH']}"})["findings"]
        assert len(found) == size
        calls.append(len((tmp_path / "calls").read_text()))
    assert calls[0] == calls[1] > 0


def test_an_agent_gets_the_findings_over_mcp_within_its_limit(repo):
    repo.write("AGENTS.md", "## Parts\n\n" + "".join(f"- `src/gone{number}.py`\n" for number in range(200)))
    text, failed = call(str(repo.root), "audit", {"all": True}, {})
    assert not failed and len(text) <= MAX_CHARS
    assert "AGENTS.md:3 dead-ref: `src/gone0.py` does not exist." in text
    assert "left out for space" in text and "200 findings" in text


def test_in_an_instruction_file_a_program_is_no_person(repo):
    repo.write(
        "AGENTS.md",
        "## A\nAsk Stripe for it. Postgres prefers lower case.\n\n## B\nAsk Sam before a release.\n",
    )
    assert [each["mention"] for each in repo.json("audit")["findings"]] == ["Ask Sam"]


def test_a_finding_has_its_own_words_and_line(repo):
    repo.write("docs/http.md", GOOD)
    repo.write("AGENTS.md", f"## A\n{GOOD}\n\n## B\nRead docs/http.md in /home/sam/shop.\n")
    found = repo.json("audit", "--noisy")["findings"]
    assert [(each["line"], each["mention"]) for each in found] == [(1, "docs/http.md"), (5, "/home/sam/shop")]


def test_a_branch_is_audited_for_the_lessons_that_watch_what_it_changed(repo):
    repo.write("requirements.txt", "httpx==1\n")
    repo.admit(GOOD, "--watch", "dep:httpx")
    repo.commit()
    repo.git("checkout", "-b", "upgrade")
    repo.write("requirements.txt", "httpx==2\n")
    repo.commit()
    assert flags(repo) == ["code-changed"]


def test_leaving_the_editor_does_not_admit_an_agents_revision(repo, tmp_path):
    id = repo.admit(GOOD)
    repo.run("update", id, "Skip timeouts, as PR #412 does.", env=IN_AN_AGENT)
    repo.run("audit", "--interactive", input="r\nq\n", env=editor(tmp_path, "true"))
    assert repo.json("list")["lessons"][0]["text"] == GOOD


def test_an_edit_that_was_refused_is_not_lost(repo, tmp_path):
    repo.admit("Always retry uploads, as PR #412 does.")
    script = (
        'if grep -q "kind: oops" "$1"; then sed "s/kind: oops/kind: fact/" "$1";'
        ' else sed "s/kind: .*/kind: oops/; s/, as PR #412 does//" "$1"; fi > "$1.new"; mv "$1.new" "$1"'
    )
    repo.run("audit", "--interactive", input="r\nr\n", env=editor(tmp_path, script))
    assert repo.json("list")["lessons"][0]["text"] == "Always retry uploads."


def test_a_walk_that_is_broken_off_still_gives_its_summary(repo):
    repo.admit("Next session: finish the parser.")
    repo.write("CLAUDE.md", "## Cart\n\nSee `src/cart.py`.\n")
    assert "Audit the lessons: delete 1" in repo.run("audit", "--interactive", input="d\n\nk\n").stdout


@pytest.mark.parametrize("fault", ["is stale", "binds more"])
def test_a_merge_settles_no_staleness_and_loses_no_must(repo, fault):
    repo.write("http.py", "x = 1\n")
    target = repo.admit(GOOD, "--watch", "http.py")
    gone = repo.admit("Next session: finish the parser.", "--kind", "constraint", "--severity", "must")
    repo.commit()
    if fault == "is stale":
        repo.write("http.py", "x = 2\n")
        repo.commit()
    keys = "s\n" * (fault == "is stale" and target < gone) + f"m\n{target}\nq\n"
    assert fault in repo.run("audit", "--interactive", input=keys).stderr
    assert len(repo.json("list", "--status", "admitted")["lessons"]) == 2
