"""Every route of the application, as every kind of caller."""

from datetime import timedelta

import pytest

from hardwon.server.people.access import DEVICE_SCOPES, ROLES, SCOPES
from tests.server.routes import NEEDS, NOT_FOR_DEVICES, OPEN, SIGNED_IN, WHOLE_WORKSPACE, filled, routes_of
from tests.web.shown_forms import words

PRIVATE = "Only this team knows the password policy."
UNKNOWN = "0123456789ab"
# Enough that a request gets past its form, to where a second check of the caller is made.
BODY = {"name": "walked", "scopes": ["memory:read"], "days": 1}


class Walk:
    def __init__(self, team, outsiders):
        self.team, self.faults, self.sent = team, [], 0
        owner = team.api("owner")
        lesson = owner.post("/api/lessons", json={"text": PRIVATE}).raise_for_status().json()["id"]
        team.decide(lesson)
        self.blog = team.add_project("blog")
        token = team.api("viewer", projects=[team.project]).get("/api/team/me").json()["token"]
        self.real = {"project": team.project, "id": lesson, "token": token, "version": 1, "decision": "flag"}
        self.real["member"] = team.member("viewer", [team.project])
        self.roles = {role: team.browser(role) for role in reversed(ROLES)}
        self.limited = team.browser("admin", projects=[team.project])
        self.device = team.api("owner", kind="device")
        self.lacking = {it: team.api("owner", scopes=set(SCOPES) - {it}) for it in SCOPES}
        revoked = team.api("owner")
        revoked.delete(f"/api/team/tokens/{revoked.get('/api/team/me').json()['token']}").raise_for_status()
        expired = team.api("owner", lifetime=timedelta(seconds=-1))
        self.strangers = {"nobody": team.client(), "expired": expired, "revoked": revoked}
        self.outsider, self.theirs = outsiders.browser("owner"), outsiders.project

    def send(self, client, route, **changed):
        method, path = route
        values = self.real | changed
        if "member" in path:
            values["id"] = values["member"]
        elif "token" in path:
            values["id"] = values["token"]
        elif path.startswith("/project"):
            values["id"] = values["project"]
        body = {"json": BODY} if path.startswith("/api") else {"data": BODY | values}
        self.sent += 1
        return client.request(
            method,
            filled(path, values),
            params={"project": values["project"], "id": values["id"], "q": "password", "path": "a.py"},
            # As a proxy would say it. Strangers from one address soon get 429.
            headers={"X-Forwarded-For": f"2001:db8::{self.sent:x}"},
            **({} if method == "GET" else body),
        )

    def expect(self, holds, route, who, answer):
        if not holds:
            said = words(answer) or answer.text
            self.faults.append(f"{' '.join(route)} as {who}: {answer.status_code} {said[:200]}")

    def strangers_are_refused(self, route):
        for who, client in self.strangers.items():
            answer = self.send(client, route)
            self.expect(answer.status_code == 401, route, who, answer)

    def what_is_not_theirs_does_not_exist(self, route, query):
        if "{project}" in route[1] or "project" in query:
            others = [("an outsider", self.outsider, self.team.project), ("limited", self.limited, self.blog)]
            for who, client, real in others:
                answer, unknown = (self.send(client, route, project=id) for id in (real, UNKNOWN))
                same = (answer.status_code, unknown.status_code, answer.content) == (
                    404,
                    404,
                    unknown.content,
                )
                self.expect(same, route, who, answer)
        is_form = route[0] == "POST" and "project" in query and not route[1].startswith(("/api", "/project"))
        if is_form or "id" in query or "{" in route[1].replace("{project}", ""):
            # In a project of their own. An answer may repeat the id that it was given.
            ids = dict.fromkeys(("id", "member", "token"), UNKNOWN)
            answer, unknown = (self.send(self.outsider, route, project=self.theirs, **it) for it in ({}, ids))
            text = answer.text
            for name in ids:
                text = text.replace(self.real[name], UNKNOWN)
            same = answer.status_code == unknown.status_code and (answer.is_success or text == unknown.text)
            self.expect(same and PRIVATE not in text, route, "an outsider with a real id", answer)

    def the_scope_decides(self, route, need):
        callers = [(role, client, ROLES[role]) for role, client in self.roles.items()]
        callers = [("a device", self.device, DEVICE_SCOPES), ("limited", self.limited, SCOPES), *callers]
        if need != SIGNED_IN:
            callers.insert(0, ("a token without the scope", self.lacking[need], ()))
        for who, client, scopes in callers:
            answer = self.send(client, route)
            if need not in (*scopes, SIGNED_IN):
                holds = answer.status_code == 403 and "needs the scope" in answer.text and need in answer.text
            elif route in {"a device": NOT_FOR_DEVICES, "limited": WHOLE_WORKSPACE}.get(who, ()):
                holds = answer.status_code == 403 or (answer.status_code == 404 and "link" in route[1])
            else:
                holds = answer.status_code < 500 and answer.status_code != 401
                # A form may go on to ask for more, but only of a role that it could not serve.
                holds &= "needs the scope" not in answer.text or route == ("POST", "/members/link")
            self.expect(holds, route, who, answer)


def _takes_away(route):
    """Those that leave less for the others come last."""
    method, path = route
    removes = method == "DELETE" or path.endswith(("/remove", "/revoke"))
    return path == "/signout", route == ("DELETE", "/api/team/projects/{project}"), removes, method != "GET"


@pytest.mark.timeout(900)
def test_every_route_as_every_caller(team, outsiders):
    routes = routes_of(team.node)
    assert routes.keys() - NEEDS.keys() == set(), "Say in tests/server/routes.py what these need."
    assert NEEDS.keys() - routes.keys() == set(), "These are gone."
    walk = Walk(team, outsiders)
    guarded = sorted((route for route in routes if NEEDS[route] != OPEN), key=_takes_away)
    for route in guarded:
        walk.strangers_are_refused(route)
        walk.what_is_not_theirs_does_not_exist(route, routes[route])
    for route in guarded:
        walk.the_scope_decides(route, NEEDS[route])
    assert not walk.faults, "\n".join(walk.faults)
