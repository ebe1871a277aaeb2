"""One step of a value: from a place that reads it to the variables, parameters, fields, getters and keys that take it.

In `self.limit = int(env.get("LIMIT", 5))` the string is a *key*, the lookup gives the value, `int` only converts it,
and the field `limit` is its *carrier*. In `cutoff = now - limit` the carrier holds something *derived* from it.
"""

import re
from dataclasses import dataclass, field

from rlm_lsp.analysis.expressions import declared_by, is_constant, is_local, keys_around
from rlm_lsp.analysis.program import Program
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.overloads import filled_by, functions_called
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.values import Candidate
from rlm_lsp.syntax.categories import is_source

GETTER_LINES = 15
RECORD_ENTRIES = 14
FEW_KEYS = 3

_CONVERTS = re.compile(
    r"(?i)(?:get|has|read|load|lookup|fetch|must|parse|to_?|as_?|from_?|of|try_?|unwrap|or_?else|is_?(?:set|empty))\w*"
    r"|\w*(?:config|setting|option|env|cast|bool|duration|default|coalesce)\w*"
    r"|min|max|clamp|u?int\d*|float\d*|str|string|number|ato[il]|strto\w+|some|ok|path|bytes|trim\w*"
)
_STORES = re.compile(r"(?i)(?:set|put|add|register|define|bind|with|update|save|create)\w*|\w+_(?:set|add)\w*")
_BINDS = re.compile(
    r"\w*VarP?|(?i:bind\w*|register_?alias|(?:create|new)\w+config|add_?(?:option|flag|argument)|option|define\w*)"
)
_NAMING_LABELS = re.compile(r"(?i)name|\w*key|id|long|flag|arg|env\w*|alias\w*|dest\w*|sources|variable|target|value")
_BOUNDS = ("min", "max", "clamp")
_FALLBACKS = ("or", "??", "?:")
_COMPARISONS = re.compile(r"[<>]=?|[=!]==?|not|in|and")


@dataclass
class Step:
    carriers: list[Declaration] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    """Other names under which it can be read, where no declaration stands for them."""
    decides: bool = False
    derivations: int = 0
    """How far what the carriers hold is from the value itself."""
    has_fallback: bool = False
    is_key: bool = False
    """Whether the carriers hold only the key, as a constant with the name of a variable does."""
    is_looked_up: bool = False
    """Whether the step started from a key, so that the value is only being read in."""
    is_set: bool = False
    is_listed: bool = False
    """Whether the key is just one of a list."""
    whole: Node | None = None
    """The entry of a table that describes the setting."""


def step_from(program: Program, node: Node, is_key: bool) -> Step:
    step = Step(is_key=is_key, is_looked_up=is_key)
    for parent in node.ancestors():
        if not _THROUGH.get(parent.kind, _through_other)(program, step, parent, node):
            break
        node = parent
    return step


# Each of these takes a node and the part of it that holds the value, and returns whether the value goes on outward.


def _through_branch(program: Program, step: Step, branch: Node, part: Node) -> bool:
    if not _is_test(part, branch):
        return branch.kind != "loop"
    step.decides = True
    if step.is_key or (step.is_looked_up and re.search(r"(?i)cmp\(|\.equals", part.source[:200])):
        _take_assignments(
            program, step, branch.children[-1 if branch.kind != "if" else branch.children.index(part) + 1]
        )
    if branch.kind != "if" or branch.children[1].kind == "block" or not _gives_value(branch):
        return False
    step.has_fallback |= step.is_looked_up and any(is_constant(program, choice) for choice in branch.children[1:])
    step.derivations += not step.is_looked_up
    return True


