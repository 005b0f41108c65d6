"""Each parser gives back what a document was built from, and garbage gives an answer or a refusal."""

import shlex
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.agents.patch import parse_patch
from hardwon.core import front_matter, toml
from hardwon.core.documents import decode_document
from hardwon.core.errors import HardwonError
from hardwon.core.markdown import without_code_blocks
from hardwon.core.shell.commands import commands, written_paths
from hardwon.core.text import source_text
from hardwon.staleness.references.dead import dead_references, references_in
from hardwon.sync.instructions.header import read_header
from hardwon.sync.instructions.sections import split_sections

names = st.text("abcé部", min_size=1, max_size=5)
paths = st.lists(names, min_size=2, max_size=3).map(lambda parts: "/".join(parts) + ".py")


def soup(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


BLOCKS = [
    "Words.",
    "- a\n  - b",
    "```\n## No\n```",
    "~~~\n```\n# No\n~~~",
    "> ## No",
    "<!--\n## No\n-->",
    "### Sub",
]
bodies = st.lists(st.sampled_from(BLOCKS), max_size=4).map(lambda blocks: "\n\n".join(["First.", *blocks]))


@given(st.lists(st.tuples(names, bodies), min_size=1, max_size=5), st.sampled_from(["## {}", "{}\n---"]))
def test_sections_come_back_whole_and_at_their_lines(parts, form):
    text = "".join(f"{form.format(heading)}\n\n{body}\n\n" for heading, body in parts)
    found = split_sections(text)
    assert [(each.heading, each.text) for each in found] == parts
    assert all(each.heading in text.split("\n")[each.line - 1] for each in found)


@given(soup("# ", "## ", "a", "\n", "\n\n", "---", "===", "```", "<!--", "-->", "> ", "    "))
def test_sections_keep_their_order_and_invent_no_line(text):
    found = split_sections(text)
    assert [each.line for each in found] == sorted({each.line for each in found})
    assert all(line in text for each in found for line in each.text.split("\n"))


strings = st.text(max_size=12) | soup("---", "...", "\n", " ", "*a", "&a", ": ", "#", "no", "1.10")
values = st.recursive(strings, lambda inner: st.lists(inner) | st.dictionaries(names, inner), max_leaves=6)


@settings(max_examples=40)
@given(st.dictionaries(names, values, max_size=3), strings)
def test_front_matter_survives_being_written(header, body):
    source, rest = front_matter.split(front_matter.join(header, body))
    assert (front_matter.load(source), rest) == (header, body + "\n")


@given(
    soup("---\n", "\n", "paths", "name", ": ", "- ", " ", "[", "]", "{", "'", "*", "&", "!", "? ", "|", "a")
)
def test_any_front_matter_is_read_or_refused_and_its_body_is_kept(source):
    text = f"---\n{source}\n---\nThe body."
    assert text.endswith(rest := read_header(text)[1]) and rest.endswith("The body.")
    with suppress(HardwonError):
        assert isinstance(front_matter.load(source), dict)


@given(
    st.lists(st.sampled_from(["*.py", "!a/*.md", "**/*.{ts,tsx}", "src/[id]/é", "my docs/**"]), min_size=1),
    st.sampled_from([" {}", " [{}]", "\n  - {}"]),
    st.sampled_from(["{}", '"{}"', "'{}'"]),
)
def test_globs_read_the_same_in_each_way_of_listing_them(globs, form, quoted):
    listed = ("\n  - " if "-" in form else ", ").join(map(quoted.format, globs))
    assert read_header(f"---\npaths:{form.format(listed)}\n---\nA.")[0].globs == tuple(globs)


patch_lines = st.lists(soup("*** End Patch", "*** Add File: a", "@@", "+", "-", " ", "a"), max_size=4)


@given(st.dictionaries(paths, patch_lines, max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_each_file_of_a_patch_gets_its_own_lines(files, ending):
    parts = [[f"*** Add File: {path}", *(f"+{line}" for line in lines)] for path, lines in files.items()]
    text = ending.join(["*** Begin Patch", *(line for part in parts for line in part), "*** End Patch"])
    assert {each.path: each.added for each in parse_patch(text)} == files


@given(
    soup("\n@@", "\n@@ a", "\n a", "\n-a", "\n+b", "\n", "\n-", "\n*** End of File"), soup("a\n", "\n", "c")
)
def test_any_update_applies_with_all_its_new_lines_or_not_at_all(body, before):
    (patch,) = parse_patch(f"*** Begin Patch\n*** Update File: f{body}\n*** End Patch")
    if (after := patch.apply(before)) is not None:
        assert (after.count("b"), after.count("c")) == (len(patch.added), before.count("c"))


argvs = st.lists(soup("'", '"', " ", ";", "$(", "#", "\\", "\n", "a"), max_size=2).map(
    lambda rest: ["run", *rest]
)
WRAPPERS = ["{}", "( {} )", "{{ {}; }}", "if {}; then true; fi", "A=1 {}", "sudo {}", "true $({})"]


@settings(max_examples=40)
@given(st.lists(st.tuples(argvs, st.sampled_from(WRAPPERS), st.sampled_from([";", "&&", "|", "\n"]), paths)))
def test_commands_and_what_they_write_are_found_however_they_are_joined(steps):
    line = "".join(
        f"{wrap.format(f'{shlex.join(argv)} > {path}')} {joint} " for argv, wrap, joint, path in steps
    )
    for text in (line, shlex.join(["bash", "-c", line])):
        assert [each.argv for each in commands(text) if each.argv[0] == "run"] == [step[0] for step in steps]
        assert written_paths(text) == list(dict.fromkeys(step[3] for step in steps))


FORMS = ["See `{}`.", "See {}.", "See [this]({}).", "- (**{}**)"]


@given(st.lists(st.tuples(paths, st.sampled_from(FORMS), st.booleans()), max_size=6))
def test_references_are_found_at_their_lines_and_never_in_code_blocks(cited):
    blocks = [
        f"```\n{form.format(it)}\n```" if fenced else f"\n{form.format(it)}\n" for it, form, fenced in cited
    ]
    found = references_in("AGENTS.md", without_code_blocks("\n".join(blocks)))
    expected = [(path, 3 * at + 2) for at, (path, _, fenced) in enumerate(cited) if not fenced]
    assert [(each.path, each.line) for each in found] == expected


def test_a_reference_is_dead_exactly_when_its_file_is_missing(repo):
    present = ["src/cart.py", "src/größe/部署.py", "src/my notes/plan.py"]
    missing = ["src/refund.py", "src/größe/été.py"]
    for path in present:
        repo.write(path, "x = 1\n")

    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from(present + missing), st.sampled_from(FORMS[:2])), max_size=5))
    def check(cited):
        text = "\n".join(form.format(path) for path, form in cited)
        dead = dead_references(str(repo.root), {"AGENTS.md": text})
        assert [each.mention for each in dead] == [path for path, _ in cited if path in missing]

    check()


@given(
    st.sampled_from(["a", ' "a.\\"b" ', "'.'"]),
    st.sampled_from(["{} = 1", "[{}]", "[[ {} ]]", "x = {{ y = 1, {} = 1 }}"]),
    st.sampled_from([1, toml.MAX_KEY_PARTS, toml.MAX_KEY_PARTS + 1]),
)
def test_a_toml_key_is_refused_exactly_past_its_limit(part, form, count):
    try:
        read = bool(toml.loads(form.format(".".join([part] * count))))
    except ValueError:
        read = False
    assert read == (count <= toml.MAX_KEY_PARTS)


@given(st.lists(st.text("ab éя", min_size=1), min_size=8), st.integers(0, 7))
def test_a_stray_nul_does_not_turn_utf8_into_utf16(lines, at):
    text = "".join(f"{line}\n" for line in lines)
    assert decode_document(text.encode("utf-16-le")) == decode_document(text.encode("utf-16-be")) == text
    lines[at] += "\0"
    stray = "".join(f"{line}\n" for line in lines)
    assert source_text(stray.encode()) == stray.replace("\0", " ")
