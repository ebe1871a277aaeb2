--- :Rlm trace and :Rlm expand.
local quickfix = require("rlm_lsp.quickfix")
local server = require("rlm_lsp.server")

local M = {}

local CLOSED = " [+]"
local GAP_HEADINGS = {
  { "start", "The start gets as far as these calls, which lead out of sight" },
  { "reached", "The start reaches" },
  { "end", "The end is reached from" },
  { "mention", "Lines that name those, and may wire them" },
}

local function line_item(place, level, text)
  return { filename = place.path, lnum = place.line, text = quickfix.indented(level, text or place.code) }
end

local function definition_item(flow, id, level, mark)
  local definition = flow.definitions[id]
  local text = quickfix.indented(level, definition.name .. (mark or ""))
  return { filename = definition.path, lnum = definition.startLine, text = text }
end

local function mark_of(call)
  return call.label and (" (%s)"):format(call.label) or quickfix.doubt(call)
end

local function add_wire(items, call, level)
  if call.wire then
    table.insert(items, line_item(call.wire, level, "wired by: " .. call.wire.code))
  end
end

local function add_spelt(items, flow, id, side, level)
  for _, row in ipairs(flow.spelt or {}) do
    if row.definition == id and row.side == side then
      table.insert(items, line_item(row, level))
    end
  end
end

--- Each definition, and under it the line that leads on.
local function chain_items(flow)
  local items = {}
  -- The start may itself call the library's function that was asked for.
  for number, ids in ipairs(#flow.paths > 0 and flow.paths or { flow.starts }) do
    if #flow.paths > 1 then
      table.insert(items, { text = ("Chain %d"):format(number) })
    end
    add_spelt(items, flow, ids[1], "start", 0)
    table.insert(items, definition_item(flow, ids[1], 0))
    for at = 2, #ids do
      local call = vim.iter(flow.calls):find(function(each)
        return each.caller == ids[at - 1] and each.callee == ids[at]
      end)
      table.insert(items, line_item(call, 1))
      add_wire(items, call, 1)
      table.insert(items, definition_item(flow, ids[at], 0, mark_of(call)))
    end
    add_spelt(items, flow, ids[#ids], "end", 1)
  end
  return items
end

--- A handler with no name of its own, such as `on("paid")`, is found by its line.
local function selector_of(flow, id)
  local definition = flow.definitions[id]
  return definition.name:find("(", 1, true) and ("%s:%d"):format(definition.path, definition.startLine) or id
end

--- What a function calls is listed where it first appears. Anywhere else, and below the reply's depth, it is closed.
local function add_calls(items, reply, id, level, listed)
  for _, call in ipairs(reply.calls) do
    if call.caller == id then
      local is_open = vim.list_contains(reply.opened, call.callee) and not listed[call.callee]
      local callee = reply.definitions[call.callee].name .. mark_of(call) .. (is_open and "" or CLOSED)
      local item = line_item(call, level, ("%s → %s"):format(call.code, callee))
      item.user_data = not is_open and { symbol = selector_of(reply, call.callee), level = level } or nil
      table.insert(items, item)
      add_wire(items, call, level + 1)
      if is_open then
        listed[call.callee] = true
        table.insert(items, definition_item(reply, call.callee, level + 1))
        add_calls(items, reply, call.callee, level + 2, listed)
      end
    end
  end
  for _, call in ipairs(reply.unknownCalls) do
    if call.caller == id then
      table.insert(items, line_item(call, level, call.code .. " → not known"))
    end
  end
end

local function tree_items(reply, level)
  local items, listed = {}, {}
  for _, id in ipairs(reply.starts) do
    listed[id] = true
    table.insert(items, definition_item(reply, id, level))
    add_calls(items, reply, id, level + 1, listed)
  end
  return items
end

local function gap_items(reply)
  local items = { { text = reply.verdict } }
  for id in vim.spairs(reply.definitions) do
    table.insert(items, definition_item(reply, id, 1))
  end
  quickfix.add_group(
    items,
    "One runs the other way",
    quickfix.given(reply.reverse) and chain_items(reply.reverse) or {}
  )
  for _, heading in ipairs(GAP_HEADINGS) do
    local entries = {}
    for _, row in ipairs(reply.gap) do
      if row.side == heading[1] then
        local joint = row.side == "end" and " -> " or ": "
        table.insert(entries, line_item(row, 1, row.name .. (row.code ~= "" and joint .. row.code or "")))
      end
    end
    quickfix.add_group(items, heading[2], entries)
  end
  return items
end

---@param to? string
function M.show(client, symbol, to)
  local title = vim.trim(("Rlm trace %s %s"):format(symbol, to or ""))
  quickfix.ask(client, title, "rlm/trace", { symbol = symbol, to = to }, function(reply)
    if reply.opened then
      return tree_items(reply, 0), "[+] opens with :Rlm expand"
    end
    return reply.verdict and gap_items(reply) or chain_items(reply)
  end)
end

--- Opens the entry under the cursor in the quickfix window, or else the current one.
function M.expand()
  local list, context = vim.fn.getqflist({ id = 0, idx = 0, items = 0, changedtick = 0 }), quickfix.context()
  local at = vim.bo.buftype == "quickfix" and vim.fn.line(".") or list.idx
  local client = context and vim.lsp.get_client_by_id(context.client_id)
  local closed = client and list.items[at] and list.items[at].user_data
  if type(closed) ~= "table" then
    return vim.notify(":Rlm expand takes an entry of a trace that ends with [+].", vim.log.levels.WARN)
  end
  server.request(client, "rlm/trace", { symbol = closed.symbol, depth = 1 }, function(reply)
    local now = vim.fn.getqflist({ id = list.id, items = 0, changedtick = 0 })
    if now.changedtick ~= list.changedtick then
      return
    end
    local items, opened = vim.list_slice(now.items, 1, at), now.items[at]
    opened.text, opened.user_data = opened.text:sub(1, -#CLOSED - 1), nil
    vim.list_extend(items, quickfix.note_items(reply))
    vim.list_extend(items, quickfix.with_root(context.root, tree_items(reply, closed.level + 1)))
    vim.fn.setqflist({}, "r", { id = list.id, idx = at, items = vim.list_extend(items, now.items, at + 1) })
  end)
end

return M
