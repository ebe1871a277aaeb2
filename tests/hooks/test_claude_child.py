from pathspec import GitIgnoreSpec

from rlm_lsp.base.settings import Settings
from rlm_lsp.hooks.claude_child import denied_globs
from rlm_lsp.workspace.workspace import Workspace

SECRET = ["conf/app.yaml", "local.yaml", "build/app.yaml", ".env.local", "keys/id_rsa", "home/.ssh/config", "a.pem"]
PLAIN = {"main.py": "password = 1\n", "conf/ports.yaml": "port: 80\n", ".gitignore": "local.yaml\nbuild/\n"}


def test_the_child_is_denied_every_file_that_we_would_mask_or_refuse(product):
    root = product.project(PLAIN | dict.fromkeys(SECRET, "password: plum\n") | {"db.py": "PASSWORD = 'plum'\n"})
    settings = Settings(product.cache_dir, product.state_dir, product.home / "log", product.home / "metrics")
    with Workspace(root, settings) as workspace:
        rules = GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in denied_globs(workspace, 60))
    assert list(rules.match_files([*PLAIN, *SECRET])) == SECRET
    assert rules.match_file("db.py")
