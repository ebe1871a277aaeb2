--- The current file as the agent sees it.
local panel = require("rlm_lsp.panel")
local server = require("rlm_lsp.server")

local M = {}

local function jump_to_source(source_buffer)
  local line = tonumber(vim.api.nvim_get_current_line():match(" # L(%d+)"))
  if not line or not vim.api.nvim_buf_is_valid(source_buffer) then
    return
  end
  if vim.fn.win_gotoid(vim.fn.bufwinid(source_buffer)) == 0 then
    vim.api.nvim_open_win(source_buffer, true, { split = "left" })
  end
  vim.cmd(("normal! %dGzv"):format(line))
end

function M.show(client)
  local source_buffer, path = vim.api.nvim_get_current_buf(), vim.api.nvim_buf_get_name(0)
  if path == "" or vim.bo.buftype ~= "" then
    return vim.notify("This buffer is not a file, so it has no skeleton.", vim.log.levels.ERROR)
  end
  server.request(client, "rlm/map", { path = path, textOnly = true }, function(reply)
    local buffer = panel.show("skeleton", reply.text, "right")
    vim.wo[0][0].wrap = false
    vim.keymap.set("n", "<CR>", function()
      jump_to_source(source_buffer)
    end, { buffer = buffer, desc = "Go to this symbol" })
  end)
end

return M
