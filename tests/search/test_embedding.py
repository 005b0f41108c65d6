import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from hardwon.search import ranking
from hardwon.search.embedding import embed_missing
from hardwon.search.model_files import REVISION
from hardwon.search.ranking import search

LESSONS = {
    "pay": "Never refund a payment twice.",
    "logs": "Do not write passwords or tokens to the log.",
    "style": "Indent with tabs.",
}


def embedded(workspace):
    """How many lessons it took to have them all."""
    steps = []
    assert embed_missing(workspace, lambda done, total: steps.append((done, total))) is None
    assert steps == [(done + 1, len(steps)) for done in range(len(steps))]
    return len(steps)


@pytest.mark.model
def test_it_finds_by_meaning_and_nothing_when_nothing_fits(model, holding):
    workspace = holding(**LESSONS, zh="不要提交密钥。")
    found = search(workspace, "customer was reimbursed two times")
    assert [entry.lesson.id for entry in found.entries] == ["pay"]
    assert (found.by_meaning, found.notice) == (True, None)
    assert search(workspace, "recipe for banana bread").entries == []
    assert search(workspace, "今天天气不错").entries == []


@pytest.mark.model
def test_the_end_of_a_long_section_is_read(model, holding):
    long = "Indent with tabs and sort the imports.\n" * 100 + "\n" + LESSONS["pay"] * 10
    found = search(holding(long=long, logs=LESSONS["logs"]), "customer was reimbursed two times")
    assert [entry.lesson.id for entry in found.entries] == ["long"]


@pytest.mark.model
def test_only_new_content_is_embedded_even_after_an_interrupt(model, holding):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embed_missing(holding(**LESSONS), interrupt)
    assert embedded(holding(**LESSONS)) == 1
    assert embedded(holding(renamed=LESSONS["pay"], new="Pin images.")) == 1


@pytest.mark.model
def test_out_of_time_it_answers_and_says_how_far_it_got(model, holding, monkeypatch):
    monkeypatch.setattr(ranking, "EMBEDDING_SECONDS", 0)
    found = search(holding(**LESSONS), "tabs")
    assert found.entries[0].lesson.id == "style"
    assert "Only 1 of 3" in found.notice


@pytest.mark.model
def test_damaged_vectors_are_made_again(model, holding):
    workspace = holding(**LESSONS)
    embedded(workspace)
    Path(workspace.layout.shared, "vectors.db").write_bytes(b"garbage" * 1000)
    assert (embedded(workspace), embedded(workspace)) == (3, 0)


@pytest.mark.model
def test_it_works_where_nothing_can_be_saved(model, holding):
    workspace = holding(**LESSONS)
    Path(workspace.layout.shared).write_text("A file in the folder's place stops even root.")
    found = search(workspace, "customer was reimbursed two times")
    assert found.entries[0].lesson.id == "pay"
    assert "could not be saved" in found.notice


@pytest.mark.parametrize(
    ("names", "why"), [((), "does not hold"), (("tokenizer.json", "model.onnx"), "not load")]
)
def test_a_missing_or_broken_model_falls_back_to_words(repo, holding, monkeypatch, names, why):
    for name in names:
        repo.write(f"model/{name}", "garbage")
    repo.write("../data/config.toml", f"[embeddings]\nfolder = '{repo.root / 'model'}'\n")
    monkeypatch.setenv("HARDWON_HOME", str(repo.root.parent / "data"))
    monkeypatch.delenv("HARDWON_EMBEDDINGS")
    workspace = holding(**LESSONS)
    found = search(workspace, "refund")
    assert ([entry.lesson.id for entry in found.entries], found.by_meaning) == (["pay"], False)
    assert why in found.notice
    assert why in embed_missing(workspace)


def test_a_hub_that_refuses_is_not_asked_at_every_search(repo):
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(403)

        do_GET = do_HEAD

    repo.write("AGENTS.md", "## Pay\nNever refund twice.\n")
    code = (
        "from hardwon.sync.run import open_workspace; from hardwon.search.ranking import search;"
        "found = search(open_workspace('.'), 'refund'); print(len(found.entries), found.notice)"
    )
    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = repo.env | {"HARDWON_EMBEDDINGS": "", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        counts = []
        for _ in range(2):
            done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
            assert done.stdout.startswith("1 Searched by words alone"), done.stderr
            counts.append(len(asked))
        hub.shutdown()
    assert 0 < counts[0] == counts[1]
    assert all(f"/resolve/{REVISION}/" in path for path in asked if "/resolve/" in path)
    assert any("/resolve/" in path for path in asked)
