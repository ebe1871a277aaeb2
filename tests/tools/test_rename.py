"""Each sample is a folder of one project. «name» marks a word to be renamed, and «old|new» any other edit."""

import os
import re
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import span
from tests.support.product import write_files

MARK = re.compile(r"«([^|»]*)(?:\|([^»]*))?»")

SAMPLES = {
    ("py/lib.py::weigh", "measure"): {
        "py/lib.py": '__all__ = ["«weigh»"]\ndef «weigh»(): ...\n',
        "py/__init__.py": 'from .lib import «weigh»\n__all__ = []\n__all__ += ["«weigh»"]\n',
        "py/paths.py": 'TASKS = ["py.lib.«weigh»", "py.use.f"]\n',
        "py/use.py": 'from py import «weigh» as w, lib\nprint(f"{lib.«weigh»()} weigh", w())\ndef f(weigh): weigh()\n',
    },
    ("Fine.tare.grams", "mass"): {
        "args.py": "class Base:\n    def tare(self, «grams»): ...\n"
        "class Fine(Base):\n    def tare(self, «grams»): return «grams»\n"
        "def other(grams): Base().tare(«grams»=grams); other(grams=1)\n"
    },
    ("Bin.level", "depth"): {
        "attributes.py": "class Bin:\n    def __init__(self, level): self.«level» = level\n"
        "class Silo(Bin):\n    def fill(self): self.«level» += 1; self.«level» = 2\n"
    },
    ("barrow", "cart"): {
        "checks/conftest.py": "import pytest\n@pytest.fixture\ndef «barrow»(): ...\n",
        "checks/test_a.py": "def test_it(«barrow»): assert «barrow»\ndef helper(barrow): ...\n",
    },
    ("Crate.size", "volume"): {
        "ts/crate.ts": "export interface Crate { «size»: number }\n"
        "export function make(size: number): Crate { return { «size|volume: size» } }\n"
        "export function read({ «size|volume: size» = 1 }: Crate, c: Crate) { return size + c.«size» }\n"
    },
    ("ts/seal.ts::seal", "close"): {
        "ts/seal.ts": "export function «seal»() {}\nexport const all = { «seal|seal: close» }\n",
        "ts/index.ts": 'export { «seal», «seal» as shut } from "./seal"\n',
        "ts/use.ts": 'import { «seal», shut } from "./index"\n«seal»(); shut()\n',
    },
    ("Box.#lid", "#top"): {"ts/box.js": "class Box { #«lid|top» = 1; lid() { return this.#«lid|top» } }\n"},
    ("Tank.Pour", "Drain"): {
        "go/tank.go": "package tank\ntype Pourer interface{ «Pour»() }\ntype Tank struct{}\ntype Jug struct{}\n"
        "func (Tank) «Pour»() {}\nfunc (Jug) «Pour»() {}\nfunc use(p Pourer) { p.«Pour»() }\n"
    },
    ("Cup.Fill", "Rinse"): {
        "go/cup.go": "package tank\ntype Cup struct{}\ntype Mug struct{}\nfunc (Cup) «Fill»() {}\n"
        "func (Mug) Fill() {}\nfunc (Mug) Rinse() {}\n"
    },
    ("Valve", "Tap"): {
        "go/valve.go": "package tank\ntype «Valve» struct{}\ntype Pipe struct{ «Valve» }\n"
        "func open(p Pipe) Pipe { return Pipe{«Valve»: p.«Valve»} }\n"
    },
    ("Shelf", "Rack"): {
        "java/Shelf.java": "package p;\npublic class «Shelf» { «Shelf»() {} «Shelf»(int a) { this(); } }\n",
        "java/Use.kt": "package p\nfun use(): «Shelf» = «Shelf»()\n",
    },
    ("Pail.litres", "amount"): {
        "kt/Pail.kt": "package k\ndata class Pail(val «litres»: Int)\n"
        "fun f() = Pail(«litres» = 1).copy(«litres» = 2).«litres»\n"
    },
    ("IGate.Swing", "Turn"): {
        "cs/Gate.cs": "interface IGate { void «Swing»(); }\n"
        "class Gate : IGate { public void «Swing»() {} string N() => nameof(«Swing»); }\n"
    },
    ("Bale.twine", "cord"): {
        "rs/lib.rs": "struct Bale { «twine»: u8 }\nfn make(twine: u8) -> Bale { Bale { «twine|cord: twine» } }\n"
        "fn read(b: Bale) { let Bale { «ref twine|cord: ref twine» } = b; }\n"
    },
    ("c/mill.c::grind", "crush"): {
        "c/mill.h": "int «grind»(int);\n",
        "c/mill.c": '#include "mill.h"\nint «grind»(int a) { return «grind»(a); }\n',
    },
    ("cpp/oven.hpp::Oven", "Kiln"): {
        "cpp/oven.hpp": "class «Oven» { «Oven»(int a); ~«Oven»(); };\n",
        "cpp/oven.cpp": '#include "oven.hpp"\n«Oven»::«Oven»(int a) {}\n«Oven»::~«Oven»() {}\n',
    },
    ("Sack.grain", "$corn"): {
        "php/sack.php": "<?php\nclass Sack { function __construct(public $«grain|corn») {}\n"
        "function f($grain) { return $this->«grain|corn» + $grain + new Sack(«grain|corn»: 1); } }\n"
    },
    ("Hen.eggs", "clutch"): {
        "rb/hen.rb": "class Hen\n  attr_accessor :«eggs»\n"
        "  def lay\n    @«eggs» = 1\n    self.«eggs» = «eggs»\n  end\nend\n"
    },
    ("Cow.fed?", "full?"): {"rb/cow.rb": "class Cow\n  def «fed?»; end\n  def fed; «fed?»; end\nend\n"},
}

