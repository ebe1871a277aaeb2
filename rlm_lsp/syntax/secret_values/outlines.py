"""Masking the secrets that an outline took from source: those in its signatures and doc lines."""

import dataclasses

from rlm_lsp.syntax.outline import Outline, Symbol
from rlm_lsp.syntax.secret_values.masking import mask_literals


def masked_outline(outline: Outline) -> Outline:
    # Few files hold a secret, and one pass over all the lines costs less than a pass over each.
    shown = "\n".join(f"{symbol.signature}\n{symbol.doc}" for symbol in outline.symbols)
    if mask_literals(shown) == shown:
        return outline
    return dataclasses.replace(outline, symbols=tuple(map(_masked, outline.symbols)))


def _masked(symbol: Symbol) -> Symbol:
    return symbol._replace(signature=mask_literals(symbol.signature), doc=mask_literals(symbol.doc))
