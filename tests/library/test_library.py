import codecs
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.core.documents import decode_document
from hardwon.library.page_header import Header, with_values
from hardwon.system.git import run
from tests.support import IN_AN_AGENT

PAGE = "docs/runbooks/restart.md"


def page(repo, path=PAGE):
    return next(each for each in repo.json("library")["pages"] if each["path"] == path)


def test_pages_are_counted_by_kind(repo):
    for path in (
        "adr/1.md",
        "architecture.rst",
        "architecture/service-map.md",
        "misc.md",
        "postmortems/a.md",
    ):
        repo.write(f"docs/{path}", "Text.\n")
    repo.write("docs/b.md", "---\nkind: known-error\n---\n")
    repo.write("docs/binary.md", b"\0\0\0\1")
    repo.write("notes/runbook.md", "Text.\n")
    (repo.root / "docs/link.md").symlink_to(repo.root / "notes/runbook.md")
    library = repo.json("library")
    kinds = {kind: count for kind, count in library["kinds"].items() if count}
    assert kinds == {"decision": 1, "architecture": 1, "service-map": 1, "incident": 1, "known-error": 1}
    assert (library["no_kind"], len(library["warnings"])) == (1, 1)
    repo.write(".hardwon/config.toml", '[library]\nfolders = ["notes/"]\n')
    assert [each["kind"] for each in repo.json("library")["pages"]] == ["runbook"]


def test_a_row_has_what_the_page_marks(repo):
    repo.write("src/app.py", "")
    repo.write("docs/guide/a.md", "Text.\n")
    repo.write(
        PAGE,
        "---\ntitle: a: b\nlast_verified: 2024-01-02\nsources:\n- src/app.py\n---\n# Restart\n\n"
        "Run `src/gone.py`; see [a](/guide/a.md).\n\n> **Conflict:** the wiki says twice.\n\n"
        "## Open questions\n\n- Who is paged?\n\n```\nUnknown: code\n```\n",
    )
    repo.commit()
    row = page(repo)
    assert (row["title"], row["owner"], row["state"]) == ("a: b", None, "unreviewed")
    assert (row["verified"], row["verified_from"]) == ("2024-01-02", "front matter")
    assert [it["text"] for it in row["sources"]] == ["src/app.py"]
    assert row["conflicts"] == [{"line": 11, "text": "the wiki says twice."}]
    assert row["unknowns"] == [{"line": 15, "text": "Who is paged?"}]
    assert [it["line"] for it in row["broken_citations"]] == [9]
    assert "not recorded" in repo.run("library").stdout


def test_a_review_covers_this_exact_text_for_ninety_days(repo):
    file = repo.write(PAGE, "Restart it.\n")
    assert page(repo)["state"] == "proposal"
    repo.write("docs/proposed/a.md", "An idea.\n")
    repo.commit()
    assert page(repo, "docs/proposed/a.md")["state"] == "proposal"
    assert (page(repo)["state"], page(repo)["verified_from"]) == ("unreviewed", "last commit")
    row = repo.json("library", "review", PAGE, "--owner", "Payments: on call")
    assert (row["state"], row["owner"]) == ("reviewed", "Payments: on call")
    text = file.read_text()
    for days, state in ((89, "reviewed"), (91, "stale")):
        then = (datetime.now(UTC) - timedelta(days)).isoformat()
        repo.write(PAGE, text.replace(row["reviewed_at"], then).replace("\n", "\r\n"))
        assert page(repo)["state"] == state
    repo.write(PAGE, text + "Twice.\n")
    assert page(repo)["reason"].startswith("edited since")
    repo.run("library", "review", PAGE, "--revision", row["revision"], status=2)
    assert repo.json("library", "review", PAGE)["state"] == "reviewed"
    assert file.read_text().count("reviewed_by") == 1


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
        (b"", "cp1252", "\n"),
    ],
)
def test_a_review_leaves_every_other_byte(repo, mark, encoding, ending):
    text = "---\n# Why.\ntitle:   'Café'  # Odd.\ntags: [a,\n   b]\nbad: *x: [\n\n...\nBody  \n\tend".replace(
        "\n", ending
    )
    file = repo.write(PAGE, mark + text.encode(encoding))
    repo.commit()
    assert repo.json("library", "review", PAGE, "--owner", "支付")["owner"] == "支付"
    after = file.read_bytes()
    assert after.startswith(mark)
    assert re.sub(f"(owner|reviewed_\\w+): [^\r\n]*{ending}", "", after[len(mark) :].decode(encoding)) == text
    assert page(repo)["state"] == "reviewed"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["---\n", "a: 1\n", "  b: 2\r\n", "- c\n", "# d\n", "\n", "Text", "...\n"]),
        max_size=8,
    )
)
def test_setting_a_key_only_adds_lines(lines):
    before = "".join(lines)
    after = with_values(before.encode(), {"owner": "x"})
    assert Header(decode_document(after)).values()["owner"] == "x"
    rest = re.sub(' *owner: "x"\r?\n', "", after.decode())
    assert rest in (before, f"---\n---\n{before}", f"---\r\n---\r\n{before}")


def test_an_owner_is_replaced_where_it_stands():
    assert (
        with_values(b"---\nowner: a # Ask.\nb: 1\n---\n", {"owner": "c"})
        == b'---\nowner: "c" # Ask.\nb: 1\n---\n'
    )


def test_a_refused_review_changes_nothing(repo):
    for path, text in {
        PAGE: "A.",
        "docs/a.rst": "A.",
        "docs/b.md": "---\n{a: 1}\n---\n",
        "c.md": "A.",
    }.items():
        repo.write(path, text)
    before = repo.snapshot()
    assert "Only a person" in repo.run("library", "review", PAGE, env=IN_AN_AGENT, status=2).stderr
    for path in ("docs/a.rst", "docs/b.md", "c.md", "docs/none.md"):
        assert path in repo.run("library", "review", path, status=2).stderr
    assert repo.snapshot() == before


def test_more_pages_take_no_more_git_calls(repo, monkeypatch):
    calls, command = [], run.command
    monkeypatch.setattr(run, "command", lambda *args: calls.append(args) or command(*args))
    counts = []
    for pages in (2, 30):
        for number in range(pages):
            repo.write(f"docs/{number}.md", f"See [it](gone-{number}.md).\n")
        repo.commit()
        repo.run("sync")
        calls.clear()
        assert len(repo.json("library")["pages"]) == pages
        counts.append(len(calls))
    assert counts[0] == counts[1] > 0


def test_a_case_lists_the_pages_that_name_it(repo):
    case = repo.json("case", "open", "Double charge")["id"]
    repo.write(PAGE, f"# Restart\n\nSince case {case[:8]}, drain first.\n")
    repo.write("docs/other.md", f"Commit {case}ff.\n")
    assert [(it["path"], it["line"]) for it in repo.json("case", "show", case)["pages"]] == [(PAGE, 3)]
    assert f"{PAGE}:3" in repo.run("case", "show", case).stdout
