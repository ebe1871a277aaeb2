"""What `this` is in Kotlin, where a lambda may be given one and a type test may narrow it."""

from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.names import receiver_of
from rlm_lsp.resolve.values import ANYTHING, UNKNOWN, ExternalResult, Values, doubted, union

MAX_TESTS = 16


def implicit_receivers(resolver: Resolver, holder: Declaration, node: Node) -> Values:
    """Those that one declaration gives to a word within it. A library may give a lambda any."""
    if found := receiver_of(resolver, holder):
        return _narrowed(resolver, holder, node, found)
    if holder.name or holder.kind != "function":
        return ()
    return tuple(v for v in resolver.expected(holder.node) if isinstance(v, ExternalResult) or v == UNKNOWN)


def written_this(resolver: Resolver, node: Node) -> Values:
    """The value of `this` or `this@label`."""
    for holder in node.scope.enclosing():
        if node.text in ("", _label_of(holder)) and (found := receiver_of(resolver, holder)):
            return _narrowed(resolver, holder, node, found)
    return ANYTHING


def _label_of(holder: Declaration) -> str:
    """That of a lambda is the name of the function that it is passed to."""
    call = holder.node.parent
    return call.callee.text if not holder.name and call and call.kind == "call" else holder.name


def _narrowed(resolver: Resolver, holder: Declaration, node: Node, declared: Values) -> Values:
    """A test that guards the word gives its type. Any other earlier one may, as `if (this !is Cart) return` does."""
    if not (by_function := node.file.derived(_tests_of_this)):
        return declared
    tests = [test for inner in node.scope.enclosing() for test in by_function.get(inner, ()) if test.end <= node.start]
    tests = [test for test in tests if _holder_of_this(resolver, test) is holder]
    around = {node, *node.ancestors()} if tests else set()
    if guards := [test for test in tests if _guarded_by(test) in around]:
        return resolver.instances_of(guards[-1].children[1])
    others = [test for test in tests if not _guarded_by(test)]
    guesses = union(resolver.instances_of(test.children[1]) for test in others[:MAX_TESTS])
    return union([declared, doubted(guesses), ANYTHING * (len(others) > MAX_TESTS)])


def _holder_of_this(resolver: Resolver, node: Node) -> Declaration | None:
    return next((holder for holder in node.scope.enclosing() if receiver_of(resolver, holder)), None)


def _guarded_by(test: Node) -> Node | None:
    """The branch that runs only if it holds, unless the other branch leaves."""
    parent = test.parent
    if parent and parent.kind == "arm" and len(parent.children) == 2:
        return parent.children[1]
    if parent and parent.kind == "if" and parent.children[0] is test and parent.children[-1].kind != "throw":
        return parent.children[1]
    return None


def _tests_of_this(file: File) -> dict[Declaration | None, list[Node]]:
    found: dict[Declaration | None, list[Node]] = {}
    for test in file.nodes_of_kind("is"):
        if test.children[0].kind == "self":
            found.setdefault(test.scope.function, []).append(test)
    return found
