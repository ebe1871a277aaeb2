import random
import re

import pytest

from rlm_lsp.repl.child import grep


@pytest.mark.parametrize(
    "pattern",
    [
        "ab",
        "",
        "^$",
        "^a",
        "b$",
        r"\Aa",
        r"b\Z",
        r"a\sb",
        r"a(?!\s)",
        r"(?<![^a])b",
        r"\bab\b",
        r"a\s*+$",
        "(?i)A",
        "[^a]{3}",
    ],
)
def test_searching_runs_of_lines_equals_searching_each(monkeypatch, pattern):
    monkeypatch.setattr(grep, "_RUN_CHARS", 7)
    chance = random.Random(1)
    for _ in range(100):
        blocks = ["".join(chance.choices("aab \n", k=chance.randint(1, 20))) for _ in range(3)]
        lines = enumerate("".join(blocks).removesuffix("\n").split("\n"), 1)
        assert list(grep.LineSearch(pattern).matches(blocks)) == [line for line in lines if re.search(pattern, line[1])]