OTHERS = {
    "left/farm.py": "class Farm:\n    def getUpdatedAt(self): ...\n    def reap(self): ...\n"
    'def run(any):\n    any.getUpdatedAt()\n    getattr(any, "getUpdatedAt")\n    # See getUpdatedAt.\n'
    "def either(flag):\n    (Farm() if flag else Ranch()).reap()\nclass Ranch:\n    def reap(self): ...\n",
    "left/page.twig": "{{ farm.updatedAt }}\n{{ farm.getUpdatedAt() }}\n",
    "left/built.py": 'def visit_loop(): ...\ndef visit(kind): globals()[f"visit_{kind}"]()\n',
    "left/.env": "HOOK=getUpdatedAt\n",
    "refused.py": "import json\nRATE = 1\ndef cost(price):\n    extra = 2\n    return len(price) * RATE + extra\n"
    "class Coder(json.JSONEncoder):\n    def default(self, o): return super().default(o)\n    def __len__(self): ...\n"
    "class A:\n    def one(self): ...\nclass B(A):\n    def two(self): ...\n",
    "java/Job.java": "package p;\nclass Job implements lib.Task { @Override public void perform() {} }\n",
}


def before(text):
    return MARK.sub(r"\1", text)


def after(text, new_name):
    return MARK.sub(lambda mark: mark[2] or new_name, text)


@pytest.fixture(scope="module")
def editor(shared_product):
    files = {path: before(text) for sample in SAMPLES.values() for path, text in sample.items()}
    root = shared_product.project(files | OTHERS)
    shared_product.text(root, "index")
    with shared_product.editor(root) as editor:
        yield editor


def rename(editor, symbol, to):
    return editor.request("rlm/rename", {"symbol": symbol, "to": to})


def patched(product, root, patch, paths):
    """The files' bytes with the patch applied, which is then taken back."""
    product.git(root, "apply", "--whitespace=nowarn", patch)
    found = {path: (root / path).read_bytes() for path in paths}
    product.git(root, "apply", "--whitespace=nowarn", "--reverse", patch)
    return found


@pytest.mark.parametrize(("symbol", "to"), SAMPLES)
def test_the_marked_words_are_renamed_and_no_others(shared_product, editor, symbol, to):
    reply, sample = rename(editor, symbol, to), SAMPLES[symbol, to]
    assert {edit["path"] for edit in reply["edits"]} == set(sample)
    found = patched(shared_product, editor.root, reply["patch"], sample)
    assert found == {path: after(text, to).encode() for path, text in sample.items()}
    assert not [left for left in reply["left"] if left["isDoubtful"]]


