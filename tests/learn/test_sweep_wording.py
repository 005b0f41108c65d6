import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hardwon.store.config import user_config_path
from tests.learn.sweep_support import report, report_rules, sweep

GOOD = json.dumps({"guidance": "Give every request a timeout.", "steps": ["Pass timeout=."]})


@pytest.fixture
def model():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            if server.status is None:
                over.wait()
                return
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": server.reply}}]}).encode())

        def log_message(self, *_):
            pass

    over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.reply = [], 200, GOOD
        server.settings = f'[model]\nurl = "http://127.0.0.1:{server.server_port}/v1"\nname = "mock"\n'
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        over.set()
        server.shutdown()


def configure(settings):
    path = Path(user_config_path())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(settings)


def drafts(repo):
    return {path: data for path, data in repo.snapshot().items() if path.endswith(".md")}


def test_the_users_model_words_a_new_draft_once(repo, model):
    configure(model.settings)
    report(repo, range(3))
    (id,) = sweep(repo).proposed
    report(repo, range(4))
    sweep(repo)
    assert repo.json("show", id)["text"] == "Give every request a timeout."
    assert "1. Pass timeout=." in repo.json("skill", "show", "avoid-ruff-s113")["text"]
    assert ["src/m0.py:1" in each for each in model.asked] == [True]


def test_an_unusable_reply_a_time_out_or_a_429_changes_nothing(repo, model):
    report_rules(repo, {"A": range(3), "B": range(3)})
    sweep(repo)
    without_a_model = drafts(repo)
    unusable = (
        "Sorry, I cannot.",
        "[]",
        '{"guidance": 7, "steps": ["a"]}',
        '{"guidance": "Give it a timeout.", "steps": "abc"}',
        '{"guidance": "Give it a \\u001b[2J timeout.", "steps": ["a"]}',
        json.dumps({"guidance": "long " * 200, "steps": ["a"]}),
    )
    for model.status, model.reply in (*((200, each) for each in unusable), (429, GOOD), (None, GOOD)):
        configure(model.settings + "timeout_seconds = 1\n" * (model.status is None))
        shutil.rmtree(repo.root / ".hardwon")
        model.asked.clear()
        assert (len(sweep(repo).proposed), drafts(repo), len(model.asked)) == (2, without_a_model, 1)


def test_a_repositorys_config_cannot_name_the_endpoint(repo, model):
    repo.write(".hardwon/config.toml", f'format = 1\nid = "abc"\n{model.settings}')
    report(repo, range(3))
    assert (len(sweep(repo).proposed), model.asked) == (1, [])
