"""Small projects whose lines say what they should be found as.

A file of `samples/LANGUAGE/` is one project, in which a line `-- path --` starts each file. A comment marks the uses on
its line:

    heft(crate), scale.read()  # >weigh=heft ~Scale.read

`>` is a resolved use, `~` an indirect one and `?` a possible one. Then comes the symbol, as a user would give it. The
word that is meant is the symbol's last part, or what follows `=`, and `@2` picks that word's second place on the line.
Every symbol that is marked anywhere is asked for, and any other use of it fails the test, unless it is an import or
text.
"""

import re
from pathlib import Path

import pytest

from tests.support.product import write_files

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*/*.txt"))
CERTAINTIES = {">": "resolved", "~": "indirect", "?": "possible"}
COMMENT = re.compile(r"(?:#|//|--|/\*) +(?=[>~?][\w$#@])")
MARK = re.compile(r"(?<!\S)([>~?])(\S+?)(?:=([\w$#@!?]+?))?(?:@(\d))?(?!\S)")


def files_of(sample):
    _, *pieces = re.split(r"^-- (\S+) --\n", sample.read_text("utf-8"), flags=re.M)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def marked_uses(files):
    """By symbol, the path, line, column and certainty of each use."""
    marked = {}
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            comment = COMMENT.search(line)
            for sign, symbol, alias, place in MARK.findall(line[comment.end() :]) if comment else ():
                word = re.search(r"\w+(?=\W*$)", alias or symbol)[0].encode()
                starts = [found.start() for found in re.finditer(rb"(?<!\w)%s(?!\w)" % word, line.encode())]
                marked.setdefault(symbol, set()).add((path, number, starts[int(place or 1) - 1], CERTAINTIES[sign]))
    return marked


def found_uses(editor, files, symbol):
    found = set()
    for use in editor.request("rlm/references", {"symbol": symbol})["uses"]:
        if use["role"] != "import" and use["certainty"] != "text" and "link" not in use:
            line = files[use["path"]].split("\n")[use["line"] - 1].encode()
            sigil = len(re.match(rb"\W*", line[use["column"] :])[0])
            found.add((use["path"], use["line"], use["column"] + sigil, use["certainty"]))
    return found


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: f"{sample.parent.name}-{sample.stem}")
def test_uses_are_as_marked(product, sample):
    files, root = files_of(sample), product.project()
    write_files(root, files)
    marked = marked_uses(files)
    assert marked
    with product.editor(root) as editor:
        found = {symbol: found_uses(editor, files, symbol) for symbol in marked}
    missing = sorted((symbol, *use) for symbol in marked for use in marked[symbol] - found[symbol])
    unmarked = sorted((symbol, *use) for symbol in marked for use in found[symbol] - marked[symbol])
    assert (missing, unmarked) == ([], [])
