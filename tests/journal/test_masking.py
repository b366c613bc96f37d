"""Every key here is invented, and is put together so that scanners do not take it for real."""

import pytest

from brain.journal.masking import MASK, Masker

RANDOM = "q7Zk" * 10


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("key {} here", "AKIA" + "A1" * 8),
        ("git clone with {}.", "ghp_" + RANDOM),
        ("{}", "sk-ant-api03-" + RANDOM),
        ("use ({})", "brain_" + RANDOM + "a-b"),
        ("jwt {} end", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA", f"{RANDOM}\n{RANDOM}=="),
        ("-----BEGIN PRIVATE" + " KEY-----\n{}\nand so on", RANDOM),
        ("psql postgres://app:{}@db:5432/app", "p@ss!"),
        ("redis://:{}@cache", "swordfish"),
        ("curl -H 'Authorization: Bearer {}' host", "abcdef"),
        ('-H "X-Api-Key: {}"', "a1b2c3d4"),
        ("curl -s -u bob:{} host", "swordfish"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("sshpass -p '{}' ssh host", "two words"),
        ("tool --password {} --verbose", "swordfish"),
        ("tool --api-key={}", "swordfish"),
        ("export DB_PASSWORD={}", "swordfish"),
        ("PGPASSWORD={} psql", "pa$$w0rd(1"),
        ("STRIPE_KEY={}", "abc"),
        ("aws_secret_access_key = {}", "wJal/K7MD+bPx1"),
        ('{{"password": "{}", "user": "bob"}}', 'a \\" b'),
        ("  password: {}\n  user: bob", "swordfish"),
        ("client_secret: '{}'", "swordfish"),
        ("https://host/?token={}&page=2", "abc123def"),
        ("Server=db;Password={};User Id=bob", "hunter2"),
        ("My password is {}, do not share it.", "hunter2"),
        ("The password for the staging db is {}.", "Tr0ub4dor&3"),
        ("het wachtwoord is {}", "Welkom01!"),
        ("DB_PASSWORD={}", "ab3(Kq9;zLm2#xT"),
        ("password: {}", "Summer.Rain"),
        ("**Password:** {}", "hunter2"),
        ('{{\\"password\\":\\"{}\\"}}', "hunter2"),
        ("- name: DB_PASSWORD\n  value: {}", "swordfish"),
        ("password: |\n  {}", "hunter2"),
        ("<password>{}</password>", "swordfish"),
        ("ENV DB_PASSWORD {}", "swordfish"),
        ("define('DB_PASSWORD', '{}');", "swordfish"),
        ("aws configure set aws_secret_access_key {}", "swordfish"),
        ("machine example.com login me password {}", "swordfish"),
        ("I changed the password to {}", "hunter2"),
        ("postgres://app:{}@db/x", "p@ss/w0rd"),
        ("get(url, auth=('admin', '{}'))", "swordfish"),
        ("ALTER USER bob PASSWORD '{}';", "swordfish"),
    ],
)
def test_a_secret_is_masked_once_and_the_rest_stays(text, secret):
    mask = Masker()
    assert mask(mask(text.format(secret))) == text.format(MASK)
    assert mask.count == 1


@pytest.mark.parametrize(
    "text",
    [
        "The password is wrong, and the token is expired.",
        "def login(password: str, token: Token | None = None):",
        "password = os.environ['DB_PASSWORD']\ntoken = request.token",
        "login(password=password, token=access_token)",
        "export API_KEY=$API_KEY PASSWORD=${PASSWORD} TOKEN=<yours>",
        "max_tokens=4096, if token == 'abcdefgh':",
        "mkdir -p build && ssh -p 2222 host && docker run -p 80:80 -u 1:1 app",
        "docker login --password-stdin; psql --no-password shop",
        "commit 5f8eedb1c0ffee5f8eedb1c0ffee5f8eedb1c0ff in https://host:8000/a@b",
        '{"jsonwebtoken": "^9.0.2", "password": "Enter your password", credentials: "include"}',
        "Client(api_key=api_key_v2) sends the token to localhost, and the password to it.",
        "pip install sk-learn-compatible-tools; PWD=/srv/app; 12 tests pass: 100%",
    ],
)
def test_talk_about_secrets_stays(text):
    assert Masker()(text) == text
