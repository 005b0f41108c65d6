import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hardwon.search import chat_model
from hardwon.store.config import user_config_path

QUESTION = "How do I restart the billing worker?"
RUNBOOK = "# Billing worker\n\n## Logs\n\nThey rotate daily.\n\n"
RUNBOOK += "## Restart\n\nDrain the queue for 30 seconds. Never kill the worker.\n"


@pytest.fixture
def model(repo, monkeypatch):
    """A scripted endpoint. `reply` is a text, a status, raw bytes, or None to say nothing."""
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
            server.seen.append((self.path, self.headers["Authorization"], sent))
            reply = server.reply
            if reply is None:
                done.wait()
                return
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            body = json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
            self.wfile.write(reply if isinstance(reply, bytes) else body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.seen, server.reply = [], "Yes."
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    server.config = Path(user_config_path())
    server.config.parent.mkdir(parents=True, exist_ok=True)
    url = f"http://127.0.0.1:{server.server_port}/v1"
    server.config.write_text(f'[model]\nurl = "{url}"\nname = "m"\nkey_variable = "KEY"\n')
    monkeypatch.setenv("KEY", "dummy")
    repo.write("docs/billing.md", RUNBOOK)
    yield server
    done.set()
    server.shutdown()
    server.server_close()


def test_each_passage_has_its_file_line_and_state(repo):
    repo.write("docs/billing.md", "---\nowner: a\n---\n" + RUNBOOK)
    repo.write(
        "AGENTS.md",
        "# A\n\n## Style\n\nUse tabs.\n\n## Billing\n\nRestart the billing worker after a migration.\n",
    )
    repo.commit()
    repo.run("add", "A restart of the billing worker loses its cache.")
    case = repo.json("case", "open", "Double charge")["id"]
    repo.run("case", "cause", case, "A restart of the billing worker replayed the queue.")
    passages = repo.json("ask", QUESTION)["passages"]
    assert {(it["source"], it["state"]) for it in passages} == {
        ("page", "unreviewed"),
        ("lesson", "synced"),
        ("lesson", "proposed (unreviewed)"),
        ("case", "investigating, cause not confirmed"),
    }
    for it in passages:
        assert it["text"] in (repo.root / it["path"]).read_text().split("\n")[it["line"] - 1]


@pytest.mark.parametrize("question", ["Which colour is the Kubernetes dashboard?", '"* OR (', "the"])
def test_it_says_when_nothing_is_known_and_asks_no_model(repo, model, question):
    assert "Nothing is known" in repo.run("ask", question).stdout
    assert model.seen == []


def test_an_answer_that_the_passages_bear_out_is_kept(repo, model):
    model.reply = (
        "To restart the billing worker, drain the queue for 30 seconds [1]. Do not kill the worker. [1]"
    )
    assert repo.json("ask", QUESTION)["answer"] == model.reply
    assert repo.json("ask", QUESTION, "--no-model")["answer"] is None
    assert [each[:2] for each in model.seen] == [("/v1/chat/completions", "Bearer dummy")]


@pytest.mark.parametrize(
    "reply",
    [
        "Drain the queue for 30 seconds [7].",
        "Drain the queue for 3 seconds [1].",
        "Drain the queue for 30 seconds.",
        "Drain the queue [1]. Then reboot the database.",
        "Delete the cluster and page the director [1].",
        "Kill the worker [1].",
        "Drain the billing worker queue for 30 seconds, docs/other.md:9 [1].",
        *(429, 302, b"<html>", b'{"choices": []}', b"[]", ""),
    ],
)
def test_any_other_reply_gives_way_to_the_passages(repo, model, reply):
    model.reply = reply
    answer = repo.json("ask", QUESTION)
    assert (answer["answer"], answer["passages"][0]["line"], len(answer["warnings"])) == (None, 9, 1)
    assert len(model.seen) == 1


def test_a_silent_model_times_out(model):
    model.reply = None
    model.config.write_text(model.config.read_text() + "timeout_seconds = 0.1\n")
    assert chat_model.complete("a", "b") is None


def test_secrets_do_not_leave_the_machine(model):
    secret = "ghp_" + "a1B2" * 9
    assert chat_model.complete(secret, f"Use {secret}") == "Yes."
    assert secret not in model.seen[0][2]


def test_a_repository_cannot_configure_a_model(repo, model):
    repo.write(".hardwon/config.toml", model.config.read_text())
    model.config.unlink()
    assert repo.json("ask", QUESTION)["known"]
    assert (chat_model.is_configured(), model.seen) == (False, [])
