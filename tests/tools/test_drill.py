import re

import pytest

SHAPES = """\
import math


class Circle:
    @property
    def area(self):
        return math.pi


class Square:
    def area(self):
        return 4


def describe(shape):
    return "€" + str(shape.area)
"""
LONG_BODY = "def long():\n" + "".join(f"    step_{n} = {n}\n" for n in range(1500))
AS_MODELS_WRITE_IT = [
    "`Square.area(self)`",
    "geo/shapes.py:12",
    "geo/shapes.py#L11",
    "shapes.py:12",
    "Square.area shapes.py L11-12",
    "geo/shapes.py::Square.area",
    "geo/shapes.py:Square.area",
    "geo/shapes.py Square.area L11-12",
    "geo/shapes.py Square.area L40-41",
    "Square.area geo/shapes.py L11-12",
    "def area(self) # L11-12",
]
FILES = {
    "my lib/Ops.scala": "package dairy.farm\n\nobject churn {\n  def butter(litres: Int): Int = litres / 20\n}\n",
    "application.yaml": "describe: all\ndatabase:\n  host: db.internal\n  password: plum-tree-4471\n",
    "Menu.java": 'class Menu {\n  String coffee() { return "café"; }\n}\n'.encode("cp1252"),
    "garden": "#!/bin/sh\nmain() { garden::sow; }\n",
    "plants.sh": "garden::sow() {\n  echo seed\n}\n",
    "broken.go": "package b\n\nfunc sound() {}\n\nfunc middle() {}\n\nfunc torn() {\n\tif ((\n",
    "geo/shapes.py": SHAPES,
    "tests/test_shapes.py": "def describe(): ...\n",
    "long.py": LONG_BODY,
    "wide.py": "class Wide:\n" + "".join(f"    def m{n}(self):\n        return '{'x' * 200}'\n" for n in range(60)),
    "twins.py": "".join(f"class T{n}:\n    def run(self):\n        return '{'x' * 900}{n}'\n" for n in range(12)),
    "copy_a.py": "def copied():\n    return 1\n",
    "copy_b.py": "\ndef copied():\n    return 1\n",
    "tests/doubles.py": f"class Circle:\n    pad = '{'x' * 700}'\n",
    "min.js": "var p=[" + "1," * 5000 + "];function tiny(a){return a}function other(){}\n",
    "guide.md": "# Guide\n\n## Install\n\n### Linux\n\napt\n\n## Use `run()`\n\n### Linux\n\nrun\n",
}


@pytest.fixture(scope="module")
def agent(shared_product):
    with shared_product.agent(shared_product.project(FILES)) as agent:
        yield agent


def headers(text):
    return re.findall(r"^(?:my )?\S+ (.*L\d+-\d+)$", text, re.MULTILINE)


def test_a_header_then_the_source_verbatim(agent):
    assert agent.call("rlm_drill", path="geo/shapes.py", symbol="Circle.area") == (
        "geo/shapes.py Circle.area L5-7\n    @property\n    def area(self):\n        return math.pi"
    )


@pytest.mark.parametrize(
    ("path", "symbol", "expected"),
    [
        ("geo/shapes.py", "Square::area", ["Square.area L11-12"]),
        ("geo/shapes.py", "area", ["Circle.area L5-7", "Square.area L11-12"]),
        ("geo/shapes.py", "describe()", ["describe L15-16"]),
        ("geo/shapes.py", "L7", ["Circle.area L5-7"]),
        ("geo/shapes.py", "L4", ["Circle L4-7"]),
        ("geo/shapes.py", "L1-2", ["L1-2"]),
        ("geo/shapes.py", ["describe", "Square"], ["describe L15-16", "Square L10-12"]),
        ("geo/shapes.py", "describe, Square", ["describe L15-16", "Square L10-12"]),
        *((None, it, ["Square.area L11-12"]) for it in AS_MODELS_WRITE_IT),
        ("geo/shapes.py", "`def describe(shape):`", ["describe L15-16"]),
        ("long.py", "geo/shapes.py::describe", ["describe L15-16"]),
        (None, "Square.area Circle.area", ["Square.area L11-12", "Circle.area L5-7"]),
        ("geo/shapes.py", "lines 1..2", ["L1-2"]),
        (None, "Square|Circle.area", ["Square L10-12", "Circle.area L5-7"]),
        (None, "my lib/Ops.scala churn.butter L4-4", ["churn.butter L4-4"]),
        (None, "dairy.farm.churn.butter", ["churn.butter L4-4"]),
        ("my lib/Ops.scala", "dairy.farm.churn.butter", ["churn.butter L4-4"]),
        (None, "garden::sow", ["garden::sow L1-3"]),
        (None, "garden::main", ["main L2-2"]),
        (None, "Square.area", ["Square.area L11-12"]),
        (None, "geo.shapes.describe", ["describe L15-16"]),
        (None, "describe", ["describe L15-16", "describe L1-1"]),
        ("tests", "describe", ["describe L1-1"]),
        ("guide.md", "INSTALL", ["Guide > Install L3-8"]),
        ("guide.md", "install > linux", ["Guide > Install > Linux L5-8"]),
        ("guide.md", "Use `run()`", ["Guide > Use run() L9-13"]),
        ("guide.md", "Linux", ["Guide > Install > Linux L5-8", "Guide > Use run() > Linux L11-13"]),
    ],
)
def test_ways_to_name_a_symbol(agent, path, symbol, expected):
    assert headers(agent.call("rlm_drill", symbol=symbol, **({"path": path} if path else {}))) == expected


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"path": "geo/shapes.py", "symbol": "describe_it"}, "Near: describe"),
        ({"symbol": "descr"}, "Near: describe (geo/shapes.py)"),
        ({"path": "geo/shapes.py", "symbol": "L99"}, "which has 16 lines"),
        ({"path": "shape.py", "symbol": "Circle"}, "Near: geo/shapes.py"),
        ({"symbol": "os.path.describe"}, "No 'os.path.describe'"),
        ({"symbol": "shape.py::describe"}, "Near: geo/shapes.py"),
        ({"symbol": "geo/shapes.py"}, "is a file"),
        ({"symbol": "L3"}, "needs the path"),
        ({"path": "geo/shapes.py", "symbol": " "}, "Give a symbol"),
        ({"path": "long.py", "symbol": "long", "offset": 10**6}, "past the end"),
    ],
)
def test_what_is_not_found_says_what_to_try(agent, arguments, said):
    assert said in agent.error("rlm_drill", **arguments)


