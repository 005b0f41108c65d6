import pytest

from hardwon.web.markdown import markdown


def test_the_link_works_once_and_nothing_works_without_it(open_site):
    client, access = open_site()
    link = access.link
    for path in ("/", "/waiting", "/api/openapi.json", "/static/app.js", "/?token=wrong"):
        assert client.get(path).status_code == 401

    entered = client.get(link, follow_redirects=False)

    assert entered.headers["location"] == "/"
    assert "HttpOnly" in entered.headers["set-cookie"] and "SameSite=strict" in entered.headers["set-cookie"]
    assert client.get("/waiting").json() == {"waiting": 0}
    client.cookies.clear()
    assert client.get(link).status_code == 401
    assert client.get("/waiting", headers={"Authorization": f"Bearer {access.api_token}"}).status_code == 200


def test_a_foreign_host_is_refused_even_with_the_cookie(site):
    assert site.get("/waiting", headers={"Host": "elsewhere.example:8123"}).status_code == 403


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:9", "null", None])
def test_a_write_from_another_origin_is_refused(site, origin):
    del site.headers["Origin"]
    assert site.post("/waiting", headers={"Origin": origin} if origin else {}).status_code == 403


def test_in_an_agents_environment_every_write_is_refused(open_site, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    client, access = open_site()
    client.get(access.link, follow_redirects=False)
    refused = client.post("/waiting", headers={"Origin": access.origin})
    assert (refused.status_code, "read-only" in refused.text) == (403, True)


def test_every_answer_forbids_outside_content_and_an_oversized_one_is_refused(site):
    missing = site.get("/nowhere")
    assert missing.status_code == 404
    assert "default-src 'none'" in missing.headers["content-security-policy"]
    assert site.post("/waiting", content=b"x" * 3_000_000).status_code == 413


def test_markdown_holds_no_raw_html_script_link_or_outside_image():
    html = markdown(
        "<script>x</script> [a](javascript:x) [b](//elsewhere.example) ![c](https://elsewhere.example/c)"
    )
    assert not any(part in html for part in ("<script", "<img", 'href="javascript', 'href="//'))
