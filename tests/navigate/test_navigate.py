"""The reply of rlm/navigate, offline, and its sessions."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from pygls.exceptions import JsonRpcException

from rlm_lsp.base.settings import load_settings
from rlm_lsp.navigate.navigate import navigate
from rlm_lsp.workspace.workspace import Workspace
from tests.support.product import write_files
from tests.support.shop import BEST, PASSWORDS, QUESTION, SHOP, ids

FILLER = "".join(f"    total += ledger[{row}] * rates[{row}]\n" for row in range(400))
SCREENS = "".join(f"    def screen{n}(self):\n        return self.draw({n})\n\n" for n in range(100))
EXTRAS = {
    "shop/ledger.py": f"def reconcile(ledger, rates):\n{FILLER}    settle_overdraft_penalty(total)\n{FILLER}",
    "shop/kiosk.py": f'class Kiosk:\n    """A touchscreen terminal."""\n\n{SCREENS}',
    "shop/boot.py": "import signal\n\nsignal.alarm(30)  # watchdog heartbeat\n\n\ndef heartbeat():\n    pass\n",
    "web/bundle.js": "".join(f"function pad{n}(a){{return a+{n}}}" for n in range(300)) + "function confetti(){go()}",
    "old files/Café.PY": "def brew_espresso():\r\n    return 'café'\r\n".encode("utf-16"),
} | {f"examples/copy{n}.py": f"# {n}\ndef greet_visitor():\n    print('welcome')\n" for n in range(4)}


@pytest.fixture(scope="module")
def editor(shared_product):
    root = shared_product.project(SHOP | EXTRAS)
    shared_product.text(root, "index")
    with shared_product.editor(root) as editor:
        yield editor


@pytest.fixture
def ask(editor):
    return lambda query, **params: editor.request("rlm/navigate", {"query": query, **params})


def test_a_clear_answer_is_short_and_shows_its_source(ask):
    result = ask(QUESTION)
    assert result["symbols"][0] | {"name": "hash_password", "startLine": 6, "endLine": 9} == result["symbols"][0]
    assert "\n".join(["shop/auth/passwords.py hash_password L6-9", *PASSWORDS.split("\n")[5:9]]) in result["text"]
    assert (result["matchesWell"], result["judge"]) == (True, "offline")
    assert len(result["text"]) < 1200


def test_the_best_symbol_has_a_line_of_callers_and_one_of_callees(ask):
    assert ask(QUESTION)["text"].endswith("\nCalled by: check_password L13\nCalls: stretch shop/crypto/rounds.py L1")


@pytest.mark.parametrize(
    "query", ["How does `check_password` reach `spin`?", "what is the call path from checking a password to spin"]
)
def test_a_question_about_a_flow_gets_the_chain_and_no_body(ask, query):
    text = ask(query)["text"]
    steps = re.findall(r"^(\w+) .*L\d", text.partition("\n\n")[0], re.MULTILINE)
    assert steps == ["check_password", "hash_password", "stretch", "mix", "spin"]
    assert "def " not in text


def test_a_flow_with_one_end_gets_the_calls_from_there(ask):
    text = ask("what happens when check_password is called?")["text"]
    assert text.startswith("check_password shop/auth/passwords.py")
    assert "9: return stretch(digest)" in text


def test_a_flow_that_does_not_exist_gets_the_usual_reply(ask):
    assert "def apply_discount" in ask("how does apply_discount reach spin?")["text"]


def test_ten_files_and_ten_symbols_are_named_best_first(ask):
    result = ask("ship a parcel")
    listing = result["text"].partition("\n\n")[0]
    for kind in ("files", "symbols"):
        scores = [entry["score"] for entry in result[kind]]
        assert len(scores) >= 10
        assert scores == sorted(scores, reverse=True)
    assert [listing.count(file["path"]) for file in result["files"]] == [1] * len(result["files"])
    assert all(f"{it['name']} L{it['startLine']}-{it['endLine']}" in listing for it in result["symbols"])


@pytest.mark.parametrize("budget", [200, 300, 500, 1000, 2500])
@pytest.mark.parametrize("query", ["ship a parcel", "reconcile the overdraft penalty"])
@pytest.mark.parametrize("explain", [False, True])
def test_a_small_budget_keeps_the_best_and_cuts_nothing_short(ask, query, budget, explain):
    result = ask(query, maxChars=budget, explain=explain)
    assert len(result["text"]) <= budget
    assert "[cut at" not in result["text"]
    assert ids(result)[0] == ids(ask(query))[0]
    assert all(it["path"] in result["text"] and it["name"] in result["text"] for it in result["symbols"])
    assert budget < 1000 or explain or f"def {result['symbols'][0]['name']}(" in result["text"]


def test_a_huge_symbol_shows_the_part_that_matters(ask, editor):
    text = ask("reconcile the overdraft penalty")["text"]
    title, *shown = text.rpartition("\n\n")[2].split("\n")
    assert title.startswith("shop/ledger.py reconcile L1-802 (in part")
    assert {"1: def reconcile(ledger, rates):", "402:  settle_overdraft_penalty(total)"} <= set(shown)
    assert set(shown) <= {
        f"{at}: {line}".replace("    ", " ") for at, line in enumerate(EXTRAS["shop/ledger.py"].split("\n"), 1)
    }
    assert len(text) < 1000


def test_of_many_close_answers_three_show_their_source(ask):
    text = ask("parcel weight")["text"]
    assert text.count("\ndef ") == text.count("return parcel.weight") == 3


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("signal alarm watchdog", "signal.alarm(30)"),
        ("how long until a refund reaches the customer, in the readme?", "within a fortnight"),
        ("confetti", "confetti L1-1\nfunction confetti(){go()}"),
        ("brew espresso", "old files/Café.PY brew_espresso L1-2\ndef brew_espresso():\n    return 'café'"),
    ],
)
def test_source_is_shown_for_every_kind_of_place(ask, query, shown):
    result = ask(query)
    assert shown in result["text"]
    assert all(symbol["name"] for symbol in result["symbols"])


def test_a_big_type_shows_its_opening_and_names_its_members(ask):
    text = ask("touchscreen terminal")["text"]
    assert '1: class Kiosk:\n2:  """A touchscreen terminal."""' in text
    assert "\n… holds screen0, screen1, " in text
    assert "def screen20(" not in text


def test_copies_are_shown_once(ask):
    assert ask("greet visitor")["text"].count("print('welcome')") == 1


def test_path_limits_the_search(ask):
    assert {file["path"] for file in ask("parcel", path="shop/carriers/van.py")["files"]} == {"shop/carriers/van.py"}


@pytest.mark.parametrize("query", ['"hash_password', "password AND NOT (hash* OR ^salt)", "NEAR(hash password, 2) -x:"])
def test_search_operators_and_quotes_are_plain_text(ask, query):
    assert BEST in ids(ask(query))[:2]


@pytest.mark.parametrize("query", ["zygomorphic", '"*^', "hunter2"])
def test_no_match_says_so(ask, query):
    result = ask(query)
    assert result["text"].startswith("Nothing matches.")
    assert (result["files"], result["symbols"], result["matchesWell"]) == ([], [], False)


def test_no_match_names_what_was_not_searched(product):
    files = {".gitignore": "build/\n", "build/out.py": "", "yarn.lock": "zygomorphic@1\n" * 500, "a.py": "x = 1\n"}
    text = product.text(product.project(files), "navigate", "zygomorphic")
    assert "Not ranked: yarn.lock, which grep does read" in text
    assert "Not searched: build/" in text


def test_a_password_in_configuration_stays_masked(product):
    root = product.project({"app.yaml": "database:\n  host: db.internal\n  password: fig-9912\n", "a.py": "x = 1\n"})
    text = product.text(root, "navigate", "which host and password does the database connection use?")
    assert "host: db.internal" in text
    assert "fig-9912" not in text


def test_a_poor_match_says_so(ask):
    result = ask("why does the kubernetes autoscaler evict a pod by weight during a rolling upgrade?")
    assert result["text"].startswith("Nothing matches well")
    assert result["files"]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"query": " \n"}, "Give a query"),
        ({"query": "x" * 100_001}, "over the limit of 100,000"),
        ({"query": "cart", "path": "nowhere"}, "No such file or folder"),
        ({"query": "cart", "sessionId": "abc"}, "No session 'abc'"),
    ],
)
def test_bad_requests(ask, params, message):
    with pytest.raises(JsonRpcException, match=message):
        ask(**params)


def test_an_empty_repository(product):
    assert product.text(product.project(), "navigate", "anything").startswith("No code or documents")


def test_an_unfinished_index_says_how_far_it_is(product, monkeypatch):
    root = product.project({f"m{n}.py": f"def job{n}(): pass\n" for n in range(600)})
    monkeypatch.setattr("os.environ", product.env)
    with Workspace(root, load_settings(), wait_seconds=0) as workspace:
        text = navigate(workspace, "job1", budget=2000).answer.text
    assert re.search(r"Indexed \d+ of 600 files", text)
    assert "No code or documents" not in text


def test_the_same_request_gets_the_same_text_in_any_process(ask, editor, shared_product):
    first, second = ask("ship a parcel"), ask("ship a parcel")
    assert first["session"]["id"] != second["session"]["id"]
    printed = shared_product.text(editor.root, "navigate", "ship a parcel", PYTHONHASHSEED="7")
    assert first["text"] == second["text"] == printed


def test_explain_shows_the_tree_the_signals_and_the_rounds(editor, shared_product):
    text = shared_product.text(editor.root, "navigate", QUESTION, "--explain")
    assert re.search(r"\n  shop/auth/ N=\d.*\n    shop/auth/passwords.py N=\d.*\n      hash_password N=1 .*valid", text)
    assert re.search(rf"\n  {BEST}: \w+ [+-]\d", text)
    assert "Round 1: Explorer: drill hash_password" in text


def test_a_session_goes_on_where_it_stopped(ask):
    first = ask("ship a parcel")
    stem = re.search(r"session_id=(\w+)", first["text"])[1]
    second = ask("", sessionId=stem)
    sources = [set(re.findall(r"^def (\w+)", result["text"], re.MULTILINE)) for result in (first, second)]
    assert second["session"]["id"] == first["session"]["id"]
    assert set(second["session"]["visited"]) > set(first["session"]["visited"])
    assert sources[1]
    assert sources[0].isdisjoint(sources[1])
    assert second["text"].count("# shown earlier") == len(sources[0])


def test_a_session_can_turn_to_another_query(ask):
    session = ask(QUESTION)["session"]
    result = ask("apply a coupon discount", sessionId=session["id"])
    assert ids(result)[0] == "shop/cart.py::Cart.apply_discount"
    assert BEST in result["session"]["context"]
    assert BEST not in result["session"]["scores"]


def test_sessions_run_side_by_side(ask):
    queries = [QUESTION, "ship a parcel", "apply a coupon discount"] * 3
    with ThreadPoolExecutor(len(queries)) as pool:
        together = list(pool.map(ask, queries))
    assert len({result["session"]["id"] for result in together}) == len(queries)
    assert [result["text"] for result in together] == [ask(query)["text"] for query in queries]


def test_an_edit_is_in_the_next_reply_even_within_a_session(ask, editor):
    write_files(editor.root, {"shop/gifts.py": "def wrap_gift():\n    return 'red'\n"})
    session = ask("wrap gift")["session"]["id"]
    write_files(editor.root, {"shop/gifts.py": "\n\ndef wrap_gift():\n    return 'gold'\n"})
    assert "wrap_gift L3-4\ndef wrap_gift():\n    return 'gold'" in ask("wrap gift", sessionId=session)["text"]
    (editor.root / "shop/gifts.py").unlink()
    after = ask("wrap gift", sessionId=session)
    assert (after["symbols"], after["session"]["context"]) == ([], {})


def test_an_issue_also_gets_the_header_and_the_callers_that_its_words_miss(product):
    files = {f"src/other{n}.c": f"int other{n}(void) {{ /* a valve may leak */ return 0; }}\n" for n in range(8)}
    files |= {
        "src/boiler.c": "int vent(int p) {\n  /* The pressure valve leaks steam when overheated. */\n  return p;\n}\n",
        "include/boiler.h": "struct tank { int size; };\n",
        "src/loop.c": "int tick(void) { return vent(1); }\n",
    }
    issue = "The pressure valve leaks steam when overheated\n\n" + "I saw steam at the pressure valve again today. " * 6
    listed = [it["path"] for it in product.data(product.project(files), "navigate", issue)["files"]]
    assert listed[:3] == ["src/boiler.c", "src/loop.c", "include/boiler.h"]
