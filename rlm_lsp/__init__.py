"""rlm-lsp. Its public interfaces are the commands, tools and requests in docs/; every module here is private."""
