import pytest

from tests.support.product import write_files

FORGET = "for _ in [name for name in dir() if name[0] != '_']: del globals()[_]\nclear_buffer('a'); clear_buffer('b')"

# Each case is one call or several, then what is stale once the file a has changed.
CASES = {
    "through other variables": ("x = peek('a'); y = len(x); z = peek('b'); n = 1", "x y"),
    "across calls": ("x = grep('one', 'a')", "y = x[0]", "n = 1", "x y"),
    "assigned afresh": ("x = peek('a'); y = x", "x = 1", "y"),
    "added to": ("n = len(peek('a'))", "n += 1", "n"),
    "a tuple's parts": ("x, y = peek('a'), peek('b')", "x"),
    "swapped": ("x, y = peek('a'), 1", "x, y = y, x", "y"),
    "open": ("with open('a') as f:\n    x = f.read()\n    n = 1\nwith open('b') as f:\n    y = f.read()", "x"),
    "pathlib": ("import pathlib\np = pathlib.Path('a')\nx = p.read_text()", "x"),
    "a folder's matches": ("x = grep('one'); y = grep('three')", "x"),
    "no match in one file": ("x = grep('absent', 'a')", "x"),
    "appended": ("x = []; y = []", "x.append(peek('a')); n = len(x); y.append(1)", "x n"),
    "an item": ("d = {}\nfor p in 'ab':\n    d[p] = peek(p)", "d"),
    "an alias": ("x = []; y = x", "y.append(peek('a'))", "x y"),
    "only looked at": ("x = [1]; d = {}", "print(x, peek('a'))\nd.get(peek('a'))", ""),
    "a count of nothing": ("n = 0\nfor line in peek('a').split():\n    if line == 'x':\n        n += 1", "n line"),
    "a skipped turn": ("x = []\nfor c in 'xy':\n    if c in peek('a'):\n        continue\n    x.append(c)", "x"),
    "a loop's variable again": (
        "for c in peek('a').split(): t = c",
        "for c in peek('b').split():\n    t = c\n    u = t",
        "",
    ),
    "a comprehension's own name": ("c = peek('a')", "x = [c for c in 'xy']", "c"),
    "a function that reads": ("def f(): return peek('a')", "x = f()", "x"),
    "a function's global": ("x = peek('a')\ndef f(): return x\ng = lambda: f()", "y = g()", "x y"),
    "a function that sets": ("def f():\n    global x\n    x = peek('a')", "f()", "x"),
    "a function that changes": ("d = {'k': 0}\ndef f(into): into['k'] = peek('a')", "f(d)", "d"),
    "a method": ("class C:\n    def load(self): self.t = peek('a')\nc = C()\nc.load()\nx = c.t", "c x"),
    "a thread": ("import threading\nx = []\nthreading.Thread(target=lambda: x.append(peek('a'))).run()", "x"),
    "a buffer": ("x = peek('a')\nadd_buffer('a', len(x)); add_buffer('b', 1)", "y = get_buffer('a')", "x y buffer a"),
    "buffers in a loop": ("for p in 'ab': add_buffer(p, peek(p))", "buffer a"),
    "an outline": ("x = outline('a')", "x"),
}


def stale_names(status):
    lines = [line.partition(": ")[2] for line in status.split("\n") if line.startswith("Stale (a changed)")]
    return sorted(" ".join(lines).replace(",", "").split())


@pytest.mark.parametrize("case", CASES)
def test_what_depends_on_a_file(agent, case):
    *calls, expected = CASES[case]
    write_files(agent.root, {"a": "one\n", "b": "three\n"})
    for code in (FORGET, *calls):
        agent.call("rlm_repl_exec", code=code)
    assert "Stale" not in agent.call("rlm_repl_status")
    write_files(agent.root, {"a": "two\n"})
    assert stale_names(agent.call("rlm_repl_status")) == sorted(expected.split())


def test_one_line_for_each_file_until_it_is_read_again(agent, run):
    write_files(agent.root, {"a": "1", "b": "1", "c": "1"})
    run("x = peek('a') + peek('b'); y = peek('b'); z = peek('c')")
    write_files(agent.root, {"a": "2", "c": "1"})
    (agent.root / "b").unlink()
    assert run("7").split("\n") == ["7", "Stale (a changed): x", "Stale (b was deleted): x, y"]
    assert run("x = peek('a'); del y") == "(no output)"


def test_a_failed_assignment_changes_nothing(agent, run):
    write_files(agent.root, {"a": "one"})
    run("x = peek('a'); n = 1")
    agent.error("rlm_repl_exec", code="x = 1 / 0")
    agent.error("rlm_repl_exec", code="n = int(peek('a'))")
    write_files(agent.root, {"a": "two"})
    assert stale_names(agent.call("rlm_repl_status")) == ["x"]


def test_many_warnings_stay_within_the_budget(agent, run):
    names = [f"many/file number {number}.txt" for number in range(300)]
    write_files(agent.root, dict.fromkeys(names, "old"))
    run("x = grep('old', 'many', None)")
    write_files(agent.root, dict.fromkeys(names, "new"))
    text = run("print('answer')")
    assert text.startswith("answer") and "not listed" in text and len(text) < 2100
