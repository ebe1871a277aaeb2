"""Four clients on one workspace while files change, branches switch and processes are killed.

RLM_SOAK_ROUNDS and RLM_SOAK_SEED give a longer or a different run.
"""

import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.support.editor import wait_until
from tests.support.processes import is_alive, kill, processes_of
from tests.support.product import write_files

ROUNDS = int(os.environ.get("RLM_SOAK_ROUNDS", 24))
SEED = int(os.environ.get("RLM_SOAK_SEED", 1))
CLIENTS = 4
TRACKED = 120
SERVER_ENDED = "The server ended during this call"


def tracked_source(branch, n):
    """The two branches put different functions on the same lines, so a stale range would serve the wrong one."""
    functions = [f"def wanted_{n}():\n    return '{branch}'\n", f"def other_{n}():\n    return 'wrong'\n"]
    return "".join(functions if branch == "left" else reversed(functions))


class Client:
    def __init__(self, agent, number, disturb):
        self._agent, self._number, self._disturb = agent, number, disturb
        self._random = random.Random(f"{SEED} {number}")
        self.answered = 0
        self.notes = []

    def run(self):
        for round_number in range(ROUNDS):
            self._check_own_write(round_number)
            self._check_tracked_file()
            if round_number % 6 == 0:
                self._take_note(round_number)
            self._disturb(self._random)

    def _ask(self, tool, **arguments):
        """Tries again only where the reply says that it is incomplete."""

        def complete_reply():
            failed, text = self._agent.attempt(tool, **arguments)
            self.answered += not failed
            return None if SERVER_ENDED in text or "files so far" in text else (failed, text)

        return wait_until(complete_reply, seconds=120)

    def _check_own_write(self, round_number):
        path, name = f"own/client{self._number}.py", f"mine_{self._number}_{round_number}"
        line = self._random.randrange(1, 9)
        write_files(self._agent.root, {path: "\n" * (line - 1) + f"def {name}(): marker_{self._number}()\n"})
        assert self._ask("rlm_search", query=name)[1].startswith(f"{path} {name} L{line}-{line}")
        header, *uses = self._ask("rlm_refs", symbol=f"marker_{self._number}")[1].split("\n")
        assert uses == [path, f"  {name} L{line}: def {name}(): marker_{self._number}()"], header

    def _check_tracked_file(self):
        n = self._random.randrange(TRACKED)
        failed, text = self._ask("rlm_drill", path=f"t{n}.py", symbol=f"wanted_{n}")
        if failed:
            assert text.startswith(("No such file", f"No 'wanted_{n}'")), "only git's rewriting may show"
        else:
            assert text in (
                f"t{n}.py wanted_{n} L1-2\ndef wanted_{n}():\n    return 'left'",
                f"t{n}.py wanted_{n} L3-4\ndef wanted_{n}():\n    return 'right'",
            )

    def _take_note(self, round_number):
        name = f"note-{self._number}-{round_number}"
        assert not self._ask("rlm_load_context", name=name, content=f"text of {name}")[0]
        self.notes.append(name)


def test_no_wrong_answer_no_hang_no_orphan_and_nothing_lost(product):
    root = product.project()
    product.git(root, "init")
    for branch in ("left", "right"):
        product.git(root, "switch", "-c", branch)
        write_files(root, {f"t{n}.py": tracked_source(branch, n) for n in range(TRACKED)})
        product.git(root, "add", ".")
        product.git(root, "commit", "-m", branch)
    seen, one_at_a_time = set(), threading.Lock()

    def disturb(chance):
        with one_at_a_time:
            seen.update(processes_of(product))
            action, pick = chance.random(), chance.randrange(1000)
            if action < 0.2:
                product.git(root, "switch", "-")
            elif action < 0.5 and (
                victims := processes_of(product, "rlm_lsp serve" if action < 0.3 else "worker_main")
            ):
                kill(victims[pick % len(victims)])

    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as threads:
        clients = [Client(stack.enter_context(product.agent(root)), number, disturb) for number in range(CLIENTS)]
        list(threads.map(Client.run, clients))
    wait_until(lambda: not any(map(is_alive, seen)))

    assert product.data(root, "stats")["total"]["calls"] >= sum(client.answered for client in clients)
    assert "crashes the parser" not in product.text(root, "status")
    with product.agent(root) as agent:
        for name in (name for client in clients for name in client.notes):
            assert f"text of {name}" in agent.call("rlm_inspect_context", name=name)
