"""Each language's project is edited once, and the lines that the edit must break end with the word `breaks`."""

import pytest

from tests.support.product import write_files
from tests.support.repositories import repository

PYTHON = {
    "farm/__init__.py": "from farm.scale import net, tare\n",
    "farm/scale.py": """\
from collections import UserDict
import os; from io import open
def save(): open(1)
def outer():
    def inner(): ...
    return inner  # breaks
def home(): os.getcwd()  # breaks
def net(gross): ...
def tare(): ...
def round_up(weight): ...
def mean(rows): ...
def total(rows): ...
def report(): return total([])  # breaks
class Pan(UserDict):
    def __init__(self): self.label = 1
    def tip(self, angle=0): ...
    def clear(self): super().clear()
class Lid:
    size = 1
""",
    "farm/use.py": """\
from farm import tare  # breaks
from farm.scale import Lid, Pan, mean, net, round_up
def bill(pan: Pan, other):
    net(1)  # breaks
    net(1, 2, 3)
    round_up(1)
    mean([])
    pan.clear()
    pan.tip()
    pan.tip(angle=2)  # breaks
    other.label
    Lid()  # breaks
    return pan.label  # breaks
""",
}
PYTHON_EDITS = {
    "from farm.scale import net, tare\n": "from farm.scale import net\n",
    "import os; from io import open": "",
    "def net(gross)": "def net(gross, rate)",
    "round_up(weight)": "round_up(weight, step=1)",
    "def mean(rows): ...": "from statistics import mean",
    "def inner": "def nested",
    "def total": "def sum_of",
    "self.label": "self.caption",
    "angle=0": "degrees=0",
    "    def clear(self): super().clear()\n": "",
    "size = 1": "def __init__(self, size): ...",
}
TYPESCRIPT = {
    "scale.ts": """\
export function net(gross: number) {}
export const tare = (pan: string) => 1;
export class Pan { label = ""; tip() {} }
export function legacy() {}
""",
    "use.ts": """\
import { net, tare, Pan } from "./scale";
import { legacy } from "./scale"; // breaks
net(1); // breaks
tare("a"); // breaks
new Pan().label; // breaks
new Pan().tip();
legacy(); // breaks
""",
}
TYPESCRIPT_EDITS = {
    "gross: number": "gross: number, rate: number",
    "(pan: string)": "()",
    "label =": "caption =",
    "tip() {}": "tip(angle?: number) {}",
    "function legacy": "function modern",
}
JAVA = {
    "farm/Pan.java": """\
package farm;
public class Pan {
  public Pan(int size) {}
  void tip() {}
  void tip(int angle) {}
  void fill(Pan other) {}
  void rinse() {}
  @Override public String toString() { return ""; }
}
class Lid {}
""",
    "farm/Use.java": """\
package farm;
class Use {
  void run(Pan pan) {
    new Pan(1); // breaks
    pan.tip();
    pan.tip(2); // breaks
    pan.fill(pan); // breaks
    pan.rinse(); // breaks
    pan.toString();
  }
}
""",
}
JAVA_EDITS = {
    "int size": "int size, int depth",
    "  void tip(int angle) {}\n": "",
    "Pan other": "Lid other",
    "void rinse": "void wash",
    '  @Override public String toString() { return ""; }\n': "",
}
GO = {
    "go.mod": "module farm\n",
    "scale/scale.go": "package scale\ntype Pan struct { Label string }\nfunc (p *Pan) Tip() {}\nfunc Net(g int) {}\n",
    "main.go": """\
package main
import "farm/scale"
func main() {
  pan := scale.Pan{Label: "a"} // breaks
  pan.Tip() // breaks
  scale.Net(1) // breaks
}
""",
}
GO_EDITS = {"Label string": "Caption string", "Pan) Tip": "Pan) Pour", "g int": "g, rate int"}
RUBY = {
    "pan.rb": "class Pan\n  def tip(angle); end\n  def rinse; end\n  def fill(options); end\nend\n",
    "use.rb": "pan = Pan.new\npan.tip(1) # breaks\npan.rinse # breaks\npan.fill(a: 1)\n",
}
RUBY_EDITS = {"(angle)": "(angle, speed)", "def rinse": "def wash", "(options)": "(settings)"}


def places(uses):
    return sorted({(use["path"], use["line"]) for use in uses})


def marked(files):
    numbered = ((path, *line) for path, text in files.items() for line in enumerate(text.split("\n"), 1))
    return sorted((path, number) for path, number, line in numbered if line.endswith(" breaks"))


@pytest.mark.parametrize(
    ("files", "edits"),
    [(PYTHON, PYTHON_EDITS), (TYPESCRIPT, TYPESCRIPT_EDITS), (JAVA, JAVA_EDITS), (GO, GO_EDITS), (RUBY, RUBY_EDITS)],
    ids=["python", "typescript", "java", "go", "ruby"],
)
def test_exactly_the_marked_lines_are_broken(product, files, edits):
    root, edited = repository(product, files), dict(files)
    for old, new in edits.items():
        edited = {path: text.replace(old, new) for path, text in edited.items()}
    write_files(root, edited)
    assert places(product.data(root, "changes")["broken"]) == marked(edited)


def test_the_importers_of_moved_and_deleted_files(product):
    files = {
        "farm/__init__.py": "",
        "farm/gate.py": "def swing(): ...\n",
        "farm/setup.py": "print(1)\n",
        "farm/use.py": "from farm.gate import swing  # breaks\nfrom farm import setup  # breaks\nswing()\n",
        "web/gate.ts": "export function swing() {}\n",
        "web/use.ts": "import { swing } from './gate'; // breaks\nswing();\n",
        "c/gate.h": "void swing(void);\n",
        "c/use.c": '#include "gate.h" // breaks\n#include <stdio.h>\n',
    }
    root = repository(product, files)
    for old, new in (("farm/gate.py", "farm/door.py"), ("web/gate.ts", "web/door.ts"), ("c/gate.h", "c/door.h")):
        product.git(root, "mv", old, new)
    (root / "farm/setup.py").unlink()
    found = product.data(root, "changes")
    assert places(found["broken"]) == marked(files)
    assert "== broken: farm/gate.py moved to farm/door.py\nfarm/use.py\n  import L1: from farm.gate" in found["text"]


def test_what_only_spells_an_old_name_is_a_suspect(product):
    files = {
        "farm/row.py": "class Row:\n    def net_weight(self): ...\n",
        "farm/page.py": "def draw(row):\n    return row.net_weight()  # breaks\n# Row.net_weight\n",
        "farm/jobs.yaml": "step: farm.row.Row.net_weight # breaks\nnet_weight: 3\n",
        "templates/row.html": "{{ row.net_weight }} breaks\n<p>net_weight</p>\n",
        "CHANGES.md": "Added Row.net_weight.\n",
    }
    root = repository(product, files)
    write_files(root, {"farm/row.py": "class Row:\n    def net_mass(self): ...\n"})
    found = product.data(root, "changes")
    assert (found["broken"], places(found["suspects"])) == ([], marked(files))
    assert "== check these: Row.net_weight was renamed to net_mass" in found["text"]
