"""A missing path is reported only where the text claims it, and a replacement only where it is sure."""

import pytest

from hardwon.staleness.references.dead import dead_references


def lines(word, count=20):
    return "".join(f"{word}_{number} = {number}\n" for number in range(count))


@pytest.fixture
def project(repo):
    gone = ("src/pay/old.py", "src/pay/helpers.py", "tests/pay/test_old.py", ".tool/config.toml")
    for path in (*gone, "src/pay/cart.py", "tests/pay/test_cart.py"):
        repo.write(path, lines(path.replace("/", "_").replace(".", "_")))
    repo.commit()
    repo.git("rm", *gone)
    repo.commit()
    return repo


def dead(repo, text):
    return dead_references(str(repo.root), {"AGENTS.md": text})


def test_a_sentence_is_read_the_same_wherever_it_wraps(project):
    sentences = [
        "Do not add a `src/pay/old.py` here.",
        "Forget the deleted `Approval` status or `src/pay/old.py`.",
        "Mind that `src/pay/old.py` has been removed.",
        "Create shared helpers in `test_helpers.py` or `helpers.py`.",
    ]
    wrapped = [
        f"{first}{sentence[:at]}\n{second}{sentence[at + 1 :]}"
        for sentence in sentences
        for at, letter in enumerate(sentence)
        if letter == " "
        for first, second in (("", ""), ("- ", "  "), ("> ", "> "))
    ]
    text = "\n\n".join([*sentences, *wrapped])
    assert dead(project, text) == []
    assert dead(project, text.replace("\n", "\r\n")) == []


def test_a_denial_ends_with_its_sentence_or_block(project):
    texts = [
        "Do not guess.\n`src/pay/old.py` has the rates.",
        "- Never guess\n- `src/pay/old.py` has the rates",
        "## Never guess\n`src/pay/old.py` has the rates",
        "Never guess\n\n`src/pay/old.py` has the rates",
        "The rates are in\n`src/pay/old.py`.",
    ]
    assert len(dead(project, "\n\n".join(texts))) == len(texts)


def test_a_name_that_shows_a_convention_or_a_syntax_is_let_be(project):
    shown = [
        "Name tests `test_*.py`, after their module: `tests/pay/test_old.py`.",
        "Run one test with `pytest tests/pay/test_cart.py:42`.",
        "Run one test with `pytest tests/pay/test_cart.py::test_name`.",
        "Cite code like `src/pay/cart.py:42`.",
    ]
    claimed = [
        "All `*.py` files are checked by `tests/pay/test_old.py`.",
        "The total is at `src/pay/cart.py:42`.",
        "Run `pytest tests/pay/test_cart.py::test_total` first.",
    ]
    assert dead(project, "\n\n".join(shown)) == []
    assert len(dead(project, "\n\n".join(claimed))) == len(claimed)


def test_what_the_text_calls_generated_is_let_be(project):
    texts = [
        "Generated outputs under `src/`, `tests/`, or `.tool/` stay local.",
        "`src/pay/old.py` and `src/pay/cart.py` are generated.",
        "- `src/pay/old.py` - auto-generated client",
    ]
    assert dead(project, "\n\n".join(texts)) == []
    assert len(dead(project, "- `src/pay/old.py` - Generate receipts")) == 1


def test_a_folder_whose_files_git_ignores_is_let_be(project):
    assert len(dead(project, "Settings are in `.tool/`.")) == 1
    project.write(".gitignore", "/.tool/config.toml\n")
    assert dead(project, "Settings are in `.tool/`.") == []


def test_files_that_are_only_half_alike_are_no_move(project):
    project.git("mv", "src/pay/cart.py", "src/pay/setup.py")
    project.write("src/pay/setup.py", lines("src_pay_cart_py", 12) + lines("something_other", 8))
    project.commit()
    assert project.git("show", "--name-status", "--format=").startswith("R05")
    assert [each.message for each in dead(project, "See `src/pay/cart.py`.")] == [
        "`src/pay/cart.py` does not exist."
    ]


def test_a_folder_did_not_move_with_one_of_its_files(project):
    project.git("mv", "src/pay/cart.py", "tests/cart.py")
    (project.root / "src/pay").rmdir()
    project.commit()
    assert [each.message for each in dead(project, "See `src/pay/`.")] == ["`src/pay/` does not exist."]


def test_a_file_that_only_shares_a_name_is_not_offered(project):
    project.write("src/pay/bank/old.py", "")
    project.write("src/bank/rates.py", "")
    assert [each.message for each in dead(project, "See `src/pay/old.py` and `src/bank/pay/rates.py`.")] == [
        "`src/pay/old.py` does not exist.",
        "`src/bank/pay/rates.py` does not exist.",
    ]
