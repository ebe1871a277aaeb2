"""The product's processes that one test started, told apart by that test's scratch home."""

import contextlib

import psutil


def processes_of(product, marker=""):
    """Those below this process whose command line holds `marker`."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if process.environ().get("HOME") == str(product.home) and marker in " ".join(process.cmdline()):
                found.append(process)
    return found


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()
