import os
import shutil

from rlm_lsp.base.user_data import workspace_folder


def test_the_cache_of_a_gone_or_unused_workspace_goes_and_its_user_data_stays(product):
    product.env["RLM_STATE_DIR"] = str(product.cache_dir)
    gone, unused, used, new = (product.project({"a.py": "def weigh(): ...\n"}) for _ in range(4))
    for root in (gone, unused, used):
        product.text(root, "search", "weigh")
    shutil.rmtree(gone)
    for path in workspace_folder(product.cache_dir, unused).iterdir():
        os.utime(path, (0, 0))

    product.text(new, "search", "weigh")

    for root in (gone, unused):
        assert {path.stem for path in workspace_folder(product.cache_dir, root).iterdir()} == {"usage"}
    assert product.data(used, "index")["parsed"] == 0
    assert product.data(unused, "stats")["total"]["calls"] == 1
