import sys

import pytest

from rlm_lsp.base.settings import load_settings
from tests.support.product import write_files

FILES = {"a.py": "".join(f"def function_{n}(): ...\n" for n in range(100)), "page.inc": "def included(): ...\n"}
linux_folders = pytest.mark.skipif(sys.platform != "linux", reason="the config folder differs by platform")


def test_the_ceiling_holds_for_every_reply(product):
    root = product.project(FILES)
    for command in (["map", "a.py"], ["drill", "a.py", "L1-100"], ["search", "function"], ["stats"]):
        assert len(product.text(root, *command, RLM_MAX_RESPONSE="300")) <= 300


def test_a_bad_value_is_named_in_the_status(product):
    status = product.text(product.project(), "status", RLM_MAX_RESPONSE="lots", RLM_EXTENSIONS=".x=klingon")
    assert "RLM_MAX_RESPONSE=lots is ignored: expected a whole number" in status
    assert "RLM_EXTENSIONS=.x=klingon is ignored: klingon is not one of" in status


def test_more_extensions(product):
    root = product.project(FILES)
    assert "No symbol" in product.text(root, "search", "included")
    assert product.text(root, "search", "included", RLM_EXTENSIONS=".INC=python") == "page.inc included L1-1"


@linux_folders
def test_the_users_env_file_yields_to_the_environment(product):
    root = product.project(FILES)
    write_files(product.home, {".config/rlm-lsp/.env": "RLM_MAX_RESPONSE=300\r\n".encode("utf-8-sig")})
    assert len(product.text(root, "map", "a.py")) <= 300
    assert len(product.text(root, "map", "a.py", RLM_MAX_RESPONSE="8000")) > 300


def test_a_projects_env_file_gives_only_keys_and_only_when_allowed(product):
    root = product.project(FILES | {".env": "ANTHROPIC_API_KEY=dummy\nRLM_MAX_RESPONSE=300\nRLM_PROJECT_ENV=true\n"})
    assert product.data(root, "status", RLM_USE_MODEL="true")["enrichmentAvailable"] is False
    assert product.data(root, "status", RLM_USE_MODEL="true", RLM_PROJECT_ENV="true")["enrichmentAvailable"] is True
    assert len(product.text(root, "drill", "a.py", "L1-100", RLM_PROJECT_ENV="true")) > 300


@linux_folders
@pytest.mark.parametrize(
    ("own_file", "env", "is_used"),
    [
        ("", {"ANTHROPIC_API_KEY": "dummy"}, False),
        ("", {"ANTHROPIC_API_KEY": "dummy", "RLM_USE_MODEL": "true"}, True),
        ("ANTHROPIC_API_KEY=dummy", {"OPENAI_API_KEY": "dummy"}, True),
        ("ANTHROPIC_API_KEY=dummy", {"RLM_USE_MODEL": "false"}, False),
        ("OPENAI_API_KEY=dummy", {"ANTHROPIC_API_KEY": "dummy"}, False),
    ],
)
def test_only_a_key_that_is_meant_for_us_is_used_unasked(product, own_file, env, is_used):
    write_files(product.home, {".config/rlm-lsp/.env": own_file})
    root = product.project()
    status = product.data(root, "status", **env)
    assert status["enrichmentAvailable"] is is_used
    for text in (status["text"], product.text(root, "install", "--agent", "cursor", **env)):
        assert ("set RLM_USE_MODEL=true" in text) is not is_used


def test_an_editor_may_set_options_but_no_key_or_path(product):
    options = {"maxResponse": 300, "ANTHROPIC_API_KEY": "dummy", "stateDir": str(product.scratch / "other")}
    with product.editor(product.project(FILES), options=options) as editor:
        assert len(editor.request("rlm/map", {"path": "a.py"})["text"]) <= 300
        assert editor.request("rlm/status")["enrichmentAvailable"] is False
    assert not (product.scratch / "other").exists()


def test_an_editors_bad_options_are_named_as_typed():
    options = {"maxRespnse": 1, "stateDir": "/private", "encoding": "klingon", "features": {}, "debug": True}
    settings = load_settings(options=options)
    assert settings.debug
    assert settings.problems == (
        "maxRespnse is ignored: no such option",
        "stateDir is ignored: set RLM_STATE_DIR in the environment",
        "encoding=klingon is ignored: expected an encoding such as cp1251, gbk or shift_jis",
    )
