"""rlm_grep, through one MCP server."""

import random
import re

import pytest
import regex

from rlm_lsp.tools.grep.pattern import pattern_of
from tests.support.product import write_files

READER = """\
class Reader:
    def feed(self, data):
        self.seen += len(data)
        if self.seen > self.max_size:
            raise OverflowError(f"{e} at items[0]")
"""
FILES = {
    "reader.py": READER,
    "settings.yaml": "limits:\n  MAXSIZE: 10\n",
    "noise.txt": "a" * 64 + "!\n",
    "Procfile": "web: serve --max-workers 3\n",
    ".github/CODEOWNERS": "* @barn/owls\n",
    "yarn.lock": "padder@1:\n" + "  filler 1\n" * 500 + "  integrity sha-quince\n",
    "locale/fr/app.po": 'msgid "Quince"\nmsgstr "Coing"\n',
    "app.min.js": "var a=1;" * 2000 + "quince();" + "var b=2;" * 2000,
    "fruit.py": "quince = 1\n",
    "big.csv": "1,filler\n" * 700_000 + "2,medlar\n",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rquince",
    "windows.py": b"\xef\xbb\xbfdamson = 1\r\nplum = damson\r\n",
    "wide.txt": "first\ndamson\n".encode("utf-16"),
    "app/[id]/page.js": "export const sloe = 1\n",
    "app/other.ts": "export const sloe = 2\n",
    **{f"src/m{n}.py": f"def job{n}():\n    return harvest({n}, 'a long enough argument')\n" for n in range(60)},
    **{f"tests/test_{n}.py": f"def test_it():\n    harvest({n})\n" for n in range(9)},
}


@pytest.fixture(scope="module")
def agent(shared_product):
    root = shared_product.project(FILES)
    shared_product.text(root, "index")
    with shared_product.agent(root) as agent:
        yield agent


def test_each_hit_is_under_its_definition(agent):
    assert agent.call("rlm_grep", pattern="max_?size|MAXSIZE").split("\n") == [
        *("reader.py", "  Reader.feed L2-5", "    4: if self.seen > self.max_size:"),
        *("settings.yaml", "  limits.MAXSIZE L2: MAXSIZE: 10"),
    ]


def test_context(agent):
    assert agent.call("rlm_grep", pattern="if self", context=1).split("\n")[2:] == [
        "    3- self.seen += len(data)",
        "    4: if self.seen > self.max_size:",
        '    5-     raise OverflowError(f"{e} at items[0]")',
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("maxsize", "2: MAXSIZE"),
        ("Maxsize", "No match"),
        ("(?i)Maxsize", "2: MAXSIZE"),
        ("(?x) max_ size # A comment", "4: if self"),
        pytest.param("(?i)" * 400 + "|".join(["medlar"] * 400), "2,medlar", id="many flags"),
        ("feed(", "searched as plain text"),
        ("items[0]", "hold it as plain text"),
        ('"{e}', "5: raise"),
        (r"(?<=self\.)seen \+", "3: self.seen"),
        (r"\p{Lu}verflow[[:alpha:]]+", "5: raise"),
        (r"data\):\s+self", "No match"),
        (r"feed\|seen", "read as a|b"),
        ("barn/owls", ".github/CODEOWNERS"),
        ("max-workers", "Procfile"),
        ("medlar", "700001: 2,medlar"),
        ("^damson = 1$", "1: damson = 1"),
        ("^damson$", "wide.txt\n  2: damson"),
    ],
)
def test_patterns(agent, pattern, expected):
    assert expected in agent.call("rlm_grep", pattern=pattern)


def test_assets_come_last_and_long_lines_are_cut_around_the_hit(agent):
    lines = agent.call("rlm_grep", pattern="quince").split("\n")
    assert [line for line in lines if line[0] != " "] == ["fruit.py", "app.min.js", "locale/fr/app.po", "yarn.lock"]
    assert re.fullmatch(r"  1: ….{20,80}quince.{20,120}…", lines[3])


