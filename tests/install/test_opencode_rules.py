import json

import pytest

from tests.support.product import write_files

REPL = "rlm-lsp_rlm_repl_exec"


@pytest.mark.parametrize(
    ("users_config", "rule"),
    [
        ({"permission": "deny"}, None),
        ({"permission": {"*_exec": "deny"}}, None),
        ({"tools": {"rlm*": False}}, None),
        ({"permission": {"*": "deny", "rlm-lsp_*": "allow"}}, "ask"),
        ({"permission": {"bash": "deny"}}, "ask"),
    ],
)
def test_an_update_takes_back_an_ask_that_lifts_the_users_deny(product, users_config, rule):
    root = product.project()
    product.text(root, "install", "--agent", "opencode")
    write_files(product.home, {".config/opencode/opencode.jsonc": json.dumps(users_config)})
    assert ("rlm-lsp update" in product.text(root, "status")) is (rule is None)
    product.text(root, "update")
    assert json.loads((root / "opencode.json").read_text()).get("permission", {}).get(REPL) == rule
