"""Members, tokens and the audit log: nobody gains more than they have."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import sqlalchemy as sa

from hardwon.core.redact import redact
from hardwon.server.access import SCOPES
from hardwon.server.tables import all_tables
from hardwon.server.tables.people import tokens
from tests.web.shown_forms import words

API = "/api/team"


def secret_in(response):
    [secret] = set(re.findall(r"hwt_[\w-]+", response.raise_for_status().text))
    return secret


def with_token(team, secret):
    return team.client(Authorization=f"Bearer {secret}")


def sign_in(team, secret):
    browser = team.client(Origin=team.url)
    return browser, browser.post("/signin", data={"token": secret}).status_code


def test_from_an_invitation_to_removal(team):
    admin = team.browser("admin")
    invitation = {"name": "<b>new</b>", "role": "member", "reach": "some", "projects": [team.project]}
    link = secret_in(admin.post("/members/invite", data=invitation))
    assert redact(f"use {link} now") == "use [REDACTED] now"
    assert "<b>new</b> member shop invited" in words(admin.get("/members"))
    browser, status = sign_in(team, link)
    assert (status, sign_in(team, link)[1]) == (303, 401)

    personal = secret_in(browser.post("/tokens/new", data={"name": "ci", "scopes": SCOPES[:4], "days": "7"}))
    api = with_token(team, personal)
    [id] = [it["id"] for it in api.get(f"{API}/members").json()["members"] if it["name"] == "<b>new</b>"]
    own_link = secret_in(browser.post("/members/link", data={"id": id}))
    device = secret_in(team.client().post(f"{API}/login", json={"secret": own_link, "device": "laptop"}))
    with team.node.database.reading() as db:
        stored = str([db.execute(table.select()).all() for table in all_tables().tables.values()])
    assert "hwt_" not in stored + admin.get("/tokens?everyone=1").text + admin.get("/audit-log").text

    admin.post("/members/change", data={"id": id, "role": "viewer", "reach": "all"})
    assert api.get(f"{API}/me").json()["scopes"] == ["memory:read"]
    assert " disabled" not in browser.get("/tokens").text  # A viewer's tokens are still theirs.

    def statuses():
        return [it.get(f"{API}/me").status_code for it in (browser, api, with_token(team, device))]

    assert statuses() == [200] * 3
    admin.post("/members/remove", data={"id": id})
    assert statuses() == [401] * 3
    assert sign_in(team, secret_in(admin.post("/members/invite", data=invitation)))[1] == 303
    assert statuses() == [401] * 3
    logged = admin.get(f"{API}/audit-log", params={"action": "member", "subject": "NEW"}).json()["entries"]
    assert [it["action"].partition(".")[2] for it in logged] == [
        "invite",
        "remove",
        "change",
        "link",
        "invite",
    ]


def test_an_admin_gives_no_more_than_they_have(team):
    blog = team.add_project("blog")
    owner, everywhere = team.member("owner"), team.member("member")
    here, both = team.member("viewer", [team.project]), team.member("member", [team.project, blog])
    admin, limited = team.api("admin"), team.api("admin", projects=[team.project])
    itself, narrow = team.member("admin", [team.project]), team.api("admin", scopes=["memory:read", "admin"])
    in_shop = {"role": "viewer", "projects": ["shop"]}
    elsewhere = {"repository": "https://git.example.org/team/blog.git", "branch": "main"}
    for client, method, path, body in [
        (admin, "POST", "/members", {"name": "new", "role": "owner"}),
        (admin, "PUT", f"/members/{team.member('admin')}", {"role": "owner"}),
        (admin, "PUT", f"/members/{owner}", {"role": "viewer"}),
        (admin, "DELETE", f"/members/{owner}", None),
        (admin, "POST", f"/members/{owner}/link", None),
        (narrow, "POST", "/members", {"name": "new", "role": "member"}),
        (narrow, "POST", f"/members/{team.member('admin')}/link", None),
        (limited, "POST", "/members", {"name": "new", "role": "viewer"}),
        (limited, "PUT", f"/members/{itself}", {"role": "admin"}),
        (limited, "PUT", f"/members/{here}", {"role": "viewer"}),
        (limited, "PUT", f"/members/{both}", in_shop),
        (limited, "DELETE", f"/members/{everywhere}", None),
        (limited, "POST", f"/members/{both}/link", None),
        (limited, "POST", "/projects", {"name": "new"}),
        (limited, "DELETE", "/projects/shop", None),
        (limited, "PUT", "/projects/shop/repository", elsewhere),
    ]:
        assert client.request(method, API + path, json=body).status_code == 403, (method, path, body)
    assert team.browser("member").post("/members/link", data={"id": here}).status_code == 403
    assert limited.put(f"{API}/members/{here}", json=in_shop | {"projects": [blog]}).status_code == 404
    assert admin.put(f"{API}/members/{here}", json={"role": "viewer", "project": ["shop"]}).status_code == 422
    assert admin.post(f"{API}/members", json=in_shop | {"name": "Owner"}).status_code == 409
    assert blog not in limited.get(f"{API}/members").text
    assert {it["member"] for it in limited.get(f"{API}/tokens").json()["tokens"]} == {itself}
    assert {it["project"] for it in limited.get(f"{API}/audit-log").json()["entries"]} == {team.project}

    kept_back = secret_in(
        limited.post(f"{API}/members", json={"name": "new", "role": "admin", "projects": ["shop"]})
    )
    admin.delete(f"{API}/members/{itself}").raise_for_status()
    assert sign_in(team, kept_back)[1] == 401


def test_the_last_owner_stays_even_when_two_leave_at_once(team):
    for attempt in range(3):
        first, second = team.member("owner"), team.member("admin")
        clients = {first: team.api("owner"), second: team.api("admin")}
        for client in clients.values():  # Whichever is still an owner makes the other one.
            for id in clients:
                client.put(f"{API}/members/{id}", json={"role": "owner"})
        with ThreadPoolExecutor() as pool:
            steps = [
                pool.submit(it.put, f"{API}/members/{id}", json={"role": "admin"})
                for id, it in clients.items()
            ]
        assert sorted(step.result().status_code for step in steps) == [200, 409], attempt
    [last] = [
        it["id"] for it in clients[first].get(f"{API}/members").json()["members"] if it["role"] == "owner"
    ]
    assert "last owner" in clients[last].delete(f"{API}/members/{last}").text


def test_a_token_makes_none_that_is_wider_or_outlives_it(team):
    parent = team.api("admin", scopes=SCOPES[:2], lifetime=timedelta(days=2))
    [mine] = parent.get(f"{API}/tokens").json()["tokens"]
    wanted = {"name": "child", "scopes": ["memory:read"], "days": 365}
    assert "`review`" in parent.post(f"{API}/tokens", json=wanted | {"scopes": ["review"]}).text
    child = parent.post(f"{API}/tokens", json=wanted).json()
    grandchild = with_token(team, child["token"]).post(f"{API}/tokens", json=wanted).json()
    assert grandchild["expires"] <= child["expires"] <= mine["expires"]
    assert with_token(team, child["token"]).delete(f"{API}/tokens/{mine['id']}").status_code == 403
    assert team.api("member").delete(f"{API}/tokens/{mine['id']}").status_code == 404

    secret = team.token("admin", "device")
    device = with_token(team, secret)
    assert device.post(f"{API}/tokens", json=wanted).status_code == 403
    assert device.post("/members/link", data={"id": team.member("admin")}).status_code == 403
    assert device.delete(f"{API}/tokens/{child['id']}").status_code == 403
    assert team.client().post(f"{API}/login", json={"secret": secret, "device": "more"}).status_code == 401
    assert sign_in(team, secret)[1] == 401
    assert team.client(Cookie=f"hardwon-session={secret}").get("/tokens").status_code == 401

    team.browser("owner").post("/tokens/revoke", data={"id": mine["id"]})
    assert [with_token(team, it["token"]).get(f"{API}/me").status_code for it in (child, grandchild)] == [
        401
    ] * 2
    assert device.get(f"{API}/me").status_code == 200


def test_a_sign_in_clears_away_sessions_and_links_that_ended_long_ago(team):
    for kind in ("session", "link", "device"):
        team.token("viewer", kind, lifetime=timedelta(days=-31))
    recent = team.token("viewer", "link", lifetime=timedelta(days=-1))
    team.browser("admin")
    with team.node.database.reading() as db:
        left = db.scalars(sa.select(tokens.c.kind).where(tokens.c.member == team.member("viewer")))
        assert sorted(left) == ["device", "link"]
    assert "has expired" in team.client().get("/signin", params={"token": recent}).text
