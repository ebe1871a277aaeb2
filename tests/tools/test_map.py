import re

import pytest

from tests.support.product import write_files

SHOP = '''\
TAX = 0.2


class Cart:
    """Holds items. Totals come later."""

    def add(self, item, count=1):
        """Put an item in."""
        return item

    @property
    def total(self):
        return 0
'''


def many_methods(classes, methods):
    body = '    def method_{0}(self, first_argument, second_argument):\n        """Does thing number {0}."""\n'
    return "".join(f"class Thing{c}:\n" + "".join(map(body.format, range(methods))) for c in range(classes))


@pytest.fixture(scope="module")
def agent(shared_product):
    with shared_product.agent(shared_product.project({"shop.py": SHOP})) as agent:
        yield agent


def map_of(agent, name, content, **arguments):
    write_files(agent.root, {name: content})
    return agent.call("rlm_map", path=name, **arguments)


def test_a_line_for_each_symbol(agent):
    assert agent.call("rlm_map", path="shop.py").split("\n") == [
        "shop.py (13 lines)",
        "TAX = 0.2 # L1",
        "class Cart # L4-13 # Holds items.",
        "  def add(self, item, count=1) # L7-9 # Put an item in.",
        "  def total(self) # L11-13",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crlf.py", SHOP.replace("\n", "\r\n").encode()),
        ("bom.py", SHOP.encode("utf-8-sig")),
        ("wide.py", SHOP.encode("utf-16")),
        ("UPPER.PY", SHOP.encode()),
        ("my folder/é f.py", SHOP.encode()),
    ],
)
def test_however_a_file_is_saved(agent, name, content):
    assert map_of(agent, name, content) == agent.call("rlm_map", path="shop.py").replace("shop.py", name)


@pytest.mark.parametrize("spelling", ["./sub/x.py", "sub\\x.py", "{root}/sub/x.py", "sub/../sub/x.py"])
def test_spellings_of_a_path(agent, spelling):
    expected = map_of(agent, "sub/x.py", SHOP)
    assert agent.call("rlm_map", path=spelling.format(root=agent.root)) == expected


@pytest.mark.parametrize(
    ("methods", "note", "row"),
    [
        (25, "docs left out", "  def method_0(self, first_argument, second_argument) # L2-3"),
        (50, "docs and parameters left out", "  def method_0(…) # L2-3"),
        (75, "names only", "  method_0 # L2-3"),
    ],
)
def test_detail_goes_before_symbols(agent, methods, note, row):
    text = map_of(agent, "big.py", many_methods(4, methods))
    header, *rows = text.split("\n")
    assert header.endswith(f"; {note})")
    assert row in rows
    assert len(rows) == 4 * (methods + 1)
    assert len(text) <= 8000


def test_members_collapse_to_counts(agent):
    text = map_of(agent, "bigger.py", many_methods(10, 100))
    collapsed = re.findall(r"^Thing\d # L\d+-\d+ \(\+100\)$", text, re.MULTILINE)
    assert 0 < len(collapsed) < 10
    assert text.count("method_") == 100 * (10 - len(collapsed))
    assert len(text) <= 8000


def test_pages_hold_every_symbol_once(agent):
    write_files(agent.root, {"flat.py": "".join(f"def function_{n}(): ...\n" for n in range(1000))})
    names, offset = [], 0
    while offset is not None:
        text = agent.call("rlm_map", path="flat.py", offset=offset)
        assert len(text) <= 8000
        names += re.findall(r"function_\d+", text)
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)", text)) else None
    assert names == [f"function_{n}" for n in range(1000)]


def test_other_text_gets_a_preview(agent):
    text = map_of(agent, "data.csv", "".join(f"row {n}\n" for n in range(1, 51)))
    assert text.startswith("data.csv (50 lines; no outline)\nrow 1\n")
    assert "row 20\nFor more, drill L21-50" in text


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("blob.py", bytes(range(256)) * 10, "a binary file"),
        ("huge.js", b"var a=1;" * 700_000, "over the 5 MB limit for parsing.\nTo search it: rlm_grep"),
        ("empty.py", b"", "0 lines"),
        ("broken.py", b"def good(): ...\ndef bad(:\n", "not fully parsed at L2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_fully_parsed_says_why(agent, name, content, said):
    assert said in map_of(agent, name, content)


def test_a_file_that_crashes_the_parser_costs_only_its_own_outline(agent):
    nested = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "pass\n"
    assert "if x:" in map_of(agent, "nested.py", nested)
    assert "class Cart" in map_of(agent, "after.py", SHOP + "\n")


def test_a_route_outlasts_every_other_detail(agent):
    handler = '@app.get("/c/{0}")\ndef read_{0}(first_argument, second_argument, third_argument):\n    """Reads."""\n'
    text = map_of(agent, "api.py", "".join(map(handler.format, range(180))))
    assert "first_argument" not in text
    assert len(re.findall(r'^@app.get\("/c/(\d+)"\) .*read_\1\b', text, re.M)) == 180


@pytest.mark.parametrize(("tests", "shown"), [(60, "\n  checks_case_number_59 # L"), (600, "(+600)")])
def test_inline_tests_lose_detail_before_the_source(agent, tests, shown):
    test = "    /// Checks that the scales agree with the book.\n    #[test]\n    fn checks_case_number_{}() {{}}\n"
    source = "/// In tonnes.\npub fn weigh(id: u32) -> u32 { id }\n#[cfg(test)]\nmod tests {\n"
    text = map_of(agent, "scales.rs", source + "".join(map(test.format, range(tests))) + "}\n")
    assert "pub fn weigh(id: u32) -> u32 # L2-2 # In tonnes." in text
    assert shown in text


def test_names_that_are_declared_together_share_a_line(agent):
    names = [f"property_number_{n}" for n in range(12)]
    text = map_of(agent, "props.js", f"const {{ {', '.join(names)} }} = props;\n")
    assert text.split("\n")[1:] == [f"{', '.join(names)} # L1"]


def test_the_fallback_encoding_is_named(agent):
    assert "RLM_ENCODING" in map_of(agent, "old.java", "class Größe {}".encode("cp1252"))
