--- :Rlm navigate, search, refs and grep.
local quickfix = require("rlm_lsp.quickfix")

local M = {}

local function symbol_item(symbol)
  local note = symbol.reason or symbol.signature
  return { filename = symbol.path, lnum = symbol.startLine, text = symbol.name .. "  " .. note }
end

function M.navigate(client, query)
  quickfix.ask(client, "Rlm navigate " .. query, "rlm/navigate", { query = query }, function(reply)
    return vim.tbl_map(symbol_item, reply.symbols)
  end)
end

function M.search(client, query)
  quickfix.ask(client, "Rlm search " .. query, "rlm/search", { query = query }, function(reply)
    return vim.tbl_map(symbol_item, reply.symbols), ("%d of %d"):format(#reply.symbols, reply.total)
  end)
end

function M.references(client, symbol)
  quickfix.ask(client, "Rlm refs " .. symbol, "rlm/references", { symbol = symbol }, function(reply)
    return vim.tbl_map(quickfix.use_item, reply.uses), tostring(#reply.uses)
  end)
end

function M.grep(client, pattern)
  quickfix.ask(client, "Rlm grep " .. pattern, "rlm/grep", { pattern = pattern }, function(reply)
    return vim.tbl_map(quickfix.use_item, reply.matches), ("%d of %d"):format(#reply.matches, reply.total)
  end)
end

return M
