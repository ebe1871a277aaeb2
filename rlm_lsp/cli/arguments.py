"""Every command and its options. A command's `handler` names its function within this package."""

import argparse
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from rlm_lsp import __version__
from rlm_lsp.cli import claude_code, rg_flags
from rlm_lsp.cli.any_order import AnyOrderParser
from rlm_lsp.protocol import REQUESTS, Argument, Params

AddCommand = Callable[[str, str, str], argparse.ArgumentParser]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rlm-lsp",
        description="Find the code you need, and show only that: in a terminal, an editor or Claude Code.",
        epilog='Try: rlm-lsp navigate "where are passwords hashed?"',
    )
    parser.add_argument("--version", action="version", version=f"rlm-lsp {__version__}")
    _add_root(parser, default=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, parser_class=AnyOrderParser)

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


def _add_json(command: argparse._ActionsContainer) -> None:
    command.add_argument("--json", action="store_true", help="print the data as JSON, with the text in it")


def _add_questions(add: AddCommand) -> None:
    for request in REQUESTS.values():
        if request.command:
            command = add(request.command.name, "questions:ask", request.command.summary)
            command.set_defaults(method=request.method)
            for parameter in (*request.own_parameters, *fields(Params)):
                if argument := parameter.metadata.get("cli"):
                    _add_parameter(command, parameter, argument)
            if more := request.command.more:
                command.add_argument("more", nargs="*", default=[], metavar=more.usage, help=more.help)
            if request.method == "rlm/grep":
                rg_flags.add_flags(command)
            formats = command.add_mutually_exclusive_group()
            _add_json(formats)
            if request.method == "rlm/trace":
                formats.add_argument("--mermaid", action="store_true", help="print a diagram to paste into Markdown")


def _add_parameter(command: argparse.ArgumentParser, parameter: Field[Any], argument: Argument) -> None:
    word, _, value = argument.usage.partition(" ")
    flags = [word, *argument.aliases.split()]
    if not word.startswith("--"):
        count = "?" if word.startswith("[") else "+" if word.endswith("...") else None
        command.add_argument(parameter.name, nargs=count, metavar=word.strip("[]."), help=argument.help)
    elif value:
        kind = int if parameter.type in (int, int | None) else str
        repeats = "append" if parameter.type in (str | list[str], list[str]) else "store"
        command.add_argument(*flags, dest=parameter.name, action=repeats, type=kind, metavar=value, help=argument.help)
    else:
        action = "store_false" if parameter.default else "store_true"
        command.add_argument(*flags, dest=parameter.name, action=action, help=argument.help)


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
