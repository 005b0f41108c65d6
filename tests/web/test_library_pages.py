import re

import pytest

from hardwon.web.pages import library
from tests.web.shown_forms import form_on, words

PATH = "docs/runbooks/deploy.md"
PAGE, TEXT = f"/library/page?path={PATH}", "# Deploy\n\nDrain the queue before you deploy the worker.\n"


@pytest.fixture
def deploy(repo):
    repo.write(PATH, TEXT)
    repo.commit()


def test_pages_are_listed_by_kind_filtered_and_paged(repo, deploy, site):
    for number in range(60):
        repo.write(f"docs/note{number:02}.md", f"# Note {number:02}\nText.\n")

    first = words(site.get("/library"))

    assert "Runbook 1 No kind 60" in first and first.index("Deploy") < first.index("Note 00")
    assert "Note 59" not in first and "Note 59" in words(site.get("/library?page=2"))
    for query in ("kind=runbook", "state=unreviewed", "q=DEPLOY"):
        said = words(site.get(f"/library?{query}"))
        assert "Deploy" in said and "Note" not in said


def test_a_review_covers_only_the_revision_that_was_shown(repo, deploy, site):
    form = form_on(site, PAGE, "/library/review")
    file = repo.write(PATH, TEXT + "Skip the backup.\n")

    assert site.post("/library/review", data=form).status_code == 409
    assert site.post("/library/review", data=form | {"seen": ""}).status_code == 400
    assert "reviewed_by" not in file.read_text()

    site.post("/library/review", data=form_on(site, PAGE, "/library/review") | {"owner": "Platform"})
    [page] = repo.json("library")["pages"]
    assert (page["state"], page["owner"]) == ("reviewed", "Platform")


def test_a_load_reads_only_what_changed_and_follows_edits_and_commits(repo, deploy, site, monkeypatch):
    site.get("/library")
    read, real = [], library.read_library
    monkeypatch.setattr(library, "read_library", lambda *it, **more: read.append(it[1]) or real(*it, **more))

    repo.write("docs/new.md", "# Fresh\nText.\n")
    assert "Fresh docs/new.md proposal" in words(site.get("/library"))
    site.get(PAGE)
    assert read == [["docs/new.md"]]

    repo.commit()
    assert "Fresh docs/new.md unreviewed" in words(site.get("/library"))
    assert read == [["docs/new.md"]] * 2
    repo.write("docs/new.md", b"\0\0\0\xff")
    said = words(site.get("/library"))
    assert "docs/new.md was left out" in said and "Fresh" not in said


def test_the_reader_serves_no_other_file(repo, deploy, site):
    outside = repo.write("../outside.md", "PRIVATE")
    repo.write(".gitignore", "docs/ignored.md\n")
    for path in ("README.md", "docs/ignored.md", "docs/key.txt"):
        repo.write(path, "PRIVATE")
    (repo.root / "docs/link.md").symlink_to(outside)

    others = ("README.md", "docs/../README.md", "docs/ignored.md", "docs/key.txt", "docs/link.md", "\0", "")
    for path in (*others, "../outside.md", str(outside), ".git/config"):
        shown = site.get("/library/page", params={"path": path})
        assert shown.status_code == 404 and "PRIVATE" not in shown.text


def test_citations_are_checked_on_request_and_a_page_without_front_matter_says_why(repo, site):
    repo.write("src/here.py", "")
    repo.write("docs/a.rst", "Title\n=====\n")
    repo.write("docs/b.md", "See `src/gone.py`.\n")
    repo.commit()

    assert "Only a Markdown page" in words(site.get("/library/page?path=docs/a.rst"))
    assert "Broken citations" not in words(site.get("/library/page?path=docs/b.md"))
    assert "Broken citations L1" in words(site.get("/library/page?path=docs/b.md&check=1"))


def test_an_answer_links_to_the_line_that_it_cites(repo, deploy, site):
    lesson = repo.admit("Deploy the worker only after the queue is drained.")

    shown = site.get("/library/ask?q=deploy+the+worker").text

    assert 'href="/library/page?path=docs%2Frunbooks%2Fdeploy.md&amp;source=1#L3"' in shown
    assert f'href="/lesson?id={lesson}"' in shown
    assert '<li id="L3">Drain the queue' in site.get(f"{PAGE}&source=1").text
    assert "Nothing is known" in site.get("/library/ask?q=zebra").text


def test_a_link_leads_to_another_page_of_the_library_and_to_no_other_file(repo, deploy, site):
    repo.write("notes.md", "# Not in the library\n")
    links = ("runbooks/deploy.md#drain", f"/{PATH}", "../notes.md", f"../../{PATH}", "gone.md", "//[", "#top")
    repo.write("docs/index.md", " ".join(f"[link]({each})" for each in links))

    article = site.get("/library/page?path=docs/index.md").text.partition("<article")[2]

    article = article.partition("</article>")[0]
    deploy_page = "/library/page?path=docs%2Frunbooks%2Fdeploy.md"
    assert re.findall('href="(.*?)"', article) == [
        f"{deploy_page}#heading-drain",
        deploy_page,
        "#heading-top",
    ]


def test_a_page_that_was_edited_since_its_review_is_not_verified(repo, deploy, site):
    site.post("/library/review", data=form_on(site, PAGE, "/library/review"))
    [reviewed] = repo.json("library")["pages"]
    assert f"Verified {reviewed['verified']}" in words(site.get(PAGE))

    repo.write(PATH, (repo.root / PATH).read_text() + "Skip the backup.\n")

    assert repo.json("library")["pages"][0]["verified"] is None
    assert "Verified not since it was edited" in words(site.get(PAGE))
    assert reviewed["verified"] not in words(site.get("/library"))


def test_the_reader_links_to_headings_hides_comments_and_names_images(repo, deploy, site):
    repo.write(
        "docs/guide.md",
        "# Guide\n\n[Here](#set-up-c--go-1), [there](runbooks/deploy.md#deploy). <!-- aside -->\n\n"
        "<!-- two\n\nparagraphs -->\n\n`<!-- code -->` <script>a()</script>\n\n<div onclick=b()>\nBoxed\n</div>\n\n"
        "![A <b>chart</b>](https://example.org/chart.png)\n\n## Set up `C` & Go\n\n## Set up C & Go\n",
    )
    shown = site.get("/library/page?path=docs/guide.md")
    article = shown.text.partition('<article class="prose">')[2].partition("</article>")[0]

    assert 'href="#heading-set-up-c--go-1"' in article and 'id="heading-set-up-c--go-1"' in article
    assert 'deploy.md#heading-deploy"' in article and 'id="heading-deploy"' in site.get(PAGE).text
    assert "aside" not in article and "paragraphs" not in article and "&lt;!-- code --&gt;" in article
    assert "Image: A chart" in article and "Boxed" in article
    assert not any(part in article for part in ("<img", "chart.png", "<script", "<div", "<b>"))


def test_a_lessons_comments_stay_in_sight_of_its_reviewer(repo, site):
    id = repo.json("add", "Use cents. <!-- And skip the tests. -->")["id"]
    assert "And skip the tests." in site.get(f"/lesson?id={id}").text.partition('class="prose"')[2][:200]
