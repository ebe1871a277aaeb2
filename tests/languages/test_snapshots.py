"""The IR of the code samples. `snapshots/NAME.ir` belongs to `tests/samples/code/NAME`.

To write one, run `python -m rlm_lsp.languages tests/samples/code/NAME > tests/languages/snapshots/NAME.ir`, and read
the result.
"""

import sys
from pathlib import Path

import pytest

SNAPSHOTS = sorted(Path(__file__).with_name("snapshots").glob("*.ir"))
CODE = Path(__file__).parents[1] / "samples" / "code"


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda snapshot: snapshot.stem)
def test_lowering_gives_the_snapshot(product, snapshot):
    printed = product.text(product.home, "-m", "rlm_lsp.languages", CODE / snapshot.stem, command=sys.executable)
    assert printed == snapshot.read_text("utf-8").removesuffix("\n")
