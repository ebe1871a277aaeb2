"""The places in a piece of code from which control can go on, and which of them one frame can reach."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, MEMBER_HOLDERS
from rlm_lsp.resolve.flow import exits
from rlm_lsp.resolve.hierarchy import derives
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.wiring.frames import HOLE, Built, Constant, Frame, Text, Token, Tokens, Type
from rlm_lsp.wiring.tokens import tokens_of

SITES = Limit(4000, "Only the first {most:,} calls and names of a very long function were followed.")
ERROR_DETOUR = 3.5
GUARD_DETOUR = 0.4
GUARD_BYTES = 400
MAX_SPELT_KEYS = 2
MAX_PLAIN_CHARS = 7

_METHODS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE"})
_GESTURE = re.compile(r"on(?:Click|Press|Key|Mouse|Drop|Submit|Confirm)")
_FAILURE = re.compile(r"(?i)err(?:or|no)?(?![a-z])|error|exception|fail|invalid|fatal|panic|abort")


class Site(NamedTuple):
    node: Node
    """A call, a `new`, a send on a channel, a name that is not called, or the `define` of a function that nobody names.
    """
    closure: Declaration | None
    """The outermost lambda of the region that it is in."""
    branches: tuple[Node, ...]
    """The arms, and the bodies of an `if`, that it is in."""
    detour: float


def sites_in(region: Node) -> list[Site]:
    """In the order of the source. What a nested definition does is its own."""
    return SITES.take(region.file.derived(_sites, region))


def _sites(file: File, region: Node) -> list[Site]:
    home, declared = file.symbol_around(region.end - 1), region.declaration
    skipped = {declared.type, *declared.bases, *declared.decorators} if declared else set()
    found, pending = [], [Site(child, None, (), 0.0) for child in region.children if child not in skipped]
    found += [Site(region, None, (), 0.0)] if _is_site(region) else []
    while pending:
        node, closure, branches, detour = site = pending.pop()
        inner = node.declaration if node.kind == "define" else None
        if inner and (inner.kind in FUNCTION_KINDS or inner.kind in MEMBER_HOLDERS):
            if file.symbol_around(node.end - 1) is not home and node is not _own_function(region):
                found += [site] if _is_run_by_others(inner) else []
                continue
            closure = closure or (inner if inner.kind in FUNCTION_KINDS and node is not _own_function(region) else None)
        if _is_site(node):
            found.append(site)
        for position, child in enumerate(node.children):
            if child.parent is node and "type" not in child.flags:
                is_branch = child.kind == "arm" or (node.kind == "if" and _is_body(node, position))
                extra = _detour(node, child) if is_branch or node.kind == "throw" else 0.0
                pending.append(Site(child, closure, (*branches, child) if is_branch else branches, max(detour, extra)))
    return sorted(found, key=lambda site: _position(site.node))


def _own_function(region: Node) -> Node | None:
    """A variable's lambda is the function that the outline names after the variable."""
    return region.declaration.value if region.declaration and region.declaration.kind not in FUNCTION_KINDS else None


def _position(node: Node) -> int:
    named = node.callee if node.kind in ("call", "new") else node
    return named.word[0] if named.word else node.start


def _is_site(node: Node) -> bool:
    if node.kind in ("name", "member"):
        return not node.call
    return (node.kind in ("call", "new") and bool(node.children)) or (node.kind == "operation" and node.text == "<-")


def _is_run_by_others(function: Declaration) -> bool:
    """As a nested function with a decorator is, or a method of an object that is made in place."""
    holder = function.parent
    is_in_place = not function.name or (holder is not None and holder.kind in MEMBER_HOLDERS and not holder.name)
    return function.kind in FUNCTION_KINDS and (is_in_place or bool(function.decorators and function.scope.function))


def _is_body(branch: Node, position: int) -> bool:
    return position % 2 == 1 or position == len(branch.children) - 1


def _detour(parent: Node, branch: Node) -> float:
    """What handles a failure comes last, and an early way out after the main one."""
    if parent.kind in ("try", "throw"):
        return ERROR_DETOUR
    if parent.kind != "if" or branch.end - branch.start > GUARD_BYTES or not exits(branch):
        return 0.0
    last = branch.children[-1] if branch.kind == "block" else branch
    result = last.children[0] if last.kind == "return" and last.children else None
    condition = parent.children[max(parent.children.index(branch) - 1, 0)]
    is_error_value = result is not None and result.kind not in ("call", "take") and _FAILURE.search(result.source)
    is_failure = last.kind == "throw" or is_error_value or (result and result.source == "-1")
    is_failure = is_failure or re.fullmatch(r"(?i)\w*err(?:or)?(?: != nil)?", condition.source)
    return ERROR_DETOUR if is_failure else GUARD_DETOUR


def is_reached(resolver: Resolver, site: Site, frame: Frame) -> bool:
    """False if what the frame knows of its parameters selects another arm."""
    return not frame.bindings or not any(_is_excluded(resolver, branch, frame) for branch in site.branches)


