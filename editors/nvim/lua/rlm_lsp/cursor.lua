--- What the cursor is on.
local server = require("rlm_lsp.server")

local M = {}

--- The cursor as the server's own requests take it, or nil in a buffer that is no file.
function M.place()
  local path, line, column = vim.api.nvim_buf_get_name(0), unpack(vim.api.nvim_win_get_cursor(0))
  return path ~= "" and vim.bo.buftype == "" and { path = path, line = line, column = column } or nil
end

--- Gives `action` the id of the one definition that the word means, or else the word.
---@param or_enclosing boolean whether a word that means none stands for the definition around it
function M.with_symbol(client, or_enclosing, action)
  local word, place = vim.fn.expand("<cword>"), M.place()
  if not place then
    return action(word)
  end
  server.request(client, "rlm/cursor", place, function(found)
    local enclosing = or_enclosing and #found.ids == 0 and found.enclosing ~= vim.NIL and found.enclosing
    action(#found.ids == 1 and found.ids[1] or enclosing or word)
  end, function()
    action(word)
  end)
end

return M
