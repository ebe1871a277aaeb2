"""A VS Code window, used as a person uses it. Every step waits for its effect."""

from playwright.sync_api import expect

from tests.support.editor import wait_until

LIMIT_SECONDS = 180
RETRY_MILLISECONDS = 3000

expect.set_options(timeout=LIMIT_SECONDS * 1000)


def appears_soon(locator):
    """For steps that are repeated until they work, because VS Code does not refresh what they open."""
    try:
        expect(locator.first).to_be_visible(timeout=RETRY_MILLISECONDS)
    except AssertionError:
        return False
    return True


class Workbench:
    def __init__(self, page):
        self.page, self.keyboard = page, page.keyboard
        self.stats = page.locator('.statusbar-item[id="rlm-lsp.rlm-lsp.stats"]')
        self.position = page.locator('.statusbar-item[id="status.editor.selection"]')
        self.notifications = page.locator(".notifications-toasts")
        self.output = page.locator(".output-view .view-lines")
        self.picker = page.locator(".quick-input-widget")
        self.picks = self.picker.locator(".monaco-list-row")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.editor = page.locator(".editor-group-container.active .monaco-editor[data-uri]")
        self.side_editor = page.locator('.monaco-editor[data-uri^="rlm-report:"] .view-lines')
        self.results = page.locator(".panel .customview-tree .monaco-list-row")
        self.message = page.locator(".panel .tree-explorer-viewlet-tree-view > .message")
        self.diagram = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(self.stats).to_be_visible()

    def ask(self, text):
        """Types into the quick input, as after Ctrl+P."""
        if self.picker.is_visible():
            self.keyboard.press("Escape")
            expect(self.picker).to_be_hidden()
        self.keyboard.press("F1")
        self.picker.locator("input[type=text]").fill(text)

    def pick(self, label):
        self.picks.filter(has=self.page.get_by_text(label, exact=True)).first.click()

    def run(self, command):
        self.ask(f">{command}")
        self.pick(command)

    def answer(self, question, text):
        """Fills in an input box."""
        expect(self.picker.locator(".quick-input-message")).to_contain_text(question)
        self.picker.locator("input[type=text]").fill(text)
        self.keyboard.press("Enter")

    def trust(self):
        self.run("Workspaces: Manage Workspace Trust")
        self.page.locator(".workspace-trust-editor .monaco-button", has_text="Trust").first.click()
        expect(self.page.locator('.statusbar-item[id="status.workspaceTrust"]')).to_be_hidden()

    def close_all(self):
        self.run("View: Close All Editor Groups")
        expect(self.page.locator(".tab")).to_have_count(0)

    def open(self, name):
        self.ask(name)
        self.pick(name)
        expect(self.tab).to_contain_text(name)
        expect(self.editor.locator(".view-line").first).to_be_visible()

    def go_to(self, line, column=1):
        self.ask(f":{line}:{column}")
        expect(self.picks.first).to_contain_text(f"line {line}")
        self.keyboard.press("Enter")
        expect(self.position).to_contain_text(f"Ln {line},")

    def outline(self):
        header = self.page.locator(".pane-header", has_text="Outline")
        if header.get_attribute("aria-expanded") == "false":
            header.click()
        return self.page.locator(".outline-pane .monaco-list-row .label-name")

    def hover_with(self, text):
        hover = self.editor.locator(".monaco-hover:visible", has_text=text)

        def shows():
            self.keyboard.press("Escape")
            self.run("Show or Focus Hover")
            return appears_soon(hover)

        wait_until(shows, LIMIT_SECONDS)
        return hover

    def trace(self, symbol, to="", command="RLM: Trace Calls"):
        self.run(command)
        self.answer("From this", symbol)
        self.answer("To this", to)

    def rename(self, name, key="Enter"):
        self.keyboard.press("F2")
        expect(self.page.locator("input.rename-input")).to_be_focused()
        self.page.locator("input.rename-input").fill(name)
        self.keyboard.press(key)

    def row(self, label):
        return self.results.filter(has=self.page.get_by_text(label, exact=True))

    def navigate(self, question):
        self.run("RLM: Navigate by Question")
        self.picker.get_by_placeholder("Ask a question").fill(question)
        self.keyboard.press("Enter")
        expect(self.picker.get_by_placeholder("Best first")).to_be_visible()