def test_no_pattern_stalls_the_server(agent):
    assert agent.call("rlm_grep", pattern="(a+)+$", path="noise.txt") == "No match in 1 file."
    assert "noise.txt (the pattern is too slow" in agent.call("rlm_grep", pattern=r"(?=a)(a|aa)+\1$", path="noise.txt")
    assert "limit" in agent.error("rlm_grep", pattern="((a{999}){999}){999}")


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("*.ts", ["app/other.ts"]),
        ("app/**/*.{js,ts}", ["app/[id]/page.js", "app/other.ts"]),
        ("app/[id]", ["app/[id]/page.js"]),
        ("app/[id]/*.js", ["app/[id]/page.js"]),
        ("!*.js", ["app/other.ts"]),
        (r"app/\[id\]/*", ["app/[id]/page.js"]),
        ("**other**", ["app/other.ts"]),
        ("./app/*", ["app/other.ts"]),
        (r"app\*.ts", ["app/other.ts"]),
    ],
)
def test_globs(agent, path, files):
    assert re.findall(r"(?m)^\S+", agent.call("rlm_grep", pattern="sloe", path=path)) == files


def test_a_glob_that_names_only_folders_stands_for_their_files(agent):
    text = agent.call("rlm_grep", pattern="sloe", path="**/app")
    assert "app/other.ts" in text and text.endswith("so it was read as **/app/**")
    assert "bad bracket, brace" in agent.error("rlm_grep", pattern="sloe", path="*.{js")


def test_a_reply_over_budget_names_every_definition_and_pages_through_every_line(agent):
    text = first = agent.call("rlm_grep", pattern=r"harvest\(")
    assert len(first) <= 3000
    assert all(f"job{number} " in first for number in range(60))
    assert first.endswith('9 more in tests: path="tests"')
    seen = re.findall(r"return harvest\((\d+)", text)
    while more := re.search(r"offset=(\d+)", text):
        text = agent.call("rlm_grep", pattern=r"harvest\(", offset=int(more[1]))
        seen += re.findall(r"return harvest\((\d+)", text)
    assert sorted(map(int, seen)) == list(range(60))


@pytest.mark.parametrize("budget", [200, 400, 900])
def test_a_small_budget_still_says_how_to_go_on(shared_product, agent, budget):
    data = shared_product.data(agent.root, "grep", "harvest", RLM_MAX_RESPONSE=str(budget))
    assert len(data["text"]) <= budget
    assert re.search(rf"offset.{data['nextOffset']}\b", data["text"])
    assert data["total"] == len(data["matches"]) == 69
    assert data["matches"][0] == {
        "path": "src/m0.py",
        "line": 2,
        "code": "return harvest(0, 'a long enough argument')",
        "enclosing": "job0",
    }


def test_it_is_fresh(agent):
    for word in ("greengage", "mirabelle"):
        write_files(agent.root, {"notes.unknown": f"{word}\n"})
        assert agent.call("rlm_grep", pattern="greengage|mirabelle") == f"notes.unknown\n  1: {word}"


def test_the_index_never_rules_out_a_line_that_matches():
    chance = random.Random(1)
    pieces = [*"ab_ -.|()?*+^$", "aba", "bab", r"\b", r"\w", "[ab]", "{2}", "(?:", "é"]
    lines = ["".join(chance.choices(["aba", "bab", *"ab_ -é"], k=6)) for _ in range(150)]
    narrowed = 0
    for _ in range(3000):
        pattern = pattern_of("".join(chance.choices(pieces, k=6)))
        for line in filter(regex.compile(pattern.expression, regex.V1).search, lines) if pattern.fragments else ():
            words = [f" {word} " for word in re.findall(r"\w+", line)]
            assert any(all(it in "".join(words) for it in fragments) for fragments in pattern.fragments), pattern
            narrowed += 1
    assert narrowed > 100
