"""A tiny process that ends the REPL's interpreter when the server is gone.

The interpreter can't watch for that itself: none of its threads runs during a long call into C.
The server holds the only writing end of this process's stdin, so that closes however the server ends.
"""

import os
import sys


def kill_with_descendants(pid: int) -> None:
    """`pid` leads a process group."""
    if sys.platform == "win32":
        import subprocess

        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        import contextlib
        import signal

        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    kill_with_descendants(int(sys.argv[1]))