def test_one_unknown_name_does_not_cost_the_others(agent):
    text = agent.call("rlm_drill", path="geo/shapes.py", symbol=["describe", "Sqare"])
    assert headers(text) == ["describe L15-16"]
    assert "No 'Sqare' in geo/shapes.py. Near: Square" in text


def test_a_big_function_comes_in_pages_that_lose_nothing(agent):
    lines, offset = [], 0
    while offset is not None:
        text = agent.call("rlm_drill", path="long.py", symbol="long", offset=offset)
        assert len(text) <= 8000
        header, *body = text.split("\n")
        offset = int(re.fullmatch(r"Continues: offset=(\d+)\.", body.pop())[1]) if "Continues" in body[-1] else None
        assert header.endswith(f"(showing L{len(lines) + 1}-{len(lines) + len(body)})")
        lines += body
    assert "\n".join(lines) + "\n" == LONG_BODY


def test_a_big_class_gives_its_outline(agent):
    text = agent.call("rlm_drill", path="wide.py", symbol="Wide")
    assert "outline" in text
    assert "def m59(self) # L120-121" in text
    assert "xxx" not in text


def test_namesakes_that_do_not_fit_are_listed(agent):
    text = agent.call("rlm_drill", path="twins.py", symbol="run")
    assert headers(text) == [f"T{n}.run L{3 * n + 2}-{3 * n + 3}" for n in range(12)]
    assert "xxx" not in text


def test_identical_copies_share_their_text(agent):
    text = agent.call("rlm_drill", symbol="copied")
    assert text == "copy_a.py copied L1-2\ncopy_b.py copied L2-3\ndef copied():\n    return 1"


def test_without_a_path_a_long_test_double_is_only_named(agent):
    text = agent.call("rlm_drill", symbol="Circle")
    assert text.endswith("return math.pi\nAlso: tests/doubles.py Circle L1-2")


def test_minified_code_gives_the_definition_and_not_its_line(agent):
    assert agent.call("rlm_drill", path="min.js", symbol="tiny") == "min.js tiny L1-1\nfunction tiny(a){return a}"


def test_a_drill_near_what_was_not_parsed_says_so(agent):
    assert "not fully parsed" in agent.attempt("rlm_drill", path="broken.go", symbol="torn")[1]
    assert "not fully parsed" not in agent.call("rlm_drill", path="broken.go", symbol="sound")


def test_a_command_takes_several_names_with_no_file(shared_product, agent):
    for first in ("Square.area", "geo/shapes.py::Square.area", "geo/shapes.py:11"):
        text = shared_product.text(agent.root, "drill", first, "Circle.area")
        assert headers(text) == ["Square.area L11-12", "Circle.area L5-7"]
    assert "No such file: shape.py" in shared_product.run(agent.root, "drill", "shape.py", "Circle").stderr


def test_secrets_are_masked_unless_the_file_is_named(agent):
    text = agent.call("rlm_drill", symbol="database")
    assert "db.internal" in text and "plum-tree" not in text and "Secrets are masked" in text
    assert "password: plum-tree-4471" in agent.call("rlm_drill", path="application.yaml", symbol="database")


def test_code_wins_over_a_key_of_the_same_name(agent):
    assert "application.yaml" not in agent.call("rlm_drill", symbol="describe")


def test_a_fallback_encoding_is_named(agent):
    assert "RLM_ENCODING" in agent.call("rlm_drill", symbol="Menu.coffee")
