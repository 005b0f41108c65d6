"""Commands that are named in passing, in the manual and in hardwon's own messages."""

import ast
import re
from functools import cache

import click

from tests.manual.pages import ROOT
from tests.release.surface import commands

_VALUE = "VALUE"


@cache
def known():
    return dict(commands())


def options_of(command):
    parameters = [it for it in command.params if isinstance(it, click.Option)]
    return {"--help": None, "-h": None} | {
        name: it for it in parameters for name in it.opts + it.secondary_opts
    }


def fault_in(mention):
    """None if it names a real command, with its options and their choices. A placeholder may be anything."""
    words = re.sub(r""""[^"]*"|'[^']*'""", _VALUE, mention).partition(" -- ")[0].split()
    words = [it.strip("[],.") for it in words[words[0] == "hardwon" :]]
    path = ""
    while words and isinstance(known()[path], click.Group) and not words[0].startswith("-"):
        if not re.fullmatch(r"[a-z|-]+", words[0]):
            return None
        for name in words.pop(0).split("|"):
            if (longer := f"{path} {name}".strip()) not in known():
                return f"no command `{longer}`"
        path = longer
    options = options_of(known()[path])
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if not re.fullmatch(r"--[a-z-]+|-[a-zA-Z]", word):
            continue
        if word not in options:
            return f"no option {word}"
        choices = options[word] and getattr(options[word].type, "choices", None)
        if choices and re.fullmatch(r"[a-z][a-z-]*", following) and following not in choices:
            return f"no choice {following}"
    return None


def source_files(*endings):
    return [it for it in sorted((ROOT / "src/hardwon").rglob("*")) if it.suffix in endings]


def in_source():
    """In backticks or <code>, or bare at the start of a line or after a colon."""
    names = "|".join(name for name in known() if name and " " not in name)
    marked = re.compile(r"(?:`|<code[^>]*>)(hardwon [^`<]+)")
    bare = re.compile(rf"(?m)(?:^ *|: +|\$ )(hardwon (?:{names})\b[^`\n]*)")
    for file in source_files(".py", ".html", ".js"):
        text = file.read_text(encoding="utf-8")
        if "hardwon " not in text:
            continue
        strings = (
            _strings(ast.parse(text)) if file.suffix == ".py" else [re.sub(r"{[{%].*?[%}]}", _VALUE, text)]
        )
        for string in strings:
            yield from ((file.name, it) for it in marked.findall(string) + bare.findall(string))


def _strings(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(it.value if isinstance(it, ast.Constant) else _VALUE for it in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)
