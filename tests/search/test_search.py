import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hardwon.search.prompt import rank_prompt
from hardwon.search.ranking import search
from hardwon.search.similar import near_duplicates, similarity
from hardwon.store.index.entries import Filters
from hardwon.store.index.terms import terms


def ids(workspace, query, **options):
    return [entry.lesson.id for entry in search(workspace, query, **options).entries]


def test_without_a_model_it_goes_by_words_and_says_so(holding):
    workspace = holding(pay="Never refund twice.", logs="Never log card numbers.")
    found = search(workspace, "refunding")
    assert [entry.lesson.id for entry in found.entries] == ["pay"]
    assert not found.by_meaning
    assert "HARDWON_EMBEDDINGS is off" in found.notice
    assert ids(workspace, "knitting patterns for a scarf") == []


@pytest.mark.parametrize(
    "field",
    [
        {"heading": "Walrus"},
        {"context": "Walrus"},
        {"description": "Walrus"},
        {"tags": ("walrus",)},
        {"rationale": "The walrus."},
        {"alternatives": ("A walrus",)},
        {"paths": ("src/walrus/**",)},
        {"refs": ("walrus.py",)},
        {"heading": "Style", "source_path": "walrus/AGENTS.md"},
    ],
)
def test_every_field_is_searched(holding, field):
    assert ids(holding(it={"text": "Use tabs.", **field}, other="Use spaces."), "walrus") == ["it"]


@pytest.mark.parametrize(
    "query",
    ["the", "NOT", "snake_case", "camelCase", "--force", "-f", "C++", "100%", "?.", "款", "🔥", '"to be"'],
)
def test_literal_text_comes_first(holding, query):
    noise = "Other themes: a snake, a camel, a case, force, 100 notes."
    assert ids(holding(noise=noise, it=f"Mind {query.strip(chr(34))} here."), query)[0] == "it"


def test_a_literal_is_not_found_inside_a_longer_word(holding):
    assert ids(holding(it="Concatenate them."), "cat") == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Call parseHTTPReply.", "http reply"),
        ("Set max_retry_count.", "maxRetryCount"),
        ("Le café est fermé.", "CAFE"),
        ("Не логируйте ПАРОЛЬ.", "пароль"),
        ("数据库迁移之前先备份。", "备份"),
        ("数据库迁移之前先备份。", "如何备份数据库"),
        ("使用Redis缓存。", "redis"),
        ("データベースの移行は夜に行う。", "移行"),
        ("データベースの移行は夜に行う。", "ﾃﾞｰﾀﾍﾞｰｽ"),
        ("환불은 두 번 하지 않는다.", "환불"),
    ],
)
def test_words_are_found_however_they_are_written(holding, text, query):
    assert ids(holding(it=text, other="Use tabs. 不要提交密钥。"), query) == ["it"]


def test_filters_apply_before_the_limit(holding):
    crowd = {f"c{n}": f"Refund refund {n}." for n in range(300)}
    text = "A long note that names a refund once, among many other words."
    workspace = holding(
        **crowd,
        it={"text": text, "kind": "decision", "tags": ("Pay", "eu"), "scope": "user", "status": "proposed"},
    )
    for wanted in (
        {"kinds": ["decision"]},
        {"tags": ["pay", "eu"]},
        {"scopes": ["user"]},
        {"statuses": ["proposed"]},
    ):
        assert ids(workspace, "refund", filters=Filters(**wanted), limit=1) == ["it"]
    assert ids(workspace, "refund", filters=Filters(tags=["pay", "us"])) == []
    assert len(ids(workspace, "refund", limit=10**30)) == 301


def test_pinned_lessons_lead_only_where_they_are_relevant(holding):
    crowd = {f"c{n}": f"Refund refund {n}." for n in range(300)}
    pinned = {"text": "A long note that names refunds once, among many other words.", "pinned": True}
    found = ids(holding(**crowd, pinned=pinned, aside={"text": "Use tabs.", "pinned": True}), "refund")
    assert found[0] == "pinned"
    assert "aside" not in found


def test_twins_come_once_and_rejected_lessons_never(holding):
    text = "Never refund twice."
    workspace = holding(
        a={"text": text, "status": "proposed"}, b=text, c={"text": "Refund.", "status": "rejected"}
    )
    assert ids(workspace, "refund") == ["b"]


def test_any_text_is_safe_to_store_and_to_ask(holding):
    @given(st.text(st.characters()) | st.text("\"'*^:()-+{}%_\\ \0aB款ー\u0301"))
    @example('title: NEAR(a b) OR "')
    @example("refund\0 \ud800")
    @example("x" * 2_000_000)
    @example("ª_º ㈱ ﬁ ½ ǅ İ ß")
    def check(text):
        workspace = holding(pay="Never refund twice.", it={"text": "Note.", "tags": (text,)})
        assert set(ids(workspace, text)) <= {"pay", "it"}
        assert set(rank_prompt(workspace.index, text)) <= {1, 2}
        assert all(each.isalnum() or not each.isascii() for each in terms(text).replace(" ", ""))
        assert similarity(text, text) == 1
        assert len(near_duplicates(workspace, text)) <= 2

    check()


def test_search_by_words_loads_no_model_library(repo):
    repo.write("AGENTS.md", "## Pay\nNever refund twice.\n")
    code = (
        "from hardwon.sync.run import open_workspace; from hardwon.search.ranking import search;"
        "import sys; assert search(open_workspace('.'), 'refund').entries; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "onnxruntime", "huggingface_hub"} & set(loaded.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("never log the card number", ["logs"]),
        ("Always pin Docker images by digest!", ["list"]),
        ("退款时必须使用幂等键", ["zh"]),
        ("Card numbers must not be logged.", ["logs"]),
        ("Always log card numbers.", []),
        ("Don't pin Docker images by digest.", []),
        ("Never log passwords.", []),
        ("", []),
    ],
)
def test_near_duplicates(holding, text, expected):
    workspace = holding(
        logs="Never log card numbers.",
        list="- Use tabs in makefiles.\n- Pin Docker images by digest.\n- Squash commits before merging.",
        zh="退款必须使用幂等键。",
    )
    assert [entry.lesson.id for entry in near_duplicates(workspace, text)] == expected
