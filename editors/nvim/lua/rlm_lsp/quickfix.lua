--- Navigate, search and references, with their results in the quickfix list.
local server = require("rlm_lsp.server")

local M = {}

--- A person can scroll through more results than an agent is given by default.
local MAX_CHARS = 8000

local function symbol_item(symbol)
  local note = symbol.reason or symbol.signature
  return { filename = symbol.path, lnum = symbol.startLine, text = symbol.name .. "  " .. note }
end

local function use_item(use)
  return { filename = use.path, lnum = use.line, text = use.code }
end

--- With no items, the reply's text says why and what to try.
local function show(client, title, items, reply)
  if #items == 0 then
    return vim.notify(reply.text, vim.log.levels.WARN)
  end
  -- The user's settings can give the server another root than the one that Neovim chose.
  server.request(client, "rlm/status", {}, function(status)
    for _, item in ipairs(items) do
      item.filename = vim.fs.joinpath(status.root, item.filename)
    end
    vim.fn.setqflist({}, " ", { title = title, items = items })
    vim.cmd("botright copen")
  end)
end

function M.navigate(client, query)
  server.request(client, "rlm/navigate", { query = query }, function(reply)
    local title = "Rlm navigate " .. query .. (reply.matchesWell and "" or " (nothing matches well)")
    show(client, title, vim.tbl_map(symbol_item, reply.symbols), reply)
  end)
end

function M.search(client, query)
  server.request(client, "rlm/search", { query = query, maxChars = MAX_CHARS }, function(reply)
    local title = ("Rlm search %s (%d of %d)"):format(query, #reply.symbols, reply.total)
    show(client, title, vim.tbl_map(symbol_item, reply.symbols), reply)
  end)
end

function M.references(client, symbol)
  server.request(client, "rlm/references", { symbol = symbol, maxChars = MAX_CHARS }, function(reply)
    -- The first line counts the uses, and says if there are more.
    show(client, reply.text:match("[^\n]*"), vim.tbl_map(use_item, reply.uses), reply)
  end)
end

return M
