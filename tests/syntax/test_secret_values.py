"""Masking configuration and source. In each sample, § stands for a secret, and everything else must stay."""

import random

import pytest

from rlm_lsp.syntax.formats import language_of
from rlm_lsp.syntax.secret_values.masking import MASK, dialect_of, mask_literals, mask_secrets

SAMPLES = {
    "application.yml": """\
database:
  host: db.internal
  password: § # rotated yearly
  # password: §
  url: postgres://mill:§@db.internal/mill
  jdbc: jdbc:mysql://db/mill?user=mill&password=§&ssl=true
  password_file: /run/secrets/db
  clientSecret: '§'
  api-key: &key "§"
  other_token: *key
  token: ${TOKEN:§}
  secret: ${{ secrets.DEPLOY }}
  max_tokens_per_day: 100
  primary_key: id
  inline: {user: mill, passwd: §, port: 5}
  private_key: |
    §
    §
  api_keys:
  - §
  - "§"
  passwords:
    admin: §
  auth:
    realm: mill
  passphrase:
    §
  image: auth:1.2
  headers:
    Authorization: §
environment:
  - DB_PASSWORD=§
  - "REDIS_PASS=§"
  - name: STRIPE_KEY
    value: §
  - name: SECRET_KEY
    valueFrom:
      secretKeyRef:
        name: mill
  - name: PORT
    value: "80"
  - value: §
    name: JWT_SECRET
command: ["serve", "--password", "§", "--token=§"]
run: redis-server --requirepass § --port 1
permissions:
  id-token: write
properties:
  password:
    type: string
---
kind: Secret
data:
  user: §
  tls.crt: |
    §
type: Opaque
""",
    "appsettings.json": """\
{"Db": "Server=db;User Id=sa;Password=§;Encrypt=true", "apiKey": "§", "tokens": ["§", "§"],
 "js-tokens": "^4.0.0", "password":
   "§",
 "env": [{"name": "DB_PASSWORD", "value": "§"}, {"name": "PORT", "value": "80"}],
 "nested": "{\\"secret\\": \\"§\\"}", "requirePassword": true}
""",
    "config.toml": '[db]\npassword = "§"\nsecret = """\n§\n"""\nport = 5432\ndsn = "root:§@tcp(db)/mill"\n',
    "app.properties": "spring.datasource.password=§\nmail.password §\nkey.secret : §\\\n  §\npassword.min.length=8\n",
    "setup.cfg": "[db]\nPASSWORD = §\n  §\nuser = mill\n",
    "beans.xml": """\
<db password="§" user="mill"/>
<password>§</password>
<property name="password" value="§"/>
<property name="user" value="mill"/>
<entry key="api.token">§</entry>
<property>
  <name>fs.secret.key</name>
  <value>§</value>
</property>
<secret><![CDATA[§]]></secret>
""",
    "main.tf": 'variable "db_password" {\n  default = "§"\n}\nresource "a" "b" {\n  password = var.db_password\n}\n',
    "Dockerfile": "FROM alpine\nENV DB_PASSWORD=§\nENV API_TOKEN §\nENV A=1 SECRET=§ B=2\nARG TOKEN\nRUN ls $PWD:/a\n",
    "Makefile": "DB_PASSWORD ?= §\nnew-secret: build\n\topenssl rand 9\n",
    ".env.example": "export SECRET_KEY='§'\nCACHE=redis://:§@cache\nDEBUG=1\n",
    "locales/fr.json": '{"password": "Mot de passe"}',
    "yarn.lock": 'js-tokens: x\n  resolved "https://ci:§@example.com/a" "https://example.com:443/@scope/a"\n',
}


def masked(path, text):
    return mask_secrets(text, dialect_of(path, language_of(path)))


@pytest.mark.parametrize("secret", ["plum-tree-4471", "Zq9+x_Ü=="])
@pytest.mark.parametrize("path", SAMPLES)
def test_secrets_go_and_the_rest_stays(path, secret):
    assert masked(path, SAMPLES[path].replace("§", secret)) == SAMPLES[path].replace("§", MASK)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.json", '{"password": 123456, "a": 1}', '{"password": "(masked)", "a": 1}'),
        ("a.json", r'{"password": "a\"b, c", "a": 1}', '{"password": "(masked)", "a": 1}'),
        ("a.yaml", "password: two words, $ and 'more'", "password: (masked)"),
        ("a.yaml", "url: amqp://u:p@ss/w@host/a", "url: amqp://u:(masked)@host/a"),
        ("a.ini", 'password="ab"cd #ef', "password=(masked)"),
    ],
)
def test_awkward_values(path, text, expected):
    assert masked(path, text) == expected


