--- :Rlm and its completion.
local changes = require("rlm_lsp.changes")
local cursor = require("rlm_lsp.cursor")
local rename = require("rlm_lsp.rename")
local repl = require("rlm_lsp.repl")
local reports = require("rlm_lsp.reports")
local searches = require("rlm_lsp.searches")
local server = require("rlm_lsp.server")
local skeleton = require("rlm_lsp.skeleton")
local trace = require("rlm_lsp.trace")

local M = {}

local COMPLETION_MS = 2000

local function asking(prompt, action)
  return function(client, text)
    if text ~= "" then
      return action(client, text)
    end
    vim.ui.input({ prompt = prompt }, function(answer)
      if answer and vim.trim(answer) ~= "" then
        action(client, answer)
      end
    end)
  end
end

local function or_symbol_at_cursor(client, given, or_enclosing, action)
  if given and given ~= "" then
    return action(given)
  end
  cursor.with_symbol(client, or_enclosing, action)
end

local function report(name)
  return function(client)
    reports.show(client, name)
  end
end

--- `words` are those of `text`, in which a backslash keeps a space.
---@type table<string, fun(client: vim.lsp.Client, text: string, lines: string, words: string[])>
local SUBCOMMANDS = {
  navigate = asking("Question: ", searches.navigate),
  search = asking("Symbol: ", searches.search),
  grep = function(client, text)
    searches.grep(client, text ~= "" and text or vim.fn.expand("<cword>"))
  end,
  refs = function(client, text)
    or_symbol_at_cursor(client, text, false, function(symbol)
      searches.references(client, symbol)
    end)
  end,
  trace = function(client, _, _, words)
    if #words > 2 then
      return vim.notify(":Rlm trace takes a symbol, and perhaps one to reach.", vim.log.levels.ERROR)
    end
    or_symbol_at_cursor(client, words[1] ~= "." and words[1], true, function(symbol)
      trace.show(client, symbol, words[2])
    end)
  end,
  expand = trace.expand,
  changes = changes.show,
  rename = asking("New name: ", rename.preview),
  apply = rename.apply,
  map = skeleton.show,
  repl = function(client, text, lines)
    repl.run(client, text ~= "" and text or lines)
  end,
  reset = repl.reset,
  stats = report("stats"),
  status = report("status"),
}

local function subcommand_names()
  local names = { "restart", unpack(vim.tbl_keys(SUBCOMMANDS)) }
  table.sort(names)
  return names
end

local function symbol_names(prefix)
  local client = server.current()
  local response = client and client:request_sync("workspace/symbol", { query = prefix }, COMPLETION_MS)
  local names = {}
  for _, symbol in ipairs(response and response.result or {}) do
    if not vim.list_contains(names, symbol.name) then
      table.insert(names, symbol.name)
    end
  end
  return names
end

function M.run(invocation)
  local name, text = invocation.args:match("^%s*(%S*)%s*(.*)$")
  if name == "restart" then
    return server.restart()
  elseif not SUBCOMMANDS[name] then
    return vim.notify(":Rlm takes one of: " .. table.concat(subcommand_names(), ", "), vim.log.levels.ERROR)
  end
  local lines = vim.api.nvim_buf_get_lines(0, math.max(invocation.line1 - 1, 0), invocation.line2, false)
  server.with_client(function(client)
    SUBCOMMANDS[name](client, text, table.concat(lines, "\n"), vim.list_slice(invocation.fargs, 2))
  end)
end

function M.complete(prefix, command_line, position)
  local name = command_line:sub(1, position):match("Rl?m?%s+(%S+)%s")
  if not name then
    return vim.tbl_filter(function(candidate)
      return vim.startswith(candidate, prefix)
    end, subcommand_names())
  end
  return vim.list_contains({ "search", "refs", "trace" }, name) and symbol_names(prefix) or {}
end

return M
