"""rlm-lsp. Its public interfaces are its commands, MCP tools and LSP requests; every module here is internal."""

__version__ = "0.2.0"
