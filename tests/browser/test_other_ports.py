import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2


def test_another_server_on_this_machine_gets_no_cookie_and_no_address(browser, link, repo):
    heard = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(str(self.headers))
            self.send_response(200)
            self.end_headers()

    pages = link.partition("/?")[0]
    origin, _, private = pages.rpartition("/")
    with ThreadingHTTPServer(("127.0.0.1", 0), Other) as other, browser.new_context() as context:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = context.new_page()
        page.goto(link)
        page.get_by_role("link", name="Profile").click()
        page.locator("[name=glob]").fill("db/**")
        page.locator("[name=glob]").press("Enter")
        page.get_by_text("Added").wait_for()
        with page.expect_navigation():
            page.evaluate(f"location.assign('http://127.0.0.1:{other.server_port}/')")
        [session] = [
            f"{it['name']}={it['value']}" for it in context.cookies() if it["name"] != "hardwon-note"
        ]
        other.shutdown()

    assert heard and not any("hardwon" in headers or private in headers for headers in heard)
    assert repo.json("profile", "show")["protected"] == [{"glob": "db/**", "files": 0}]
    with httpx2.Client(headers={"Cookie": session}, trust_env=False) as client:
        assert client.get(f"{pages}/lessons").status_code == 200
        refused = client.get(f"{origin}/lessons")
    assert refused.status_code == 401 and private not in refused.text + str(refused.headers)
