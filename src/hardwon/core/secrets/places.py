"""Finds secrets by where they stand: in an address, a header, an assignment, a command or a sentence.

The place alone never decides: `password: argon2id` is advice. The surer the place, the less random the value
must look. The hook imports this.
"""

from __future__ import annotations

import re

from hardwon.core.secrets.tokens import joined_spans
from hardwon.core.secrets.values import (
    WITH_SIGNS,
    is_code,
    is_hex,
    looks_chosen,
    looks_random,
    looks_random_with_signs,
    stands_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hardwon.core.secrets.tokens import Span

_PASSWORD = r"pass(?:word|wd|wort|phrase|code)|(?:(?<![a-z])|(?<=store)|(?<=key))(?:pass|pw)|pwd|密码"
_KEY = r"secret|token|cred(?:ential)?s?|key|auth|salt|sig(?:nature)?|session(?:_?id)?|sid|(?<![a-z])pat"
_NAME = rf"(?:(?P<password>{_PASSWORD})|{_KEY})"
_QUOTED = r"\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote)).){1,500}+)\\?(?P=quote)"
_BARE = r"(?P<bare>[^\s\"'`,;&()\[\]{}<>\\|，。]{1,500}+)(?P<goes_on>(?=[(\[{]|<(?!/)|\\[^nr\"]))?"
_VALUE = rf"(?:{_QUOTED}|{_BARE})"

_URL_PASSWORD = r"://[^\s/:@]*+:([^\s/\"'`]+)(?=@[\w\[])"
_URL_TOKEN = r"https?://([A-Za-z0-9_-]{24,}+)(?=@\w)"
_GO_DATABASE = r"\w:([^\s:\"'`]{1,100})@(?:tcp|unix)\("
_PGPASS_LINE = r":(?:\d{4,5}|\*):[\w*-]++:[\w*-]++:([^\s\"'`]++)"
_AUTHORIZATION = (
    r"(?i)(authorization[\"']?\]?[ \t]*+[:=][ \t]*+[\"']?(?:(?:basic|bearer|token)[ \t]++)?|\bbearer[ \t]++)"
    r"([\w.~+/-]{8,}+=*+)([(\[])?"
)
_ASSIGNMENT = (
    rf"(?i){_NAME}(?:_(?:[a-z]{{1,10}}+|\d++))?"  # DB_PASSWORD_PROD
    r"(?P<sign>\\?[\"'`]?\]?\*{0,2}[ \t]*+(?::[ ]?\w++[ ]=[ ]|:=|=>|[:：](?!:)\*{0,2}|=(?!=)|>(?=\S{1,200}</))[ \t]*+)"
    rf"(?={_VALUE}|[&()])"  # Looked at, not consumed: in `token=get(password=x)` the value holds the next name.
)
# In a sentence, a long option, SQL or a call: "the password for staging is x", `--password x`.
_STATEMENT = (
    rf"(?i)(?P<option>--[a-z-]{{0,20}})?(?:{_NAME}|(?P<sql>identified by))\b"
    r"(?:(?: (?:for|of|to|on|in)(?: [\w./@'-]{1,40}+){1,4}?)?"
    r" (?P<verb>(?:is|was|to)(?: now| still)?:?|=|:)|(?<=\w)\(|[ ]?\|)?"
    rf"(?:[ \t]++|(?<=\())(?={_VALUE}|[&()])"
)
# Each program's own option for a password. Elsewhere `-p` is as often a port or a path.
_PASSWORD_OPTIONS = (
    r"(?:mysql\w*|mariadb[\w-]*|7z|unrar)\b{words} -p",
    r"(?:sshpass|mongo\w*|login)\b{words} -p ?",
    r"(?:sqlcmd|bcp|zip|unzip|mosquitto_\w+)\b{words} -P ?",
    r"(?:redis|valkey)-cli\b{words} -a ",
    r"ldap\w+{words} -w ",
    r"htpasswd -\w*b\w* (?:\S+ )?\S+ ",
    r"(?:curl|http|wget)\b{words} (?:-[ua]|--user|--auth)[ =]?[\"']?[^\s:\"']{{0,100}}:",
)
_WORDS = r"(?: ++[^\s;|&]{1,200}+){0,12}? {0,40}"  # A continued line is indented.
_COMMAND = rf"\b(?:{'|'.join(_PASSWORD_OPTIONS).format(words=_WORDS)})(?!-){_VALUE}"
_PIPED = (
    rf"\b(?:echo|printf)(?: -n)? {_VALUE} ?\| ?(?:sudo -S|[^|\n]{{0,200}}--(?:password-stdin|with-token))"
)
_SIGN_IN = (
    r"(?i)(?:\b(?:(?:log|sign)[ -]?in|cred(?:ential)?s)\b[^.\n]{0,60}?\w(?: / |[:/])"
    rf"|(?:auth\w{{0,10}}=?|login)\([\"'][^\"'\n]{{1,60}}[\"'], ?){_VALUE}"
)
_WHOLE_VALUE = rf"({WITH_SIGNS}{{14,200}}+)(?=[.,;]?(?:[\s\"'`]|$))"
_ANY_NAME = rf"(?i)(?:{_PASSWORD}|secret|token|cred(?:ential)?|key|cookie)s?(?![a-z])"
_LOOSE_VALUE = r"(?<![\w!@#$%^*+/.\\-])[A-Za-z0-9][A-Za-z0-9!@#$%^*+_-]{11,}+(?![/(]|\.\w)"
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_REACH = 60  # Characters between a name and a random value that it may be about.


def placed_secrets(text: str) -> Iterator[Span]:
    # Lines are joined and only ASCII is lowered, so that each character keeps its place.
    text = text.replace(" \\\r\n", "    ").replace(" \\\n", "   ")
    lower = text.translate(_ASCII_LOWER)
    for find, signs in _FINDERS:
        for start, end in _lines_with(signs, lower):
            yield from ((start + begin, start + stop) for begin, stop in find(text[start:end]))


def _lines_with(signs: tuple[str, ...], lower: str) -> list[Span]:
    """Each line that holds one of them, with the next. Most text has none, and then no pattern is compiled."""
    found = []
    for sign in signs:
        position = lower.find(sign)
        while position >= 0:
            line_end = _end_of_line(lower, position)
            found.append((lower.rfind("\n", 0, position) + 1, _end_of_line(lower, line_end + 1)))
            position = lower.find(sign, line_end)
    return joined_spans(found)


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _in_addresses(text: str) -> Iterator[Span]:
    for pattern in (_URL_PASSWORD, _URL_TOKEN, _GO_DATABASE):
        yield from (match.span(1) for match in re.finditer(pattern, text) if not stands_in(match[1]))
    for match in re.finditer(_PGPASS_LINE, text):
        if not stands_in(match[1]) and not is_hex(match[1][:4]) and looks_chosen(match[1]):
            yield match.span(1)


def _in_headers(text: str) -> Iterator[Span]:
    for match in re.finditer(_AUTHORIZATION, text, flags=re.ASCII):
        value = match[2].rstrip(".")
        is_base64 = "basic" in match[1].lower() and not value[1:].islower()
        if not match[3] and not stands_in(value) and (is_base64 or looks_random(value)):
            yield match.start(2), match.start(2) + len(value)


def _in_assignments(text: str) -> Iterator[Span]:
    for match in re.finditer(_ASSIGNMENT, text):
        yield from _whole_with_signs(match)
        value, span = _value_of(match)
        is_secret = _is_assigned_password if match["password"] else _is_assigned_key
        if value and is_secret(value, match):
            yield span


def _whole_with_signs(name: re.Match[str]) -> Iterator[Span]:
    """A generated value after a name. Its `&` or `(` does not end it, as it would end any other."""
    if not name["password"] and _is_plain_key(name):
        return
    start = name.start("quoted") if name["quoted"] else name.end()
    value = re.compile(_WHOLE_VALUE).match(name.string, start)
    if value and looks_random_with_signs(value[1]):
        yield value.span(1)


def _is_assigned_password(value: str, match: re.Match[str]) -> bool:
    """People choose passwords, so these need not look random."""
    if looks_random(value) or looks_chosen(value):
        return True
    if re.search(r"\d", value) and " " not in value:
        return False  # Not chosen, for all its digits: the name of an algorithm, or code.
    if value.startswith("/"):
        return False  # PWD is also the working folder.
    if match["quoted"]:
        is_phrase = value.isascii() and value.islower() and "pass" not in value
        return match["quote"] != "`" and (" " not in value or is_phrase)
    is_argument = match.string.startswith((",", ")"), match.end("bare"))
    is_variable = is_code(value) or re.search("(?i)pass|pw|_", value)
    return match["sign"] == "=" and value.isascii() and not is_argument and not is_variable


def _is_assigned_key(value: str, match: re.Match[str]) -> bool:
    if looks_random(value):
        return not _is_plain_key(match) or _is_long_and_random(value)
    # JWT_SECRET=supersecret123. After a colon, or with dashes, such a value is more often a name.
    is_literal = bool(match["quoted"]) or match["sign"] == "="
    is_one_word = not re.search("[_./:-]", value) and not value.isdigit()
    return is_literal and is_one_word and not _is_plain_key(match) and looks_chosen(value)


def _is_long_and_random(value: str) -> bool:
    is_dated = bool(re.match(r"\d{4}-\d\d-", value))
    return len(value) >= 12 and looks_random(value) and not is_dated


def _is_plain_key(match: re.Match[str]) -> bool:
    """Maps, caches and keyboards have keys too, and much has a session or a signature."""
    name = match.string[max(match.start() - 8, 0) : match.start() + 6].lower()
    return not re.search("secret|token|cred|(?:api|access|auth|private|master|license).?key", name)


def _in_statements(text: str) -> Iterator[Span]:
    for match in re.finditer(_STATEMENT, text):
        yield from _whole_with_signs(match)
        value, span = _value_of(match)
        is_password = match["password"] or match["sql"]
        is_verb = not match["option"] and not match["verb"] and match[0].lower().startswith("pass ")
        if not value or is_verb:
            continue
        if not is_password:
            is_secret = _is_long_and_random(value)
        elif match["option"] or match["sql"] or match["quote"] in ("'", '"'):
            is_secret = _is_given_password(value, is_quoted=match["quote"] in ("'", '"'))
        else:
            is_secret = looks_random(value) or looks_chosen(value)
        if is_secret:
            yield span


def _in_sign_ins(text: str) -> Iterator[Span]:
    """After a user's name: "log in as admin / x", `auth=("admin", "x")`."""
    for match in re.finditer(_SIGN_IN, text):
        value, span = _value_of(match)
        if value and "/" not in value and looks_chosen(value):
            yield span


def _in_commands(text: str) -> Iterator[Span]:
    for pattern in (_COMMAND, _PIPED):
        for match in re.finditer(pattern, text):
            value, span = _value_of(match)
            is_joined = not text[span[0] - 1].isspace()  # `-pletmein`, where no prose can stand.
            if value and _is_given_password(value, is_quoted=is_joined):
                yield span


def _is_given_password(value: str, *, is_quoted: bool) -> bool:
    """A plain word counts only in quotes: "the --password option" names none."""
    if looks_random(value) or looks_chosen(value):
        return True
    return is_quoted and value.isalpha() and not value.isupper()


def _near_their_name(text: str) -> Iterator[Span]:
    """A plainly random value a few words from such a name, in whatever grammar or layout."""
    for match in re.finditer(_LOOSE_VALUE, text):
        value = match[0]
        if not looks_random(value) or stands_in(value) or not _is_unlike_an_id(value):
            continue
        before = re.split(r"[.!?]\s|\n\n", text[max(match.start() - _REACH, 0) : match.start()])[-1]
        after = re.split(r"[.!?]\s|\n", text[match.end() : match.end() + _REACH // 2])[0]
        if re.search(_ANY_NAME, before) or re.search(_ANY_NAME, after):
            yield match.span()


def _is_unlike_an_id(value: str) -> bool:
    """Commits, checksums, UUIDs and file names stand near any word."""
    if is_hex(value):
        return len(value) == 32
    return value != value.lower() and value != value.upper() and bool(re.search(r"\d", value))


def _value_of(match: re.Match[str]) -> tuple[str, Span]:
    """The value is empty where code or a placeholder stands."""
    if not match["quoted"] and not match["bare"]:
        return "", match.span()
    group = "quoted" if match["quoted"] else "bare"
    value = match[group] if match["quoted"] else match[group].rstrip(".:?")
    if len(value) < 6 or match["goes_on"] is not None or stands_in(value):
        value = ""
    return value, (match.start(group), match.start(group) + len(value))


_NAMES = ("pass", "pw", "密码", "secret", "token", "cred", "key")
_LESSER_NAMES = ("auth", "salt", "sig", "session", "sid=", "_pat=", "_pat:")
# Each finder, and the signs of which a line must hold one for it to find anything.
_FINDERS = (
    (_in_addresses, ("@", ":5432:", ":6432:", ":*:")),
    (_in_headers, ("bearer", "authorization")),
    (_in_assignments, (*_NAMES, *_LESSER_NAMES)),
    (_in_statements, (*_NAMES, "identified by", "--auth")),
    (_in_sign_ins, ("login", "log in", "sign in", "sign-in", "cred", "auth")),
    (_in_commands, (" -p", " -a ", " -w ", " -u", " --user", " --auth", "htpasswd", "echo ", "printf ")),
    (_near_their_name, (*_NAMES, "cookie")),
)
