--- Asks the server and puts its answer in the quickfix list. Neovim moves the entries of a buffer as it is edited.
local server = require("rlm_lsp.server")

local M = {}

--- A person can scroll through more results than an agent is given by default.
local MAX_CHARS = 8000

--- Gives nil for JSON's null and for "".
function M.given(value)
  return value ~= vim.NIL and value ~= "" and value or nil
end

--- The window drops an entry's leading spaces, so bars show its level.
function M.indented(level, text)
  return ("│ "):rep(level) .. text
end

function M.doubt(found)
  return found.certainty and found.certainty ~= "resolved" and (" (%s)"):format(found.certainty) or ""
end

--- A line of code, after the name of the definition that holds it.
function M.use_item(use, level)
  local holder = M.given(use.enclosing) and use.enclosing .. ": " or ""
  local text = M.indented(level or 0, holder .. vim.trim(use.code) .. M.doubt(use))
  return { filename = use.path, lnum = use.line, col = use.column and use.column + 1, text = text }
end

function M.note_items(reply)
  return vim.tbl_map(function(note)
    return { text = "Note: " .. note }
  end, reply.notes)
end

--- Adds a heading and its entries to `items`, if there are any.
function M.add_group(items, heading, entries)
  if #entries > 0 then
    table.insert(items, { text = heading })
    vim.list_extend(items, entries)
  end
  return items
end

function M.with_root(root, items)
  for _, item in ipairs(items) do
    item.filename = item.filename and vim.fs.joinpath(root, item.filename)
  end
  return items
end

--- What `show` was told of the current list, or nil if the list is not ours.
---@return { root: string, client_id: integer }?
function M.context()
  local context = vim.fn.getqflist({ context = 0 }).context
  return type(context) == "table" and context.rlm_lsp or nil
end

--- An earlier list must not pass for the answer. `:colder` brings it back.
local function say_instead(title, message, level)
  if M.context() then
    vim.fn.setqflist({}, " ", { title = title, items = {} })
    vim.cmd.cclose()
  end
  vim.notify(("%s: %s"):format(title, message), level)
end

--- The current entry is the first that leads somewhere.
---@param context { root: string, client_id: integer }
function M.show(context, title, items)
  local first = vim.iter(ipairs(items)):find(function(_, item)
    return item.filename ~= nil
  end)
  items = M.with_root(context.root, items)
  vim.fn.setqflist({}, " ", { title = title, items = items, idx = first, context = { rlm_lsp = context } })
  vim.cmd("botright copen")
  vim.fn.winrestview({ topline = 1 })
end

--- The reply's notes come first. With no entries, its text says why and what to try.
---@param to_items fun(reply: table, root: string): table[], string? the entries, and perhaps more for the title
function M.ask(client, title, method, params, to_items)
  local function fail(message)
    say_instead(title, message, vim.log.levels.ERROR)
  end
  server.request(client, method, vim.tbl_extend("keep", params, { maxChars = MAX_CHARS }), function(reply)
    -- The user's settings can give the server another root than the one that Neovim chose.
    server.request(client, "rlm/status", {}, function(status)
      local items, more = to_items(reply, status.root)
      if #items == 0 then
        local where = ("%s in %s"):format(title, vim.fn.fnamemodify(status.root, ":~"))
        return say_instead(where, reply.text, vim.log.levels.WARN)
      end
      local context = { root = status.root, client_id = client.id }
      M.show(context, more and ("%s (%s)"):format(title, more) or title, vim.list_extend(M.note_items(reply), items))
    end, fail)
  end, fail)
end

return M
