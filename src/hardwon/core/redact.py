"""Taking secrets out of text before it is stored or sent. The hook imports this.

Each pattern is compiled only when the text holds one of its literals. Secrets with no known shape and no
telling name are not found.
"""

from __future__ import annotations

import re

REDACTED = "[REDACTED]"

# The literals of which a token holds one, in lower case, and its shape.
_TOKENS = (
    (("akia", "asia", "abia", "acca"), r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{20,}"),
    (("github_pat_",), r"github_pat_\w{22,}"),
    (("glpat-", "glptt-", "glrt-", "gldt-"), r"gl(?:pat|ptt|rt|dt)-[\w-]{20,}(?:\.\w+)*"),
    (("xox", "xapp-"), r"(?:xox[abceoprs]|xapp)-\d[\w-]{8,}"),
    (("hooks.slack.com",), r"(?<=hooks\.slack\.com/services/)[\w/]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    (("sk-",), r"sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    (("aiza", "ya29.", "gocspx-"), r"(?:AIza[\w-]{30,}|(?:ya29\.|GOCSPX-)[\w-]{20,})"),
    (("npm_", "hf_", "gsk_", "xai-"), r"(?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}"),
    (("hwt_",), r"hwt_[\w-]{30,}"),  # A team server's tokens and sign-in links.
    (("pypi-ag",), r"pypi-Ag[\w-]{30,}"),
    (("dop_v1_", "shpat_", "dckr_pat_", "hvs."), r"(?:dop_v1_|shpat_|dckr_pat_|hvs\.)[\w-]{24,}"),
    (("sg.",), r"SG\.[\w-]{16,}+\.[\w-]{16,}"),
    (("age-secret-key-",), r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    (("eyj",), r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
)
_WORD_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"

_KEY_FENCE = r"-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_LINE_BREAK = r"(?:\n|\\+n)"
# A key that was cut short ends where the base64 does, however its lines were quoted or indented.
_PRIVATE_KEY = (
    _KEY_FENCE.format("BEGIN")
    + r"(?:(?P<body>(?:[^-]++|-(?!----))*+)"
    + _KEY_FENCE.format("END")
    + r"|(?:(?:[\s\"'>#,]|\\+[nr]|\+ )*+(?:[A-Za-z0-9+/=]{16,}+|"
    + r"(?:Proc-Type|DEK-Info|Version): [\w ,.-]++))++"
    + rf"(?:\r?{_LINE_BREAK}[ \t]*+[A-Za-z0-9+/=]++(?=[\r\n\\\"']|\Z))?)"
)
_URL_PASSWORD = r"(://[^\s/:@]*+:)([^\s/\"'`]+)(?=@[\w\[])"
_URL_TOKEN = r"(https?://)([A-Za-z0-9_-]{24,}+)(?=@\w)"
_AUTHORIZATION = (
    r"(?i)(authorization[\"']?\]?[ \t]*+[:=][ \t]*+[\"']?(?:(?:basic|bearer|token)[ \t]++)?|\bbearer[ \t]++)"
    r"([\w.~+/-]{8,}+=*+)([(\[])?"
)
_NAME_LITERALS = ("pass", "pwd", "secret", "token", "key", "credential")
_ASSIGNMENT = (
    r"(?i)(?:(?P<password>pass(?:word|wd|phrase)|(?<=_)pass|pwd)|secret|token|credentials?"
    r"|(?:api|access|account|auth|client|encryption|license|master|private|secret|signing)[_-]?key)"
    r"(?P<sign>\\?[\"']?\]?[ \t]*+(?::[ ]?\w++[ ]=[ ]|:=|=>|:(?!:)|=(?!=))[ \t]*+)"
    r"(?:\\?(?P<quote>[\"'`])(?P<quoted>(?:(?!\\?(?P=quote)).)++)\\?(?P=quote)"
    r"|(?P<bare>[^\s\"'`,;&()\[\]{}<>\\]++)(?P<goes_on>(?=[(\[{<]|\\[^nr\"]))?)?"
)
_PLACEHOLDER = (
    r"(?i)redacted|your|placeholder|change[_-]?me|xxxx|\*\*\*|\.\.\.|…|\$[{(]|\{[\w{]|%[(s]|^<|^%\w+%$"
    r"|^(?-i:\$[A-Z_][A-Z0-9_]*|\$[a-z_:]+|[A-Z]+(?:_[A-Z]+\d?)+)$"
    r"|^(?:(?:my|the|a|some|test|fake|dummy|example|new|old|api|access)[_-]?)*"
    r"(?:pass(?:word)?|pwd?|secret|token|key|string|true|false|none|null|required|optional)$"
)
_CODE = (
    r"[A-Za-z_]\w{0,30}(?:[?!]?\.[A-Za-z_]\w{0,30})+!?"  # settings.db2.password
    r"|_?[a-z]+\d{0,3}(?:_[a-z]+\d{0,3})+"  # sha256_digest
    r"|(?:~|\.{0,2})(?:/[a-z_.-]+\d{0,3}(?:\.[a-z]+)?)+"  # /run/secrets/db1
)
_REGEX_SIGNS = r"\\[dsSwWb]|\[\^|-[zZ9]\]|\.[*+]|\(\?"
_SHAPES = [(literal, shape) for literals, shape in _TOKENS for literal in literals]


def redact(text: str) -> str:
    lower = text.lower()
    if "private key" in lower:
        text = re.sub(_PRIVATE_KEY, _private_key, text)
    for shape in dict.fromkeys([shape for literal, shape in _SHAPES if literal in lower]):
        text = re.sub(_WORD_START + shape, REDACTED, text, flags=re.ASCII)
    if "://" in text and "@" in text:
        text = re.sub(_URL_PASSWORD, _url_credential, re.sub(_URL_TOKEN, _url_credential, text))
    if "bearer" in lower or "authorization" in lower:
        text = re.sub(_AUTHORIZATION, _authorization, text, flags=re.ASCII)
    if ("=" in text or ":" in text) and any(literal in lower for literal in _NAME_LITERALS):
        text = re.sub(_ASSIGNMENT, _assignment, text)
    return text


def _private_key(match: re.Match[str]) -> str:
    body = match["body"]
    is_prose = body is not None and not re.search(rf"\A\s*?{_LINE_BREAK}|[A-Za-z0-9+/]{{16}}", body)
    return match[0] if is_prose else REDACTED


def _url_credential(match: re.Match[str]) -> str:
    return match[0] if _stands_in(match[2]) else match[1] + REDACTED


def _authorization(match: re.Match[str]) -> str:
    value = match[2].rstrip(".")
    is_base64 = "basic" in match[1].lower() and not value[1:].islower()
    if match[3] or _stands_in(value) or not (is_base64 or _looks_random(value)):
        return match[0]
    return match[1] + REDACTED + match[2][len(value) :]


def _assignment(match: re.Match[str]) -> str:
    group = "quoted" if match["quoted"] else "bare"
    value = match[group] or ""
    if group == "bare":
        value = value.rstrip(".:")
    if len(value) < 6 or match["goes_on"] is not None or _stands_in(value):
        return match[0]
    if not (_looks_like_password(value, match) if match["password"] else _looks_random(value)):
        return match[0]
    start = match.start(group) - match.start()
    return match[0][:start] + REDACTED + match[0][start + len(value) :]


def _stands_in(value: str) -> bool:
    """A placeholder, a variable or a pattern, where a secret would be."""
    head = value[:200]
    return bool(re.search(_PLACEHOLDER, head) or re.search(_REGEX_SIGNS, head))


def _is_code(value: str) -> bool:
    return len(value) < 100 and bool(re.fullmatch(_CODE, value))


def _looks_random(value: str) -> bool:
    if len(value) < 8 or not value.isascii() or " " in value or "://" in value or _is_code(value):
        return False
    if re.search(r"\d", value):
        # Not a number, nor a type such as Uint8Array.
        return not re.fullmatch(r"[\d.:_-]{1,15}|(?:[A-Z][a-z]{2,}+\d{0,3}+)++", value)
    # camelCase changes to a capital once a word; chance does so far more often.
    return len(value) >= 16 and len(re.findall(r"[a-z][A-Z]", value)) * 6 > len(value)


def _looks_like_password(value: str, match: re.Match[str]) -> bool:
    """People choose passwords, so these need not look random."""
    if match["quoted"]:
        return " " not in value or (value.isascii() and value.islower() and "pass" not in value)
    if _is_code(value) or not value.isascii():
        return False
    if re.search(r"\d|\w[!@#$%^*]\w", value):
        return True
    is_argument = match.string.startswith((",", ")"), match.end())
    return match["sign"] == "=" and not is_argument and not re.search("(?i)pass|pw|_", value)
