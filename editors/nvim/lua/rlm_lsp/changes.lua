--- :Rlm changes: what is broken, what changed with its callers, the other files, and the tests.
local quickfix = require("rlm_lsp.quickfix")

local M = {}

local function file_item(path, text)
  return { filename = path, lnum = 1, text = quickfix.indented(1, text) }
end

local function by_reason(uses)
  local items, reason = {}, nil
  for _, use in ipairs(uses) do
    if use.reason ~= reason then
      reason = use.reason
      table.insert(items, { text = quickfix.indented(1, reason) })
    end
    table.insert(items, quickfix.use_item(use, 2))
  end
  return items
end

local function key_of(use)
  return ("%d:%d:%s"):format(use.line, use.column, use.path)
end

local function changed_items(reply)
  local is_listed, callers_of, items = {}, vim.defaulttable(), {}
  for _, use in ipairs(vim.list_extend(vim.list_slice(reply.broken), reply.suspects)) do
    is_listed[key_of(use)] = true
  end
  for _, use in ipairs(reply.callers) do
    if not is_listed[key_of(use)] then
      table.insert(callers_of[use.definition or ""], quickfix.use_item(use, 2))
    end
  end
  for _, symbol in ipairs(reply.changed) do
    if symbol.change == "removed" then
      table.insert(items, { text = quickfix.indented(1, ("%s (removed from %s)"):format(symbol.name, symbol.path)) })
    else
      local text = quickfix.indented(1, ("%s (%s)"):format(symbol.name, symbol.change))
      table.insert(items, { filename = symbol.path, lnum = symbol.startLine, text = text })
    end
    vim.list_extend(items, callers_of[symbol.path .. "::" .. symbol.name])
  end
  return items
end

local function other_file_items(reply)
  local items = {}
  for _, file in ipairs(reply.otherFiles) do
    local deleted = { text = quickfix.indented(1, file.path .. " (deleted)") }
    table.insert(items, file.change == "deleted" and deleted or file_item(file.path, file.change))
    for _, view in ipairs(reply.renderers) do
      if view.template == file.path then
        local text = quickfix.indented(2, view.name .. " renders it")
        table.insert(items, { filename = view.path, lnum = view.startLine, text = text })
      end
    end
  end
  return items
end

--- The commands, and then one entry for each file, which leads to its first test.
local function test_items(reply)
  local items, files = {}, {}
  for _, command in ipairs(reply.commands) do
    table.insert(items, { text = command.text })
  end
  for _, test in ipairs(reply.tests) do
    if not files[test.path] then
      files[test.path] = { count = 0, item = file_item(test.path, "the whole file") }
      table.insert(items, files[test.path].item)
    end
    local file = files[test.path]
    if test.name then
      file.count, file.first = file.count + 1, file.first or test
      local text = file.count == 1 and "1 test" or file.count .. " tests"
      file.item.lnum, file.item.text = file.first.line, quickfix.indented(1, text)
    end
  end
  return items
end

local function items_of(reply)
  local conflicts = vim.tbl_map(function(path)
    return file_item(path, "unresolved")
  end, reply.conflicts)
  local moves = vim.tbl_map(function(move)
    return file_item(move.to, "from " .. move.from)
  end, reply.moved)
  local items = quickfix.add_group({}, "Broken", by_reason(reply.broken))
  quickfix.add_group(items, "Conflicts", conflicts)
  quickfix.add_group(items, "To check", by_reason(reply.suspects))
  quickfix.add_group(items, "Changed", changed_items(reply))
  quickfix.add_group(items, "Moved", moves)
  quickfix.add_group(items, "Other files", other_file_items(reply))
  return quickfix.add_group(items, "Tests: a lead, not proof", test_items(reply))
end

function M.show(client, base)
  quickfix.ask(client, vim.trim("Rlm changes " .. base), "rlm/changes", { base = base }, items_of)
end

return M
