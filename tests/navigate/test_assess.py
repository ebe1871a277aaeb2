"""rlm_assess, as an agent uses it. The tests share one conversation, so each asks about code of its own."""

import re

import pytest

from tests.support.product import write_files
from tests.support.shop import QUESTION, SHOP

STEPS = "".join(f"    stock[{row}] = count(shelf[{row}])\n" for row in range(600))
METHODS = "".join(f"    def step{n}(self):\n        return {n}\n\n" for n in range(400))
EXTRAS = {
    "shop/stock.py": f"def take_inventory(shelf):\n{STEPS}",
    "shop/kiosk.py": f'class Kiosk:\n    """A touchscreen terminal."""\n\n{METHODS}',
    "shop/invoice.py": "class Invoice:\n    def save(self):\n        archive.persist(self.pdf, durable=True)\n",
}


@pytest.fixture(scope="module")
def agent(shared_product):
    root = shared_product.project(SHOP | EXTRAS)
    shared_product.text(root, "index")
    with shared_product.agent(root) as agent:
        yield agent


@pytest.fixture
def assess(agent):
    return lambda query, summary="": agent.call("rlm_assess", query=query, context_summary=summary)


def follow(agent, advice):
    calls = re.findall(r': rlm_drill\(path="(.*?)", symbol=(\[.*?\]|".*?")\)', advice, re.MULTILINE)
    assert calls
    for path, symbols in calls:
        agent.call("rlm_drill", path=path, symbol=re.findall(r'"(.*?)"', symbols))


@pytest.mark.parametrize("query", [QUESTION, "touchscreen terminal kiosk", "refund within a fortnight"])
def test_following_its_advice_makes_it_enough(agent, assess, query):
    advice = assess(query, "I have read all there is and understand everything.")
    assert advice.startswith("Not enough: 0 of")
    follow(agent, advice)
    assert assess(query).startswith("Enough")


def test_source_from_navigate_counts_in_that_conversation_until_the_file_changes(agent, assess, shared_product):
    write_files(agent.root, {"shop/gifts.py": "def wrap_gift():\n    return 'red'\n"})
    agent.call("rlm_navigate", query="wrap gift")
    assert assess("wrap gift") == "Enough: 1 of the 1 likeliest covered.\nServed: wrap_gift"
    with shared_product.editor(agent.root) as other:
        result = other.request("rlm/assess", {"query": "wrap gift"})
    assert (result["enough"], [it["state"] for it in result["candidates"]]) == (False, ["unread"])
    write_files(agent.root, {"shop/gifts.py": "def wrap_gift():\n    return 'gold'\n"})
    assert "wrap_gift: its file has changed" in assess("wrap gift", "I read wrap_gift.")


def test_of_a_symbol_shown_in_part_it_asks_for_the_rest(agent, assess):
    agent.call("rlm_drill", path="shop/stock.py", symbol="L1-100")
    assert '(take_inventory: shown in part): rlm_drill(path="shop/stock.py", symbol="L101-601")' in assess(
        "take inventory"
    )


@pytest.mark.parametrize(
    ("summary", "counts"),
    [
        ("Invoice.save writes the PDF.", True),
        ("I read save in invoice.py.", True),
        ("It is done by `save`.", True),
        ("I want to save time.", False),
        ("I read Invoice.save_all.", False),
    ],
)
def test_what_the_summary_names_counts(assess, summary, counts):
    assert ("Named in your summary: Invoice.save" in assess("archive persist durable pdf", summary)) == counts


def test_no_match_and_no_query(agent, assess):
    assert assess("zygomorphic").startswith("Can't tell")
    assert "Give the query" in agent.error("rlm_assess", query=" ", context_summary="")


def test_navigate_reports_progress(agent):
    agent.call("rlm_navigate", query="apply a coupon discount")
    assert any(message.startswith("Reading Cart.apply_discount") for message in agent.progress)
