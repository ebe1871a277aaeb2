--- Whether the server is enabled and installed.
local M = {}

local ADVICE = "Install it with `pipx install .` in a clone of rlm-lsp, or set its path: see :help rlm_lsp-config"

function M.is_enabled()
  -- Before Neovim 0.11.2 there is no way to ask.
  return vim.lsp.is_enabled == nil or vim.lsp.is_enabled("rlm_lsp")
end

---@return string? message nil if the server is there
function M.problem()
  local cmd = vim.lsp.config.rlm_lsp.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1]) == 0 then
    return ("%s was not found. %s"):format(cmd[1], ADVICE)
  end
end

function M.warn_if_missing(filetype)
  if not M.is_enabled() then
    return
  end
  local filetypes = vim.lsp.config.rlm_lsp.filetypes
  local problem = (not filetypes or vim.list_contains(filetypes, filetype)) and M.problem()
  if problem then
    vim.notify_once(problem, vim.log.levels.WARN)
  end
end

return M
