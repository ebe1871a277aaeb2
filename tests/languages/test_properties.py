"""Seeded properties of verdicts, on a copy of this project's own Python and TypeScript, and on every language's
samples.
"""

import ast
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.languages.test_samples import SAMPLES, files_of, marked_uses

ROOT = Path(__file__).parents[2]
OWN_CODE = ("rlm_lsp/ir/*.py", "rlm_lsp/resolve/**/*.py", "rlm_lsp/base/*.py", "editors/vscode/src/**/*.ts")
MANIFESTS = re.compile(
    r"(?:^|/)(?:go\.mod|go\.work|[tj]sconfig.*\.json|package\.json|(?:Cargo|pyproject)\.toml|composer\.json)$"
)
BRACED = (".ts", ".js", ".java", ".cs", ".rs", ".php", ".cpp", ".c")
NAMES_ASKED = 40


def own_code():
    paths = (path for pattern in (*OWN_CODE, "editors/vscode/*.json") for path in ROOT.glob(pattern))
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths if "lock" not in path.name}


def own_symbols(files):
    defined = re.findall(
        r"(?m)^\s*(?:def|class|export (?:async )?(?:function|class)) ([a-zA-Z]\w+)", "\n".join(files.values())
    )
    return random.Random(1).sample(sorted(set(defined)), NAMES_ASKED)


def projects():
    """Each with the symbols to ask for. A language's samples share one project only if their names can't meet."""
    files = own_code()
    yield pytest.param(files, own_symbols(files), id="own-code")
    largest = {sample.parent.name: sample for sample in sorted(SAMPLES, key=lambda sample: sample.stat().st_size)}
    for language, sample in sorted(largest.items()):
        yield pytest.param(files_of(sample), sorted(marked_uses(files_of(sample))), id=language)


def verdicts(product, files, symbols):
    """With no lines or columns, which reformatting moves."""
    with product.editor(product.project(files)) as editor:
        replies = {symbol: editor.request("rlm/references", {"symbol": symbol})["uses"] for symbol in symbols}
    return {
        symbol: Counter((use["path"], use["enclosing"], use["certainty"]) for use in uses if use["certainty"] != "text")
        for symbol, uses in replies.items()
    }


def reformatted(path, text, chance):
    if path.endswith(".py"):
        try:
            plain = ast.unparse(ast.parse(text))
        except SyntaxError:
            return text
        return re.sub(
            r"(?m)^( *)(if [^\n]*:)\n\1    ((?:return|raise|continue|\w+ = )[^\n]*)\n(?!\1 )",
            r"\1\2 \3\n",
            plain + "\n",
        )
    if not path.endswith(BRACED):
        return text
    lines = text.split("\n")
    # Indentation is drawn at random, and some lines that open a block take in the next.
    joins = [
        line.endswith("{") and not re.search(r"//|#|/\*", line + following) and chance.random() < 0.5
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    ]
    moved = [" " * chance.randrange(9) + line.strip() if line[:1].isspace() else line for line in lines]
    return "".join(line + (" " if is_joined else "\n") for line, is_joined in zip(moved, joins, strict=True))


def with_less_said(files, chance):
    """Without the manifests, and without half the annotations of parameters and results."""

    def stripped(path, text):
        patterns = {
            ".py": r"(?m)(?<=\w): [A-Z][\w.]*(?=[,)][^\n]*:$)| -> [A-Z][\w.]*(?=:)",
            ".ts": r"(?m)(?<=\w): [A-Z][\w.]*(?=[,)][^\n{]*\{$)|(?<=\)): [A-Z][\w.]*(?= \{$)",
        }
        pattern = patterns.get(Path(path).suffix)
        return re.sub(pattern, lambda found: found[0] * (chance.random() < 0.5), text) if pattern else text

    return {path: stripped(path, text) for path, text in files.items() if not MANIFESTS.search(path)}


@pytest.mark.parametrize(("files", "symbols"), list(projects()))
def test_verdicts_survive_reformatting_another_order_and_less_information(product, files, symbols):
    chance = random.Random(7)
    before = verdicts(product, files, symbols)
    assert any(before.values())

    laid_out_anew = {path: reformatted(path, text, chance) for path, text in files.items()}
    assert verdicts(product, laid_out_anew, symbols) == before

    assert verdicts(product, files, chance.sample(symbols, len(symbols))) == before

    # An annotation that is removed was itself a use of its type, so only what is in lower case is compared.
    members = [symbol for symbol in symbols if re.split(r"[.:]", symbol)[-1][0].islower()]
    after = verdicts(product, with_less_said(files, chance), members)
    for symbol in members:
        listed = {(path, enclosing) for path, enclosing, _ in after[symbol]}
        sure = {(path, enclosing) for path, enclosing, certainty in before[symbol] if certainty == "resolved"}
        assert sure <= listed, symbol
