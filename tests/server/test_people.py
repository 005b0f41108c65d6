"""Members, tokens and the audit log: nobody gains more than they have."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import sqlalchemy as sa

from hardwon.core.secrets.redact import redact
from hardwon.server.people.access import SCOPES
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


def test_an_invitation_that_is_sent_twice_still_gives_a_link_that_works(team):
    admin, invitation = team.browser("admin"), {"name": "new", "role": "member", "reach": "all"}
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: admin.post("/members/invite", data=invitation), range(2)))

    assert admin.post("/members/invite", data=invitation | {"role": "admin"}).status_code == 409
    assert team.browser("owner").post("/members/invite", data=invitation).status_code == 409
    assert [sign_in(team, secret_in(answer))[1] for answer in answers] == [303, 303]
    assert [it["name"] for it in admin.get(f"{API}/members").json()["members"]].count("new") == 1
    assert admin.post("/members/invite", data=invitation).status_code == 409


def test_what_is_done_through_an_admins_link_names_both_and_the_member_sees_it(team):
    own, id = team.browser("member"), team.member("member")
    first, _ = sign_in(team, secret_in(team.browser("admin").post("/members/link", data={"id": id})))
    second, _ = sign_in(team, secret_in(first.post("/members/link", data={"id": id})))
    token = secret_in(second.post("/tokens/new", data={"name": "ci", "scopes": SCOPES[:4], "days": "7"}))

    lesson = with_token(team, token).post("/api/lessons", json={"text": "Use cents."}).json()
    seen = re.findall(r'name="seen" value="([^"]*)"', second.get(f"/inbox?id={lesson['id']}").text)
    second.post("/inbox/decide", data={"id": lesson["id"], "decision": "admit", "seen": seen})

    both = "member (through a link from admin)"
    assert lesson["author"] == both
    assert both in words(own.get(f"/lesson?id={lesson['id']}")).partition("Added by")[0]
    assert f"{both} review.admit {lesson['id']}" in words(own.get("/tokens"))
    assert "admin member.link member" in words(own.get("/tokens"))
    assert own.post("/api/lessons", json={"text": "Tag from main."}).json()["author"] == "member"


def test_a_new_link_and_a_new_role_say_which_unused_links_they_end(team):
    owner, admin, id = team.browser("owner"), team.browser("admin"), team.member("viewer")
    first = admin.post("/members/link", data={"id": id})
    second = admin.post("/members/link", data={"id": id})
    assert "This ended" not in words(first) and "ended 1 unused link: for viewer" in words(second)
    assert sign_in(team, secret_in(first))[1] == 401

    change = {"id": team.member("admin"), "role": "member", "reach": "all"}
    said = words(owner.post("/members/change", data=change, follow_redirects=True))
    assert "ended 1 unused link: for viewer" in said and sign_in(team, secret_in(second))[1] == 401
    assert "Nothing changed" in words(owner.post("/members/change", data=change, follow_redirects=True))


def test_a_member_who_spent_the_invitation_on_a_device_can_reach_the_pages(team, repo, tmp_path):
    invited = team.api("admin").post(f"{API}/members", json={"name": "new", "role": "member"}).json()

    link = repo.json("team", "login", invited["link"])["browser_link"]

    secret = link.partition("token=")[2]
    assert not any(secret.encode() in file.read_bytes() for file in (tmp_path / "home").rglob("*.json"))
    browser, status = sign_in(team, secret)
    assert status == 303 and "review" in browser.get(f"{API}/me").json()["scopes"]
    again = secret_in(browser.post("/members/link", data={"id": invited["id"]}))
    assert repo.json("team", "login", f"{team.url}/signin?token={again}")["browser_link"] is None


def test_a_page_that_answers_a_plain_form_stays_with_its_project(team):
    team.add_project("blog")  # It sorts first.
    browser = team.browser("admin")
    browser.headers["Accept"] = "text/html"

    invitation = {"name": "new", "role": "member", "reach": "all"}
    shown = browser.post("/members/invite", data=invitation, follow_redirects=True)
    secret_in(shown)
    after = browser.get("/rollout", headers={"Referer": str(shown.url)}, follow_redirects=True)

    assert after.url.params["project"] == "shop"


def test_a_pushed_case_event_shows_who_sent_it(team, repo):
    team.join(repo)
    repo.git("config", "user.name", "owner")
    id = repo.json("case", "open", "Refunds are rounded")["id"]
    repo.run("case", "cause", id, "Floats.", "--confirm")
    repo.commit()
    repo.run("team", "push")

    case = team.api("viewer").get(f"/api/cases/{id}").raise_for_status().json()
    names = [case["opened_by"], case["cause"]["by"], *(event["by"] for event in case["timeline"])]
    assert all(name.startswith("owner") and name.endswith("(pushed by member)") for name in names)
    assert "(pushed by member)" in words(team.browser("viewer").get(f"/case?id={id}"))
