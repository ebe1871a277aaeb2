"""The plugin in headless Neovim, with the real server."""

import re
import shutil

import pytest
from pynvim import NvimError

from tests.editors import sample
from tests.editors.neovim import Neovim
from tests.editors.programs import EDITORS
from tests.support.editor import wait_until


@pytest.fixture(scope="module")
def root(shared_product):
    return sample.committed(shared_product)


@pytest.fixture(scope="module")
def running(shared_product, root, api):
    with Neovim(root, shared_product.env | api.env) as nvim:
        yield nvim


@pytest.fixture
def nvim(running):
    running.edit("cart.py")
    return running


def names(entries):
    return [entry["text"].split()[1] for entry in entries]


def test_outline(nvim):
    assert names(nvim.list_after("gO")) == ["Cart", "add", "total", "empty_cart"]


def test_outline_of_a_document(nvim):
    nvim.edit("notes.md")
    assert names(nvim.list_after(":lua vim.lsp.buf.document_symbol()<CR>")) == ["Notes", "Shipping"]


def test_workspace_symbols(nvim):
    assert names(nvim.list_after(":lua vim.lsp.buf.workspace_symbol('compute_ref')<CR>")) == ["compute_refund"]


def test_hover_has_the_summary_and_the_cost(nvim):
    nvim.keys("/total<CR>")
    wait_until(lambda: sample.SUMMARY in nvim.hover())
    assert re.search(r"Cart\.total · L9-11 · about \d+ tokens to drill, \d+ for the file", nvim.hover())


def test_fold(nvim):
    nvim.command("setlocal foldmethod=expr foldexpr=v:lua.vim.lsp.foldexpr() foldlevel=99")
    wait_until(lambda: nvim.call("foldlevel", 6) == 2)
    nvim.keys("6Gzc")
    assert (nvim.call("foldclosed", 6), nvim.call("foldclosedend", 6)) == (5, 7)
    nvim.command("setlocal foldmethod=manual nofoldenable")


def test_unsaved_edit_on_a_line_with_emoji(nvim, root):
    nvim.call("append", "$", sample.EMOJI_LINE)
    nvim.keys("G$")
    assert "def empty_cart()" in nvim.hover()
    nvim.command("fclose!")
    [tag] = [entry for entry in nvim.list_after("gO") if entry["text"].endswith(" tag")]
    assert (tag["lnum"], tag["col"]) == (16, sample.EMOJI_LINE.encode().index(b"tag") + 1)
    assert (root / "cart.py").read_text() == sample.CART
    nvim.command("lclose | edit!")


def test_navigate_jumps_to_the_best_symbol(nvim, root):
    question = f'{sample.QUESTION} | echo "100%"'
    entries = nvim.list_after(f":Rlm navigate {question}<CR>")
    assert entries[0]["text"].startswith("Note: Nothing matches well")
    assert next(entry for entry in entries if entry["valid"])["text"].startswith("compute_refund ")
    assert nvim.call("getqflist", {"title": 1})["title"].startswith(f"Rlm navigate {question}")
    nvim.keys("<CR>")
    assert nvim.api.current.buffer.name == str(root / sample.REFUNDS)
    assert nvim.api.current.line == "def compute_refund(payment):"


def test_search_and_references(nvim):
    assert nvim.list_after(":Rlm search empty_cart<CR>")[0]["lnum"] == 14
    nvim.edit("cart.py")
    assert [entry["text"] for entry in nvim.list_after("4G0w:Rlm refs<CR>")] == ["empty_cart: return Cart()"]


def places(entries):
    return [(entry["lnum"], entry["text"]) for entry in entries]


def test_grep_jumps_to_the_line(nvim):
    found = nvim.list_after(":Rlm grep math\\.floor|round\\(<CR>")
    assert sorted(places(found)) == [
        (6, "compute_refund: return math.floor(payment.amount)"),
        (11, "Cart.total: return round(subtotal, 2)"),
    ]
    nvim.keys("/floor<CR><CR>")
    assert nvim.api.current.line == "    return math.floor(payment.amount)"