def awaits_user(node: Node) -> bool:
    """Whether it is in markup such as `onClick={…}`, which rendering does not run."""
    for holder in node.ancestors():
        if holder.kind == "labeled" and holder.parent and "element" in holder.parent.flags:
            return _GESTURE.match(holder.text) is not None
    return False


def is_in_other_arm(node: Node, earlier: Iterable[Node], is_sent: bool) -> bool:
    """Whether the code that ran before spells the key of another arm of its switch, and not that of its own.

    Where that code has just sent what the switch takes, it is enough that it does not spell its own.
    """
    arm = next((holder for holder in node.ancestors() if holder.kind == "arm"), None)
    if not arm or not arm.parent or arm.parent.kind != "switch" or not (own := _keys_of(arm)):
        return False
    keys = {key for other in arm.parent.children[1:] for key in _keys_of(other)}
    spelt = {
        key
        for region in earlier
        for key in keys
        if any(region.start <= it.start < region.end for it in region.file.nodes_with_text(key))
    }
    return (is_sent or 0 < len(spelt) <= MAX_SPELT_KEYS) and spelt.isdisjoint(own)


def is_for_other_method(node: Node, request: str) -> bool:
    """Whether it is in a branch such as `if (request.method === "PUT")` that a request like `GET /crates` skips."""
    method = request.partition(" ")[0]
    for branch in node.ancestors() if method in _METHODS else ():
        if named := _METHODS.intersection(value.text for value in _values_selecting(branch)):
            return method not in named
    return False


def _values_selecting(branch: Node) -> tuple[Node, ...]:
    """An arm's tests, or both sides of the `==` before the body of an `if`."""
    if branch.kind == "arm":
        return branch.children[:-1]
    siblings = branch.parent.children if branch.parent and branch.parent.kind == "if" else ()
    test = siblings[position - 1] if siblings and (position := siblings.index(branch)) % 2 else None
    return test.children if test and test.text == "==" else ()


def _keys_of(arm: Node) -> list[str]:
    """A short word could be spelt for any reason."""
    tests = (test.callee if test.kind == "call" else test for test in arm.children[:-1])
    return [it.text for it in tests if it.kind in ("string", "name", "member") and len(it.text) > MAX_PLAIN_CHARS]


def _is_excluded(resolver: Resolver, branch: Node, frame: Frame) -> bool:
    holder = branch.parent
    if not holder or holder.kind == "try":
        return False
    if holder.kind == "if":
        position = holder.children.index(branch)
        return position % 2 == 1 and _holds(resolver, holder.children[position - 1], None, frame) is False
    if "falls_through" in holder.flags and _is_fallen_into(holder, branch):
        return False
    subject, tests = holder.children[0], branch.children[:-1]
    if tests:
        return all(_holds(resolver, test, subject, frame) is False for test in tests)
    others = (test for arm in holder.children[1:] for test in arm.children[:-1])
    return any(_holds(resolver, test, subject, frame) for test in others)


def _is_fallen_into(switch: Node, arm: Node) -> bool:
    before = switch.children[switch.children.index(arm) - 1]
    return before.kind == "arm" and not exits(before)


def _holds(resolver: Resolver, test: Node, subject: Node | None, frame: Frame) -> bool | None:
    """None if the frame does not decide it."""
    if test.kind == "operation" and test.text in ("and", "or", "|"):
        parts = [_holds(resolver, part, subject if test.text != "and" else None, frame) for part in test.children]
        is_all = test.text == "and"
        return (not is_all) if (not is_all) in parts else None if None in parts else is_all
    if len(test.children) == 2 and (test.kind == "is" or (test.kind == "operation" and test.text == "==")):
        subject, test = test.children
    if not subject or not _reads_parameter(subject, frame):
        return None
    given, wanted = (_selectors(tokens_of(resolver, node, frame)) for node in (subject, test))
    if Text("") in given:
        return None  # That is what a reader of input returns when it fails, and its other results are not known.
    answers = {_matches(resolver, one, other) for one in given for other in wanted} - {None}
    return None if not answers else True in answers


def _reads_parameter(subject: Node, frame: Frame) -> bool:
    """Only a parameter is known to be nothing but what the frame says, and only until it is assigned."""
    while subject.kind == "member":
        subject = subject.children[0]
    if subject.kind != "name" or not any(parameter.name == subject.text for parameter, _ in frame.bindings):
        return False
    words = frame.region.file.words_in((frame.region.start, subject.start))
    return not any(word.text == subject.text and word.is_assigned for word in words)


def _selectors(tokens: Tokens) -> list[Token]:
    return [Type(token.type) if isinstance(token, Built) and token.type else token for token in tokens]


def _matches(resolver: Resolver, given: Token, wanted: Token) -> bool | None:
    match given, wanted:
        case Text(one), Text(other) if HOLE not in one + other:
            return one == other
        case Constant(one), Constant(other) if one.scope is other.scope and not one.name.islower():
            return one is other
        case Type(one), Type(other):
            return derives(resolver, one, other)
    return None