@pytest.mark.parametrize("path", ["settings.py", "README.md", "login.pl", "login.html"])
def test_only_configuration_is_masked_as_it_is_read(path):
    assert dialect_of(path, language_of(path)) is None


@pytest.mark.parametrize("dialect", ["yaml", "quoted", "lines", "source"])
def test_any_text_keeps_its_lines(dialect):
    chance = random.Random(1)
    pieces = ["password", "name", "value", *"\n\n  :=\"'[]{}<>|-#\\x", "://", "@", "${", "é", "\ud800"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=30))
        assert mask_secrets(text, dialect).count("\n") == text.count("\n")


ORDINARY_SETTINGS = {
    "app.yaml": """\
max_tokens: 4096
auth: oidc
proxy_auth: oauth2
token_budget: 120000
password_rounds: 12
eos_token: <|endoftext|>
pad_token: "[PAD]"
sort_by_key: createdAt
signature_key: ed25519
private_key: ./certs/site.pem
credentials: same-origin
api_key: your-api-key-here
auth_key: https://example.com/keys
secrets:
  - db_password
""",
    "package.json": '{"test:auth": "jest auth", "reset-password": "node reset.js", "password": "Enter a password"}',
    "pyproject.toml": 'secrets = ["hvac>=1", "keyring"]\nauth = ["pyjwt[crypto]>=2"]\n',
}
SOURCE = """\
SECRET_KEY = "§"
API_TOKEN: Final[str] = b'§'
DB_PASSWORD = (
    "§"
)
def connect(user="mill", password="§"): ...
KEY = os.environ.get("SECRET_KEY", "§")
DATABASES = {"USER": "mill", "PASSWORD": "§", "URL": "postgres://mill:§@db/mill"}
const secret = process.env.JWT_SECRET || `§`;
const options = { apiKey: '§', headers: { Authorization: "§" } };
const STRIPE_KEY: &'static str = "§";
var githubToken string = "§"
password := "§"
#define WIFI_PASSWORD "§"
source.setPassword("§");
'password' => '§',
if password == "§":
connection = "Server=db;Password=§;Encrypt=true"
export DB_PASSWORD=§
"""
ORDINARY_SOURCE = """\
PASSWORD = "password"
API_KEY_HEADER = "X-Key-1234"
API_KEY = "x-api-key"
password = "DB_PASSWORD"
token = "IDENTIFIER"
max_tokens = "4096"
auth = "oidc"
if (event.key === "ArrowUp") {}
password = request.form["password"]
fields = ["password", "email"]
errors = {"password": "Your password is too short"}
query = "password=" + password + "&user=" + user
headers = {"Authorization": f"Bearer {token}"}
url = f"postgres://{user}:{password}@db/mill"
login(password=password, token=next_token())
export TOKEN=$(cat token)
"""


@pytest.mark.parametrize("path", ORDINARY_SETTINGS)
def test_an_ordinary_value_under_a_secrets_key_stays(path):
    assert masked(path, ORDINARY_SETTINGS[path]) == ORDINARY_SETTINGS[path]


def test_a_long_rule_before_a_secrets_key_is_read_at_once():
    text = f"# {'-' * 80} x password\n"
    assert mask_secrets(text, "lines") == text


def test_a_plain_word_is_a_secret_where_the_key_leaves_no_doubt():
    text = "password: §\napi_token: §\nsecrets:\n  db: §\ntokens:\n  password: §\n"
    assert masked("a.yaml", text.replace("§", "plum")) == text.replace("§", MASK)


@pytest.mark.parametrize("secret", ["plum-tree-4471", "Zq9+x_Ü=="])
def test_secret_literals_go_and_the_rest_of_the_source_stays(secret):
    assert mask_literals(SOURCE.replace("§", secret) + ORDINARY_SOURCE) == SOURCE.replace("§", MASK) + ORDINARY_SOURCE


@pytest.mark.parametrize("prefix", ["sk-ant-", "ghp_", "xoxb-", "npm_"])
def test_a_services_token_is_masked_under_any_name(prefix):
    token = prefix + "a1B2" * 9
    assert masked("a.yaml", f"upstream: {token}") == f"upstream: {MASK}"
    assert mask_literals(f'connect("{token}", "{token[:24]}…') == f'connect("{MASK}", "{MASK}…'


def test_a_private_key_is_masked():
    text = 'PEM = """-----BEGIN PRIVATE KEY-----\n§\n§\n-----END PRIVATE KEY-----"""'
    assert mask_literals(text.replace("§", "a1B2" * 16)) == text.replace("§", MASK)