def test_a_chain_leads_to_each_definition_and_call_and_follows_edits(nvim):
    nvim.edit("shop.py")
    assert places(nvim.list_after(":Rlm trace handle_order insert_row<CR>")) == [
        (15, "handle_order"),
        (16, "│ orders.keep(order)"),
        (7, "SqlOrders.keep (via Orders.keep)"),
        (8, '│ insert_row("orders", order)'),
        (11, "insert_row"),
    ]
    nvim.keys("<C-W>pgg5O<Esc>:clast<CR>")
    assert nvim.api.current.line == "def insert_row(table, row):"
    nvim.command("edit!")


def test_a_wired_step_has_its_kind_and_its_line(nvim):
    *_, wire, step = places(nvim.list_after(":Rlm trace post print_receipt<CR>"))
    assert wire == (9, '│ wired by: bus.on("parcel:sent", print_receipt)')
    assert step[1].startswith("print_receipt (event: ")


def test_a_trace_starts_at_the_cursor_and_expands_on_demand(nvim):
    nvim.edit("post.py")
    found = places(nvim.list_after("10G^w:Rlm trace<CR>"))
    assert found[0] == (10, "Parcel.__init__")
    assert "Letter" not in str(found)
    assert found[-1][1].endswith("SqlOrders.keep (via Orders.keep) [+]")
    nvim.keys("G:Rlm expand<CR>")
    wait_until(lambda: nvim.call("getqflist")[-1]["text"].endswith("→ insert_row [+]"))
    assert places(nvim.call("getqflist"))[: len(found) - 1] == found[:-1]


def test_a_trace_with_no_chain_has_entries_and_a_failure_takes_them_away(nvim):
    found = places(nvim.list_after(":Rlm trace insert_row handle_order<CR>"))
    assert found[0][1].startswith("No call chain from insert_row to handle_order")
    assert {(0, "One runs the other way"), (16, "│ orders.keep(order)")} <= set(found)
    nvim.command("Rlm trace qqqzzz")
    wait_until(lambda: "No function or class 'qqqzzz'" in nvim.messages())
    assert nvim.call("getqflist") == []


def test_changes_lead_with_notes_and_what_is_broken(nvim, shared_product, root):
    with sample.changed(shared_product, root):
        texts = [entry["text"] for entry in nvim.list_after(":Rlm changes<CR>")]
    assert texts[0].startswith("Note: no longer parses: script.py")
    assert texts[texts.index("Broken") + 2] == "│ │ from prices import price_1"
    assert texts[texts.index("│ insert_row (body)") + 1] == '│ │ SqlOrders.keep: insert_row("orders", order)'
    assert texts[texts.index("Moved") + 1] == "│ from prices.py"
    assert "│ edited" in texts[texts.index("Other files") :]
    assert texts[-2:] == ["python -m pytest test_shop.py", "│ 1 test"]


def test_rename_has_a_preview_and_lists_what_it_leaves(nvim):
    def preview():
        nvim.edit("post.py")
        return [entry["text"] for entry in nvim.list_after("14G^w:Rlm rename measure<CR>")]

    texts = preview()
    assert f"│ {sample.RENAMED_LINE.strip()}" in texts[: texts.index("Left, and may break")]
    nvim.call("appendbufline", "post.py", 0, "")
    with pytest.raises(NvimError, match=r"Nothing was renamed: post\.py has changed"):
        nvim.command("Rlm apply")
    nvim.command("cclose | edit!")
    preview()
    nvim.command("Rlm apply")
    assert nvim.call("getbufoneline", "post.py", 14) == "def measure():"
    nvim.command("cc")
    assert nvim.api.current.line == sample.RENAMED_LINE
    nvim.command("cclose | bwipeout! | bwipeout! post.py")


def test_stats_follow_an_agent_in_another_process(nvim, shared_product, root):
    nvim.command("Rlm stats")
    wait_until(lambda: "No calls yet" in nvim.panel("stats"))
    assert nvim.statusline() == "RLM"
    with shared_product.agent(root) as agent:
        agent.call("rlm_drill", path="prices.py", symbol="price_7")
        figures = r"RLM: \d+ served, 2\.\dk avoided vs whole files"
        first = wait_until(lambda: re.fullmatch(figures, nvim.statusline()))
        agent.call("rlm_drill", path="prices.py", symbol="price_8")
        wait_until(lambda: nvim.statusline() != first[0])
    assert nvim.lua("return require('rlm_lsp').stats().latestAgent.byTool.drill.calls") == 2
    wait_until(lambda: "drill: 2 calls" in nvim.panel("stats"))


