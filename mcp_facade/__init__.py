"""The MCP server: each tool is one request to the language server."""
