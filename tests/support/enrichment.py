"""Waiting for the work that a map starts in the background."""

import re

from tests.support.editor import wait_until
from tests.support.product import write_files


def settled_status(agent):
    """The status, once nothing is queued."""
    return wait_until(lambda: not re.search("queue: [1-9]", status := agent.call("get_status")) and status, 120)


def enriched_map(agent, path, content=None):
    """Writes the file if `content` is given. Then maps it, waits, and maps it again."""
    write_files(agent.root, {} if content is None else {path: content})
    agent.call("rlm_map", path=path)
    settled_status(agent)
    text = agent.call("rlm_map", path=path)
    settled_status(agent)
    return text


def asked_about(api):
    """The names of the symbols in all requests for summaries."""
    return [name for request in api.requests for name in request.symbols.values()]
