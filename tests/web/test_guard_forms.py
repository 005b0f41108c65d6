"""Each kind of guard and each option, in the lesson's form, on its cards and in an export."""

import json

import pytest

from tests.newer_guards import NEWER_GUARDS
from tests.web.reading import form_of
from tests.web.shown_forms import words


def edit_form(site, id):
    return form_of(site.get("/lesson/edit", params={"id": id}), "/lesson/edit")


def import_all(repo):
    lines = [json.dumps({"text": f"Rule {name}.", "guard": guard}) for name, guard in NEWER_GUARDS.items()]
    return dict(zip(NEWER_GUARDS, repo.json("import", "-", input="\n".join(lines))["ids"], strict=True))


def guards(repo):
    return {lesson["id"]: lesson["guard"] for lesson in repo.json("list")["lessons"]}


def test_an_edit_of_the_text_keeps_the_whole_guard(repo, site):
    ids = import_all(repo)
    for name, id in ids.items():
        assert (
            site.post("/lesson/edit", data=edit_form(site, id) | {"text": f"New {name}."}).status_code == 200
        )

    assert guards(repo) == {ids[name]: guard for name, guard in NEWER_GUARDS.items()}
    exported = [json.loads(line) for line in repo.run("export").stdout.splitlines()]
    assert {each["text"]: each["guard"] for each in exported} == {
        f"New {name}.": guard for name, guard in NEWER_GUARDS.items()
    }


def test_an_option_can_be_changed_or_cleared(repo, site):
    ids = import_all(repo)
    site.post("/lesson/edit", data=edit_form(site, ids["run"]) | {"due": "push"})
    site.post("/lesson/edit", data=edit_form(site, ids["unless"]) | {"unless": "", "good": "done"})
    repo.run("update", ids["path"], "--no-new-files")

    now = guards(repo)
    assert now[ids["run"]]["due"] == "push"
    assert "unless" not in now[ids["unless"]] and "new_files" not in now[ids["path"]]


def test_the_cards_show_every_option(repo, site):
    ids = import_all(repo)
    expected = {
        "unless": "#[0-9]",
        "run": "agent commits",
        "path": "new files",
        "verbatim": "quoted arguments",
    }
    for name, shown in expected.items():
        assert shown in words(site.get("/lesson", params={"id": ids[name]}))
        assert shown in repo.run("show", ids[name]).stdout


@pytest.mark.parametrize(
    ("key", "advice"), [("unles", "`unless`?"), ("paths", "beside"), ("zzz", "verbatim")]
)
def test_an_unknown_key_of_a_guard_is_refused(repo, key, advice):
    line = json.dumps({"text": "A rule.", "guard": NEWER_GUARDS["run"] | {key: "a"}})
    refused = repo.run("import", "-", input=line, status=2)

    assert f"no key `{key}`" in refused.stderr and advice in refused.stderr
    assert guards(repo) == {}
