"""Each reader gets its own names for tools and parameters."""

import pytest
from pygls.exceptions import JsonRpcException

FILES = {"app/notes.py": "def advice():\n    # Lost? Look around with rlm_tree.\n    return 1\n"}


@pytest.fixture(scope="module")
def editor(shared_product):
    with shared_product.editor(shared_product.project(FILES)) as editor:
        yield editor


@pytest.mark.parametrize(
    ("method", "params", "said"),
    [
        ("rlm/map", {"path": "ap/notes.py"}, "No such file: ap/notes.py. Near: app/notes.py"),
        ("rlm/chunks", {"path": "app"}, "app is a folder."),
        ("rlm/drill", {"symbol": "zebra"}, "No 'zebra' in the workspace."),
        ("rlm/tree", {"maxDepth": "deep"}, "maxDepth must be a whole number, not 'deep'."),
    ],
)
def test_an_editors_errors_name_no_tool(editor, method, params, said):
    with pytest.raises(JsonRpcException) as raised:
        editor.request(method, params)
    assert raised.value.message == said


@pytest.mark.parametrize("method", ["rlm/search", "rlm/navigate"])
def test_nor_do_its_replies(editor, method):
    text = editor.request(method, {"query": "zebra"})["text"]
    assert text.startswith("No") and "rlm_" not in text


@pytest.mark.parametrize(
    ("method", "params"),
    [("rlm/drill", {"symbol": "advice"}), ("rlm/grep", {"pattern": "Lost"}), ("rlm/navigate", {"query": "advice"})],
)
def test_the_users_own_text_is_left_alone(editor, method, params):
    assert "# Lost? Look around with rlm_tree." in editor.request(method, params | {"textOnly": True})["text"]


def test_an_editor_gets_notes_and_advice_as_data(editor):
    result = editor.request("rlm/search", {"query": "zebra", "ignoredArguments": ["colour"]})
    assert result["text"] == "No symbol or section has such a name.\nIgnored (no such parameter): colour"
    assert result["notes"] == ["Ignored (no such parameter): colour"]
    assert result["advice"][0] == {"why": "For text", "method": "rlm/grep", "params": {}}
    with pytest.raises(JsonRpcException) as raised:
        editor.request("rlm/chunks", {"path": "app"})
    assert raised.value.data == {"advice": [{"why": "To list it", "method": "rlm/tree", "params": {"path": "app"}}]}


@pytest.mark.parametrize("size", [200, 260, 8000])
def test_a_cut_is_said_within_the_size(editor, size):
    result = editor.request("rlm/grep", {"pattern": "Lost", "context": 99, "maxChars": size})
    assert result["notes"] == ["The context is cut to 50 lines."]
    assert result["text"].endswith("\nThe context is cut to 50 lines.") and len(result["text"]) <= size


def test_a_command_names_its_flag(shared_product, editor):
    assert "--max-chars must be 200 or more" in shared_product.run(editor.root, "tree", "--max-chars", 5).stderr
