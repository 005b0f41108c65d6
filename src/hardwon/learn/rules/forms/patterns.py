"""The pattern that a literal stands for: a command, or a piece of code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from hardwon.core.guard import Guard
from hardwon.core.shell.options import has_subcommands

_END = "( |$)"
_LONGEST_CODE = 60  # A longer literal is an illustration.
_LATER = "( .*)? "
# Beside those that the shell's reader knows to have subcommands.
_PROGRAMS = re.compile(
    r"npx|bunx|pip3?|python3?|pytest|ruff|mypy|tsc|eslint|prettier|jest|vitest|make|just|mvn|gradle|rm|sudo"
    r"|bash|sh|node|pre-commit|\./[\w./-]+|(?:bin|scripts?)/[\w./-]+"
)
_ANY_COMMAND = re.compile(r"(?!(?:cd|export|echo|source|set)\b)[a-z][\w-]*(?: [^\s(){}]+)+")
_LAUNCHER = re.compile(r"(?:(?:uv|poetry|pipenv) run|p?npm exec|bundle exec|npx|bunx|python3? -m) (?=\w)")
_TAKES_TARGETS = ("make", "gradle", "gradlew")
_SHORT_FLAGS = {
    ("git push", "--force"): "-f",
    ("git commit", "--no-verify"): "-n",
    ("git add", "--all"): "-A",
}
_PLACEHOLDER = re.compile(r"\.\.\.|…|<[\w -]+>")
_DIRECTIVE = re.compile(r"^(?:#|//|/\*)|ignore|disable|nocheck|noqa|nolint|expect-error|^TODO|^FIXME")
_MODULE = re.compile(r"@?[\w.~-]+(?:/[\w.-]+)*")
# As a bare word each would match prose and names, so it is matched in its place in the syntax.
_KEYWORDS = {
    "any": (r"(:\s*|\bas\s+|<|,\s*)any\s*([,;=>)\[{|]|$)", "let value: any;"),
    "var": (r"^\s*var\s+\w", "var value = 1;"),
}
KEYWORD_FILES = {"any": "*.{ts,tsx,mts,cts,vue}", "var": "*.{js,jsx,mjs,cjs,ts,tsx}"}


@dataclass(frozen=True, slots=True)
class Required:
    pattern: str
    example: str


def is_command(literal: str) -> bool:
    words = literal.split()
    if not words or re.search(r"\w\(| = ", literal):
        return False
    return has_subcommands(words[0]) or bool(_PROGRAMS.fullmatch(words[0]))


def banned_command(literal: str, good: str) -> Guard | None:
    """Its options may stand anywhere after its subcommands."""
    words = _PLACEHOLDER.split(literal)[0].split()
    if not words or re.search(r"[|&;<>$\"'*]", " ".join(words)) or re.search(r"(\.\.\.|>) +\S", literal):
        return None
    head = list(takewhile(lambda word: not word.startswith("-"), words))
    if not head:
        return None
    pattern = " ".join([_program(head[0]), *map(escaped, head[1:])])
    for word in words[len(head) :]:
        pattern += _LATER + _spellings(" ".join(head), word)
    return Guard("command", pattern + _END, bad=" ".join(words), good=good)


def required_commands(line: str, *, is_run: bool = False) -> list[Required]:
    """Each thing that the line does. With `is_run`, the rule says to run it, so any program will do."""
    commands = re.split(r" *(?:&&|;) *", line.partition(" #")[0].strip().removeprefix("$ "))
    known = [each for each in commands if is_command(each) or (is_run and _ANY_COMMAND.fullmatch(each))]
    return [required for command in known for required in _required(command)]


def _required(command: str) -> Iterator[Required]:
    """The pattern leaves arguments to the agent, and takes the tool with or without its launcher."""
    launcher = _LAUNCHER.match(command)
    start = launcher[0] if launcher else ""
    program, *arguments = command.removeprefix(start).split()
    name = program.rpartition("/")[2]
    verbs = list(takewhile(re.compile(r"\w[\w:-]*").fullmatch, arguments))
    before = f"({escaped(start)})?" if start else ""
    if name in _TAKES_TARGETS and verbs:
        yield from (Required(f"{name}{_LATER}{verb}{_END}", f"{program} {verb}") for verb in verbs)
    elif re.fullmatch(r"python3?|node|bash|sh", name):
        if arguments and "." in arguments[0]:
            script = escaped(arguments[0].rpartition("/")[2])
            yield Required(rf"{before}({name} \S*)?{script}{_END}", command)
    elif name in ("npm", "pnpm", "yarn", "bun"):
        scripts = [verb for verb in verbs if verb != "run"]
        if scripts:
            yield Required(f"{name}{_LATER}{scripts[0]}{_END}", command)
    elif has_subcommands(name):
        if verbs and name not in ("git", "gh"):  # Those are the occasion, or only look around.
            yield Required(f"{before}{name} {verbs[0]}{_END}", command)
    else:
        # `mise run lint` and `ruff check` name a task. What follows `pytest` is a folder.
        modes = verbs[:2] if verbs[:1] == ["run"] else verbs[:1]
        if is_command(name) and modes not in (["check"], ["format"]):
            modes = []
        yield Required(before + " ".join([escaped(name), *modes]) + _END, command)


def banned_code(literal: str, good: str, *, is_module: bool = False) -> Guard | None:
    """None for a literal that ordinary code holds for other reasons, such as a plain word or an operator."""
    if literal in _KEYWORDS:
        pattern, bad = _KEYWORDS[literal]
    elif _MODULE.fullmatch(literal) and (is_module or "/" in literal):
        name = escaped(literal)
        pattern = rf"""\b(from|import|require)[ (]*["']{name}["']|^\s*(from|import) {name}(\s|;|$)"""
        return Guard("regex", pattern, bad=f'import "{literal}"', good=good)
    elif not _is_distinctive(literal):
        return None
    else:
        pattern, bad = _code_pattern(literal), _PLACEHOLDER.sub("x", literal)
    if _DIRECTIVE.search(literal):
        return Guard("regex", pattern, bad=bad, good=good)
    word = max(re.findall(r"\w+", _PLACEHOLDER.sub(" ", literal).partition("(")[0]) or [""], key=len)
    unless = rf"^\s*(//|#\s|/?\*)|(//|#)\s.*{word}"
    if "(" in literal or "." in literal:  # Such code in a string is only talked about.
        unless += rf'|^[^"]*("[^"]*"[^"]*)*"[^"{{]*{word}'
    return Guard("regex", pattern, bad=bad, good=good, unless=unless)


def escaped(text: str) -> str:
    """Unlike `re.escape`, this leaves spaces and hyphens readable."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _is_distinctive(literal: str) -> bool:
    is_a_word = re.fullmatch(r"[A-Za-z][a-z]*|[A-Z]+", literal)
    return not is_a_word and len(re.findall(r"\w", literal)) >= 3 and len(literal) <= _LONGEST_CODE


def _code_pattern(literal: str) -> str:
    call = re.fullmatch(r"([^()]*\w) ?\(([^()]*)\)", literal)
    generic = re.fullmatch(r"([A-Z]\w+)\[.*\]", literal)
    if generic and "Any" not in literal:  # `Optional[str]` stands for every `Optional`.
        return rf"\b{generic[1]}\["
    name = call[1] if call else literal
    pattern = _loosely(name)
    if re.match(r"\w", name):  # `print(` is not `self.print(`, but `time.sleep(` may follow anything.
        pattern = (r"(^|[^\w.])" if call and name.isidentifier() else r"\b") + pattern
    if not call:
        return pattern + (r"\b" if re.search(r"\w$", name) else "")
    arguments = call[2].strip()
    if re.fullmatch(r"[a-z]?", arguments) or _PLACEHOLDER.fullmatch(arguments):
        return rf"{pattern}\s*\("
    edges = [r"\b" if re.match(r"\w", char) else "" for char in (arguments[0], arguments[-1])]
    return rf"{pattern}\s*\([^()]*{edges[0]}{_loosely(arguments)}{edges[1]}"


def _loosely(code: str) -> str:
    """Spacing, the kind of quote and a numbered class's number do not matter."""
    pattern = ".*".join(escaped(part) for part in re.split(r"\.\.\.|…", code))
    pattern = re.sub(r"(?<=\w) (?=\w)", r"\\s+", pattern)
    pattern = re.sub(
        r" ?(?<![=!<>:])([=:])(?![=>:]) ?| ",
        lambda found: rf"\s*{found[1]}\s*" if found[1] else r"\s*",
        pattern,
    )
    return re.sub(r"[\"']", "[\"']", re.sub(r"(?<=[a-z]-)\d00$", r"\\d+", pattern))


def _program(word: str) -> str:
    name = word.rpartition("/")[2]
    return "pip3?" if name == "pip" else escaped(name)


def _spellings(command: str, option: str) -> str:
    for (known, long), short in _SHORT_FLAGS.items():
        if known == command and option in (long, short):
            return f"({long}|{short})"
    if re.fullmatch(r"-[a-zA-Z]{2}", option):
        return f"({option}|-{option[2]}{option[1]})"
    return escaped(option)
