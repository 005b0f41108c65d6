"""Secrets here are put together from pieces, so that scanners do not flag this file."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.secrets.redact import REDACTED, redact

RANDOM = "q7Zk2" + "Lm9Xw4Rt8Bv1" + "Nc6Hs3Jd5Fg0" + "PyAe7Uo"
SHORT = "Zq81" + "xLm0Vt72Kd"
HEX = "9f8e7d6c" + "01b2a3f4" + "5e6d7c8b" + "9a0f1e2d"
CHOSEN = "Summer" + "2024!x"
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
END = "-----END RSA " + "PRIVATE KEY-----"
PREFIXES = "ghp_ github_pat_ glpat- xoxb-12- sk_live_ sk- sk-proj- sk-ant-api03- AIza npm_ pypi-AgE hf_ hwt_"
TOKENS = [
    *(prefix + RANDOM for prefix in PREFIXES.split()),
    "AKIA" + RANDOM[:16].upper(),
    f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
    f"SG.{RANDOM[:22]}.{RANDOM}{RANDOM[:7]}",
    f"dapi{HEX}",
    f"shpat_{HEX}",
    f"PMAK-{HEX[:24]}-{HEX}ab",
    f"sbp_{HEX}01ab23cd",
    f"novendor_{RANDOM}",
    RANDOM,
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
    ("seed with mysql -u root -p{} shop", CHOSEN),
    ("mysqldump -h db -u root -p'{}' shop", "letme" + "in"),
    ("sshpass -p {} ssh host", CHOSEN),
    ("docker login -u ci -p {} registry.example.org", SHORT),
    ("redis-cli -h cache -a {} ping", CHOSEN),
    ("sqlcmd -S db -U sa -P '{}'", CHOSEN),
    ("curl -u deploy:{} https://example.org", CHOSEN),
    ("htpasswd -b users ines {}", CHOSEN),
    ("echo {} | sudo -S make install", CHOSEN),
    ("tool --password {} --verbose", CHOSEN),
    ("tool --db-password={} --verbose", CHOSEN),
    ("tool --api-key {} --verbose", HEX),
    ("openssl pkcs12 -passin pass:{}", CHOSEN),
    ("aws configure set aws_secret_access_key {}", RANDOM),
    ("STRIPE_KEY={}", HEX),
    ("export JWT_SECRET={}", "supersecret" + "123"),
    ("SECRET_KEY_BASE={}", HEX * 2),
    ("PGPASSWORD={} psql", CHOSEN),
    ("https://example.org/maps?key={}&zoom=2", HEX),
    ("https://example.org/a?sv=2&sig={}", "Zq81xLm0%2BVt72Kd" + "9Xw4Rt8%3D"),
    ("https://discord.com/api/webhooks/123/{}", RANDOM),
    ("X-Api-Key: {}", "123e4567-e89b-12d3-" + "a456-426614174000"),
    ("Cookie: sessionid={}; theme=dark", HEX),
    ("app:{}@tcp(db:3306)/shop", CHOSEN),
    ("db:5432:shop:app:{}", CHOSEN),
    ("machine example.org login ci password {}", CHOSEN),
    ("CREATE USER app IDENTIFIED BY '{}';", "letme" + "in"),
    ("ALTER ROLE app WITH PASSWORD '{}';", CHOSEN),
    ("<password>{}</password>", CHOSEN),
    ("- name: DB_PASSWORD\n  value: {}", SHORT),
    ("**Password:** {}", CHOSEN),
    ("| password | {} |", CHOSEN),
    ('user.set_password("{}")', CHOSEN),
    ('get(url, auth=("ci", "{}"))', CHOSEN),
    ("the password is {}.", "hunter" + "2"),
    ("The password for the staging database is `{}`, so use that.", CHOSEN),
    ("The API key for staging is {}", HEX + "01ab23cd"),
    ("Log in as admin / {} on staging.", CHOSEN),
    ("Use {} as the token.", SHORT),
    ("Das Passwort lautet jetzt {}", SHORT),
    ("密码：{}，请保密", CHOSEN),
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
    "Hash each password: argon2id, never md5. The password is SHA-256 hashed. password: pbkdf2_sha256",
    "password: 12+chars. The password is required. Pass the --password option, never -p.",
    "token: oauth2-bearer secret: my-app-secret-v2 key: ubuntu-22.04-node18 key=user_1234",
    "mysql -u root -p shop; mkdir -p build2024; docker run -p 8080:8080 -u 1000:1000 app; ssh -p 222222 a",
    "The token refresh was fixed in " + "0123abcd" * 5,
    "Use the idempotency key from the request, such as 123e4567-e89b-12d3-a456-426614174000.",
    f"https://docs.example.org/document/d/{RANDOM}/edit",
    f"integrity sha512-{RANDOM}{RANDOM}== and ssh-ed25519 {RANDOM}{RANDOM}",
    f"The price is price_{RANDOM[:24]}.",
    "TestHandleOAuth2CallbackWithExpiredTokenV2 x86_64-unknown-linux-gnu 20240101120000_add_api_key_to_users",
    "Tests pass: 1200 of 1200. Login lives in auth/login2fa.py.",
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


@pytest.mark.parametrize("place", ["DB_PASSWORD={}", "SECRET_KEY = '{}'", "the password is {}, I think"])
def test_generated_values_with_signs_go_whole(place):
    chance = random.Random(2)
    alphabet = string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"
    values = ["".join(chance.choices(alphabet, k=50)) for _ in range(200)]
    left = [value for value in values if redact(place.format(value)) != place.format(REDACTED)]
    assert len(left) <= 10


@pytest.mark.parametrize(
    "place",
    [
        "mysql \\\n  -u root \\\n  -p{} shop",
        "curl \\\r\n  -u admin:{} host",
        'smtp.login("bob@example.com", "{}")',
        "keytool -list -storepass {}",
        "https://example.com/?token={}&page=2&v=3",
    ],
)
def test_only_the_secret_goes_from_a_longer_command(place):
    assert redact(place.format(SHORT)) == place.format(REDACTED)


@pytest.mark.parametrize(
    "text", ["key=(x1*31+y1)%(2**32)", "PASSWORD=$DB_PW_V2_EU1_RO", "password=%(db1_pw_v2_eu)s", "token=(a)"]
)
def test_code_with_signs_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, "0123456789abcdef"])
@pytest.mark.parametrize("place", ["SERVICE_KEY={}", "the token is {}", "run --secret {}"])
def test_generated_values_go_whatever_chance_makes_of_them(alphabet, place):
    chance = random.Random(1)
    values = ["".join(chance.choices(alphabet, k=32)) for _ in range(300)]
    left = [value for value in values if value in redact(place.format(value))]
    assert len(left) <= 3  # Now and then chance spells words.
