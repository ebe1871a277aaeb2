import json

import pytest

FILES = {"auth.py": "def login(user):\n    return user\n" + "# padding\n" * 400}
ALWAYS_LOADED = {"rlm_navigate", "rlm_map", "rlm_drill", "rlm_search", "rlm_refs", "rlm_grep", "rlm_trace"}


@pytest.fixture(scope="module")
def agent(shared_product):
    with shared_product.agent(shared_product.project(FILES)) as agent:
        yield agent


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_tree_search_map_drill_in_either_protocol(product, mode):
    with product.agent(product.project(FILES), mode) as agent:
        assert "auth.py" in agent.call("rlm_tree")
        assert agent.call("rlm_search", query="login") == "auth.py login L1-2"
        assert "def login(user) # L1-2" in agent.call("rlm_map", path="auth.py")
        assert agent.call("rlm_drill", path="auth.py", symbol="login").endswith("return user")


def test_the_tool_list_is_small(agent):
    tools = agent.tools()
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(listed, separators=(",", ":"))) + len(agent.instructions) <= 9000
    assert {tool.name for tool in tools if (tool.meta or {}).get("anthropic/alwaysLoad")} == ALWAYS_LOADED
    assert not any(tool.output_schema for tool in tools)


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("rlm_map", {}, "path is required. Call rlm_map(path, offset?)"),
        (
            "rlm_drill",
            {"name": "login"},
            "symbol is required. Call rlm_drill(path?, symbol, brief?, imports?, offset?)",
        ),
        ("rlm_repl_reset", {"keep": "x"}, "no parameter 'keep'"),
        ("rlm_tree", {"max_depth": "deep"}, "max_depth must be a whole number"),
        ("rlm_map", {"path": "auth.py", "offset": "x"}, "offset must be a whole number"),
        ("rlm_progress", {"event": "lunch"}, "Use one of: chunking_start"),
        ("rlm_nothing", {}, "There is no tool"),
    ],
)
def test_a_wrong_call_says_how_to_make_it(agent, tool, arguments, said):
    assert said in agent.error(tool, **arguments)


@pytest.mark.parametrize(
    ("tool", "as_sent", "plainly"),
    [
        ("rlm_tree", {"path": "/", "max_depth": "2", "offset": ""}, {"max_depth": 2}),
        ("rlm_tree", {"maxDepth": 2.0, "path": None}, {"max_depth": 2}),
        ("rlm_map", {"path": "auth.py", "wait_for_previous": False}, {"path": "auth.py"}),
        *(("rlm_map", {"path": it}, {"path": "auth.py"}) for it in ("`auth.py`", "/auth.py", "auth.py:2", ["auth.py"])),
        ("rlm_drill", {"symbol": '["login", "auth.py:9-10"]'}, {"path": "auth.py", "symbol": ["login", "L9-10"]}),
        ("rlm_drill", {"path": "auth.py#L2"}, {"symbol": "login"}),
        ("rlm_drill", {"path": "auth.py", "symbol": 2}, {"symbol": "login"}),
        ("rlm_doc_drill", {"path": "auth.py", "symbol": "login"}, {"path": "auth.py", "section": "login"}),
        *(("rlm_refs", {"symbol": it}, {"symbol": "login"}) for it in ("['login']", "`login`", "login(", "auth.py:2")),
        ("rlm_trace", {"symbol": "login auth.py L1-2", "depth": "3"}, {"symbol": "login", "depth": 3}),
        ("rlm_search", {"query": "login", "max_chars": "500"}, {"query": "login"}),
    ],
)
def test_an_argument_with_one_plain_meaning_is_taken(agent, tool, as_sent, plainly):
    assert agent.call(tool, **as_sent) == agent.call(tool, **plainly)


def test_an_unknown_argument_is_named_within_the_budget(agent):
    text = agent.call("rlm_drill", path="auth.py", symbol="L1-400", verbose=True)
    assert len(text) <= 8000 and text.endswith("# padding\nIgnored (no such parameter): verbose")
    text = agent.call("rlm_drill", path="auth.py", symbol="L1-400", verbose=True, max_chars=300)
    assert len(text) <= 300 and "Continues" in text and text.endswith("verbose")


def test_no_schema_offers_a_choice_of_types(agent):
    assert "anyOf" not in json.dumps([tool.input_schema for tool in agent.tools()])


def test_progress_events_are_counted_in_the_status(agent):
    details = {"chunk": 2, "total_chunks": 5, "file": "big.log", "summary": "two\nlines {file}"}
    line = agent.call("rlm_progress", event="chunk_complete", details=details)
    assert line == "[RLM] Finished chunk 2 of 5 (big.log): two lines {file}"
    assert "Sub-agent activity: chunk_complete 1" in agent.call("get_status")


def test_a_root_that_does_not_exist_is_named(product):
    with product.agent(product.project(), RLM_PROJECT_ROOT="/no/such/folder") as agent:
        assert "is not a folder" in agent.error("rlm_tree")


def test_claude_codes_project_folder_is_the_root(product):
    with product.agent(product.project(), CLAUDE_PROJECT_DIR=str(product.project(FILES))) as agent:
        assert "auth.py" in agent.call("rlm_tree")
