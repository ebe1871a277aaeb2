"""The server's handle on one child interpreter. They exchange JSON, one message a line."""

import contextlib
import json
import os
import queue
import secrets
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any, cast

from rlm_lsp.repl import guard
from rlm_lsp.repl.output import OutputReader

Message = dict[str, Any]
ENDED: Message = {"type": "ended"}

# A list of what to pass on, since a secret can have any name.
_PASSED_ON = frozenset(
    {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "TZ", "TMPDIR", "VIRTUAL_ENV", "CONDA_PREFIX"}
    | {"PYTHONHOME", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"}
    | {"LC_ALL", "LC_CTYPE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}
    | {"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME", "USERPROFILE"}
    | {"APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES"}
)


class ChildProcess:
    def __init__(self, root: Path) -> None:
        self.end_mark = secrets.token_hex(16)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-X", "utf8", "-m", "rlm_lsp.repl.child"],
            cwd=root,
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._guard = subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__, str(self._process.pid)],
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        requests, replies, printed = cast(
            "list[IO[bytes]]", [self._process.stdin, self._process.stdout, self._process.stderr]
        )
        self.output = OutputReader(printed, self.end_mark.encode())
        self._outgoing: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[Message] = queue.SimpleQueue()
        threading.Thread(target=self._write, args=[requests], name="repl-requests", daemon=True).start()
        threading.Thread(target=self._read, args=[replies], name="repl-replies", daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: Message) -> None:
        """Never waits, even for a child that has stopped reading."""
        self._outgoing.put(message)

    def receive(self, seconds: float) -> Message | None:
        try:
            return self._incoming.get(timeout=max(seconds, 0))
        except queue.Empty:
            # A process that the child forked can hold its pipes open after it has ended.
            return None if self.is_running else ENDED

    def interrupt(self) -> None:
        """Windows can't signal one process, so there a call that is out of time is always killed."""
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGINT)

    def stop(self) -> int:
        """Returns the child's exit code, which is negative for a signal."""
        self._guard.communicate()
        self._process.kill()
        self.send(ENDED)
        return self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (message := self._outgoing.get()) is not ENDED:
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(ValueError), pipe:
            for line in pipe:
                self._incoming.put(json.loads(line))
        self._incoming.put(ENDED)


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name.upper() in _PASSED_ON}
    # A relative entry would put the project's modules ahead of the standard library's.
    if entries := [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(entry)]:
        environment["PYTHONPATH"] = os.pathsep.join(entries)
    return environment
