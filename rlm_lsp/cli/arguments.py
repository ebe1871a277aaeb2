"""Every command and its options. A command's `handler` names its function within this package."""

import argparse
from collections.abc import Callable
from pathlib import Path

from rlm_lsp import __version__
from rlm_lsp.cli import claude_code

AddCommand = Callable[[str, str, str], argparse.ArgumentParser]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rlm-lsp",
        description="Find the code you need, and show only that: in a terminal, an editor or Claude Code.",
        epilog='Try: rlm-lsp navigate "where are passwords hashed?"',
    )
    parser.add_argument("--version", action="version", version=f"rlm-lsp {__version__}")
    _add_root(parser, default=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        _add_root(command, default=argparse.SUPPRESS)
        command.set_defaults(handler=handler)
        return command

    _add_questions(add)
    _add_upkeep(add)
    claude_code.add_commands(add)
    _add_servers(add)
    return parser


def _add_root(parser: argparse.ArgumentParser, default: object) -> None:
    summary = "the workspace (default: RLM_PROJECT_ROOT, else the enclosing git work tree, else this folder)"
    parser.add_argument("--root", type=Path, default=default, metavar="DIR", help=summary)


def _add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print the data as JSON, with the text in it")


def _add_questions(add: AddCommand) -> None:
    """Each option is named as the request's parameter."""

    def question(name: str, method: str, summary: str) -> argparse.ArgumentParser:
        command = add(name, "questions:ask", summary)
        command.set_defaults(method=method)
        _add_json(command)
        command.add_argument("--max-chars", type=int, metavar="N", help="the reply's size, up to RLM_MAX_RESPONSE")
        return command

    navigate = question("navigate", "rlm/navigate", "find the code that answers a question or an issue")
    navigate.add_argument("query", metavar="QUERY", help="a word, a question or a whole issue; - reads it from stdin")
    navigate.add_argument("--explain", action="store_true", help="show the search tree and the ranking signals")
    navigate.add_argument("--offline", dest="use_model", action="store_false", help="call no model, even with a key")

    tree = question("tree", "rlm/tree", "list folders with counts, and files with size and language")
    tree.add_argument("path", nargs="?", metavar="PATH", help="a folder (default: the root)")
    tree.add_argument("--max-depth", type=int, metavar="N", help="levels below PATH (default: 4)")

    map_file = question("map", "rlm/map", "outline a file: a line for each symbol or section")
    map_file.add_argument("path", metavar="FILE")

    drill = question("drill", "rlm/drill", "print the source of symbols or sections")
    drill.add_argument("path", nargs="?", metavar="FILE", help="a file or folder (default: wherever it is defined)")
    drill.add_argument("symbol", nargs="+", metavar="SYMBOL", help="name, Class.method, a title, L120 or L10-40")

    search = question("search", "rlm/search", "find symbols and sections by name")
    search.add_argument("query", metavar="QUERY", help="a name, or part of one")

    refs = question("refs", "rlm/references", "list the uses of a symbol, matched by name")
    refs.add_argument("symbol", metavar="SYMBOL", help="name or Class.method")

    for command in (navigate, search, refs):
        command.add_argument("--path", metavar="PATH", help="look only in this file or folder")
    for command in (tree, map_file, drill):
        command.add_argument("--offset", type=int, metavar="N", help="continue a reply from the offset that it gave")

    question("stats", "rlm/stats", "show tokens served and avoided, by tool and by conversation")


def _add_upkeep(add: AddCommand) -> None:
    index = add("index", "indexing:index", "bring the index up to date")
    _add_json(index)
    summaries = "have a model summarise every symbol under PATH (default: the root), after showing the cost"
    index.add_argument("--summaries", nargs="?", const="", metavar="PATH", help=summaries)
    index.add_argument("--yes", action="store_true", help="with --summaries: spend without asking")
    _add_json(add("status", "questions:status", "show the workspace's health, and what is misconfigured"))


def _add_servers(add: AddCommand) -> None:
    serve = add("serve", "servers:serve", "run the language server on stdio")
    serve.add_argument("--stdio", action="store_true", help="accepted for editors that pass it; stdio is the only mode")
    serve.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    add("mcp", "servers:mcp", "run the MCP server on stdio")