@pytest.mark.parametrize(
    ("symbol", "to", "cause"),
    [
        ("cost", "RATE", "clash"),
        ("cost", "json", "clash"),
        ("cost.price", "extra", "capture"),
        ("A.one", "two", "clash"),
        ("B.two", "one", "clash"),
        ("Valve", "Tank", "clash"),
        ("RATE", "extra", "capture"),
        ("cost", "len", "capture"),
        ("cost", "class", "keyword"),
        ("cost", "a b", "invalid name"),
        ("cost", "cost", "invalid name"),
        ("Coder.default", "fallback", "library"),
        ("Coder.__len__", "size", "library"),
        ("Job.perform", "work", "library"),
        ("reap", "mow", "ambiguous"),
        ("getUpdatedAtt", "x", "no symbol"),
    ],
)
def test_a_refusal_names_its_cause(editor, symbol, to, cause):
    with pytest.raises(JsonRpcException, match=rf"Not renamed \({cause}\)"):
        rename(editor, symbol, to)


def test_what_is_left_is_listed(editor):
    left = rename(editor, "Farm.getUpdatedAt", "getChangedAt")["left"]
    assert [f"{line['path']}:{line['line']} {line['reason']}" for line in left] == [
        "left/farm.py:5 possible",
        "left/page.twig:1 derived",
        "left/farm.py:6 string",
        "left/page.twig:2 template",
        "left/farm.py:7 comment",
    ]
    assert "either L9: (Farm() if flag else Ranch()).reap() (shared)" in rename(editor, "Farm.reap", "mow")["text"]
    assert [line["reason"] for line in rename(editor, "visit_loop", "enter")["left"]] == ["derived"]
    assert "git mv -- java/Shelf.java java/Rack.java" in rename(editor, "Shelf", "Rack")["text"]


def test_no_other_byte_changes(shared_product, editor):
    text = '// café\nexport const note = "é", «load» = 1\n\t«load»  \n// end'
    forms = {
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "mixed": lambda text: text.replace("\n", "\r\n", 1).encode(),
        "cr": lambda text: text.replace("\n", "\r").encode(),
        "bom": lambda text: text.partition("\n")[2].encode("utf-8-sig"),
        "latin é": lambda text: text.encode("cp1252"),
        "spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    }
    for name, saved in forms.items():
        path = f"bytes/{name}.js"
        write_files(editor.root, {path: saved(before(text))})
        patch = rename(editor, f"{path}::load", "größe")["patch"]
        assert patched(shared_product, editor.root, patch, [path]) == {path: saved(after(text, "größe"))}, name
    with pytest.raises(JsonRpcException, match="unwritable"):
        rename(editor, "bytes/latin é.js::load", "вес")


def test_a_stale_patch_fails_and_an_old_one_is_removed(shared_product, editor):
    text = "def churn(): ...\n" + "pass\n" * 20
    write_files(editor.root, {"stale.py": text})
    patch = Path(rename(editor, "churn", "whip")["patch"])
    write_files(editor.root, {"stale.py": text + "churn()\n"})
    assert shared_product.run(editor.root, "apply", patch, command="git").returncode
    os.utime(patch, (0, 0))
    assert Path(rename(editor, "churn", "whip")["patch"]).exists()
    assert not patch.exists()


def test_an_editor_renames_a_local_in_an_unsaved_buffer(editor):
    write_files(editor.root, {"buffer.py": ""})
    editor.open("buffer.py", 'def f(n):\n    return "😀" * n\nn = 1\n')
    document, position = editor.document("buffer.py"), types.Position(1, 18)
    prepared = editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams(document, position))
    assert span(prepared) == "1:18-1:19"
    edit = editor.request(types.TEXT_DOCUMENT_RENAME, types.RenameParams(document, position, "count"))
    assert [span(change.range) for change in edit.changes[document.uri]] == ["0:6-0:7", "1:18-1:19"]
    reply = editor.request("rlm/rename", {"path": "buffer.py", "line": 2, "column": 20, "to": "count"})
    assert (reply["patch"], reply["edits"][0]["lineText"]) == (None, "def f(n):")
    editor.close("buffer.py")


def test_an_agent_gets_no_hunk_for_a_denied_file(product):
    denied = '{"permissions": {"deny": ["Read(./private.py)"]}}'
    files = {"a.py": "def sow(): ...\n", "private.py": "from a import sow\n", ".claude/settings.json": denied}
    root = product.project(files)
    with product.agent(root, CLAUDE_PROJECT_DIR=str(root)) as agent:
        assert agent.call("rlm_rename", symbol="sow", to="plant").startswith("sow -> plant: 1 edit in 1 file. Apply:")
