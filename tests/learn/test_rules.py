"""`learn --rules`: finding rules, the built-in drafter, and what is remembered of each rule."""

import json

import pytest

from hardwon.core.globs import expand
from hardwon.core.guard import STAND_IN
from hardwon.core.paths import applies
from hardwon.guards.proof import fires
from hardwon.learn.rules.drafter import Drafter
from hardwon.sync.instructions.rules import rule_key, rules_in
from tests.support import Agent, Repo, clean_environment

FILES = ("api/schema.proto", "gen/client.ts", "docs/api.md", "tests/unit/test_a.py", "src/a.pb.go", "uv.lock")


@pytest.fixture(scope="module")
def drafts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    repo = Repo.create(folder / "repo", clean_environment(folder / "home"))
    for path in FILES:
        repo.write(path, "")
    repo.commit()
    drafter = Drafter(str(repo.root))
    return lambda text: [each for rule in rules_in("AGENTS.md", text) for each in drafter.draft(rule).drafts]


def test_a_rule_has_its_line_scope_and_context():
    text = (
        "---\npaths: web/**\n---\n# Web\n\nThe site is old. Never inline a style, e.g. `a.b. C`.\n"
        "Keep pages small.\n\n<!-- Never mind\nthis. -->\n\n## Release\n\nBefore a release, always:\n\n"
        "- Tag it\n- Build it with:\n  ```sh\n  make site\n  ```\n\n| File | Note |\n|---|---|\n| `a` | Do not edit |\n"
    )
    rules = {rule.line: rule for rule in rules_in("CLAUDE.md", text)}
    assert rules[6].text == "Never inline a style, e.g. `a.b. C`."
    assert rules[7].text == "Keep pages small."
    assert rules[24].text == "`a` | Do not edit"
    assert 9 not in rules
    assert rules[17].paths == ("web/**",)
    assert all(part in rules[17].context for part in ("Web > Release", "Before a release", "make site"))


def test_a_key_ignores_layout_but_not_words_or_code():
    key = rule_key("Never use `foo` here.")
    assert rule_key("**NEVER** use\n`foo` _here_") == key
    assert key not in (rule_key("Never use `Foo` here."), rule_key("Always use `foo` here."))
    first, second = (rules_in("AGENTS.md", f"Always run:\n```\nmake {it}\n```")[0] for it in "ab")
    assert first.key != second.key


@pytest.mark.parametrize(
    ("rule", "bad", "good"),
    [
        ("Never run `git push --force`.", "git push origin topic -f", "git push --force-with-lease"),
        ("Never use `--no-verify`.", "git commit -n -m x", "git log -n 3"),
        ("Use pnpm, not npm.", "cd web && npm ci", "pnpm install"),
        ("Always use `uv` for dependencies.", "python -m pip install x", "uv pip install x"),
        ("Do not push directly to `main`.", "git push origin HEAD:main", "git push origin main-menu"),
        ("Never commit `.env`.", "git add web/.env", "git add .env.example"),
        ("No `Signed-off-by` trailer.", "git commit -m 'A\n\nsigned-off-by: B'", "git commit -m 'A b'"),
        ("Never call `time.sleep()`.", "time.sleep(3)", "x = 1  # not time.sleep(3)"),
        ("No `print` statements.", "print(x)", "pprint(x); console.print(x)"),
        ("Use `X | None` instead of `Optional[X]`.", "a: Optional[int]", "a: int | None"),
        ("Never use `any`.", "function f(a: any) {}", "const many = 'any of them'"),
        ("Never import `lodash`.", "import _ from 'lodash'", "import _ from 'lodash-es'"),
        ("Never use:\n\n- `shell=True`", "run(x, shell = True)", "run(x, shell=False)"),
        ("Never edit `gen/` by hand.", "gen/client.ts", "src/gen.ts"),
        ("`.pb.go` files are generated.", "x/b.pb.go", "x/b.go"),
        ("`gen/` comes from `api/`. Do not edit it.", "gen/client.ts", "api/schema.proto"),
        ("```\nuv.lock  # generated, do not edit\n```", "uv.lock", "pyproject.toml"),
        ("Run `uv run pytest tests/` before committing.", "uv run ruff check", "python -m pytest -x"),
        ("Lint: always run `mise run lint` before committing.", "mise run fmt", "mise run lint"),
        ("Run these before committing:\n```\ncd web\ntask fmt\n```", "task build", "task fmt"),
        ("## Before you push\n\n```sh\nmake lint\n```", "make test", "make test lint"),
        ("After changing `api/schema.proto`, update `docs/api.md`.", "README.md", "docs/api.md"),
    ],
)
def test_a_plain_form_tells_the_break_from_a_near_miss(drafts, rule, bad, good):
    guards = [draft.guard for draft in drafts(rule)]
    assert any(fires(guard, bad) for guard in guards)
    assert not any(fires(guard, good) for guard in guards)


@pytest.mark.parametrize(
    "rule",
    [
        "Never write clever code.",
        "Do not run `git stash` while the daemon runs.",
        "Never call `os.exit()` unless the config is broken.",
        "If the cache is cold, do not use `fetch_all()`.",
        "When the cache is cold:\n\n- Do not use `fetch_all()`.",
        "Do not use `fetch_all()` (the slow one) in request handlers.",
        "A request model must use `Sized` instead of `raw_dict`.",
        "Never use `==`.",
        "Do not edit `docs/api.md` during a release.",
        "You may run `make lint` before committing.",
        "Do not run `make clean` before committing.",
        "The hook runs `make lint` before each commit.",
    ],
)
def test_a_rule_with_a_condition_or_no_literal_gets_no_guard(drafts, rule):
    assert drafts(rule) == []


