import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.mentions import cited_path, mentions


@pytest.mark.parametrize(
    ("text", "mention", "path"),
    [
        ("See `a.py::Money.add`.", "a.py::Money.add", "a.py"),
        ("See `src/a.cpp:505`.", "src/a.cpp:505", "src/a.cpp"),
        ("In `src\\pay\\`.", "src/pay/", "src/pay/"),
        ("In `app/[id]/page.tsx`.", "app/[id]/page.tsx", "app/[id]/page.tsx"),
        ("The `Makefile` knows.", "Makefile", "Makefile"),
        ("[How](../docs/my%20notes.md#top)", "../docs/my notes.md#top", "../docs/my notes.md"),
        ("[It](mdc:src/a.ts)", "mdc:src/a.ts", "src/a.ts"),
        ("[it]: docs/a.md", "docs/a.md", "docs/a.md"),
        ("Prose (src/a.py), twice: src/a.py.", "src/a.py", "src/a.py"),
        ("Run `python tools/gen.py --all`.", "tools/gen.py", "tools/gen.py"),
    ],
)
def test_paths_are_found_as_written(text, mention, path):
    assert mentions(text) == [mention]
    assert cited_path(mention) == path


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org/a.py `https://example.org/a.py` [a](https://example.org/a.md) [b](#top)",
        "[mail](mailto:a@example.org) `example.com/a/b` `@scope/package` `/review` `/tmp/a.txt` `~/a.txt`",
        "`path/to/a.py` `<name>/a.py` `src/{name}.py` `$HOME/a.py` `*.py` `.py`",
        "and/or `config.debug` `1/2` `\\d+` `Node.js`",
        "```\nopen('src/a.py')\n```",
    ],
)
def test_addresses_placeholders_and_examples_are_not_mentions(text):
    assert mentions(text) == []


@given(st.lists(st.sampled_from([*"`\\/[]() :\n", "a", "a.py", "mdc:"])).map("".join))
def test_every_mention_is_in_the_text(text):
    assert all(mention in text.replace("\\", "/") for mention in mentions(text))
