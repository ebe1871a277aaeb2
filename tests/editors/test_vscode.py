"""The packaged extension in code-server, with the real server."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.editors import sample
from tests.editors.code_server import CodeServer
from tests.editors.workbench import LIMIT_SECONDS
from tests.support.editor import wait_until
from tests.support.product import RLM_LSP, write_files

OTHER_FOLDER = {"tool.go": "package tool\n\nfunc Sharpen() {}\n\nfunc Use() { Sharpen() }\n"}

# The workbench now and then drops a key or a click while it redraws.
pytestmark = pytest.mark.flaky(reruns=2)


@pytest.fixture(scope="module")
def code_server(shared_product, api, tmp_path_factory):
    with CodeServer(tmp_path_factory.mktemp("code"), shared_product.env | api.env) as server:
        yield server


@pytest.fixture(scope="module")
def root(shared_product):
    return sample.committed(shared_product)


@pytest.fixture(scope="module")
def running(code_server, shared_product, root):
    """A trusted window in which the sample is the second of two folders."""
    folders = [{"path": str(folder)} for folder in (shared_product.project(OTHER_FOLDER), root)]
    settings = {"[go]": {"rlm.features.definition": True, "rlm.features.documentSymbol": False}}
    settings["[python]"] = {
        f"rlm.features.{name}": True for name in ("implementation", "callHierarchy", "typeHierarchy", "rename")
    }
    workspace = shared_product.scratch / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": folders, "settings": settings}))
    with code_server.window(workspace, height=1400) as window:
        window.trust()
        yield window


@pytest.fixture
def window(running):
    running.close_all()
    running.open("cart.py")
    return running


def test_outline(window):
    expect(window.outline()).to_have_text(["Cart", "add", "total", "empty_cart"])


def test_workspace_symbols_come_from_every_folder(window):
    for name in ("Sharpen", "compute_refund"):
        window.ask(f"#{name}")
        expect(window.picks.first).to_contain_text(name)


def test_a_qualified_name_passes_the_pickers_filter(window):
    window.ask("#Cart.total")
    expect(window.picks.first).to_contain_text("cart.py")
    window.keyboard.press("Enter")
    expect(window.position).to_contain_text("Ln 9,")


def test_hover_has_the_summary_as_text_and_the_cost(window):
    window.go_to(9, 10)
    hover = window.hover_with(sample.SUMMARY)
    expect(hover).to_contain_text(re.compile(r"about \d+ tokens to drill, \d+ for the file"))
    expect(hover.locator(".markdown-hover a")).to_have_count(0)


def test_fold_that_indentation_would_not_give(window):
    window.open("imports.py")
    expect(window.editor.locator(".codicon-folding-expanded")).to_have_count(1)
    window.run("Fold All")
    expect(window.editor).not_to_contain_text("decimal")
    expect(window.editor).to_contain_text("CURRENCY")


def test_unsaved_edit_on_a_line_with_emoji(window, root):
    window.go_to(16)
    window.keyboard.insert_text(sample.EMOJI_LINE)
    window.keyboard.press("ArrowLeft")
    window.hover_with("def empty_cart()")
    window.outline().get_by_text("tag", exact=True).click()
    expect(window.position).to_have_text(f"Ln 16, Col {sample.EMOJI_LINE.index('tag') + 1}")
    assert (root / "cart.py").read_text() == sample.CART
    window.run("File: Revert File")
    expect(window.outline()).to_have_count(4)


def test_navigate_jumps_to_the_best_symbol(window):
    window.navigate(sample.QUESTION)
    expect(window.picks.first).to_contain_text("compute_refund")
    assert sample.REFUNDS in window.picks.first.inner_text().replace("\u200b", "")
    window.keyboard.press("Enter")
    expect(window.tab).to_contain_text("50% off")
    expect(window.position).to_have_text("Ln 4, Col 1")


def test_grep_jumps_to_the_line(window):
    window.run("RLM: Grep")
    window.answer("A regular expression", r"math\.floor")
    expect(window.results).to_have_count(2)
    window.results.filter(has_text="in compute_refund").click()
    expect(window.tab).to_contain_text("50% off")
    expect(window.position).to_have_text("Ln 6, Col 1")


def test_a_new_answer_starts_at_its_top_with_its_groups_open(window):
    def grep():
        window.run("RLM: Grep")
        window.answer("A regular expression", "return")
        expect(count).to_contain_text(re.compile(r"\d+ lines in \d files"))

    count, first_file = (window.results.and_(window.page.locator(f'[data-index="{at}"]')) for at in (0, 1))
    grep()
    first_file.click()
    expect(first_file).to_have_attribute("aria-expanded", "false")
    grep()
    expect(first_file).to_have_attribute("aria-expanded", "true")
    count.click()
    window.keyboard.press("End")
    expect(first_file).to_have_count(0)
    grep()


def test_an_empty_or_failed_answer_replaces_the_last(window, root):
    window.run("RLM: Grep")
    window.answer("A regular expression", "qqqzzz")
    expect(window.message).to_have_text(f"Lines in {root.name} that match qqqzzz")
    expect(window.results).to_contain_text(["No match"])
    window.trace("qqqzzz")
    expect(window.message).to_contain_text("No function or class 'qqqzzz'")
    expect(window.results).to_have_count(0)
    window.run("Notifications: Clear All Notifications")


def test_a_chain_leads_to_each_definition_and_call_and_follows_edits(window, root):
    window.trace("handle_order", "insert_row")
    expect(window.results).to_contain_text(
        ["handle_order → SqlOrders.keep → insert_row", "shop.py:15", "shop.py:16", "via Orders.keep", "shop.py:8"]
    )
    try:
        (root / "shop.py").write_text("# By an agent.\n" + sample.SHOP)
        window.row("insert_row").click()
        expect(window.tab).to_contain_text("shop.py")
        expect(window.position).to_have_text("Ln 12, Col 1")
        window.go_to(1)
        window.keyboard.insert_text("\n" * 5)
        window.results.filter(has_text="shop.py:14").click()
        expect(window.position).to_have_text("Ln 14, Col 1")
    finally:
        (root / "shop.py").write_text(sample.SHOP)
        window.run("File: Revert File")


def test_a_trace_starts_at_the_cursor_and_expands_on_demand(window):
    window.open("post.py")
    window.go_to(10, 12)
    window.run("RLM: Trace Calls")
    expect(window.picker.locator("input[type=text]")).to_have_value("post.py::Parcel.__init__")
    window.keyboard.press("Enter")
    window.answer("To this", "")
    expect(window.results).to_contain_text(["Parcel.__init__", "handle_order", "SqlOrders.keep"])
    expect(window.row("Letter.__init__").or_(window.row("insert_row"))).to_have_count(0)
    window.row("SqlOrders.keep").locator(".monaco-tl-twistie").click()
    window.row("insert_row").click()
    expect(window.position).to_have_text("Ln 11, Col 1")


def test_a_trace_with_no_chain_has_rows(window):
    window.trace("insert_row", "handle_order")
    expect(window.results).to_contain_text(["No call chain from insert_row", "One runs the other way"])
    window.row("orders.keep(order)").click()
    expect(window.position).to_have_text("Ln 16, Col 1")


def test_a_diagram_groups_steps_by_file_and_leads_to_them(window):
    window.trace("post", "print_receipt", "RLM: Show Flow Diagram")
    expect(window.results.filter(has_text="wires the event")).to_contain_text(f"{sample.RECEIPTS}:9")
    expect(window.diagram.locator(".lane")).to_have_text(["post.py", sample.RECEIPTS])
    expect(window.diagram.locator(".label text")).to_contain_text("parcel:sent")
    expect(window.diagram.locator("body b, body i, body script")).to_have_count(0)
    policy = window.diagram.locator("meta[http-equiv=Content-Security-Policy]")
    expect(policy).to_have_attribute("content", re.compile(r"^default-src 'none'; style-src 'nonce-[\w-]+'$"))
    for link, line in ((".step >> nth=1", 4), (".label", 9)):
        window.diagram.locator(link).click()
        expect(window.tab).to_contain_text(sample.RECEIPTS)
        expect(window.position).to_have_text(f"Ln {line}, Col 1")


def test_changes_lead_with_notes_and_what_is_broken(window, shared_product, root):
    with sample.changed(shared_product, root):
        window.run("RLM: Show Changes and Their Reach")
        window.answer("A branch or commit", "")
        expect(window.results).to_contain_text(["no longer parses: script.py", "Broken", "from prices import"])
        window.run("View: Toggle Maximized Panel")
        expect(window.results).to_contain_text(
            ["Changed", "insert_row", "in SqlOrders.keep", "prices.py → costs.py", "notes.md", "Tests", "1 test"]
        )
    window.results.filter(has_text="click to copy").click()
    assert "pytest test_shop.py" in wait_until(lambda: window.page.evaluate("navigator.clipboard.readText()"))
    window.results.filter(has_text="in SqlOrders.keep").click()
    expect(window.position).to_have_text("Ln 8, Col 1")


def test_rename_has_a_preview_and_lists_what_it_leaves(window):
    window.open("post.py")
    window.go_to(14, 6)
    window.rename("measure", "Control+Enter")
    preview = window.page.locator(".bulk-edit-panel")
    expect(preview.locator(".textedit")).to_have_count(4)
    preview.get_by_role("button", name="Apply").click()
    expect(window.message).to_have_text("Rename weigh to measure: 4 edits in 2 files")
    window.results.filter(has_text="string · in print_receipt").click()
    expect(window.editor).to_contain_text(sample.RENAMED_LINE.strip())
    expect(window.position).to_have_text("Ln 5, Col 1")
    window.go_to(1, 19)
    window.rename("weigh")
    expect(window.editor).to_contain_text("from post import weigh")
    window.run("File: Save All Files")


def test_implementations_and_hierarchies(window):
    window.open("shop.py")
    window.go_to(2, 10)
    window.run("Go to Implementations")
    expect(window.position).to_contain_text("Ln 7,")
    for line, column, command, found in ((11, 6, "Call", "keep"), (1, 8, "Type", "SqlOrders")):
        window.go_to(line, column)
        window.run(f"Peek {command} Hierarchy")
        expect(window.page.locator(f".{command.lower()}-hierarchy .monaco-list-row")).to_contain_text([found])
        window.keyboard.press("Escape")


def test_stats_follow_an_agent_in_another_process(window, shared_product, root):
    expect(window.stats).to_have_text("RLM")
    window.stats.click()
    expect(window.side_editor).to_contain_text("No calls yet")
    with shared_product.agent(root) as agent:
        agent.call("rlm_drill", path="prices.py", symbol="price_7")
        expect(window.stats).to_contain_text(re.compile(r"RLM: \d+ served, 2\.\dk avoided vs whole files"))
        first = window.stats.inner_text()
        agent.call("rlm_drill", path="prices.py", symbol="price_8")
        expect(window.stats).not_to_have_text(first)
    expect(window.side_editor).to_contain_text("drill: 2 calls")
    window.open("tool.go")
    expect(window.stats).to_have_text("RLM")


def test_skeleton_follows_edits_and_leads_to_the_source(window):
    window.run("RLM: Show Skeleton")
    expect(window.side_editor).to_contain_text("def total(self) # L9-11")
    window.go_to(2)
    window.keyboard.press("Enter")
    # The click replaces the link, which Playwright would otherwise take for a miss and wait to click again.
    window.side_editor.locator(".detected-link", has_text="L10-12").click(modifiers=["Control"], force=True)
    expect(window.position).to_have_text("Ln 10, Col 1")
    window.run("File: Revert File")
    expect(window.side_editor).to_contain_text("def total(self) # L9-11")


def test_an_untitled_buffer_has_an_outline(window):
    window.run("File: New Untitled Text File")
    expect(window.tab).to_contain_text("Untitled")
    window.run("Change Language Mode")
    window.picker.get_by_placeholder("Select Language Mode").fill("Python")
    window.pick("Python")
    window.keyboard.insert_text("def draft(): ...")
    expect(window.outline()).to_have_text(["draft"])
    window.run("View: Revert and Close Editor")


def test_repl_runs_an_indented_selection(window):
    window.open("script.py")
    window.go_to(2, 5)
    window.keyboard.press("Control+Shift+End")
    window.run("RLM: Run Selection in REPL")
    expect(window.output).to_contain_text("answer 42")
    window.run("RLM: Reset REPL")
    expect(window.output).to_contain_text("cleared")


def test_a_cancelled_repl_run_says_so(window):
    window.go_to(16)
    window.keyboard.insert_text("import time; time.sleep(600)")
    window.run("RLM: Run Selection in REPL")
    window.notifications.get_by_role("button", name="Cancel").click()
    expect(window.output).to_contain_text("Cancelled.")
    window.open("cart.py")
    window.run("File: Revert File")


def test_features_are_chosen_by_language(window):
    window.go_to(15, 13)
    window.run("Go to Definition")
    expect(window.editor.locator(".monaco-editor-overlaymessage")).to_contain_text("No definition found")
    window.open("tool.go")
    window.go_to(5, 16)
    window.run("Go to Definition")
    expect(window.position).to_contain_text("Ln 3,")
    window.rename("Hone")
    expect(window.notifications).to_contain_text("No result")
    window.run("Notifications: Clear All Notifications")
    window.outline()
    expect(window.page.locator(".outline-pane")).to_contain_text("No symbols found in document 'tool.go'")


def test_restart(window):
    window.run("RLM: Show Output")
    expect(window.output).to_contain_text("Starting")
    starts = window.output.locator(".view-line", has_text="Starting")
    before = starts.count()
    window.run("RLM: Restart Server")
    expect(starts).to_have_count(before + 1)
    window.open("cart.py")
    window.go_to(4, 8)
    window.hover_with("class Cart")


def test_a_workspace_chooses_the_server_once_trusted_and_bad_choices_are_explained(code_server, shared_product):
    def choose_server(path, **options):
        write_files(root, {".vscode/settings.json": json.dumps({"rlm.serverPath": path, "rlm.serverOptions": options})})

    root = shared_product.project(sample.FILES)
    marker = root / "ran"
    write_files(
        root, {"own-server": f'#!/bin/sh\ntouch {shlex.quote(str(marker))}\nexec {shlex.quote(RLM_LSP)} "$@"\n'}
    )
    write_files(root, {"hangs": f"#!/bin/sh\ntouch {shlex.quote(str(root / 'hanging'))}\nsleep 600\n"})
    for script in ("own-server", "hangs"):
        (root / script).chmod(0o755)
    choose_server(str(root / "own-server"))

    with code_server.window(root) as window:
        window.open("cart.py")
        expect(window.outline()).to_have_count(4)
        window.ask(">RLM: ")
        expect(window.picks.filter(has_text="Show Skeleton")).to_be_visible()
        expect(window.picks.filter(has_text="in REPL")).to_have_count(0)
        assert not marker.exists()

        window.trust()
        wait_until(marker.exists, LIMIT_SECONDS)

        choose_server("./absent")
        expect(window.notifications).to_contain_text("./absent was not found. Install it with “pipx install .”")
        window.notifications.get_by_text("Set Path").click()
        window.answer("A name on PATH", "cat")
        expect(window.notifications).to_contain_text(
            re.compile("cat did not start as rlm-lsp: it stopped with .*No such")
        )
        expect(window.notifications).not_to_contain_text("was not found")

        choose_server("./hangs")
        wait_until((root / "hanging").exists, LIMIT_SECONDS)
        (root / "hanging").unlink()
        window.run("RLM: Restart Server")
        wait_until((root / "hanging").exists, LIMIT_SECONDS)

        choose_server("rlm-lsp", maxResponse="lots")
        expect(window.notifications).to_contain_text("lots is ignored")
        choose_server("rlm-lsp")
        expect(window.page.locator(".notification-toast", has_text="rlm-lsp")).to_have_count(0)
        expect(window.stats).to_have_text("RLM")

        window.page.goto(window.page.url.partition("?")[0] + "?ew=true")
        expect(window.stats).to_be_visible()
        window.run("RLM: Trace Calls")
        expect(window.notifications).to_contain_text("Open a folder first.")