def test_skeleton_is_the_agents_follows_edits_and_leads_to_the_source(nvim):
    nvim.edit("notes.md")
    nvim.command("Rlm map")
    wait_until(lambda: nvim.panel("skeleton"))
    assert re.match(r"notes\.md \(5 lines\)\n.*Shipping # L3-5", nvim.panel("skeleton"), re.DOTALL)
    nvim.command("wincmd p")
    nvim.api.input("ggoOne more line.<Esc>")
    wait_until(lambda: "Shipping # L4-6" in nvim.panel("skeleton"))
    nvim.keys("<C-W>p/Shipping<CR><CR>")
    assert nvim.api.current.line == "## Shipping"
    nvim.command("edit!")


def test_each_unnamed_buffer_has_its_own_outline(nvim):
    buffers = {}
    for name in ("first", "second"):
        nvim.command(f"enew | call setline(1, 'def {name}(): ...') | setfiletype python")
        wait_until(nvim.client_ids)
        buffers[name] = nvim.api.current.buffer.number
    for name, number in buffers.items():
        nvim.command(f"buffer {number}")
        assert names(nvim.list_after("gO")) == [name]
        nvim.command("lclose")
    nvim.command(f"bwipeout! {' '.join(map(str, buffers.values()))}")


def test_repl_runs_an_indented_selection_and_keeps_its_state(nvim):
    nvim.edit("script.py")
    nvim.keys("2GVj:Rlm repl<CR>")
    wait_until(lambda: "answer 42" in nvim.panel("repl"))
    nvim.command("Rlm repl left | 1")
    wait_until(lambda: nvim.panel("repl").endswith(">>> left | 1\n7"))
    nvim.command("Rlm reset")
    wait_until(lambda: "cleared" in nvim.panel("repl"))
    nvim.command("Rlm repl left")
    wait_until(lambda: "NameError" in nvim.panel("repl"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Rlm re", ["refs", "rename", "repl", "reset", "restart"]),
        ("Rlm refs empty_c", ["empty_cart"]),
        ("Rlm trace Cart.tot", ["Cart.total"]),
        ("Rlm repl pri", []),
    ],
)
def test_completion(nvim, typed, offered):
    wait_until(lambda: nvim.call("getcompletion", typed, "cmdline") == offered)


def test_no_results_is_said_without_an_agents_tools(nvim):
    nvim.command("Rlm search qqqqzzzz")
    wait_until(lambda: "No symbol" in nvim.messages())
    assert "qqqqzzzz in " in nvim.messages()
    assert "rlm_" not in nvim.messages()


def test_unknown_subcommand_lists_the_known(nvim):
    with pytest.raises(NvimError, match="takes one of: apply, changes, expand, grep, map"):
        nvim.command("Rlm dance")


def test_leaves_room_for_the_main_language_server(nvim):
    for method in (
        "definition",
        "references",
        "implementation",
        "prepareCallHierarchy",
        "prepareTypeHierarchy",
        "rename",
    ):
        assert not nvim.supports(f"textDocument/{method}")
    nvim.call("append", "$", "def broken(:")
    assert "Cart" in names(nvim.list_after("gO"))
    assert nvim.lua("return vim.diagnostic.get()") == []


def test_health(nvim, root):
    nvim.command("checkhealth rlm_lsp")
    report = wait_until(lambda: f"Root: {root}" in (text := "\n".join(nvim.api.current.buffer)) and text)
    nvim.command("bwipeout")
    assert re.search(r"OK rlm-lsp \d", report)
    assert "ERROR" not in report


def test_help_has_every_subcommand(nvim, tmp_path):
    doc = shutil.copytree(EDITORS / "nvim" / "doc", tmp_path / "doc")
    nvim.lua("vim.cmd.helptags(vim.fn.fnameescape(...))", str(doc))
    documented = re.findall(r"^:Rlm-(\w+)", (doc / "tags").read_text(), re.MULTILINE)
    assert documented == nvim.call("getcompletion", "Rlm ", "cmdline")


