"""An error in the words of whoever reads it."""

from rlm_lsp.protocol import RlmError
from rlm_lsp.tools.advice import advice_text
from rlm_lsp.tools.dispatch.arguments import InvalidParamsError
from rlm_lsp.tools.phrasing import join_lines


def error_text(error: RlmError, client: str) -> str:
    """`client` is "mcp", "cli" or "editor"."""
    if isinstance(error, InvalidParamsError) and client != "editor":
        name = error.parameter if client == "mcp" else f"--{error.parameter.replace('_', '-')}"
        return f"{name} {error.problem}"
    return join_lines(str(error), *(advice_text(step, client) for step in error.advice))
