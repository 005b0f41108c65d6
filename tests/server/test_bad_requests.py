"""No request gives a 500, and one that is too large, too deep or too frequent is refused."""

import json
import re
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import hardwon
from hardwon.server.settings import Settings
from hardwon.team.push.json_depth import MAX_DEPTH, is_too_deep
from tests.server.routes import NEEDS, filled, routes_of
from tests.team_support import ORIGIN, Team, running

MB = 1024**2
JUNK = [
    "",
    "\0",
    "-1",
    "9" * 5000,
    "²",
    "../../x",
    "%_\\'\"<b>{{7*7}}",
    "\u202e😀\r\nSet-Cookie: a=b",
    "nan",
    "--help",
]
# They would take away what the other requests need, and the walk of every route tries them.
ENDS_THE_RUN = {("DELETE", "/api/team/projects/{project}"), ("POST", "/signout")}


def at_two_depths(name, brief, thorough):
    """The thorough run has PostgreSQL, which refuses more values than SQLite does."""
    slow = [pytest.mark.fault, pytest.mark.postgres]
    runs = [pytest.param("postgres", thorough, marks=slow), ("sqlite", brief)]
    return pytest.mark.parametrize(("database_url", name), runs, indirect=["database_url"])


@pytest.fixture
def unlimited(repo, database_url):
    with running(Settings(database_url, requests_a_minute=10**6)) as (node, url):
        yield Team(node, url)


def real_ids(team):
    lesson = team.api().post("/api/lessons", json={"text": "Give every request a timeout."}).json()["id"]
    team.decide(lesson)
    token = team.api("viewer").get("/api/team/me").json()["token"]
    return {
        "project": team.project,
        "id": lesson,
        "member": team.member("viewer"),
        "token": token,
        "version": 1,
    }


