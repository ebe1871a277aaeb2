"""Headless Neovim with the plugin, driven over its own RPC."""

import contextlib

import pynvim
import pytest

from tests.editors.programs import EDITORS, find_program
from tests.support.editor import wait_until

SET_UP = """
local plugin, root = ...
vim.opt.runtimepath:prepend(plugin)
vim.cmd.runtime("plugin/rlm_lsp.lua")
vim.fn.chdir(root)
vim.o.columns, vim.o.lines, vim.o.swapfile = 160, 60, false
vim.lsp.enable("rlm_lsp")
"""


class Neovim:
    def __init__(self, root, env):
        variables = [f"{name}={value}" for name, value in env.items()]
        command = ["env", "-i", *variables, find_program("nvim"), "--clean", "--embed", "--headless"]
        self.api = pynvim.attach("child", argv=command)
        self.lua, self.command, self.call = self.api.exec_lua, self.api.command, self.api.call
        if not self.call("has", "nvim-0.11"):
            self.__exit__()
            pytest.skip("Neovim is older than 0.11: run `.ci/install-editors DIR` and set RLM_TEST_EDITORS=DIR")
        self.lua(SET_UP, str(EDITORS / "nvim"), str(root))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # Neovim stops its servers, and hangs up without a reply.
        with contextlib.suppress(EOFError, OSError):
            self.command("qall!")
        self.api.close()

    def edit(self, path):
        """Opens a file, alone, and waits for its server."""
        self.command("silent! only | messages clear")
        self.lua("vim.cmd.edit({ vim.fn.fnameescape(...), bang = true })", path)
        wait_until(self.client_ids)

    def client_ids(self):
        return self.lua("return vim.tbl_map(function(it) return it.id end, vim.lsp.get_clients({ bufnr = 0 }))")

    def supports(self, method):
        return self.lua("return #vim.lsp.get_clients({ method = ... }) > 0", method)

    def keys(self, keys):
        self.api.feedkeys(self.api.replace_termcodes(keys), "tx", False)

    def messages(self):
        return self.call("execute", "messages")

    def statusline(self):
        return self.api.api.eval_statusline("%{v:lua.require'rlm_lsp'.statusline()}", {})["str"]

    def list_after(self, keys):
        """The entries of the quickfix or location list that these keys open."""
        self.keys(keys)
        wait_until(lambda: self.api.current.buffer.options["buftype"] == "quickfix")
        return self.call("getloclist", 0) or self.call("getqflist")

    def hover(self):
        """The text of the window that K opens."""
        self.command("fclose!")
        self.keys("K")
        window = wait_until(lambda: next((it for it in self.api.windows if self._is_floating(it)), None))
        return "\n".join(window.buffer)

    def panel(self, name):
        return "\n".join(self.call("getbufline", f"rlm://{name}", 1, "$"))

    def _is_floating(self, window):
        return bool(window.api.get_config()["relative"])