def _through_call(program: Program, step: Step, call: Node, part: Node) -> bool:
    name, others = call.callee.text, [argument for argument in call.arguments if argument is not part]
    stores = _STORES.fullmatch(name) is not None
    converts = _CONVERTS.fullmatch(name) is not None and not stores
    if "element" in call.flags:
        return False
    if step.is_key or (step.is_looked_up and converts) or re.search(r"(?i:default)|(?:^|_)or(?:_|$|[A-Z])", name):
        step.has_fallback |= any(is_constant(program, other) or other.kind == "define" for other in others)
    if call.children[0] is part:
        step.derivations += bool(others) and not (converts or step.is_looked_up)
        return True
    if step.is_key:
        step.is_set = stores and bool(others)
        step.is_key = call.kind == "new" or _BINDS.fullmatch(name) is not None
        if step.is_key:
            _take_siblings(program, step, call, part)
        return True
    is_used = _gives_value(call)
    if converts and is_used and call.kind == "call" and (step.is_looked_up or not others or name.lower() in _BOUNDS):
        return True
    value = part.children[0] if part.kind == "labeled" else part
    filled = (pair for function in functions_called(program, call) for pair in filled_by(function, call))
    ours = [found for given, found in filled if given is value and found and not found.file.is_library]
    ours = [parameter for parameter in ours if not (parameter.parent and parameter.parent.kind == "macro")]
    step.carriers += [twin for parameter in ours for twin in _with_bodies(program, parameter)]
    if ours and not (step.is_looked_up and not others and is_used):
        return False
    step.derivations += (bool(others) or call.kind == "new" or not step.is_looked_up) and not converts
    return is_used


def _through_entry(program: Program, step: Step, entry: Node, part: Node) -> bool:
    holder = entry.parent
    is_argument = holder is not None and holder.kind in ("call", "new") and "field" not in entry.flags
    step.is_key &= not (step.whole and step.whole.kind != "list")
    if is_argument or not holder or (step.is_key and _is_record(holder)):
        return not (holder and holder.parent and "element" in holder.parent.flags)
    declared = [entry.declaration] if entry.declaration else declared_by(program, entry)
    step.carriers += [found for found in declared if found.kind in VARIABLE_KINDS]
    if holder.kind == "map" and not step.is_key and (entry.declaration or not step.carriers):
        is_whole_file = not holder.scope.function and not entry.declaration
        module = [entry.file.path.rpartition("/")[2].partition(".")[0]] if is_whole_file else []
        step.keys.append(".".join([*module, *keys_around(entry)]))
    return False


def _through_collection(program: Program, step: Step, collection: Node, part: Node) -> bool:
    """A table of many settings is no carrier of any one of them."""
    if not step.is_key:
        step.derivations += len(collection.children) > 1
        return len(collection.children) <= RECORD_ENTRIES
    if step.whole and step.whole.kind != "list":
        return False
    if _is_record(collection):
        _take_siblings(program, step, collection, part)
    step.is_listed = not step.whole and len(collection.children) > FEW_KEYS
    return not step.is_listed


def _through_operation(program: Program, step: Step, operation: Node, part: Node) -> bool:
    if len(operation.children) > 1:
        is_fallback = operation.text in _FALLBACKS
        step.has_fallback |= is_fallback and any(is_constant(program, other) for other in operation.children[1:])
        step.decides |= _COMPARISONS.fullmatch(operation.text) is not None
        step.derivations += not (is_fallback or step.is_looked_up or step.derivations)
    step.is_listed = step.is_key and operation.text == "|"
    return not step.is_listed


def _through_other(program: Program, step: Step, parent: Node, part: Node) -> bool:
    declared = parent.declaration
    if parent.kind == "assign":
        if parent.children[0] is not part:
            _take_target(program, step, parent.children[0])
    elif declared and declared.kind in VARIABLE_KINDS:
        step.carriers += [declared] if declared.name not in ("err", "ok", "_") else []
        step.is_key &= declared.value is part and part.kind != "map"
    elif declared and part in declared.decorators:
        names = {node.text.lstrip("-").replace("-", "_") for node in part.walk() if node.kind == "string"}
        step.carriers += [found for found in declared.parameters if found.name in names] or [declared]
        step.is_key = False
    elif parent.kind == "return" or (declared and declared.kind in FUNCTION_KINDS):
        if (function := declared or parent.scope.function) and function.name:
            _take_getter(step, function)
        return bool(declared and not declared.name and step.is_looked_up)
    elif parent.kind == "index" and parent.children[0] is not part:
        step.derivations += not step.is_key
        step.is_key = False
        return True
    else:
        return parent.kind != "throw" and (parent.kind != "block" or _is_result(part, parent))
    return False


_THROUGH = {
    **dict.fromkeys(("if", "switch", "loop", "arm"), _through_branch),
    **dict.fromkeys(("call", "new"), _through_call),
    **dict.fromkeys(("labeled", "pair"), _through_entry),
    **dict.fromkeys(("map", "tuple", "list"), _through_collection),
    **dict.fromkeys(("operation", "template"), _through_operation),
}


