import hashlib
import json

import pytest

from tests.support.product import write_files
from tests.support.repositories import commit, repository

SCALE = (
    "def net(gross):\n    return gross - 1\n\n\ndef legacy():\n    return 0\n\n\nclass Pan:\n    def tip(self): ...\n"
)
FILES = {
    "farm/__init__.py": "",
    "farm/scale.py": SCALE,
    "farm/billing.py": (
        "from farm.scale import Pan, legacy, net\n\n\n"
        "def invoice(gross):\n    return 2 * net(gross)\n\n\n"
        "def old_report(pan: Pan):\n    pan.tip()\n    return legacy()\n"
    ),
    "farm/gate.py": "def legacy(): ...\n\n\ndef swing():\n    return legacy()\n",
    "tests/test_billing.py": "from farm.billing import invoice\n\n\ndef test_invoice():\n    assert invoice(3) == 4\n",
    "tests/test_gate.py": "from farm.gate import swing\n\n\ndef test_swing():\n    assert swing()\n",
    "settings.yaml": "db:\n  password: plum-tree\n  port: 1\n",
}


@pytest.fixture
def root(product):
    return repository(product, FILES)


def changed(found):
    return {it["name"]: it["change"] for it in found["changed"]}


def test_the_reach_of_an_edit(product, root):
    write_files(root, {"farm/scale.py": "def net(gross, tare):\n    return gross - 1\n\n\nclass Pan:\n    size = 1\n"})
    found = product.data(root, "changes")
    assert found["text"].split("\n") == [
        "1 file changed since HEAD",
        "== broken: legacy is gone from farm/scale.py",
        "farm/billing.py",
        "  import L1: from farm.scale import Pan, legacy, net",
        "  old_report L10: return legacy()",
        "== broken: Pan.tip is gone from farm/scale.py",
        "farm/billing.py",
        "  old_report L9: pan.tip()",
        "== broken: net is now def net(gross, tare)",
        "farm/billing.py",
        "  invoice L5: return 2 * net(gross)",
        "== changed",
        "farm/scale.py: signature net L1; removed legacy, Pan.tip; added Pan.size L6",
        "  def net(gross) => def net(gross, tare)",
        "== tests to try first, a lead and no proof",
        "python -m pytest \\",
        "tests/test_billing.py",
    ]
    command = "python -m pytest tests/test_billing.py"
    assert found["commands"] == [{"folder": ".", "arguments": command.split(), "text": command}]
    assert found["tests"] == [
        {"path": "tests/test_billing.py", "name": "tests/test_billing.py::test_invoice", "line": 4}
    ]


def test_only_the_innermost_symbol_is_named_and_a_touched_caller_is_not(product, root):
    edits = {"farm/scale.py": SCALE.replace("...", "return 1").replace("- 1", "- 2").replace("\n", "\r\n")}
    write_files(root, edits | {"farm/billing.py": FILES["farm/billing.py"].replace("2 *", "3 *")})
    found = product.data(root, "changes")
    assert changed(found) == {"Pan.tip": "body", "net": "body", "invoice": "body"}
    assert {it["enclosing"] for it in found["callers"]} == {"old_report", "test_invoice"}


def test_a_branch_is_compared_from_where_it_left(product, root):
    product.git(root, "switch", "-qc", "topic")
    write_files(root, {"farm/new.py": "def fresh(): ...\n"})
    for step in (("add", "-A"), ("commit", "-qm", "Add"), ("switch", "-q", "main"), ("rm", "-q", "farm/gate.py")):
        product.git(root, *step)
    for step in (("commit", "-qm", "Drop"), ("switch", "-q", "topic")):
        product.git(root, *step)
    assert changed(product.data(root, "changes", "--base", "main")) == {"fresh": "added"}
    assert product.text(root, "changes") == "No changes since HEAD."


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_moved_file_is_one_line_and_what_still_imports_it_is_broken(product, root, is_staged):
    (root / "farm/gate.py").rename(root / "farm/my door.py")
    if is_staged:
        product.git(root, "add", "-A")
    found = product.data(root, "changes")
    assert (found["changed"], found["moved"]) == ([], [{"from": "farm/gate.py", "to": "farm/my door.py"}])
    assert {it["path"] for it in found["callers"]} == {"tests/test_gate.py"}


def test_configuration_is_compared_by_key_and_shows_no_secret(product, root):
    write_files(root, {"settings.yaml": "db:\n  password: pear-tree\n  port: 2\n", ".env": "KEY=quince\n"})
    found = product.data(root, "changes")
    assert changed(found) == {"db.port": "body"}
    assert "-tree" not in str(found) and "quince" not in str(found)
    assert "also added: .env" in found["text"]


def test_a_thousand_files_get_a_short_answer(product, root):
    write_files(root, {f"made/part_{n}.py": f"def part_{n}(): ...\n" for n in range(1000)})
    text = product.text(root, "changes")
    assert text.startswith("1,000 files changed") and len(text) <= 3000
    assert "Symbols were compared in only 150 of 1,000 files" in text


@pytest.mark.parametrize(("base", "cause"), [("nope", "No commit or branch 'nope'"), ("--output=x", "not an option")])
def test_a_wrong_base(product, root, base, cause):
    done = product.run(root, "changes", f"--base={base}")
    assert done.returncode == 1 and cause in done.stderr
    assert not (root / "x").exists()


def test_no_git_and_no_commit(product):
    root = product.project({"a.py": "def first(): ...\n"})
    assert "is not in a git repository" in product.run(root, "changes").stderr
    product.git(root, "init", "-q")
    assert product.text(root, "changes").startswith("1 file changed with no commit yet\na.py: added first L1")


