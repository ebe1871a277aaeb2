import pytest

from rlm_lsp.tools.selectors import Selector, parse_selector


@pytest.mark.parametrize(
    "text",
    [
        "`Cart.add`",
        "**`Cart.add()`**",
        "Cart.add(",
        "'Cart.add(self, item)'",
        "Cart().add(item)",
        "await Cart.add(item)",
        "async def Cart.add(self, item) -> list[int]:",
        "public static List<Item> Cart.add(Item item) {",
        "func (c *Cart) add(item Item) error",
        "(*Cart).add",
        "Cart.add<T>(item)",
        "@Cart.add",
        "self.Cart.add",
        "Cart(load(file)).add(item)",
        "Cart<Vec<T>>.add<U>(item)",
        "Cart.<locals>.add",
    ],
)
def test_a_name_is_taken_out_of_its_syntax(text):
    assert parse_selector(text) == Selector(name="Cart.add")


@pytest.mark.parametrize(
    "text",
    [
        "Cart::add",
        "com.acme.Cart::add",
        "garden::water-beds",
        "db.internal:5432",
        "/users/{id}",
        "shop/cart.html",
        "cannot open config.yaml (twice)",
        "new user",
        "valid?",
        "operator<<",
        "Install > Linux",
        "L120",
        "cart.(Basket).(Bag).add",
        "cart(one)[0].add(item)",
        "Cart.<lambda>",
        "cart(a(b(c))).add()",
        "cart(one)?.add(item)",
        "$cart(one)->add(item)",
    ],
)
def test_anything_else_is_all_name(text):
    assert parse_selector(text) == Selector(name=text)


@pytest.mark.parametrize(
    "frame",
    [
        "store.(*Shelf).Restock",
        "store.(Shelf).Restock-fm",
        "store.(*Shelf[...]).Restock(...)",
        "store.Shelf.Restock.func1.2()",
        "example.test/farm/store.Shelf.Restock",
        "example.test/farm/store.(*Shelf).Restock(0xc000012345, {0x4b2f60, 0x3})",
        "created by farm/store.(*Shelf).Restock.gowrap1 in goroutine 1",
    ],
)
def test_a_go_frame_names_its_function(frame):
    assert parse_selector(frame) == Selector(name="store.Shelf.Restock")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("src/shop.py:6", ("src/shop.py", "", 6)),
        ("src/shop.py:6:12: return weigh(item)", ("src/shop.py", "", 6)),
        ("C:\\src\\shop.py:6-9", ("C:\\src\\shop.py", "", 6, 9)),
        ("`src/shop.py#L6-L9`", ("src/shop.py", "", 6, 9)),
        ('File "src/shop.py", line 6, in add', ("src/shop.py", "", 6)),
        ("src/shop.py L6-9", ("src/shop.py", "", 6, 9)),
        ("src/shop.py Cart.add L6-7", ("src/shop.py", "Cart.add", 6, 7)),
        ("src/shop.py TAX L1 (constant) # The rate.", ("src/shop.py", "TAX", 1)),
        ("Cart.add shop.py L6-7 (via Bag.add)", ("shop.py", "Cart.add", 6, 7)),
        ("guide.md Guide > Install L3-8", ("guide.md", "Guide > Install", 3, 8)),
        ("  Cart.add L6-7", ("", "Cart.add", 6, 7)),
        ("def add(self, item, count=1) # L7-9 # Put an item in.", ("", "add", 7, 9)),
        ("src/shop.py::Cart.add", ("src/shop.py", "Cart.add", None, None, True)),
        ("my lib/garden.sh::garden::water-beds", ("my lib/garden.sh", "garden::water-beds", None, None, True)),
    ],
)
def test_a_place_gives_its_path_name_and_lines(text, expected):
    assert parse_selector(text) == Selector(*expected)
