import pytest

FILES = {
    "shop.py": """from orders import Orders
from events import Bus
import log


class Checkout:
    def __init__(self, orders: Orders):
        self._orders = orders

    def place(self, order):
        log.debug(order)
        self._orders.add(order)
        send_receipt(order)


def handle_order(checkout: Checkout, order):
    checkout.place(order)


def send_receipt(order, mailer):
    mailer(order)


def start(bus: Bus):
    bus.subscribe(send_receipt)
    return Checkout(Orders())


def ping(n):
    return pong(n)


def pong(n):
    return ping(n)


COMMANDS = {"order": handle_order, "ping": ping}


def dispatch(name):
    return COMMANDS[name]()


def retry(action):
    return action()


def careful():
    retry(ping)
""",
    "orders.py": """class Orders:
    def add(self, order):
        raise NotImplementedError


class SqlOrders(Orders):
    def add(self, order):
        insert_row("orders", order)


def insert_row(table, row):
    pass
""",
    "events.py": """ROUTES = {}


class Bus:
    def __init__(self):
        self.listeners = []

    def subscribe(self, listener):
        self.listeners.append(listener)

    def emit(self):
        for listener in self.listeners:
            listener()


def route(path):
    def register(view):
        ROUTES[path] = view
        return view

    return register


@route("/")
def home(): ...


def serve(path):
    view = ROUTES[path]
    return view()
""",
    "log.py": "def debug(text):\n    write(text)\n\n\ndef write(text): ...\n",
    "wide.py": "".join(f"def leaf_{n}(): ...\n" for n in range(500))
    + "def fan():\n"
    + "".join(f"    leaf_{n}()\n" for n in range(500)),
}


@pytest.fixture(scope="module")
def editor(shared_product):
    with shared_product.editor(shared_product.project(FILES)) as editor:
        yield editor


def trace(editor, symbol, **params):
    return editor.request("rlm/trace", {"symbol": symbol, **params})


def names(found):
    return [it.partition("::")[2] for it in found["paths"][0]]


def test_a_chain_has_each_calling_line_and_marks_the_step_through_a_base(editor):
    found = trace(editor, "handle_order", to="insert_row")
    assert found["text"].split("\n") == [
        "handle_order shop.py L16-17",
        "  17: checkout.place(order)",
        "Checkout.place shop.py L10-13",
        "  12: self._orders.add(order)",
        "SqlOrders.add orders.py L7-8 (via Orders.add)",
        '  8: insert_row("orders", order)',
        "insert_row orders.py L11-12",
    ]
    assert [it["certainty"] for it in found["calls"]] == ["resolved", "indirect", "resolved"]


@pytest.mark.parametrize(
    ("start", "end", "chain"),
    [
        ("start", "Checkout.__init__", ["start", "Checkout.__init__"]),
        ("start", "send_receipt", ["start", "Bus.subscribe", "send_receipt"]),
        ("dispatch", "pong", ["dispatch", "ping", "pong"]),
        ("retry", "ping", ["retry", "ping"]),
        ("Bus.emit", "send_receipt", ["Bus.emit", "send_receipt"]),
        ("serve", "home", ["serve", "home"]),
        ("Orders.add", "insert_row", ["Orders.add", "SqlOrders.add", "insert_row"]),
        ("handle_order", "SqlOrders", ["handle_order", "Checkout.place", "SqlOrders.add"]),
    ],
)
def test_chains_cross_constructors_callbacks_tables_and_registries(editor, start, end, chain):
    assert names(trace(editor, start, to=end)) == chain


def test_a_function_that_is_only_handed_on_is_marked(editor):
    found = trace(editor, "start", to="send_receipt")
    assert "(callback)" in found["text"]
    assert found["calls"][-1]["certainty"] == "possible"


def test_with_no_chain_it_says_whether_one_runs_the_other_way(editor):
    found = trace(editor, "insert_row", to="handle_order")
    assert not found["paths"]
    assert "One runs the other way:\nhandle_order shop.py" in found["text"]


def test_a_cycle_ends(editor):
    assert (
        "No call chain from ping to insert_row among the 2 functions" in trace(editor, "ping", to="insert_row")["text"]
    )


def test_a_cold_trail_is_shown_with_its_line(editor):
    assert "  21: mailer(order)" in trace(editor, "Checkout.place", to="pong")["text"]


def test_a_tree_lists_overrides_and_keeps_logging_out(editor):
    found = trace(editor, "handle_order")
    assert "debug(" not in found["text"]
    assert [(it["callee"], it["certainty"]) for it in found["calls"] if it["line"] == 12] == [
        ("orders.py::Orders.add", "resolved"),
        ("orders.py::SqlOrders.add", "indirect"),
    ]
    assert "log.py::write" not in {it["callee"] for it in trace(editor, "handle_order", depth=4)["calls"]}


def test_a_huge_fan_out_is_cut_and_says_so(editor):
    found = trace(editor, "fan")
    assert len(found["text"]) <= 3000
    assert "more calling lines" in found["text"]
    assert len(found["calls"]) == 500


@pytest.mark.parametrize(
    ("params", "cause"),
    [({"symbol": "Cart.place"}, "Near: shop.py::Checkout.place"), ({"symbol": "ping", "depth": 99}, "limit for depth")],
)
def test_a_refusal_names_its_cause(editor, params, cause):
    with pytest.raises(Exception, match=cause):
        editor.request("rlm/trace", params)


def test_a_tree_says_which_functions_it_opened_and_which_calls_are_minor(editor):
    found = trace(editor, "handle_order")
    assert (found["starts"], found["depth"]) == (["shop.py::handle_order"], 2)
    assert found["opened"] == ["shop.py::handle_order", "shop.py::Checkout.place"]
    assert found["calls"][0]["code"] == "checkout.place(order)"
    assert [call["callee"] for call in found["calls"] if call.get("isMinor")] == ["log.py::debug"]


def test_the_cursor_gives_the_ids_to_trace(editor):
    def at(line, column):
        found = editor.request("rlm/cursor", {"path": "shop.py", "line": line, "column": column})
        return found["ids"], found["enclosing"]

    assert at(17, 14) == (["shop.py::Checkout.place"], "shop.py::handle_order")
    assert at(17, 5) == ([], "shop.py::handle_order")
    assert at(4, 0) == ([], None)


def test_mermaid_groups_steps_by_file_and_keeps_names_as_text(product):
    root = product.project(
        {
            "shop.py": 'def __pay__(bus):\n    bus.emit("order:paid_up")\n',
            "direction LR `[x]`.py": 'def thank(): ...\n\n\ndef listen(bus):\n    bus.on("order:paid_up", thank)\n',
        }
    )
    assert product.text(root, "trace", "__pay__", "--to", "thank", "--mermaid").split("\n") == [
        "```mermaid",
        "flowchart TD",
        '  subgraph file0["shop.py"]',
        '    step0["#95;#95;pay#95;#95;"]',
        "  end",
        '  subgraph file1["direction#32;LR #96;#91;x#93;#96;.py"]',
        '    step1["thank"]',
        "  end",
        '  step0 -.->|"event#58; order#58;paid_up"| step1',
        "```",
    ]
    refused = product.run(root, "trace", "thank", "--to", "listen", "--mermaid")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "No call chain from thank to listen" in refused.stderr