@at_two_depths("examples", brief=3, thorough=40)
@pytest.mark.timeout(1800)
def test_schemathesis_finds_no_server_error(unlimited, examples):
    owner, ids, faults = unlimited.api("owner"), real_ids(unlimited), {}
    schema = schemathesis.openapi.from_dict(owner.get("/api/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == sum(path.startswith("/api/") for _, path in NEEDS) - 1  # The document itself.
    headers = {"Authorization": owner.headers["Authorization"]}

    def try_out(operation, mode):
        addresses = (f"2001:db8::{number:x}" for number in range(10**6))
        turns = cycle([True, True, False])

        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            if next(turns):
                case.path_parameters = {
                    name: ids.get(name, it) for name, it in (case.path_parameters or {}).items()
                }
                case.query = (case.query or {}) | {"project": ids["project"]}
                if isinstance(case.body, dict) and "branch" in case.body:  # Or a push gets no further.
                    case.body |= {"repository": ORIGIN, "branch": "main"}
            answer = case.call(base_url=unlimited.url, headers=headers | {"X-Forwarded-For": next(addresses)})
            if answer.status_code >= 500:
                faults[operation.label] = (answer.status_code, case.path_parameters, case.query, case.body)

        send()

    for operation in sorted(operations, key=lambda it: it.method.upper() == "DELETE"):
        if (operation.method.upper(), operation.path) not in ENDS_THE_RUN:
            try_out(operation, schemathesis.GenerationMode.POSITIVE)
            if examples > 3 and (list(operation.body) or list(operation.query)):
                try_out(operation, schemathesis.GenerationMode.NEGATIVE)
    assert faults == {}
    assert owner.get("/api/team/me").status_code == 200


def field_names():
    """All that any page's code reads from a form."""
    source = Path(hardwon.__file__).parent
    code = "".join(
        file.read_text() for it in ("web/pages", "server/pages") for file in (source / it).glob("*.py")
    )
    return sorted(set(re.findall(r'form\.(?:raw|text|lines|each|flag)\("(\w+)"\)', code)))


@at_two_depths("step", brief=5, thorough=1)
@pytest.mark.timeout(900)
def test_junk_in_any_form_or_query_gives_no_server_error(unlimited, step):
    owner, ids, fields, faults = unlimited.browser("owner"), real_ids(unlimited), field_names(), []
    for turn, (route, query) in enumerate(routes_of(unlimited.node).items()):
        method, path = route
        if path.startswith("/api") or route in ENDS_THE_RUN or (method == "GET" and not query - {"project"}):
            continue
        id = ids["member" if "member" in path else "project" if path.startswith("/project") else "id"]
        for number, junk in list(enumerate(JUNK))[turn % step :: step]:
            for real in ({}, {"id": id}) if step == 1 else ({"id": id} if number % 2 else {},):
                # A bad `page` is refused before the rest is looked at, so it gets its turn only sometimes.
                names = fields if method == "POST" else query - {"project"} - ({"page"} if real else set())
                values = {"data" if method == "POST" else "params": dict.fromkeys(names, junk) | real}
                answer = owner.request(method, filled(path, ids | {"decision": "flag"}), **values)
                if answer.status_code >= 500:
                    faults.append((*route, junk[:20], real, answer.status_code))
    for kind in ("multipart/form-data", "multipart/form-data; boundary=x", "application/json", "\xff"):
        answer = owner.post(
            "/members/invite", content=b"--x\xff\0", headers={"Content-Type": kind.encode("latin-1")}
        )
        assert answer.status_code == 400
    for header in ("Host", "Cookie", "Referer", "Origin", "Authorization", "X-Forwarded-For"):
        for path in ("/members", "/members/", "/api/lessons"):
            answer = owner.get(path, headers={header: b"http://[\xff:x", "Accept": "text/html"})
            assert answer.status_code < 500, (header, path)
    assert faults == []


def test_too_large_too_deep_and_too_often(team):
    member, project = team.api(), f"/api/team/projects/{team.project}"
    for path, limit in (
        ("/api/lessons", 2),
        ("/lessons/new", 2),
        (f"{project}/receipts", 8),
        (f"{project}/push", 48),
    ):
        assert member.post(path, content=b" " * (limit * MB + 1)).status_code == 413
    assert member.post("/api/lessons", content=(b" " * MB for _ in range(3))).status_code == 413  # No length.
    assert member.post(f"{project}/receipts", content=b" " * 3 * MB).status_code == 422
    assert "memory:ingest" in team.api("viewer").post(f"{project}/push", content=b" " * 3 * MB).text

    deep = '{"text": "∀", "more": ' + "[" * 100_000 + "]" * 100_000 + ', "last": ""}'
    for encoding in ("utf-8", "utf-16", "utf-16-be", "utf-32"):
        for client, path in ((member, "/api/lessons"), (team.client(), "/api/team/login")):
            answer = client.post(
                path, content=deep.encode(encoding), headers={"Content-Type": "application/json"}
            )
            assert (answer.status_code, answer.json()["error"]["code"]) == (422, "too_deep")

    with running(replace(team.node.settings, requests_a_minute=3)) as (_, url):
        answers = [member.get(f"{url}/api/team/me") for _ in range(4)]
        assert [it.status_code for it in answers] == [200, 200, 200, 429]
        assert answers[-1].headers["Retry-After"] == "60"
        guesser = team.client(Authorization="Bearer hwt_guess")
        assert [guesser.get(f"{url}/api/team/me").status_code for _ in range(61)] == [401] * 60 + [429]
        assert team.api().get(f"{url}/api/team/me").status_code == 200
        assert guesser.get(f"{url}/healthz").status_code == 200


@given(
    st.text(alphabet='[]{}"\\a∀\0'),
    st.integers(MAX_DEPTH - 1, MAX_DEPTH + 2),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_depth_is_that_of_the_parsed_value_whatever_its_strings_hold(text, depth, encoding):
    value = text
    for level in range(depth):
        value = [text, value] if level % 2 else {text: value}
    assert is_too_deep(json.dumps(value, ensure_ascii=False).encode(encoding)) == (depth > MAX_DEPTH)
