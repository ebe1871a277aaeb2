"""Drill and go to definition follow an import into what is installed, and no further."""

import pytest
from lsprotocol import types

from tests.support.product import write_files

SITE = ".venv/lib/python3.12/site-packages"
FILES = {
    ".gitignore": ".venv/\nnode_modules/\nvendor/\n",
    "app.py": "import scrub\nfrom formkit import forms\n\n\nclass CrateForm(forms.Form): ...\n\nscrub.tidy('')\n",
    f"{SITE}/scrub/__init__.py": "from .core import tidy\n",
    f"{SITE}/scrub/core.py": "def tidy(text):\n    return 'from scrub'\n",
    f"{SITE}/formkit/__init__.py": "",
    f"{SITE}/formkit/forms.py": "from basekit import Base\n\n\nclass Form(Base): ...\n",
    f"{SITE}/basekit.py": "class Base:\n    def is_sound(self):\n        return 'from basekit'\n",
    "package.json": '{"dependencies": {"padder": "1"}}',
    "web.ts": "import { pad } from 'padder';\npad('');\n",
    "node_modules/padder/package.json": '{"exports": {".": {"types": "./main.d.ts", "default": "./main.js"}}}',
    "node_modules/padder/main.d.ts": "export function pad(text: string): string;\n",
    "node_modules/padder/main.js": "export function pad(text) { return 'from padder'; }\n",
    "go.mod": "module farm\n\nrequire (\n\texample.com/Mill v1.2.0\n\texample.com/../../../../private v1.0.0\n)\n",
    "main.go": 'package main\n\nimport (\n\t"example.com/Mill/stone"\n\thidden "example.com/../../../../private"\n'
    '\t"example.com/stray"\n)\n\nfunc main() { stone.New(); hidden.Peek(); stray.Peek() }\n',
    "Cargo.toml": '[package]\nname = "farm"\n\n[dependencies]\nsieve = "1"\n',
    "Cargo.lock": '[[package]]\nname = "sieve"\nversion = "1.0.3"\n',
    "src/main.rs": "use sieve::Mesh;\nfn main() { Mesh::shake(); }\n",
    "composer.json": "{}",
    "site.php": "<?php\nuse Pots\\Kettle;\nclass Urn extends Kettle {}\n",
    "vendor/composer/autoload_psr4.php": "<?php\nreturn array(\n'Pots\\\\' => array($vendorDir . '/pots/src'),\n);\n",
    "vendor/pots/src/Kettle.php": "<?php\nnamespace Pots;\nclass Kettle { function boil() { return 'from pots'; } }\n",
}
MILL = "go/pkg/mod/example.com/!mill@v1.2.0"
SIEVE = ".cargo/registry/src/index/sieve-1.0.3"
HOME = {
    f"{MILL}/stone/new.go": "package stone\n\ntype Wheel struct{}\n\nfunc New() *Wheel { return nil }\n",
    f"{MILL}/stone/turn.go": 'package stone\n\nfunc (w *Wheel) Turn() string { return "from mill" }\n',
    "go/pkg/mod/example.com/stray@v1.0.0/peek.go": 'package stray\n\nfunc Peek() string { return "not ours" }\n',
    "private@v1.0.0/peek.go": 'package private\n\nfunc Peek() string { return "not ours" }\n',
    f"{SIEVE}/Cargo.toml": '[package]\nname = "sieve"\n',
    f"{SIEVE}/src/lib.rs": "mod mesh;\npub use mesh::Mesh;\n",
    f"{SIEVE}/src/mesh.rs": 'pub struct Mesh;\nimpl Mesh {\n    pub fn shake() -> &\'static str { "from sieve" }\n}\n',
}


@pytest.fixture(scope="module")
def root(shared_product):
    write_files(shared_product.home, HOME)
    return shared_product.project(FILES)


@pytest.fixture(scope="module")
def agent(shared_product, root):
    with shared_product.agent(root) as agent:
        yield agent


@pytest.mark.parametrize(
    ("symbol", "library"),
    [
        ("scrub.tidy", "scrub"),
        ("CrateForm.is_sound", "basekit"),
        ("Form.is_sound", "basekit"),
        ("pad", "padder"),
        ("stone.Wheel.Turn", "mill"),
        ("Mesh::shake", "sieve"),
        ("Urn::boil", "pots"),
    ],
)
def test_drill_gives_the_librarys_source(agent, symbol, library):
    assert f"from {library}" in agent.call("rlm_drill", symbol=symbol)


@pytest.mark.parametrize("symbol", ["hidden.Peek", "stray.Peek"])
def test_a_project_can_point_only_at_a_cached_package_that_it_requires(shared_product, root, symbol):
    done = shared_product.run(root, "drill", symbol)
    assert done.returncode == 1 and "not ours" not in done.stdout + done.stderr


def test_libraries_stay_out_of_other_answers(agent):
    agent.call("rlm_drill", symbol="scrub.tidy")
    assert "site-packages" not in agent.call("rlm_refs", symbol="tidy")


def test_a_denied_library_is_not_read(product):
    root = product.project(FILES | {".claude/settings.json": '{"permissions": {"deny": ["Read(**/scrub/core.py)"]}}'})
    with product.agent(root, CLAUDECODE="1") as agent:
        assert "from scrub" not in agent.call("rlm_drill", symbol=["scrub.tidy", "CrateForm"])


@pytest.mark.parametrize(
    ("path", "line", "column", "end"), [("app.py", 6, 7, "scrub/core.py"), ("main.go", 8, 21, "new.go")]
)
def test_go_to_definition(shared_product, root, path, line, column, end):
    with shared_product.editor(root) as editor:
        params = types.DefinitionParams(editor.document(path), types.Position(line, column))
        assert [found.uri[-len(end) :] for found in editor.request(types.TEXT_DOCUMENT_DEFINITION, params)] == [end]
