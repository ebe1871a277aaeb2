"""Replies to questions whose best few answers are close, or that ask what tests or creates something."""

import pytest

from rlm_lsp.navigate.questions import action_asked_for

FILLER = "".join(f"    tally.add({number})\n" for number in range(80))
FILES = {
    "desk.py": """\
def open_account(member):
    ferry_pass = FerryPass(member)
    member.ferry_pass = ferry_pass
    return ferry_pass
""",
    "pier.py": f"""\
def board(member, tally):
{FILLER}    ferry_pass = member.ferry_pass
    if ferry_pass.is_expired:
        raise Refused(member)
{FILLER}""",
    "north.py": f"def north_route(tide, tally):\n{FILLER}    delay_sailing(tide.high)\n{FILLER}",
    "south.py": f"def south_route(tide, tally):\n{FILLER}    delay_sailing(tide.low)\n{FILLER}",
}


@pytest.fixture(scope="module")
def ask(shared_product):
    root = shared_product.project(FILES)
    shared_product.text(root, "index")
    with shared_product.editor(root) as editor:
        yield lambda query: editor.request("rlm/navigate", {"query": query})


def test_what_tests_a_thing_is_told_from_what_creates_it(ask):
    checked, created = ask("where is the ferry pass checked?"), ask("where is the ferry pass created?")
    assert [reply["symbols"][0]["name"] for reply in (checked, created)] == ["board", "open_account"]
    assert [reply["files"][0]["path"] for reply in (checked, created)] == ["pier.py", "desk.py"]
    assert "if ferry_pass.is_expired:" in checked["text"]


def test_close_answers_each_show_their_deciding_lines(ask):
    text = ask("delay sailing for the tide")["text"]
    assert "82:  delay_sailing(tide.high)" in text and "82:  delay_sailing(tide.low)" in text
    assert text.count("(in part;") == 2 and len(text) < 1700


@pytest.mark.parametrize(
    ("question", "action"),
    [
        ("Where do we validate the coupon?", "tests"),
        ("how are signatures verified", "tests"),
        ("which function builds the invoice?", "creates"),
        ("where is the checkout page?", None),
        ("what does the build do?", None),
    ],
)
def test_which_questions_ask_for_an_action(question, action):
    asked = action_asked_for(question)
    assert (asked and asked[0]) == action
