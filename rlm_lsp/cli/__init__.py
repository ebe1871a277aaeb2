"""The `rlm-lsp` command."""

import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from rlm_lsp.cli.arguments import build_parser
from rlm_lsp.protocol import RlmError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, 1 for a request that can't be met, or 2 for a wrong command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = build_parser().parse_args(argv)
    try:
        # Each command is imported when it runs, which keeps the start of `rlm-lsp mcp` short.
        return int(pkgutil.resolve_name(f"rlm_lsp.cli.{arguments.handler}")(arguments) or 0)
    except RlmError as error:
        from rlm_lsp.tools.dispatch.wording import error_text

        print(f"rlm-lsp: {error_text(error, 'cli')}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
