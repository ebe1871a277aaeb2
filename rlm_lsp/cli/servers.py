"""`serve` and `mcp`. Each imports its own protocol library and never the other's."""

import os
import sys
from argparse import Namespace


def serve(arguments: Namespace) -> None:
    from rlm_lsp.base.logs import start_logging
    from rlm_lsp.base.settings import load_settings
    from rlm_lsp.server import main

    start_logging(load_settings())
    main.serve(arguments.root)


def mcp(arguments: Namespace) -> None:
    from mcp_facade.main import run
    from rlm_lsp.base.settings import load_settings

    # Cursor's headless sessions pass ${workspaceFolder} as it is written.
    is_unexpanded = "${" in str(arguments.root) and not os.path.isdir(arguments.root)
    root = [f"--root={arguments.root}"] if arguments.root and not is_unexpanded else []
    has_root = bool(root or os.environ.get("CLAUDE_PROJECT_DIR") or load_settings().project_root)
    run([sys.executable, "-P", "-m", "rlm_lsp", "serve", *root], ask_for_roots=not has_root)