def test_a_range_is_read_from_its_commits_and_its_callers_from_the_work_tree(product, root):
    product.git(root, "switch", "-qc", "topic")
    commit(
        product, root, {"farm/scale.py": SCALE.replace("(gross)", "(gross, tare)"), "farm/new.py": "def fresh(): ...\n"}
    )
    product.git(root, "switch", "-q", "main")
    commit(product, root, {"farm/scale.py": "\n\n\n" + SCALE, "farm/later.py": "def later(): ...\n"})
    write_files(root, {"farm/draft.py": "def draft(): ...\n"})
    for base in ("main..topic", "main...topic", "..topic", "topic^!"):
        found = product.data(root, "changes", "--base", base)
        assert changed(found) == {"net": "signature", "fresh": "added"}
        assert [use["enclosing"] for use in found["callers"]] == ["invoice"]
        assert "those of the work tree" in found["text"]
    assert changed(product.data(root, "changes", "--base", "topic..topic~1")) == {
        "net": "signature",
        "fresh": "removed",
    }


def test_each_repository_of_a_folder_is_compared(product):
    root = product.project()
    for name, files in {"service": FILES, "client": {"show.py": "def show():\n    return 1\n"}}.items():
        repository(product, files).rename(root / name)
    product.git(root / "client", "branch", "release")
    write_files(root, {"service/farm/scale.py": SCALE.replace("- 1", "- 2"), "client/show.py": "def show(page): ...\n"})
    found = product.data(root, "changes")
    assert changed(found) == {"net": "body", "show": "signature"}
    command = "python -m pytest tests/test_billing.py"
    assert found["commands"] == [
        {"folder": "service", "arguments": command.split(), "text": f"(cd ./service && {command})"}
    ]
    found = product.data(root, "changes", "--base", "release")
    assert changed(found) == {"show": "signature"}
    assert "The repository in service was not compared. No commit or branch 'release'" in found["text"]


def test_a_damaged_repository_is_named_and_hides_no_other(product, root):
    write_files(
        root, {"lib/.git": "gitdir: nowhere\n", "lib/tare.py": "", "farm/scale.py": SCALE.replace("- 1", "- 2")}
    )
    found = product.data(root, "changes")
    assert changed(found) == {"net": "body"}
    assert "The repository in lib was not compared." in found["text"]


def test_a_submodule_is_compared_with_the_commit_that_its_parent_records(product, root):
    product.git(root, "submodule", "add", "-q", repository(product, {"tare.py": "def tare(): ...\n"}), "lib")
    commit(product, root)
    assert product.text(root, "changes") == "No changes since HEAD."
    commit(product, root / "lib", {"tare.py": "def tare(pan): ...\n"})
    assert product.text(root, "changes").startswith("1 file changed since HEAD\nlib/tare.py: signature tare L1")
    commit(product, root)
    assert changed(product.data(root, "changes", "--base", "HEAD^!")) == {"tare": "signature"}


def test_a_file_under_lfs_counts_only_if_its_content_differs(product):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(b'oats').hexdigest()}\nsize 4\n"
    root = repository(product, {".gitattributes": "*.dat filter=lfs\n", "feed.dat": pointer})
    product.git(root, "config", "filter.lfs.clean", "touch ran")
    write_files(root, {"feed.dat": "oats"})
    assert product.text(root, "changes") == "No changes since HEAD."
    write_files(root, {"feed.dat": "ryes"})
    assert "also edited: feed.dat" in product.text(root, "changes")
    assert not (root / "ran").exists()


def test_a_syntax_error_is_named_and_removes_nothing(product, root):
    write_files(root, {"farm/scale.py": SCALE.replace("gross - 1", "(gross - 1")})
    found = product.data(root, "changes")
    assert "no longer parses: farm/scale.py" in found["text"]
    assert "removed" not in changed(found).values()


def test_a_new_cell_and_new_outputs_change_no_other_symbol_of_a_notebook(product):
    def notebook(*sources, outputs=()):
        cells = [{"cell_type": "code", "source": source, "outputs": outputs} for source in sources]
        return {"load.ipynb": json.dumps({"nbformat": 4, "cells": cells})}

    root = repository(product, notebook("def mean(rows): ..."))
    write_files(root, notebook("def load(): ...", "def mean(rows): ...", outputs=[{"text": "3"}]))
    assert product.text(root, "changes").split("\n")[1] == "load.ipynb: added load L2"


def test_the_new_tests_of_a_change_come_first(product, root):
    new_test = "\n\ndef test_creak():\n    assert True\n"
    write_files(
        root,
        {
            "farm/billing.py": FILES["farm/billing.py"].replace("2 *", "3 *"),
            "tests/test_gate.py": FILES["tests/test_gate.py"].replace("swing()\n", "swing() == 0\n") + new_test,
        },
    )
    found = product.data(root, "changes")
    assert [test["name"].partition("::")[2] for test in found["tests"]] == ["test_creak", "test_swing", "test_invoice"]
    assert found["text"].endswith("python -m pytest \\\ntests/test_gate.py \\\ntests/test_billing.py")


def test_a_popular_function_keeps_its_tests(product):
    root = repository(product, FILES | {"farm/use.py": "from farm.billing import invoice\n" + "invoice(1)\n" * 400})
    commit(product, root, {"tests/test_direct.py": FILES["tests/test_billing.py"]})
    write_files(root, {"farm/billing.py": FILES["farm/billing.py"].replace("(gross):", "(gross, rate):")})
    found = product.data(root, "changes")
    assert "tests/test_direct.py::test_invoice" in [test.get("name") for test in found["tests"]]
    assert "Not all the callers of invoice are listed" in found["text"]
