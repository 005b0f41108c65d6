"""The manual's examples work as they are written."""

import re

import click
import pytest

from tests.manual import scenes
from tests.manual.pages import PAGES, blocks
from tests.manual.reader import Reader


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "sh")])
def test_a_pages_commands_run_in_order(page, repo, monkeypatch):
    reader = Reader(repo, monkeypatch)
    with reader.stack:
        scenes.set_up(reader, page)
        for block in blocks(page, "sh"):
            reader.follow(block)
    if page == "README.md":
        assert _timeless(blocks(page, "text")[0]) == _timeless(reader.printed["hardwon demo"])


def _timeless(output):
    return re.sub(r"\b[0-9a-f]{8,}\b|\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", "*", output)


def test_the_examples_in_the_help_of_add_run(repo, monkeypatch):
    lines = [it.strip() for it in repo.run("add", "--help").stdout.replace("\\\n", " ").splitlines()]
    Reader(repo, monkeypatch).follow("\n".join(it for it in lines if it.startswith("hardwon add")))
    assert len(repo.json("review")["items"]) == 2


def test_every_block_names_its_language_so_that_none_escapes():
    assert [page for page in PAGES if blocks(page, "")] == []


@pytest.mark.parametrize(
    "line", ["hardwon show gone", "hardwon list  # exits 1", "hardwon ui --colour", "unheard-of"]
)
def test_a_wrong_example_fails(line, repo, monkeypatch):
    with pytest.raises((AssertionError, click.NoSuchOption)):
        Reader(repo, monkeypatch).follow(line)


def test_the_example_files_are_an_admitted_lesson(repo):
    (lesson,), (review,) = (blocks("docs/formats.md", language) for language in ("markdown", "json"))
    id = re.search(r'id: "(\w+)"', lesson)[1]
    repo.write(f".hardwon/lessons/{id}.md", lesson)
    repo.write(f".hardwon/reviews/{id}/d56a772b3dca.json", review)
    (listed,) = repo.json("list")["lessons"]
    assert listed["status"] == "admitted" and f'"version": "{listed["version"]}"' in review
    assert repo.json("review")["items"] == []
