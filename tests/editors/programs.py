"""Where the editors are."""

import os
import shutil
from pathlib import Path

import pytest

EDITORS = Path(__file__).parents[2] / "editors"


def find_program(name):
    """Looks in the folder that .ci/install-editors filled, then on PATH. Skips the test if it is in neither."""
    installed = os.environ.get("RLM_TEST_EDITORS")
    found = (installed and shutil.which(name, path=Path(installed, "bin").absolute())) or shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not installed: run `.ci/install-editors DIR` and set RLM_TEST_EDITORS=DIR")
    return found
