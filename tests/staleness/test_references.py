import pytest

from hardwon.staleness.references.dead import dead_references


@pytest.fixture
def project(repo):
    repo.write("src/pay/cart.py", "class Cart:\n    def total(self):\n        return 1\n")
    repo.write("src/pay/empty.py", "")
    repo.write("docs/guide.md", "# Guide\n")
    repo.write("web/.gitignore", "src/api-client/\n")
    repo.write("web/src/app.ts", "export {}\n")
    repo.write("web/package.json", '{"scripts": {"lint": "eslint"}}')
    repo.write("Makefile", "test check: deps\n\tpytest\n")
    repo.commit()
    return repo


def dead(repo, text, path="AGENTS.md"):
    return dead_references(str(repo.root), {path: text})


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("See `src/pay/refund.py`.", "src/pay/refund.py"),
        ("Refunds are in src/pay/refund.py.", "src/pay/refund.py"),
        ("See `refund.py`.", "refund.py"),
        ("Handlers live in `src/handlers/`.", "src/handlers/"),
        ("See `src/pay/cart.py::Basket`.", "src/pay/cart.py::Basket"),
        ("See `cart.py:40`.", "cart.py:40"),
        ("Read [`the guide`](docs/setup.md#top).", "docs/setup.md#top"),
        ("Read [the guide](guide.md).", "guide.md"),
        ("@STYLE.md", "STYLE.md"),
        ("@src/pay/refund.py", "src/pay/refund.py"),
        ("Run `pnpm test:unit`, after `pnpm install`.", "pnpm test:unit"),
        ("See `src/pay/refund.py` in the same repo.", "src/pay/refund.py"),
        ("Run `make deploy`.", "make deploy"),
        ("```sh\nnpm run format\n```", "npm run format"),
    ],
)
def test_what_is_named_and_missing_is_dead(project, text, mention):
    assert [each.mention for each in dead(project, text)] == [mention]


def test_what_resolves_or_is_no_reference_is_let_be(project):
    lines = [
        "`pay/cart.py`, `src/.../cart.py`, `src\\pay\\cart.py`, `cart.py::Cart.total`, `cart.py:3`",
        "`empty.py::Anything`, `empty.py:9`, [guide](docs/guide.md), [guide](docs/guide), @docs/guide.md",
        "`path/to/file.py`, `src/MyService.ts`, `src/<name>.py`, `dist/app.js`, `src/api-client/`",
        "`/api/users`, https://example.org/a/b.py, `psf/requests`, `@scope/name`, `try/except`, @alice",
        "See `docs/style.md` in that repo, and `src/pay/sdk.py` in the `acme/sdk` repository.",
        "The artifact holds:\n- `symbols/`\n- `assemblies/`",
        "Import it from `src/app.js`.",
        "Branch names start with `feat/`.",
        "It is not `src/pay/old.py`. `src/pay/gone.py` was removed. Create `src/pay/plugin.py`.",
        "Run `make check` and `npm run lint`, and make deploy scripts short.",
        "```\ncat src/pay/example_in_a_block.py\n```",
    ]
    assert dead(project, "\n\n".join(lines)) == []


def test_a_move_is_followed_to_where_the_file_is_now(project):
    project.git("mv", "src/pay/cart.py", "src/pay/basket.py")
    project.commit()
    project.git("mv", "src/pay", "src/billing")
    project.commit()
    found = dead(project, "Intro.\n\n`src/pay/cart.py`\n`src/pay`")
    assert [(each.line, each.moved_to) for each in found] == [
        (3, "src/billing/basket.py"),
        (4, "src/billing"),
    ]


def test_the_default_branch_is_asked_too(project):
    project.git("branch", "behind")
    project.write("src/pay/tax.py", "RATE = 1\n")
    project.git("mv", "docs/guide.md", "docs/manual.md")
    project.commit()
    project.git("checkout", "behind")
    (found,) = dead(project, "`src/pay/tax.py` and `docs/guide.md`")
    assert found.message == "`docs/guide.md` is gone on main. It moved to docs/manual.md."


def test_a_makefile_that_takes_any_target_proves_none_dead(project):
    project.write("docs/Makefile", "%: Makefile\n\tsphinx-build -M $@\n")
    assert dead(project, "Run `make html`.") == []


def test_a_link_from_the_root_of_a_site_starts_at_any_folder_above_its_page(project):
    found = dead(project, "[a](/guide.md) [b](/docs/guide.md) [c](/gone.md)", "docs/config/page.md")
    assert [each.mention for each in found] == ["/gone.md"]


def test_a_symbol_that_is_passed_on_is_alive_and_one_that_is_only_used_is_dead(project):
    project.write("web/src/app.ts", 'export { pay } from "./pay"\nimport { tax } from "./tax"\n')
    project.write("src/pay/__init__.py", "from .cart import (\n    Cart,\n)\n")
    found = dead(project, "`web/src/app.ts::pay` `web/src/app.ts::tax` `src/pay/__init__.py::Cart`")
    assert [each.mention for each in found] == ["web/src/app.ts::tax"]


def test_a_bare_name_that_several_files_have_proves_no_symbol_dead(project):
    project.write("examples/cart.py", "x = 1\n")
    assert dead(project, "Serve `cart.py:your_app`.") == []


def test_a_path_that_lacks_a_folder_is_offered_the_whole_one(project):
    project.write("src/pay/tools/a.py", "")
    assert [each.namesake for each in dead(project, "See `src/tools/`.")] == ["src/pay/tools"]