def _with_bodies(program: Program, parameter: Declaration) -> list[Declaration]:
    """For an interface's method, returns the same parameter of its implementations."""
    method = parameter.parent
    if not (method and "abstract" in method.flags and parameter in method.parameters):
        return [parameter]
    position = method.parameters.index(parameter)
    bodies = overrides_of(program, Candidate(method), is_source)
    return [found for body in bodies for found in body.parameters[position : position + 1]]


def _is_record(node: Node) -> bool:
    """Tells whether it describes one thing. Strings alone are a table of keys, unless one is labeled as the name."""
    labels = [child.text or child.children[0].text for child in node.children if child.kind in ("labeled", "pair")]
    values = [child.children[-1] if labels and child.children else child for child in node.children]
    is_mixed = any(value.kind != "string" for value in values) or any(map(_NAMING_LABELS.fullmatch, labels))
    return len(values) <= RECORD_ENTRIES and is_mixed


def _take_siblings(program: Program, step: Step, record: Node, part: Node) -> None:
    """Takes the variable and the other keys that a flag's or an option's description binds to its key."""
    if step.whole and step.whole.kind != "list":
        return
    step.whole = record
    is_call = record.kind in ("call", "new")
    for entry in record.arguments if is_call else record.children:
        label = entry.text if entry.kind == "labeled" and not entry.text.isdigit() else ""
        value = entry.children[-1] if entry.kind == "labeled" and entry.children else entry
        if entry is part or (label and not _NAMING_LABELS.fullmatch(label)):
            continue
        is_address = record.file.source[max(value.start - 1, 0) : value.start + 1].count(b"&") > 0
        if is_address or (value.kind == "member" and not label and not is_constant(program, value)):
            target = value if value.kind in ("name", "member") or not value.children else value.children[0]
            step.carriers += [found for found in declared_by(program, target) if found.kind in VARIABLE_KINDS]
        elif (label and label.lower() != "value") or (is_call and re.match(r"(?i)bind|register", record.callee.text)):
            step.keys += [found.text for found in value.walk() if found.kind == "string"]
        elif value.kind == "string" and value.text.startswith("--"):
            step.keys.append(value.text)


def _take_target(program: Program, step: Step, target: Node) -> None:
    step.is_key = False
    if found := [target.declaration] if target.declaration else declared_by(program, target):
        step.carriers += found
        return
    names, base = [], target
    while base.kind in ("member", "index", "call") and base.children:
        names.append(base.children[-1].text if base.kind == "index" else base.text.removesuffix("="))
        base = base.children[0]
    step.keys += [".".join(filter(None, [base.text, *names[::-1]]))] if names else []
    # A library's record, such as a `timeval`, carries what is put into it.
    if holders := list(filter(is_local, declared_by(program, base))):
        step.carriers += holders
        step.derivations = step.derivations or 1


def _take_assignments(program: Program, step: Step, body: Node) -> None:
    """For a parser's branch on the key, takes what the branch sets."""
    assignments = [node for node in body.walk() if node.kind == "assign"][:2]
    step.carriers += [
        found for node in assignments for found in declared_by(program, node.children[0]) if not is_local(found)
    ]
    step.whole = assignments[0] if step.carriers else None
    step.is_key = False


def _take_getter(step: Step, function: Declaration) -> None:
    lines = function.file.lines
    if (length := lines.line_of(function.node.end) - function.node.line) <= 3 * GETTER_LINES:
        step.carriers.append(function)
        step.derivations += bool(function.parameters) + (length > GETTER_LINES)


def _is_test(part: Node, branch: Node) -> bool:
    position, last = branch.children.index(part), len(branch.children) - 1
    return position < last and (position % 2 == 0 if branch.kind == "if" else branch.kind != "switch" or not position)


def _gives_value(node: Node) -> bool:
    return node.parent is not None and (node.parent.kind != "block" or _is_result(node, node.parent))


def _is_result(statement: Node, block: Node) -> bool:
    """Tells whether it is the last statement of a block whose value is used."""
    holder = block.parent
    if not holder or block.children[-1] is not statement:
        return False
    if declared := holder.declaration:
        return declared.value is block
    return (
        holder.kind != "loop"
        and _gives_value(block)
        and (
            holder.kind not in ("if", "arm", "try", "switch")
            or _gives_value(holder.parent if holder.kind == "arm" and holder.parent else holder)
        )
    )
