"""Which Python files the search for subtypes may pass over."""

import pytest

from rlm_lsp.languages.python.base_words import base_words


@pytest.mark.parametrize(
    "text",
    [
        "class A(Base): pass",
        "def f():\n    class A(\n        Mixin,\n        models.Base[int],\n    ):\n        pass",
        "class A(make(), Base): pass",
        "class A(Mixin,  # (see below):\n    Base): pass",
        "class A[T](Base): pass",
        "class \\\n  A (Base): pass",
        "class कि(Base): pass",
        "from a import Base as Other",
        "from a import (Base  # a note\n    as Other)",
        "type Other = Base",
    ],
)
def test_a_text_that_may_derive_is_kept(text):
    words = base_words(text)
    assert words is None or "Base" in words


def test_a_text_that_only_uses_the_type_is_passed_over():
    assert base_words("from a import Base\nclass A(Other):\n    x = Base()\n") == {"Other"}
