"""Which folder the tools read: the client's roots, other work trees, and never a home folder."""

import pytest

from tests.support.hooks import LARGE_CODE, read_hook, research, run_hook
from tests.support.product import write_files


def price(amount):
    return {"shop/price.py": f"def price():\n    return {amount}\n"}


@pytest.fixture
def main(product):
    root = product.project(price(1))
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        product.git(root, *arguments)
    return root


def add_work_tree(product, main, top, amount):
    product.git(main, "worktree", "add", "-q", "--detach", top)
    write_files(top, price(amount))
    return top


def test_a_home_folder_is_never_read_unless_it_is_named(product):
    write_files(product.home, price(1))
    with product.agent(product.home) as agent:
        assert "--root" in agent.error("rlm_drill", path="shop/price.py", symbol="price")
        assert "--root" in agent.error("rlm_chunk", path=str(product.home / "shop/price.py"), chunk=0)
        assert "--root" in agent.error("rlm_load_context", name="price", path="shop/price.py")
        assert "--root" in agent.error("rlm_repl_exec", code="peek('shop/price.py')")
    with product.agent(product.home, RLM_PROJECT_ROOT=str(product.home), roots=[product.project()]) as agent:
        assert "return 1" in agent.call("rlm_drill", path="shop/price.py", symbol="price")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_with_no_root_the_clients_are_served(product, mode):
    first, second = product.project(price(1)), product.project(price(2))
    with product.agent(product.home, mode, roots=[first, second]) as agent:
        assert agent.call("rlm_drill", symbol="price").endswith("return 1")
        assert "return 2" in agent.call("rlm_drill", path=str(second / "shop/price.py"), symbol="price")
        if mode == "legacy":
            agent.change_roots([second])
            assert agent.call("rlm_drill", symbol="price").endswith("return 2")


def test_a_client_that_offers_its_launch_folder_still_gets_the_whole_work_tree(product, main):
    with product.agent(main / "shop", roots=[main / "shop"]) as agent:
        assert agent.call("rlm_search", query="price") == "shop/price.py price L1-2"


def test_the_agents_folder_or_an_absolute_path_chooses_the_work_tree(product, main):
    nested = add_work_tree(product, main, main / ".claude/worktrees/fix", 2)
    beside = add_work_tree(product, main, product.scratch / "beside", 3)
    stranger = product.project(price(4))
    product.git(stranger, "init", "-q")
    with product.agent(main) as agent:
        for folder, amount in ((nested, 2), (beside / "shop", 3), (main / "shop", 1), (stranger, 1)):
            assert agent.call("rlm_drill", symbol="price", cwd=str(folder)).endswith(f"return {amount}")
        for top, amount in ((nested, 2), (beside, 3)):
            expected = f"shop/price.py price L1-2\ndef price():\n    return {amount}\nPaths above are in {top}"
            assert agent.call("rlm_drill", path=str(top / "shop/price.py"), symbol="price") == expected
            assert agent.call("rlm_drill", symbol=f"{top}/shop/price.py::price") == expected
        assert "return 1" in agent.call("rlm_drill", path=str(main), symbol="price", cwd=str(nested))
        assert "outside the workspace" in agent.error("rlm_map", path=str(stranger / "shop/price.py"))
        assert "return 3" in agent.call("rlm_repl_exec", code="peek('shop/price.py')", cwd=str(beside))

        product.git(main, "worktree", "remove", "--force", beside)
        write_files(add_work_tree(product, main, beside, 5), {"shop/tax.py": "def tax(): ...\n"})
        assert agent.call("rlm_search", query="tax", cwd=str(beside)) == "shop/tax.py tax L1-1"
    assert product.text(main, "drill", beside / "shop/price.py", "price").endswith("return 5")


def test_a_root_below_the_top_keeps_its_place_in_another_work_tree(product, main):
    beside = add_work_tree(product, main, product.scratch / "beside", 2)
    with product.agent(main, CLAUDE_PROJECT_DIR=str(main / "shop")) as agent:
        assert agent.call("rlm_drill", path="price.py", symbol="price", cwd=str(beside)).endswith("return 2")


def test_the_hooks_follow_the_agent(product, main):
    beside = add_work_tree(product, main, product.scratch / "beside", 2)
    write_files(beside, {"steps.py": LARGE_CODE})
    product.text(beside, "index")
    call = {"hook_event_name": "PreToolUse", "tool_input": {"symbol": "price"}}
    for folder, started_in in ((main, main), (beside, beside), (beside / "shop", beside)):
        assert run_hook(product, folder, "worktree", call, CLAUDE_PROJECT_DIR=str(started_in)) == {}
    for folder, started_in in ((beside, main), (main, beside)):
        output = run_hook(product, folder, "worktree", call, CLAUDE_PROJECT_DIR=str(started_in))
        assert output["updatedInput"] == {"symbol": "price", "cwd": str(folder)}
    hint = read_hook(product, beside, "steps.py", CLAUDE_PROJECT_DIR=str(main))["additionalContext"]
    assert 'rlm_map(path="steps.py")' in hint
    assert "steps.py" in research(product, beside, "Why does step_17 add too much?", CLAUDE_PROJECT_DIR=str(main))
