import contextlib
import http.client
import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.editors.programs import find_program
from tests.support.hooks import LARGE_CODE, SHOP, indexed, read_hook, research
from tests.support.loopback_api import LoopbackApi
from tests.support.product import RLM_LSP

MARKUP = "R&amp;D.py" if sys.platform == "win32" else '"><img src=x onerror=alert(1)>.py'


@contextlib.contextmanager
def dashboard(product, root):
    """Yields its port."""
    command = [RLM_LSP, "dashboard", "--port", "0"]
    with subprocess.Popen(command, cwd=root, env=product.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.terminate()


def get(port, path="/", host="127.0.0.1"):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Host": f"{host}:{port}"})
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture(scope="module")
def used_root(shared_product):
    root = indexed(shared_product, SHOP | {MARKUP: LARGE_CODE})
    shared_product.text(root, "drill", "step_7")
    research(shared_product, root)
    research(shared_product, root)
    with LoopbackApi() as api:
        research(shared_product, root, RLM_FAST_MODE="true", RLM_TIMEOUT="100000", **api.env)
    with (shared_product.state_dir / "metrics.jsonl").open("a") as metrics:
        metrics.write('{"torn": \n[]\n' + json.dumps({"version": 2, "root": str(root)}) + "\n")
    read_hook(shared_product, root, MARKUP)
    return root


def test_the_page_in_chromium(shared_product, used_root):
    chromium = find_program("chromium")
    total = shared_product.data(used_root, "stats")["total"]
    with dashboard(shared_product, used_root) as port, sync_playwright() as playwright:
        options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=chromium, args=options).new_page()
        fetched, complaints = [], []
        page.on("request", lambda request: fetched.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"http://127.0.0.1:{port}/")

        def panel(title):
            return page.locator("section", has=page.get_by_role("heading", name=title))

        served, avoided, _, hit_rate, cost = page.locator(".headline b").all_inner_texts()
        assert (served, avoided, hit_rate) == (f"{total['tokensServed']:,}", f"{total['tokensAvoided']:,}", "33%")
        assert re.fullmatch(r"<?\$0\.00\d\d", cost) and cost != "$0.0000"
        for chart in ("Tokens by tool", "Tokens by day", "Hook latency"):
            drawn = panel(chart).locator("i[style].series1").first.bounding_box()
            assert min(drawn["width"], drawn["height"]) > 10
        assert re.search(r"prompt: offline\s+2\s.*50%.*2 injected", panel("Hooks by mode").inner_text())
        assert "prompt research" in panel("Model cost").inner_text()
        assert MARKUP in panel("Latest hook runs").inner_text() and not page.locator("img").count()
        assert {url.removeprefix(f"http://127.0.0.1:{port}") for url in fetched} == {"/", "/style.css"}
        assert not complaints


def test_an_unused_workspace_gets_first_steps_and_other_hosts_get_nothing(product):
    root = product.project(SHOP)
    with dashboard(product, root) as port:
        status, page = get(port, host="localhost")
        assert status == 200 and "Nothing recorded here yet" in page and "rlm-lsp install" in page
        assert [get(port, host=host)[0] for host in ("example.invalid", "127.0.0.1.example.invalid")] == [403, 403]
        assert get(port, "/../server.py")[0] == 404
        assert "--port" in product.run(root, "dashboard", "--port", port).stderr
        product.text(root, "tree")
        assert "Tokens by tool" in get(port)[1]


def test_the_status_line_is_for_the_project_that_claude_code_names(shared_product, used_root):
    elsewhere = shared_product.project()
    stdin = json.dumps({"workspace": {"project_dir": str(used_root)}})
    line = shared_product.text(elsewhere, "statusline", stdin=stdin)
    tokens = r"~\d+ tokens served, ~8\.0k avoided \(100%\) vs whole files"
    assert re.fullmatch(f"rlm today: 1 call, {tokens}, 2 prompts researched", line)
    assert shared_product.text(elsewhere, "statusline", stdin="not json") == "rlm today: no calls yet"
