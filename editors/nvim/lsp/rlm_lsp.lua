---@type vim.lsp.Config
return {
  cmd = { "rlm-lsp", "serve" },
  filetypes = {
    "astro",
    "bash",
    "c",
    "cpp",
    "cs",
    "css",
    "dart",
    "dockerfile",
    "dosini",
    "elixir",
    "go",
    "graphql",
    "haskell",
    "hcl",
    "html",
    "htmldjango",
    "java",
    "javascript",
    "javascriptreact",
    "jinja",
    "jproperties",
    "json",
    "jsonc",
    "kotlin",
    "less",
    "lua",
    "make",
    "markdown",
    "php",
    "proto",
    "python",
    "rst",
    "ruby",
    "rust",
    "sbt",
    "scala",
    "scss",
    "sh",
    "sql",
    "svelte",
    "swift",
    "terraform",
    "text",
    "toml",
    "typescript",
    "typescriptreact",
    "vue",
    "xml",
    "yaml",
    "zig",
  },
  root_markers = { ".git" },
  init_options = {
    -- A language's own server does these too, and Neovim would list the results of both.
    features = {
      definition = false,
      references = false,
      implementation = false,
      callHierarchy = false,
      typeHierarchy = false,
      rename = false,
    },
  },
  -- Neovim shows the backslashes of Markdown's escapes, as in \_\_init\_\_.
  capabilities = { textDocument = { hover = { contentFormat = { "plaintext" } } } },
  -- A file outside any repository, such as a library's, needs no server of its own.
  reuse_client = function(client, config)
    return client.name == config.name
      and not client:is_stopped()
      and (config.root_dir == nil or config.root_dir == client.root_dir)
  end,
  before_init = function(_, config)
    require("rlm_lsp.installation").watch_start(config)
  end,
  on_exit = function(status, _, client_id)
    require("rlm_lsp.installation").on_exit(status, client_id)
  end,
  handlers = {
    ["rlm/statsChanged"] = function(_, stats, context)
      require("rlm_lsp.statusline").on_stats(context.client_id, stats)
      require("rlm_lsp.reports").refresh(context.client_id)
    end,
  },
}
