import pytest

from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent


@pytest.fixture
def lesson(repo):
    repo.write("pay/AGENTS.md", "## Refunds\nNever refund twice.\n")
    return repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "pay", "--mode", "block")


def test_the_api_answers_as_the_commands_do(repo, site, lesson):
    case = repo.json("case", "open", "The worker hangs")["id"]
    Agent(repo).write("pay/a.py", "requests.get(url)\n")
    same = {
        "/api/lessons/pay/AGENTS.md%23refunds": ("show", "pay/AGENTS.md#refunds"),
        "/api/search?q=refund": ("search", "refund"),
        f"/api/cases/{case}": ("case", "show", case),
        "/api/manifests?path=pay/a.py&agent=gemini": ("preview", "--path", "pay/a.py", "--agent", "gemini"),
        "/api/manifests/session-1": ("preview", "--attempt", "session-1"),
    }
    for address, command in same.items():
        assert site.get(address).json() == repo.json(*command), address
    assert site.get("/api/near?path=pay/a.py").json()["lessons"] == repo.json("near", "pay/a.py")["lessons"]
    assert [each["id"] for each in site.get("/api/cases?state=open").json()["cases"]] == [case]

    assert site.get("/api/assessment").json() == {"assessed_at": None}
    assert site.get("/api/report").json()["cells"][0]["state"] == "unassessed"
    assert site.post("/api/assessment").json()["assessed_at"]
    assert site.get("/api/report").json()["cells"] == repo.json("report")["cells"]


def test_lessons_are_paged_and_a_posted_one_is_only_proposed(site, lesson):
    posted = site.post("/api/lessons", json={"text": "Use UTC.", "tags": ["time"], "author": "someone else"})
    assert (posted.status_code, posted.json()["status"]) == (201, "proposed")
    assert posted.json()["author"] == "Test <test@example.org>"
    page = site.get("/api/lessons?offset=1&limit=1").json()
    assert ([each["id"] for each in page["lessons"]], page["total"]) == ([posted.json()["id"]], 3)
    assert site.get("/api/lessons?tag=time").json()["total"] == 1


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/api/lessons/nope", 404),
        ("/api/cases/nope", 404),
        ("/api/manifests/nope", 404),
        ("/api/lessons?status=nope", 400),
        ("/api/lessons?limit=0", 422),
        ("/api/near?path=../outside", 400),
        ("/api/manifests?agent=nope", 400),
        ("/api/manifests?consumer=nope", 422),
        ("/api/report?by=nope", 400),
    ],
)
def test_bad_input_gets_the_cause_and_the_next_action(site, address, status):
    answer = site.get(address)
    assert (answer.status_code, bool(answer.json()["error"]["next_action"])) == (status, True)


def test_the_openapi_document_has_the_api_and_no_page(site):
    paths = site.get("/api/openapi.json").json()["paths"]
    areas = {"lessons", "near", "search", "cases", "manifests", "assessment", "report"}
    assert {path.split("/")[2] for path in paths} == areas
