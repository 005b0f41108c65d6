"""Records in the form of GitHub's REST API, and a scripted `gh` that serves them."""

import json
import os
import sys

SITE = "https://github.example/shop/app"
_GH = """\
import json, pathlib, sys, urllib.parse

folder = pathlib.Path(__file__).parent
script = json.loads((folder / "script.json").read_text())
url = urllib.parse.urlsplit(sys.argv[2])
path, query = url.path.removeprefix("repos/{owner}/{repo}/"), dict(urllib.parse.parse_qsl(url.query))
with open(folder / "asked", "a") as log:
    print(path, query["page"], file=log)

if script["failures"].get(path):
    exit_status, output, complaint = script["failures"][path].pop(0)
    (folder / "script.json").write_text(json.dumps(script))
    sys.stdout.write(output)
    sys.stderr.write(complaint)
    sys.exit(exit_status)
size, page = int(query["per_page"]), int(query["page"])
records = script["lists"].get(path, [])[size * (page - 1) : size * page]
sys.stdout.write("HTTP/2.0 200 OK\\nContent-Type: application/json\\r\\n\\r\\n" + json.dumps(records))
"""


def user(login):
    return login and {"login": login, "id": 1, "type": "Bot" if login == "Copilot" else "User"}


def pull(number, merged=True):
    return {
        "id": 9000 + number,
        "number": number,
        "html_url": f"{SITE}/pull/{number}",
        "user": user("writer-1"),
        "body": "What it changes.",
        "updated_at": "2025-03-09T10:00:00Z",
        "merged_at": "2025-03-09T10:00:00Z" if merged else None,
    }


def comment(id, number, body, by="reader-1", path="src/app.py", **more):
    return {
        "id": id,
        "html_url": f"{SITE}/pull/{number}#discussion_r{id}",
        "pull_request_url": f"https://github.example/api/v3/repos/shop/app/pulls/{number}",
        "user": user(by),
        "body": body,
        "path": path,
        "diff_hunk": "@@ -1 +1 @@\n+started = time.time()",
        "created_at": "2025-03-01T10:00:00Z",
    } | more


def refusal(status, **headers):
    head = "".join(f"{name.replace('_', '-').title()}: {value}\r\n" for name, value in headers.items())
    return 1, f'HTTP/2.0 {status} No\n{head}\r\n{{"message": "No"}}', f"gh: No (HTTP {status})"


class Gh:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        folder.mkdir()
        (folder / "gh").write_text(f"#!{sys.executable} -IS\n{_GH}")
        (folder / "gh").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def serves(self, pulls, comments, failures=None):
        """`failures` lists, for a path, what its first requests get: an exit status, the output and the errors."""
        lists = {"pulls": pulls}
        for each in comments:
            lists.setdefault(f"pulls/{each['pull_request_url'].split('/')[-1]}/comments", []).append(each)
        (self.folder / "script.json").write_text(json.dumps({"lists": lists, "failures": failures or {}}))
        (self.folder / "asked").write_text("")

    @property
    def asked(self):
        return (self.folder / "asked").read_text().splitlines()
