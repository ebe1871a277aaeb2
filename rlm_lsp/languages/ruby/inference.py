"""What Ruby's collections and Active Record's queries give. A relation is taken for an array of its records."""

import re

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.languages.ruby.methods import methods_named
from rlm_lsp.resolve.hierarchy import lineage, upper_bounds
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.members import builtin
from rlm_lsp.resolve.values import ANYTHING, Class, ExternalInstance, Instance, Values, candidates_in, union

_ONE = re.compile(
    r"(?:first|last|sole|find|find_by|create|find_or_(?:create|initialize)_by|first_or_(?:create|initialize))!?"
    r"|detect|sample|min_by|max_by|pop|shift|take!|build"
)
_SOME = re.compile(
    r"select|filter|reject|sort|sort_by|uniq|compact|reverse|to_a|each|where|not|or|order|reorder|limit|offset|all"
    r"|joins|left_joins|includes|preload|eager_load|distinct|group|having|unscoped|none|merge|lock|load"
)
_ITERATING = re.compile(
    r"(?:map|flat_map|filter_map|collect|select|filter|reject|find|find_all|detect|uniq|count|sum|partition|to_h)!?"
    r"|(?:reverse_|find_)?each|each_with_\w+|(?:sort|min|max|group|index)_by!?|(?:any|all|none)\?"
)
_SAME = ("dup", "clone", "freeze", "tap", "itself", "presence", "reload")
_MAPPING = ("map", "collect")


def is_record(resolver: Resolver, type_: Declaration) -> bool:
    bases = lineage(resolver, Instance(type_))
    paths = (base.path for base in bases if isinstance(base, ExternalInstance))
    return any(path in ("ActiveRecord.Base", "ApplicationRecord") for path in paths)


def elements_of(resolver: Resolver, values: Values) -> Values:
    """Of arrays, and of a model's class, which stands for all its records."""
    found: list[Values] = []
    for value in upper_bounds(resolver, values):
        if isinstance(value, Class) and is_record(resolver, value.type):
            found.append((Instance(value.type),))
        elif isinstance(value, Instance) and value.type.file.is_library and value.type.name == "Array":
            found.append(next((given for variable, given in value.bindings if variable), ANYTHING))
        else:
            found.append(ANYTHING)
    return union(found)


def call_value(resolver: Resolver, call: Node, own: Values) -> Values | None:
    """None unless it calls one of the library's methods that are known here. `own` is `self`."""
    callee = call.callee
    declared = [found.declaration for found in candidates_in(resolver.resolve(callee)) if found.is_certain]
    is_scope = any({"static", "generated"} <= {*method.flags} and method.kind == "function" for method in declared)
    gives_one = _ONE.fullmatch(callee.text) and not is_scope
    is_known = gives_one or _SOME.fullmatch(callee.text) or callee.text in (*_SAME, *_MAPPING)
    if (declared or not is_known) and not is_scope:
        return None
    receivers = resolver.infer(callee.children[0]) if callee.kind == "member" else own
    if callee.text in _SAME:
        return receivers or ANYTHING
    blocks = [argument for argument in call.arguments if "trailing" in argument.flags]
    if callee.text in _MAPPING and blocks:
        return builtin(resolver, call.file, "list", resolver.call(resolver.infer(blocks[0])))
    if (elements := elements_of(resolver, receivers)) in (ANYTHING, ()):
        return None
    is_counted = callee.text in ("first", "last", "sample", "pop", "shift") and call.arguments
    return elements if gives_one and not is_counted else builtin(resolver, call.file, "list", elements)


def subscript_value(resolver: Resolver, node: Node) -> Values:
    """What the method `[]` gives, which a class may have too. An array gives an element, or for a range, an array."""
    found: list[Values] = []
    for value in upper_bounds(resolver, resolver.infer(node.children[0]) or ANYTHING):
        if isinstance(value, Instance | Class) and (methods := methods_named(resolver, value, "[]")):
            found.append(resolver.call(resolver.values_of(tuple(methods))))
        else:
            found += [elements_of(resolver, (value,)) if isinstance(value, Instance) else (), ANYTHING]
    return union(found)


def block_parameter(resolver: Resolver, parameter: Declaration) -> Values | None:
    """The first parameter of a block that is given each element, or the object that is tapped."""
    block = parameter.parent
    call = block.node.parent if block and not block.name else None
    if not block or not call or call.kind != "call" or call.callee.kind != "member":
        return None
    name = call.callee.text
    if block.parameters[0] is not parameter or (block.parameters[1:] and not name.startswith("each_with")):
        return None
    if name in ("tap", "then", "yield_self"):
        return resolver.infer(call.callee.children[0]) or ANYTHING
    return (
        elements_of(resolver, resolver.infer(call.callee.children[0])) or ANYTHING
        if _ITERATING.fullmatch(name)
        else None
    )