def test_starts_on_demand_shows_progress_and_restarts_with_new_features(product):
    root = product.project({f"part_{n}.py": f"def part_{n}(): pass\n" for n in range(600)})
    with Neovim(root, product.env) as nvim:
        nvim.command(
            "let g:seen = [] | autocmd User RlmStatusChanged let g:seen += [v:lua.require'rlm_lsp'.statusline()]"
        )
        assert nvim.list_after(":Rlm search part_599<CR>")[0]["text"].startswith("part_599 ")
        wait_until(lambda: nvim.statusline() == "RLM")
        assert any(re.fullmatch(r"RLM: indexing \d+ of 600 files", line) for line in nvim.api.vars["seen"])

        nvim.command("cclose")
        nvim.edit("part_1.py")
        old = nvim.client_ids()
        nvim.lua("vim.lsp.config('rlm_lsp', { init_options = { features = { hover = false, definition = true } } })")
        nvim.command("Rlm restart")
        wait_until(lambda: len(ids := nvim.client_ids()) == 1 and ids != old)
        assert nvim.supports("textDocument/definition")
        assert not nvim.supports("textDocument/hover")


def test_renaming_a_java_class_moves_its_file(product):
    root = product.project({"Crate.java": "public class Crate {}\n", "Van.java": "class Van { Crate load; }\n"})
    with Neovim(root, product.env) as nvim:
        nvim.edit("Van.java")
        assert "│ moves to Chest.java" in [entry["text"] for entry in nvim.list_after("fC:Rlm rename Chest<CR>")]
        nvim.command("Rlm apply")
        nvim.command("wall")
    assert {path.name: path.read_text() for path in root.glob("*.java")} == {
        "Chest.java": "public class Chest {}\n",
        "Van.java": "class Van { Chest load; }\n",
    }


def test_missing_server_says_how_to_install_it(product):
    with Neovim(product.project(sample.FILES), product.env | {"PATH": "/nowhere"}) as nvim:
        nvim.command("edit cart.py | edit prices.py")
        assert nvim.messages().count("rlm-lsp was not found. Install it with `pipx install .`") == 1


def test_recovers_from_a_wrong_program_and_from_one_that_hangs(product):
    def restart_with(**config):
        nvim.lua("vim.lsp.config('rlm_lsp', ...)", config)
        nvim.command("Rlm restart")

    root = product.project(sample.FILES)
    with Neovim(root, product.env) as nvim:
        nvim.lua("vim.lsp.config('rlm_lsp', { cmd = { 'true', 'serve' } })")
        nvim.command("edit cart.py")
        wait_until(lambda: "true did not start as rlm-lsp: it stopped (status 0)" in nvim.messages())
        restart_with(cmd=["sh", "-c", "touch hanging; exec sleep 600"])
        wait_until((root / "hanging").exists)
        restart_with(cmd=["rlm-lsp", "serve"], init_options={"maxResponse": "lots"})
        wait_until(nvim.client_ids)
        wait_until(lambda: "lots is ignored" in nvim.messages())
        assert nvim.messages().count("did not start") == 1


@pytest.fixture(scope="module")
def with_hierarchies(shared_product, root):
    with Neovim(root, shared_product.env) as nvim:
        features = dict.fromkeys(["implementation", "callHierarchy", "typeHierarchy"], True)
        nvim.lua("vim.lsp.config('rlm_lsp', { init_options = { features = ... } })", features)
        yield nvim


@pytest.mark.parametrize(
    ("line", "function", "found"),
    [
        (2, "implementation({ on_list = function(it) vim.fn.setqflist({}, ' ', it) vim.cmd.copen() end })", [7]),
        (11, "incoming_calls()", [8, 5]),
        (7, "outgoing_calls()", [8]),
        (1, "typehierarchy('subtypes')", [6]),
        (6, "typehierarchy('supertypes')", [1]),
    ],
)
def test_implementations_and_hierarchies_once_turned_on(with_hierarchies, line, function, found):
    with_hierarchies.edit("shop.py")
    entries = with_hierarchies.list_after(f"{line}G^w:lua vim.lsp.buf.{function}<CR>")
    assert [entry["lnum"] for entry in entries] == found
