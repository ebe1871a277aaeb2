"""The project that both editors open. Its names and text are full of what an editor might take for markup."""

import contextlib

from tests.support.product import write_files

SUMMARY = "Adds up the prices, 100% [exactly](command:nothing) $(bug)."
QUESTION = "where is the refund of a cancelled payment computed"
REFUNDS = "pay/50% off | $(bug) #1.py"

CART = '''\
"""A shopping cart."""


class Cart:
    def add(self, price):
        self.prices.append(price)
        return self

    def total(self):
        subtotal = sum(self.prices)
        return round(subtotal, 2)


def empty_cart():
    return Cart()
'''

SHOP = """\
class Orders:
    def keep(self, order):
        raise NotImplementedError


class SqlOrders(Orders):
    def keep(self, order):
        insert_row("orders", order)


def insert_row(table, row):
    return table, row


def handle_order(orders: Orders, order):
    orders.keep(order)
"""
CHANGED_SHOP = SHOP.replace("return table, row", "return row, table")

# The name comes after characters of two UTF-16 units and four UTF-8 bytes, and the cursor is put on its last letter.
EMOJI_LINE = 'label = "🛒🛒🛒🛒🛒🛒"; tag = empty_cart'

POST = """\
from shop import handle_order


class Letter:
    def __init__(self):
        self.stamp = weigh()


class Parcel:
    def __init__(self):
        handle_order(None, self)


def weigh():
    return 1


def post(bus):
    bus.emit("parcel:sent", Letter())
"""
RECEIPTS = "<i>receipts & co.py"
LISTENER = """\
from post import weigh


def print_receipt(letter):
    return "🛒🛒", weigh(), "weigh"


def listen(bus):
    bus.on("parcel:sent", print_receipt)
"""
RENAMED_LINE = '    return "🛒🛒", measure(), "weigh"'

FILES = {
    "post.py": POST,
    RECEIPTS: LISTENER,
    "till.py": "from prices import price_1\n\n\ndef ring(item):\n    return price_1(item)\n",
    "cart.py": CART,
    "shop.py": SHOP,
    "test_shop.py": "from shop import insert_row\n\n\ndef test_insert():\n    assert insert_row(1, 2)\n",
    REFUNDS: (
        "import math\n\n\n"
        "def compute_refund(payment):\n"
        '    """The refund of a cancelled payment."""\n'
        "    return math.floor(payment.amount)\n"
    ),
    "prices.py": "".join(f"def price_{n}(item):\n    return item.cost * {n}\n\n\n" for n in range(200)),
    "script.py": "if True:\n    left = 6\n    print('answer', left * 7)\n",
    "imports.py": "import abc\nimport bisect\nimport cmath\nimport decimal\n\nCURRENCY = 978\n",
    "notes.md": "# Notes\n\n## Shipping\n\nBy post.\n",
}


def committed(product):
    root = product.project(FILES)
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        product.git(root, *command)
    return root


@contextlib.contextmanager
def changed(product, root):
    """A body and a document are edited, a module that is imported has moved, and a file no longer parses."""
    write_files(root, {"shop.py": CHANGED_SHOP, "notes.md": "Later.\n", "script.py": "def (:\n"})
    (root / "prices.py").rename(root / "costs.py")
    try:
        yield
    finally:
        (root / "costs.py").unlink()
        product.git(root, "checkout", ".")


def summarise(request):
    """For the loopback API."""
    if request.symbols:
        return {"summaries": [{"id": id, "summary": SUMMARY} for id in request.symbols]}
    return None
