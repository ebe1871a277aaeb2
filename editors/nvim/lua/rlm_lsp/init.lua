--- The public functions. See :help rlm_lsp-statusline.
local statusline = require("rlm_lsp.statusline")

return { statusline = statusline.text, stats = statusline.stats }
