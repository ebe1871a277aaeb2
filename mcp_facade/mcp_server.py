"""Serves the table of tools over MCP, passing each call on to the language server."""

import asyncio
import itertools
from importlib.metadata import version
from typing import Any

import mcp_types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from mcp_facade.lsp_client import LspClient, OnProgress, ServerDiedError
from mcp_facade.roots import ClientRoots
from mcp_facade.tools import INSTRUCTIONS, TOOLS, OfferedTool
from rlm_lsp.protocol import RlmError

CALL_SECONDS = 900
"""Far beyond every limit of the server's own, so that only a stuck server meets it."""


def serve(client: LspClient, ask_for_roots: bool) -> None:
    roots = ClientRoots(client, ask_for_roots)

    async def list_tools(context: ServerRequestContext[Any], params: object) -> mcp_types.ListToolsResult:
        return mcp_types.ListToolsResult(tools=[_describe(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(
        context: ServerRequestContext[Any], params: mcp_types.CallToolRequestParams
    ) -> mcp_types.CallToolResult | mcp_types.InputRequiredResult:
        if question := await roots.settle(context, params):
            return question
        loop, steps = asyncio.get_running_loop(), itertools.count(1)

        def on_progress(message: str) -> None:
            asyncio.run_coroutine_threadsafe(context.session.report_progress(next(steps), None, message), loop)

        try:
            text, failed = await _call(client, params.name, params.arguments or {}, on_progress), False
        except RlmError as error:
            text, failed = str(error), True
        return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=text)], is_error=failed)

    server = Server(
        "rlm-lsp",
        version=version("rlm-lsp"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.add_notification_handler("notifications/roots/list_changed", mcp_types.NotificationParams, roots.forget)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _describe(name: str, tool: OfferedTool) -> mcp_types.Tool:
    return mcp_types.Tool(
        name=name,
        description=tool.declared.description,
        input_schema=tool.schema,
        annotations=mcp_types.ToolAnnotations(read_only_hint=True) if tool.read_only else None,
        _meta={"anthropic/alwaysLoad": True} if tool.declared.always_load else None,
    )


async def _call(client: LspClient, name: str, arguments: dict[str, Any], on_progress: OnProgress) -> str:
    if name not in TOOLS:
        raise RlmError(f"There is no tool {name[:80]!r}. These exist: {', '.join(TOOLS)}.")
    tool = TOOLS[name]
    params = tool.request_params(arguments) | {"textOnly": True}

    async def ask() -> str:
        reply = asyncio.wrap_future(client.request(tool.request.method, params, on_progress))
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return str((await reply)["text"])
        except TimeoutError:
            raise RlmError(f"No answer in {CALL_SECONDS} s. Check get_status, and try again.") from None

    try:
        return await ask()
    except ServerDiedError:
        if not tool.read_only:
            raise  # Code must not run twice, nor money be spent twice.
        return await ask()
