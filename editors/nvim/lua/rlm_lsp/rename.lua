--- :Rlm rename lists the edits and what they leave, and :Rlm apply makes them.
local cursor = require("rlm_lsp.cursor")
local quickfix = require("rlm_lsp.quickfix")

local M = {}

--- The rename that was last listed and is not yet applied.
local pending

--- Later edits come first, so that each leaves the columns of the rest as they are.
local function last_first(edits)
  local sorted = vim.list_slice(edits)
  table.sort(sorted, function(one, other)
    return one.column > other.column
  end)
  return sorted
end

--- Each line that changes, with its text before and after.
local function edited_lines(edits)
  local lines, by_place = {}, {}
  for _, edit in ipairs(edits) do
    local place = edit.line .. ":" .. edit.path
    if not by_place[place] then
      by_place[place] = { path = edit.path, line = edit.line, before = edit.lineText, after = edit.lineText }
      table.insert(lines, by_place[place])
    end
  end
  for _, edit in ipairs(last_first(edits)) do
    local line = by_place[edit.line .. ":" .. edit.path]
    line.after = line.after:sub(1, edit.column) .. edit.newText .. line.after:sub(edit.endColumn + 1)
  end
  return lines
end

local function left_items(reply)
  local doubtful, harmless, files = {}, {}, {}
  for _, left in ipairs(reply.left) do
    local item = quickfix.use_item(left, 1)
    item.text = ("%s (%s)"):format(item.text, left.reason)
    table.insert(left.isDoubtful and doubtful or harmless, item)
  end
  for _, move in ipairs(reply.moves) do
    if not move.isRequired then
      table.insert(files, { filename = move.path, lnum = 1, text = quickfix.indented(1, "could become " .. move.to) })
    end
  end
  local items = quickfix.add_group({}, "Left, and may break", doubtful)
  quickfix.add_group(items, "Left, and harmless", harmless)
  return quickfix.add_group(items, "Files named after it", files)
end

function M.preview(client, name)
  local place = cursor.place()
  if not place then
    return vim.notify("Put the cursor on a name in a saved file.", vim.log.levels.ERROR)
  end
  pending, place.to = nil, name
  quickfix.ask(client, "Rlm rename " .. name, "rlm/rename", place, function(reply, root)
    pending = { reply = reply, context = { root = root, client_id = client.id } }
    local edits = vim.tbl_map(function(line)
      return { filename = line.path, lnum = line.line, text = quickfix.indented(1, vim.trim(line.after)) }
    end, edited_lines(reply.edits))
    for _, move in ipairs(reply.moves) do
      if move.isRequired then
        table.insert(edits, { filename = move.path, lnum = 1, text = quickfix.indented(1, "moves to " .. move.to) })
      end
    end
    local heading = ("%s becomes %s. :Rlm apply makes these edits"):format(reply.oldName, reply.newName)
    return vim.list_extend(quickfix.add_group({}, heading, edits), left_items(reply))
  end)
end

--- Changes buffers and saves none, except a file that has to move. It changes nothing unless it can change all.
function M.apply()
  if not pending then
    return vim.notify("There is nothing to apply. Run :Rlm rename first.", vim.log.levels.WARN)
  end
  local reply, context = pending.reply, pending.context
  local lines = edited_lines(reply.edits)
  pending = nil
  for _, line in ipairs(lines) do
    line.buffer = vim.fn.bufadd(vim.fs.joinpath(context.root, line.path))
    vim.fn.bufload(line.buffer)
    if vim.fn.getbufoneline(line.buffer, line.line) ~= line.before or not vim.bo[line.buffer].modifiable then
      local message = "Nothing was renamed: %s has changed or is locked. Run :Rlm rename again."
      return vim.notify(message:format(line.path), vim.log.levels.ERROR)
    end
  end
  for _, line in ipairs(lines) do
    vim.bo[line.buffer].buflisted = true
    vim.fn.setbufline(line.buffer, line.line, line.after)
  end
  local left = left_items(reply)
  for _, move in ipairs(reply.moves) do
    if move.isRequired then
      vim.lsp.util.rename(vim.fs.joinpath(context.root, move.path), vim.fs.joinpath(context.root, move.to))
      for _, item in ipairs(left) do
        item.filename = item.filename == move.path and move.to or item.filename
      end
    end
  end
  quickfix.show(context, ("Left by renaming %s to %s"):format(reply.oldName, reply.newName), left)
  vim.cmd.cwindow()
  vim.notify(("Renamed %s to %s. :wall saves the files."):format(reply.oldName, reply.newName))
end

return M
