"""Seeded random globs and patterns must choose the files and the lines that the real rg does."""

import os
import random
import re
import shutil
import subprocess

import pytest

RG = os.environ.get("RLM_TEST_RG") or shutil.which("rg")
VERSION = subprocess.run([RG, "--version"], capture_output=True, text=True).stdout if RG else "ripgrep 0"
pytestmark = pytest.mark.skipif(
    int(re.search(r"\d+", VERSION)[0]) < 15, reason="needs rg 15 or later, on PATH or in RLM_TEST_RG"
)

SEED, ROUNDS = 1, 200

FOLDERS = ["", "src/", "src/tests/", "tests/", "tests/src/deep/", "lib/[id]/", "lib/i/", ".config/"]
NAMES = ["a.py", "b.ts", "a.test.ts", "B.py", ".a.py", "{a}.py"]
FOLDER_GLOBS = ["**", "**", "*", "src", "tests", "lib", "{src,tests}", r"\[id\]", "[st]*", "{lib,src/{tests,x}}", "?"]
NAME_GLOBS = [
    *("*", "**", "*.py", "*.{py,ts}", "a.*", "[ab].*", "[!a].*", "[^a-b]*", "?.py", "*.{p{y,x},test.ts}", "{b}.ts"),
    *(r"\{a\}.py", "**.ts", "a**", "{a,B}.p?", "[A-Z]*", "*test*", "{*.ts,tests}", "*s/"),
]

WORDS = ["cart", "Cart", "CART", "carts", "art", "été", "ÉTÉ", "42", "a_b", "<cart>", "[x]", "a|b", "-", "."]
ATOMS = [
    *("cart", "Cart", "art", "c", "T", "é", "É", "4", " ", ".", "_", r"\.", r"\[", r"\w", r"\W", r"\d", r"\S", r"\x43"),
    *("[a-c]", "[A-Z]", "[^a-z]", r"[\w-]", "[]x]", "[a||b]", "[[:upper:]]", "[[:^alpha:]]", "[[:lower:]4]", r"\p{Lu}"),
    *(r"\pL", r"\x{e9}", r"[\p{Ll}&&[^a-c]]", r"[\w--\d]", "[a[0-9]]", r"[\[\]]"),
]
MARKS = ["^", "$", r"\b", r"\B", r"\<", r"\>", r"\b{start}", r"\b{end}", r"\b{end-half}", "(?i)", "(?-i)", "(?U)"]


def random_glob(chance):
    parts = [*chance.choices(FOLDER_GLOBS, k=chance.choice([0, 1, 1, 2])), chance.choice(NAME_GLOBS)]
    return chance.choice(["", "", "", "/", "!", "!/"]) + "/".join(parts)


def random_pattern(chance, depth=0):
    def piece():
        if chance.random() < 0.3:
            return chance.choice(MARKS)
        is_group = depth < 2 and chance.random() < 0.2
        opening = chance.choice(["(", "(?:", "(?i:", "(?-i:"])
        atom = f"{opening}{random_pattern(chance, depth + 1)})" if is_group else chance.choice(ATOMS)
        return atom + chance.choice(["", "", "", "", "+", "?", "{2}", "*"])

    return "|".join("".join(piece() for _ in range(chance.randint(1, 3))) for _ in range(chance.choice([1, 1, 2])))


@pytest.fixture(scope="module")
def editor(shared_product):
    """There are enough files of text that a search asks the index which of them to read."""
    chance = random.Random(SEED)
    files = {folder + name: "needle\n" for folder in FOLDERS for name in NAMES}
    for number in range(55):
        files[f"text/{number}.txt"] = "".join(" ".join(chance.choices(WORDS, k=count)) + "\n" for count in (1, 3))
    root = shared_product.project(files)
    shared_product.text(root, "index")
    with shared_product.editor(root) as editor:
        yield editor


def rg_lines(root, *arguments):
    command = [RG, "--no-config", "--no-ignore", "--hidden", "--smart-case", "-n", "--path-separator=/", *arguments]
    done = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode < 2 or "No files were searched" in done.stderr, done.stderr
    return {tuple(line.split(":")[:2]) for line in done.stdout.splitlines()}


def our_lines(editor, pattern, path):
    """A second reading, which is tried only where rg's finds nothing and is noted in the reply, counts as nothing."""
    result = editor.request("rlm/grep", {"pattern": pattern, "path": path})
    is_second_reading = any("was read as" in note or "No match as a regex" in note for note in result["notes"])
    return set() if is_second_reading else {(match["path"], str(match["line"])) for match in result["matches"]}


def test_globs(editor):
    chance, telling = random.Random(SEED), 0
    for glob in (random_glob(chance) for _ in range(ROUNDS)):
        expected = rg_lines(editor.root, f"--glob={glob}", "needle")
        assert our_lines(editor, "needle", glob) == expected, glob
        telling += 0 < len(expected) < len(FOLDERS) * len(NAMES)
    assert telling > ROUNDS // 3


def test_patterns(editor):
    chance, telling = random.Random(SEED), 0
    for pattern in (random_pattern(chance) for _ in range(ROUNDS)):
        expected = rg_lines(editor.root, "-e", pattern, "text")
        assert our_lines(editor, pattern, "text") == expected, pattern
        telling += 0 < len(expected) < 110
    assert telling > ROUNDS // 3
