"""Projects that are git repositories."""

from tests.support.product import write_files


def repository(product, files):
    root = product.project()
    product.git(root, "init", "-q", "-b", "main")
    commit(product, root, files)
    return root


def commit(product, root, files=None):
    write_files(root, files or {})
    product.git(root, "add", "-A")
    product.git(root, "commit", "-qm", "Work")
