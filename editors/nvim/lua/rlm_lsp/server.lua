--- Finds or starts the right server, and sends it requests.
local installation = require("rlm_lsp.installation")

local M = {}

local START_MS = 30000

function M.clients()
  return vim.lsp.get_clients({ name = "rlm_lsp" })
end

--- The buffer's server, else that of the current folder, so that a terminal or the quickfix window has one too.
---@return vim.lsp.Client?
function M.current()
  return vim.lsp.get_clients({ name = "rlm_lsp", bufnr = 0 })[1]
    or vim.iter(M.clients()):find(function(client)
      return not client.root_dir or vim.fs.relpath(client.root_dir, vim.fn.getcwd()) ~= nil
    end)
end

---@return vim.lsp.Client?
local function start(root_dir)
  local problem = installation.problem()
  if problem then
    return vim.notify(problem, vim.log.levels.ERROR)
  end
  local config = vim.deepcopy(vim.lsp.config.rlm_lsp)
  config.root_dir = root_dir
  local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  local client = id and vim.lsp.get_client_by_id(id)
  vim.wait(START_MS, function()
    return not client or client.initialized or client:is_stopped()
  end)
  if client and client.initialized then
    return client
  end
  vim.notify("rlm-lsp did not start. See :checkhealth rlm_lsp", vim.log.levels.ERROR)
end

---@return vim.lsp.Client? client nil once the user has been told why
function M.current_or_new()
  return M.current() or start(vim.fs.root(vim.fn.getcwd(), vim.lsp.config.rlm_lsp.root_markers))
end

--- A failure goes to `on_error`, which by default shows it.
---@param client vim.lsp.Client
---@param on_result fun(result: table)
---@param on_error? fun(message: string)
function M.request(client, method, params, on_result, on_error)
  client:request(method, next(params) and params or vim.empty_dict(), function(failure, result)
    if not failure then
      on_result(result)
    elseif on_error then
      on_error(failure.message)
    else
      vim.notify(failure.message, vim.log.levels.ERROR)
    end
  end)
end

--- Replaces a server with one that has the present configuration.
---@param old vim.lsp.Client
function M.restart(old)
  local buffers = vim.tbl_keys(old.attached_buffers)
  old:stop()
  local new = start(old.root_dir)
  for _, buffer in ipairs(new and buffers or {}) do
    vim.lsp.buf_attach_client(buffer, new.id)
  end
end

return M