@pytest.mark.parametrize(
    ("rule", "inside", "outside"),
    [
        ("Never call `time.sleep()`.", "src/a.py", "docs/api.md"),
        ("Never call `time.sleep()` in tests.", "tests/unit/helpers.py", "src/a.py"),
        ("Never call `time.sleep()` in `src/`.", "src/a.py", "gen/a.py"),
        ("Run `make gen` after any `.proto` change.", "api/other.proto", "src/a.py"),
    ],
)
def test_a_guard_applies_where_its_rule_says(drafts, rule, inside, outside):
    (draft,) = drafts(rule)
    assert applies(expand(draft.paths), inside)
    assert not applies(expand(draft.paths), outside)


def test_copies_count_once_and_headings_narrow(repo):
    repo.write("a/AGENTS.md", "Never call `os.system()`.\n")
    repo.write("b/CLAUDE.md", "- **Never** call `os.system()`\n")
    repo.write(
        "AGENTS.md",
        "## Go\nAlways wrap errors.\n## Service (`a/`)\nKeep it small.\n## Go on\nBe brief, always.",
    )
    rules = repo.json("learn", "--rules", "--dry-run")["rules"]
    assert [rule["paths"] for rule in rules] == [["**/*.go"], ["a"], [], ["a", "b"]]
    assert repo.json("learn", "--rules", "--dry-run")["ids"] == []
    assert not (repo.root / ".hardwon/lessons").exists()


def test_nothing_is_asked_twice_until_the_rule_changes(repo):
    repo.write("AGENTS.md", "- Never run `git stash`.\n- Do not run `git stash`!\n- Always be kind.\n")
    first = repo.json("learn", "--rules")
    (id,) = first["ids"]
    assert [(rule["line"], rule["id"], rule["state"]) for rule in first["rules"]] == [
        (1, id, "proposed"),
        (2, None, "open"),
        (3, None, "open"),
    ]
    assert first["rules"][2]["declined"]
    assert repo.json("learn", "--rules")["ids"] == []

    repo.run("review", "reject", id, "--reason", "We do stash.")
    answer = {"rule": first["rules"][2]["key"], "declined": "It needs judgement."}
    repo.run("import", str(repo.write("answers.jsonl", json.dumps(answer))))
    again = repo.json("learn", "--rules")
    assert again["ids"] == []
    assert [rule["state"] for rule in again["rules"]] == ["rejected", "open", "declined"]

    repo.write("AGENTS.md", "- Never run `git clean`.\n- Always be very kind.\n")
    assert [rule["state"] for rule in repo.json("learn", "--rules")["rules"]] == ["proposed", "open"]


@pytest.mark.parametrize(
    ("paragraph", "told"),
    [
        ("It is big. Always use `task`. Never run `go test`.", "Never run `go test`. Always use `task`."),
        ("Never run `go test`. Try `task` instead. It is big.", "Never run `go test`. Try `task` instead."),
        ("It is big. Never run `go test`. Do not use tabs.", "Never run `go test`."),
    ],
)
def test_a_ban_carries_the_neighbour_that_says_what_to_do(drafts, paragraph, told):
    assert [draft.text for draft in drafts(paragraph)] == [told]


def test_a_list_of_commands_is_one_guard_whose_refusal_gives_the_rules_own_advice(repo):
    rule = "Never run `go test`, `go build`, or `golangci-lint` directly."
    repo.write("AGENTS.md", f"Always use `task` commands. {rule}\n\nDo not run `go build`.\n")
    (id,) = repo.json("learn", "--rules")["ids"]
    assert repo.json("learn", "--rules")["ids"] == []
    assert repo.json("show", id)["source_rule"]["key"] == rule_key(rule)
    assert STAND_IN not in repo.run("show", id).stdout
    repo.run("review", "admit", id, "--mode", "block")
    for command in ("go test ./...", "go build", "cd a && golangci-lint run"):
        told = Agent(repo).tries("Bash", command=command)[0]
        assert "refused this command" in told and "Always use `task` commands." in told
        assert "This passes" not in told
    assert not Agent(repo).tries("Bash", command="go vet")[0]


def test_guards_of_one_rule_that_cannot_be_one_have_titles_of_their_own(repo):
    repo.write("AGENTS.md", "Run these before committing:\n```\nmake lint\nmake test\n```\n")
    shown = [repo.json("show", id) for id in repo.json("learn", "--rules")["ids"]]
    assert sorted(each["text"][:15] for each in shown) == ["For `make lint`", "For `make test`"]


def test_a_secret_in_a_rule_is_not_passed_on(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    repo.write("AGENTS.md", f"Always use the token {token}.\n")
    assert token not in json.dumps(repo.json("learn", "--rules"))


def test_a_line_that_wraps_before_code_is_still_one_rule(drafts):
    text = "Read `docs/api.md` first. Never edit\n`gen/client.ts`. `uv.lock` is generated.\n"
    assert [each.guard for each in drafts(text)] == [each.guard for each in drafts(text.replace("\n`", " `"))]
    assert fires(drafts(text)[0].guard, "gen/client.ts")
