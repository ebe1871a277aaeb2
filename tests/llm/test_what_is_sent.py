"""Nothing goes to a model unasked, and no secret goes at all."""

import json

from tests.support.hooks import research
from tests.support.loopback_api import LoopbackApi

FILES = {
    "db.py": (
        'SECRET_KEY = "plum-4471-and-a-tail-that-is-long-enough-to-be-cut-short-in-a-signature-of-an-outline"\n\n\n'
        'def connect_database(password="plum"):\n'
        '    """Connects to postgres://mill:plum@db/mill."""\n'
        '    return login(api_key="plum", user="miller")\n'
    ),
    "deploy.unknown": "export DB_PASSWORD=plum\n",
}
QUERY = "How does connect_database use SECRET_KEY to connect to the database?"


def test_a_key_alone_serves_only_what_is_asked_for_by_name(product):
    root = product.project(FILES)
    with LoopbackApi() as api:
        env = api.env | {"RLM_USE_MODEL": ""}
        with product.agent(root, **env) as agent:
            agent.call("rlm_map", path="db.py")
            agent.call("rlm_navigate", query=QUERY)
            assert "Enrichment queue" not in agent.call("get_status")
        assert not api.requests
        assert "Summarised 1 of 1" in product.text(root, "index", "--summaries", "--yes", **env)


def test_no_secret_reaches_a_model_an_outline_or_a_hooks_block(product):
    root = product.project(FILES)
    with LoopbackApi() as api:
        product.text(root, "index", "--summaries", "--yes", **api.env)
        product.text(root, "navigate", QUERY, **api.env)
        sent = json.dumps(api.requests, default=vars)
    assert "miller" in sent and "plum" not in sent
    outlines = [product.text(root, "map", path) for path in FILES]
    for text in (*outlines, research(product, root, QUERY)):
        assert "(masked)" in text and "plum" not in text
    assert 'password="plum"' in product.text(root, "drill", "connect_database")
