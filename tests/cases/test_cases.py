"""Every `.case` file below this folder is a test. `tests/support/cases.py` describes the format."""

from pathlib import Path

import pytest

from tests.support.cases import run_case

FOLDER = Path(__file__).parent


@pytest.mark.parametrize(
    "case", sorted(FOLDER.rglob("*.case")), ids=lambda case: case.relative_to(FOLDER).with_suffix("").as_posix()
)
def test_case(product, case):
    run_case(product, case)
