--- Runs Python in the server's REPL, and keeps a transcript.
local panel = require("rlm_lsp.panel")
local server = require("rlm_lsp.server")

local M = {}

local function record(text)
  panel.append("repl", text)
end

local function send(client, method, params)
  server.request(client, method, params, function(reply)
    record(reply.text)
  end, record)
end

function M.run(client, code)
  code = vim.text.indent(0, code)
  record(">>> " .. code:gsub("\n", "\n... "))
  send(client, "rlm/repl/exec", { code = code })
end

function M.reset(client)
  send(client, "rlm/repl/reset", {})
end

return M
