import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.core.documents import decode_document
from hardwon.core.errors import UndecodableError
from hardwon.core.text import source_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["", "é", "£5", "Café\n", "¿Qué?\n", "# Ação\nNão faça.\n", "“5 €” – naïve…\n", "x\n" * 150_000 + "é"],
    ids=lambda text: text[:8],
)
def test_sync_and_guards_read_an_ordinary_file_alike(text, encoding):
    data = text.replace("\n", "\r\n").encode(encoding)
    assert decode_document(data) == source_text(data) == text


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(
        ["", "# coding: cp1252\n", '<meta charset="gbk">', '<meta charset="cp1252">', "GIF89a", "~{", "+AOk-"]
    ),
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
)
def test_utf8_is_read_as_utf8_whatever_it_says(opening, text):
    assert decode_document((opening + text).encode()) == opening + text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Всегда используйте кэш", "cp1251"), ("## 配備\n月曜日に出す。\n", "cp932")]
)
def test_a_document_in_another_encoding_is_refused(text, encoding):
    with pytest.raises(UndecodableError):
        decode_document(text.encode(encoding))
