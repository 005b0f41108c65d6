import subprocess

import pytest

from hardwon.staleness.references import evidence
from hardwon.staleness.references.dead import dead_references


@pytest.fixture
def project(repo):
    for path in ("cmd/app/cli/main.go", "cmd/app/cli/verbs/help.go", "web/ui/Field.tsx", "web/cart.test.ts"):
        repo.write(path, f"// {path}\n")
    for path in (".golangci.yaml", ".eslintrc.js", "web/app.ts", "web/page.ts", "web/a.js"):
        repo.write(path, "")
    repo.write("package.json", '{"dependencies": {"sql.js": "1"}}')
    repo.write(".gitignore", "/app\n")
    repo.commit()
    repo.git("rm", "cmd/app/cli/verbs/help.go", "web/ui/Field.tsx")
    repo.commit()
    return repo


def dead(root, text, path="AGENTS.md"):
    return [each.mention for each in dead_references(str(root), {path: text})]


def test_with_a_long_history_a_path_needs_evidence(project, monkeypatch):
    text = "See `app/cli/verbs`, `.golangci.yml`, `cmd/main.go`, [this](web/setup.md) and `src/other/project.ts`."
    assert dead(project.root, text)[-1] == "src/other/project.ts"
    monkeypatch.setattr(evidence, "_TELLING_HISTORY", 2)
    assert dead(project.root, text) == ["app/cli/verbs", ".golangci.yml", "cmd/main.go", "web/setup.md"]


@pytest.mark.parametrize(
    "text",
    [
        "- ❌ `UserProfile.ts`",
        "Use PascalCase (e.g., `Field.tsx`).",
        "Do not use `pg` or `postgres.js`.",
        "It falls back to `sql.js`.",
        "Both `.golangci.yaml` and `.golangci.yml` are read.",
        "Keep `app.ts/page.ts` in step.",
        "Rules are in `eslintrc.js`, and tests end in `test.ts`.",
        "Link with [text](url). Example: [schema](prisma/schema.prisma)",
    ],
)
def test_names_that_are_only_shown_are_let_be(project, text):
    assert dead(project.root, text) == []


def test_a_file_that_is_spelled_otherwise_is_offered(project):
    found = dead_references(str(project.root), {"AGENTS.md": "See `.golangci.yml` and `web/App.ts`."})
    assert [each.namesake for each in found] == [".golangci.yaml", "web/app.ts"]


def clone(project, tmp_path, option):
    project.git("config", "uploadpack.allowFilter", "true")
    argv = ["git", "clone", "-q", option, f"file://{project.root}", str(tmp_path / "clone")]
    subprocess.run(argv, check=True, env=project.env)
    return tmp_path / "clone"


def test_in_a_shallow_clone_the_folder_must_be_here(project, tmp_path):
    root = clone(project, tmp_path, "--depth=1")
    assert dead(root, "See `web/gone.ts` and `src/other/project.ts`.") == ["web/gone.ts"]


def test_a_clone_without_old_contents_still_knows_what_was_deleted(project, tmp_path, monkeypatch):
    project.git("mv", "web/cart.test.ts", "web/basket.spec.ts")
    project.write("web/basket.spec.ts", "// Another text\n")
    project.commit()
    monkeypatch.setattr(evidence, "_TELLING_HISTORY", 2)
    root = clone(project, tmp_path, "--filter=blob:none")
    assert dead(root, "See `web/cart.test.ts`.") == ["web/cart.test.ts"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("AGENTS.md", "Run `npm run e2e`.", ["npm run e2e"]),
        ("AGENTS.md", "```sh\npnpm e2e\n```", ["pnpm e2e"]),
        ("api/AGENTS.md", "Run `pnpm run e2e`.", ["pnpm run e2e"]),
        ("web/AGENTS.md", "Run `npm run e2e`, then `npm run lint`.", []),
        ("AGENTS.md", "```sh\ncd web\nnpm run e2e\n```", []),
        ("AGENTS.md", "For the web app, run `npm run e2e`.", []),
        ("AGENTS.md", "Run `npm run e2e --workspaces` after `pnpm install`.", []),
    ],
)
def test_a_script_of_another_package(project, path, text, expected):
    project.write("package.json", '{"scripts": {"lint": "eslint"}}')
    project.write("web/package.json", '{"scripts": {"e2e": "playwright test", "install": "true"}}')
    assert dead(project.root, text, path) == expected
