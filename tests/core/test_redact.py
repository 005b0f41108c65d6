"""Secrets here are put together from pieces, so that scanners do not flag this file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.redact import REDACTED, redact

RANDOM = "q7Zk2" + "Lm9Xw4Rt8Bv1" + "Nc6Hs3Jd5Fg0" + "PyAe7Uo"
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
END = "-----END RSA " + "PRIVATE KEY-----"
PREFIXES = "ghp_ github_pat_ glpat- xoxb-12- sk_live_ sk- sk-proj- sk-ant-api03- AIza npm_ pypi-AgE hf_ hwt_"
TOKENS = [
    *(prefix + RANDOM for prefix in PREFIXES.split()),
    "AKIA" + RANDOM[:16].upper(),
    f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
]
PLACES = [
    ("postgres://app:{}@db/shop", "p@ss" + "1"),
    ("https://{}@example.org/a.git", RANDOM),
    ("https://hooks.slack.com/services/{}", "T1/B2/" + RANDOM),
    ("curl -H 'Authorization: Bearer {}' x", RANDOM),
    ("Authorization: Basic {}", "dXNlcjpw" + "YXNz"),
    ("Send Bearer {}.", RANDOM),
    ("password={} next", "hunter" + "2"),
    ("DB_PASSWORD={}", "correct" + "horse"),
    ("Server=a;Pwd={};Db=b", "Tr0ub" + "4dor!"),
    ('password = "{}"', "correct horse" + " battery"),
    ('{{"api_key": "{}"}}', RANDOM),
    ('{{\\"apiKey\\": \\"{}\\"}}', RANDOM),
    ('token: str = "{}"', RANDOM),
    ("aws_secret_access_key = {}", RANDOM + "/+aB"),
    ("/a?token={}&page=2", "0123abcd" * 5),
    ("token=get(password={})", "hunter" + "2"),
    ("a\\npassword={}\\nb", "hunter" + "2"),
]
HARMLESS = [
    "The password: never log it. A token: something short-lived. Use Bearer authentication.",
    "token = get_token()",
    "token = settings.oauth2.token",
    "token: CancellationTokenSource",
    "secret: Uint8Array",
    "login(password=given, token=sha256_digest)",
    "password = os.environ['DB_PASSWORD']",
    'api_key="${API_KEY}" API_KEY=$KEY_2 api_key: <your-key> token="{{ secrets.TOKEN }}"',
    'password: "Enter your password"',
    "postgres://user:password@localhost:5432/db ssh://git@example.org:22/a",
    "Authorization: Bearer $TOKEN",
    "max_tokens=40960000 token_count=12345678",
    "Fixed in " + "0123abcd" * 5,
    "ghp_[A-Za-z0-9]{36} AKIA[0-9A-Z]{16} password=\\S+ token='[a-z0-9]{32}'",
    "risk-assessmentofeverythingthatmoves sk-learn-is-a-library-for-models",
    f"A key starts with {BEGIN} and ends with {END}.",
    f"Refuse {BEGIN} in any file.",
]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
@pytest.mark.parametrize("place", ["Use {}.", "密钥{}", "a\\n{}", "KEY='{}'"])
def test_well_known_tokens_go(token, place):
    assert redact(place.format(token)) == place.format(REDACTED)


@pytest.mark.parametrize(("place", "secret"), PLACES, ids=[place for place, _ in PLACES])
def test_a_value_goes_when_its_place_says_that_it_is_secret(place, secret):
    assert redact(place.format(secret)) == place.format(REDACTED)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n    "])
@pytest.mark.parametrize("ending", [[END], []])
def test_a_private_key_goes_whole(newline, ending):
    key = newline.join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", RANDOM, RANDOM, "Ab1=", *ending])
    assert redact(f"Before\n{key}\nThe rest stays.") == f"Before\n{REDACTED}\nThe rest stays."


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_prose_code_placeholders_and_patterns_stay(text):
    assert redact(text) == text


PIECES = [*TOKENS, *HARMLESS, *(place.format(secret) for place, secret in PLACES), BEGIN, END, RANDOM]


@given(st.lists(st.sampled_from([*PIECES, "password=", "'", '"', " ", "\n"])).map("".join))
def test_redacting_twice_changes_nothing(text):
    assert redact(redact(text)) == redact(text)


@given(st.text(), st.sampled_from(TOKENS), st.text())
def test_no_surroundings_hide_a_token(before, token, after):
    assert token not in redact(f"{before} {token} {after}")
