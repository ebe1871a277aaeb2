"""Secrets in configuration, ignored paths, extra roots and encodings, through the tools."""

import json
import unicodedata

import pytest

from tests.support.product import write_files

SECRET = "plum-tree-4471"
FILES = {
    "application.yaml": f"database:\n  host: db.internal\n  password: {SECRET}\n  url: pg://mill:{SECRET}@db/mill\n",
    "dump.json": json.dumps({"rows": ["filler"] * 600_000, "password": SECRET}, indent=0),
    "main.js": "export function main() {}\n",
    ".gitignore": "node_modules/\nlocal.yaml\n",
    "local.yaml": f"password: {SECRET}\n",
    ".env": "MODE=fast\n",
    "node_modules/padder/index.js": "export function padStart(text) {\n  return text;\n}\n",
    "declared.py": '# coding: gbk\ndef login():\n    return "成功"\n'.encode("gbk"),
    "A.java": 'class A {\n  String show() { return "表"; }\n}\n'.encode("shift_jis"),
    "classic.py": "def first():\r    pass\r\rdef second():\r    pass\r",
    unicodedata.normalize("NFD", "café/menü.py"): "def espresso():\n    pass\n",
    "bin/deploy": "#!/usr/bin/env bash\nroll_out() {\n  true\n}\n",
    **{f"images/{number}.png": b"\x89PNG\r\n\x1a\n\0\0\0\r" for number in range(5)},
}


@pytest.fixture(scope="module")
def outside(shared_product):
    return shared_product.project({"lib/hedge.py": "def trim_hedge():\n    pass\n", "lib/.env": "A=1\n"})


@pytest.fixture(scope="module")
def agent(shared_product, outside):
    root = shared_product.project(FILES)
    shared_product.git(root, "init")
    with shared_product.agent(root, RLM_EXTRA_ROOTS=str(outside / "lib")) as agent:
        yield agent


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("rlm_map", {"path": "application.yaml"}),
        ("rlm_search", {"query": "password"}),
        ("rlm_drill", {"symbol": "database"}),
        ("rlm_grep", {"pattern": "password|mill", "context": 2}),
        ("rlm_grep", {"pattern": "password", "path": "local.yaml"}),
        ("rlm_navigate", {"query": "which host and password does the database connection use?"}),
    ],
)
def test_no_reply_gives_a_secret_away(agent, tool, arguments):
    text = agent.call(tool, **arguments)
    assert ".yaml" in text
    assert SECRET not in text


def test_a_secret_cannot_be_guessed_and_is_not_in_the_index(shared_product, agent):
    assert agent.call("rlm_grep", pattern="plum-t").startswith("No match")
    assert not any(b"plum" in file.read_bytes() for file in shared_product.cache_dir.rglob("index-*"))


def test_naming_the_file_gives_it_verbatim(agent):
    assert SECRET in agent.call("rlm_drill", path="application.yaml", symbol="database.password")
    assert SECRET in agent.call("rlm_chunk", path="application.yaml", chunk=0)
    assert SECRET not in agent.call("rlm_map", path="application.yaml")


def test_an_ignored_folder_is_read_by_path_and_named_otherwise(agent):
    for tool, argument in (("rlm_search", "query"), ("rlm_grep", "pattern")):
        assert "node_modules/padder/index.js" in agent.call(tool, path="node_modules/padder", **{argument: "padStart"})
        text = agent.call(tool, **{argument: "padStart"})
        assert "Not searched: node_modules/, local.yaml (ignored" in text
        assert "index.js" not in text
    assert ".env (may hold secrets)" in agent.call("rlm_grep", pattern="MODE")
    write_files(agent.root, {"node_modules/padder/end.js": "export function padEnd() {}\n"})
    assert "end.js" in agent.call("rlm_search", query="padEnd", path="node_modules/padder")


def test_an_extra_root_is_read_by_path_alone(agent, outside):
    folder, file = outside / "lib", (outside / "lib/hedge.py").as_posix()
    assert "def trim_hedge" in agent.call("rlm_drill", path=file, symbol="trim_hedge")
    assert file in agent.call("rlm_search", query="trim_hedge", path=str(folder))
    assert file in agent.call("rlm_grep", pattern="trim_", path=f"{folder}/*.py")
    assert "hedge.py" in agent.call("rlm_tree", path=str(folder))
    assert "hedge.py" not in agent.call("rlm_search", query="trim_hedge")
    assert "secrets" in agent.error("rlm_grep", pattern="A", path=str(folder / ".env"))
    assert "RLM_EXTRA_ROOTS" in agent.error("rlm_grep", pattern="A", path=str(outside))


def test_encodings(shared_product, agent):
    declared = agent.call("rlm_drill", path="declared.py", symbol="login")
    assert "成功" in declared
    assert "RLM_ENCODING" not in declared
    assert "read as cp1252" in agent.call("rlm_map", path="A.java")
    assert "read as cp1252" in agent.call("rlm_grep", pattern="show")
    assert "read as cp1252" in agent.call("rlm_chunk", path="A.java", chunk=0)
    assert '"表"' in shared_product.text(agent.root, "grep", "表", RLM_ENCODING="shift_jis")


def test_a_file_with_only_cr_line_ends(agent):
    assert "second L4-5" in agent.call("rlm_search", query="second")
    assert "L4-5: def second" in agent.call("rlm_grep", pattern="^def second")


def test_a_composed_path_finds_a_decomposed_one(agent):
    assert "espresso" in agent.call("rlm_map", path=unicodedata.normalize("NFC", "café/menü.py"))
    assert "espresso" in agent.call("rlm_search", query="espresso", path=unicodedata.normalize("NFC", "café"))


def test_a_script_is_known_by_its_shebang(agent):
    assert "bin/deploy roll_out" in agent.call("rlm_search", query="roll_out")


def test_status_counts_binary_files_and_names_the_rest(shared_product, agent):
    text = shared_product.text(agent.root, "status")
    assert "Skipped: 5 binary files" in text
    assert "Ignored, read only by path: node_modules/" in text
    assert "read as cp1252 (RLM_ENCODING): A.java" in text


@pytest.mark.parametrize(("pattern", "is_found"), [("password", True), ("(?i)PASSWORD", True), ("passport", False)])
def test_the_end_of_a_file_too_big_to_index(agent, pattern, is_found):
    assert ("600004: " in agent.call("rlm_grep", pattern=pattern, path="dump.json")) == is_found
