"""What the manual and the messages name exists, and what can be set is in the manual."""

import json
import os
import re

import pytest

from hardwon.store import config
from tests.manual import mentions, reference
from tests.manual.pages import PAGES, ROOT, anchors, code_spans, items_under, links, text_of

OTHER_PROGRAMS_OPTIONS = {
    "--force",
    "--auto-approve",
    "--unshallow",
    "--lessons",
    "--files",
    "--sections",
    "--part",
}


def test_the_command_reference_is_up_to_date():
    assert text_of("docs/commands.md") == reference.reference(), "Run `make docs`."


def test_the_manual_names_real_commands_and_options():
    """It may leave out the word `hardwon`, or name an option alone."""
    options = {it for command in mentions.known().values() for it in mentions.options_of(command)}
    faults = []
    for page in PAGES:
        for span in code_spans(page):
            first = span.split()[0] if span.strip() else span
            if first == "hardwon" or first in mentions.known():
                faults.append((page, span, mentions.fault_in(span)))
            elif re.fullmatch(r"--[a-z][a-z-]*", first) and first not in options | OTHER_PROGRAMS_OPTIONS:
                faults.append((page, span, "no such option"))
    assert [it for it in faults if it[2]] == []


def test_messages_name_real_commands_and_options():
    found = [(file, mention, mentions.fault_in(mention)) for file, mention in mentions.in_source()]
    assert len(found) > 100
    assert [it for it in found if it[2]] == []


@pytest.mark.parametrize(
    "mention", ["hardwon admit ID", "receipt list|shew", "hardwon check --stage", "init --agent claude"]
)
def test_a_wrong_mention_is_found(mention):
    assert mentions.fault_in(mention)


def _relative_links(page):
    for link in links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield os.path.normpath(os.path.join(os.path.dirname(page), path)) if path else page, anchor


def test_links_and_anchors_resolve():
    broken = [
        (page, target, anchor)
        for page in PAGES
        for target, anchor in _relative_links(page)
        if not (ROOT / target).exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_reaches_every_page():
    assert set(PAGES) - {target for target, _ in _relative_links("README.md")} == {"README.md", "AGENTS.md"}


def test_the_manual_has_exactly_the_variables_that_the_source_has():
    variable = re.compile(r"\bHARDWON_[A-Z_]+")
    source = "".join(it.read_text(encoding="utf-8") for it in mentions.source_files(".py", ".js"))
    assert set(variable.findall(text_of("docs/formats.md"))) == set(variable.findall(source))
    everywhere = set(variable.findall("".join(map(text_of, PAGES))))
    assert everywhere <= set(variable.findall(source + text_of("Makefile")))


@pytest.mark.parametrize(
    ("heading", "defaults"),
    [
        ("The repository's settings", config.DEFAULTS),
        ("Your own settings", config.USER_DEFAULTS | {"arguments.AGENT": []}),
    ],
)
def test_each_setting_is_listed_with_its_default(heading, defaults):
    listed = re.findall(r"`([\w.]+)` \((none|`.*?`)\)", " ".join(items_under("docs/formats.md", heading)))
    assert dict(listed) == {key: _as_in_the_manual(default) for key, default in defaults.items()}


def _as_in_the_manual(default):
    return "none" if default in ("", []) else f"`{json.dumps(default)}`"
