from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.changes import line_hash, line_hashes


@given(st.text() | st.text(st.characters(max_codepoint=127)) | st.text(st.characters(max_codepoint=40)))
def test_hashing_a_whole_text_gives_the_hash_of_each_line(text):
    assert line_hashes(text) == "".join(line_hash(line) for line in text.split("\n"))
