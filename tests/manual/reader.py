"""Types a page's `sh` blocks into a scratch repository, as a reader would."""

import re
import shlex
import subprocess
from contextlib import ExitStack
from glob import glob
from itertools import groupby

import click

from hardwon.cli.main import cli

REALLY_RUN = ("hardwon", "ruff")
_OPERATOR = "It is the operator's tool. tests/server/test_operating.py backs up and restores."
NOT_RUN = {
    "hardwon ui": "It serves until it is stopped.",
    "hardwon demo --ui": "It serves until it is stopped.",
    "hardwon server run": "It serves until it is stopped. The scene serves that database instead.",
    "hardwon learn --rules --agent": "It needs a model. tests/clients runs it against a scripted one.",
    "hardwon learn --transcripts --agent": "It needs a model. tests/learn runs it against a scripted one.",
    "hardwon learn v1.2..HEAD --agent": "It needs a model. tests/learn runs it against a scripted one.",
    "hardwon learn --reviews --brief": "It needs GitHub. tests/learn runs it against a scripted `gh`.",
    "export": "It names hosts that do not exist.",
    "cd": "The reader is in the repository already.",
    "make": "It would run these tests again.",
    "pipx": "It needs the network. tests/release/test_install.py installs a wheel.",
    "claude": "It needs a model. tests/clients loads the plugin.",
    "curl": "It may not be installed. tests/release/tour.py calls these routes.",
    "python": "It is a benchmark, which needs minutes or other repositories.",
    ".venv/bin/python": "It would write a new sample into this checkout.",
    "ADD_TO_SURFACE=1": "It would rewrite the promised surface in this checkout.",
    **dict.fromkeys(("createdb", "pg_dump", "pg_restore", "sqlite3", "umask", "cp"), _OPERATOR),
}
_ADDRESSES = re.compile(r"https://memory\.example\.org|http://127\.0\.0\.1:8740")
# What a placeholder stands for is what an earlier command printed.
_PRINTED = {
    "ID": r"review admit ([0-9a-f]{12})",
    "CASE": r"[Cc]ase ([0-9a-f]{12})",
    "TOKEN": r"(?m)^ +(hwt_\S+)",
}


class Reader:
    def __init__(self, repo, monkeypatch):
        self.repo, self.monkeypatch = repo, monkeypatch
        self.values = {}  # By placeholder.
        self.server = None
        self.meanwhile = {}  # What the reader does in the browser after the first run of a command.
        self.printed = {}
        self.stack = ExitStack()

    def follow(self, block):
        for line in block.replace("\\\n", " ").splitlines():
            said = re.search(r"# .*\bexits (\d)", line)
            for pipeline in _split(_words(line), "&&"):
                piped = None
                for words in _split(pipeline, "|"):
                    piped = self._run(words, piped, int(said[1]) if said else 0)

    def _run(self, words, piped, status):
        typed = " ".join(words)
        if any(f"{typed} ".startswith(f"{start} ") for start in NOT_RUN):
            return _parse(words[1:]) if words[0] == "hardwon" else None
        assert words[0] in REALLY_RUN, f"Run `{typed}`, or say in NOT_RUN why it cannot be."
        words = [each for word in words for each in self._filled(word)]
        if words[0] != "hardwon":
            done = subprocess.run(
                words, cwd=self.repo.root, env=self.repo.env, capture_output=True, text=True
            )
            assert done.returncode == 0 or done.stdout, done.stderr  # A linter's findings.
            return done.stdout
        if words[1:3] == ["team", "login"]:
            assert words[3].startswith(self.server), "An example may reach only the scene's server."
            piped = self.values.get("TOKEN")
        print("$", typed)
        result = self.repo.run(*words[1:], status=status, input=piped)
        self.printed[typed] = result.stdout
        for name, pattern in _PRINTED.items():
            if found := re.search(pattern, result.output):
                self.values[name] = found[1]
        if action := self.meanwhile.pop(typed, None):
            action()
        return result.stdout

    def _filled(self, word):
        if re.fullmatch(r"[\w./-]+/\*\.\w+", word):  # As the shell expands it.
            return glob(word, root_dir=self.repo.root)
        return [self.values.get(word) or _ADDRESSES.sub(lambda _: self.server, word)]


def _words(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|")
    lexer.whitespace_split = True
    return list(lexer)


def _split(words, mark):
    return [list(group) for is_mark, group in groupby(words, mark.__eq__) if not is_mark]


def _parse(arguments):
    command = cli
    while isinstance(command, click.Group):
        name, command, arguments = command.resolve_command(click.Context(command), arguments)
    command.make_context(name, arguments)
