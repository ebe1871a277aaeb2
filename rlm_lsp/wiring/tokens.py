"""Which function, string, constant or object an expression is, in one frame.

`tokens_of` looks only at initialisers, local assignments and the frame. `tokens_anywhere` also searches the workspace
for what is stored in a field or passed to a parameter, which is how a call through a field finds its function.
"""

import re
from collections.abc import Iterable, Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, TYPE_KINDS
from rlm_lsp.resolve.hierarchy import derives, is_member, owners, upper_bounds
from rlm_lsp.resolve.infer.calls import returned_by
from rlm_lsp.resolve.infer.declarations import assigned_names, assignments_to
from rlm_lsp.resolve.interface import Lookup, Resolver
from rlm_lsp.resolve.members import inherited_member
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.resolve.overloads import arguments_of, fill
from rlm_lsp.resolve.values import Candidate, Class, Instance, candidates_in
from rlm_lsp.wiring import stores
from rlm_lsp.wiring.frames import (
    HOLE,
    Bindings,
    Built,
    Callback,
    Constant,
    Deferred,
    Frame,
    Item,
    Text,
    Token,
    Tokens,
    Type,
)
from rlm_lsp.wiring.texts import (
    APPENDS,
    appended,
    appended_to,
    concatenation,
    formatted,
    is_run,
    label_of,
    text_of_call,
    texts_in,
)

MAX_BOUND = 8
"""A parameter that may be more things than this is left unbound."""
MAX_FUNCTION_BYTES = 900
"""Only a function as short as a getter or a URL's builder is evaluated for its result, unless the search is wide."""
NEAR_STEPS, WIDE_STEPS = 120, 6000
MAX_DEPTH = 24

_TAKES = re.compile(
    r"(?i)(?:try|get_?or)?_?(?:get|find|first|last|pop|shift|poll|take|peek|next|fetch|lookup|at|remove|dequeue)"
    r"(?:left|_?value|_?default|_?front|_?back|_?mut|_?first|_?last)?"
)
_KEEPS = re.compile(
    r"(?i)values|items|entries|entry_?set|iter\w*|stream|filter|where|slice|copy|clone|concat|append|sorted|reversed?"
    r"|list|tuple|set|of|as_?list|to_?(?:list|array)|\w+_?of|freeze|assign|unwrap|expect|or_?else\w*|as_ref|lock|new"
    r"|move|forward"
)
_WRAPS = re.compile(
    r"(?i)bind|partial\w*|wrap\w*|with\w+|\w*(?:debounce|throttle|memo|callback|once|handler_?func|method|proc)\w*"
)
_ITERATES = re.compile(r"(?i)for_?each|each\w*|map|flat_?map|filter|find\w*|any|all|some|every|select|reduce")


def tokens_of(resolver: Resolver, node: Node, frame: Frame | None = None) -> Tokens:
    return _tokens_of(resolver, node, frame if frame and (frame.bindings or frame.receiver) else Frame(node))


@memoized
def _tokens_of(resolver: Resolver, node: Node, frame: Frame) -> Tokens:
    return _Evaluation(resolver, is_wide=False).of(node, frame)


def tokens_anywhere(resolver: Resolver, node: Node, frame: Frame | None = None) -> Tokens:
    return _Evaluation(resolver, is_wide=True).of(node, frame or Frame(node))


def texts_of(resolver: Resolver, node: Node, frame: Frame | None = None) -> list[str]:
    """The strings that it may be, with HOLE for what is not known."""
    return [token.value for token in tokens_of(resolver, node, frame) if isinstance(token, Text)]


def entry_of(resolver: Resolver, tokens: Tokens, name: str) -> Tokens:
    """What some objects were built with under a name, such as the `method` of a request's options."""
    return _Evaluation(resolver, is_wide=False).entries(tokens, name)


def contents_of(resolver: Resolver, tokens: Tokens) -> Tokens:
    """The elements of lists, and the values of tables."""
    return _Evaluation(resolver, is_wide=False).contents(tokens, ())


def enter(resolver: Resolver, function: Callback, arguments: Iterable[Node] = (), caller: Frame | None = None) -> Frame:
    """The frame in which a function runs with some arguments."""
    return _Evaluation(resolver, is_wide=False).enter(function, list(arguments), caller)


def method_of(resolver: Resolver, type_: Declaration, name: str) -> list[Callback]:
    """A type's own or inherited method, bound to that type."""
    found = candidates_in(inherited_member(resolver, Instance(type_), Lookup(name, type_.file)))
    methods = (it.declaration for it in found if it.declaration.kind in FUNCTION_KINDS)
    return [Callback(method, Frame(method.node, (), type_)) for method in methods if not method.file.is_library]


def is_own_receiver(resolver: Resolver, node: Node) -> bool:
    """Whether a name or a member is reached through `this`, written or not."""
    if node.kind == "name":
        return True
    receiver = node.children[0]
    named = candidates_in(resolver.resolve(receiver)) if receiver.kind == "name" else []
    return receiver.kind in ("self", "self_type") or any("receiver" in it.declaration.flags for it in named)


def _join(groups: Iterable[Iterable[Token]]) -> Tokens:
    return tuple(dict.fromkeys(token for group in groups for token in group))


def _flat(token: Token) -> Token:
    """Frames would otherwise nest without end in a recursion."""
    if isinstance(token, Callback | Built) and token.frame and token.frame.bindings:
        plain = [(name, tuple(map(_bare, tokens))) for name, tokens in token.frame.bindings]
        frame = Frame(token.frame.region, tuple(plain), token.frame.receiver)
        return Callback(token.function, frame) if isinstance(token, Callback) else Built(frame, token.type)
    return token


def _bare(token: Token) -> Token:
    if isinstance(token, Callback) and token.frame:
        return Callback(token.function, Frame(token.frame.region, (), token.frame.receiver))
    return Built(Frame(token.frame.region), token.type) if isinstance(token, Built) else token


class _Evaluation:
    def __init__(self, resolver: Resolver, is_wide: bool) -> None:
        self._resolver, self._is_wide = resolver, is_wide
        self._steps = WIDE_STEPS if is_wide else NEAR_STEPS
        self._open: set[tuple[Node, Bindings]] = set()
        self._known: dict[tuple[Node, Frame], Tokens] = {}
        """An object that is passed everywhere is reached by very many ways."""
        self._is_given: dict[Declaration, bool] = {}

    def of(self, node: Node, frame: Frame) -> Tokens:
        key = (node, frame.bindings)
        if self._is_wide and (known := self._known.get((node, frame))) is not None:
            return known
        self._steps -= 1
        if self._steps < 0 or key in self._open or len(self._open) > MAX_DEPTH:
            return ()
        self._open.add(key)
        found = self._evaluate(node, frame)
        self._open.discard(key)
        if self._is_wide:
            self._known[node, frame] = found
        return found

    def _all(self, nodes: Iterable[Node], frame: Frame) -> Tokens:
        return _join(self.of(node, frame) for node in nodes)

    def _near(self, nodes: Iterable[Node], frame: Frame) -> Tokens:
        """For keys and strings, where what other frames may give would only mislead."""
        if self._is_wide:
            return _join(tokens_of(self._resolver, node, frame) for node in nodes)
        return self._all(nodes, frame)

    def _evaluate(self, node: Node, frame: Frame) -> Tokens:
        children = node.children
        match node.kind:
            case "string":
                return (Text(node.text),)
            case "name" | "member":
                return self._named(node, frame)
            case "call" | "new":
                return self._result(node, frame)
            case "list" | "tuple" | "map":
                return (Built(frame.at(node)),)
            case "define" if declared := node.declaration:
                return self._declared(Candidate(declared), node, frame)
            case "index" if children:
                keys = self._near(children[1:2], frame)
                return self.contents(self.of(children[0], frame), keys) or self._methods_named(node, keys)
            case "take" | "part" | "spread" if children:
                whole = self.of(children[0], frame)
                return whole if node.text in ("await", "unwrap", "deref", "enter") else self.contents(whole, ())
            case "template" | "operation":
                return self._operation(node, frame)
        return self._all(_results(node), frame)

    def _operation(self, node: Node, frame: Frame) -> Tokens:
        def evaluate(part: Node) -> Tokens:
            return self._near((part,), frame)

        operands = node.children
        if node.text in ("or", "and", "??") or (len(operands) == 1 and node.text in ("&", "*")):
            return self._all(operands, frame)
        if node.text == "%" and len(operands) == 2:
            return formatted(
                operands[0], operands[1].children if operands[1].kind == "tuple" else operands[1:], evaluate
            )
        return concatenation(operands, evaluate) if node.kind == "template" or node.text in ("+", ".") else ()

    def _named(self, node: Node, frame: Frame) -> Tokens:
        resolver = self._resolver
        candidates = [it for it in candidates_in(resolver.resolve(node)) if not it.declaration.file.is_library]
        is_own = is_own_receiver(resolver, node)
        if frame.receiver and is_own and (node.kind == "member" or any(is_member(it.declaration) for it in candidates)):
            own = inherited_member(resolver, Instance(frame.receiver), Lookup(node.text, node.file))
            candidates = candidates_in(own) or candidates
        if node.kind == "member" and not is_own and not any(it.declaration.kind != "field" for it in candidates):
            holders = self._near(node.children, frame) if candidates else self.of(node.children[0], frame)
            if found := self.entries(holders, node.text):
                return found
            if not candidates:
                return self._of_unknown_member(node, holders)
        return _join(self._declared(candidate, node, frame) for candidate in candidates)

    def _methods_named(self, index: Node, keys: Tokens) -> Tokens:
        """As in `$model->$method()` and `this[name]()`."""
        names = [name for name in texts_in(keys) if name.isidentifier()] if index.call else []
        holders = self._resolver.infer(index.children[0]) if names else ()
        types = [value.type for value in upper_bounds(self._resolver, holders) if isinstance(value, Instance)]
        return _join(method_of(self._resolver, type_, name) for type_ in types for name in names)

    def _of_unknown_member(self, node: Node, holders: Tokens) -> Tokens:
        if node.text in ("class", "java", "name", "Name", "value", "__name__"):
            return tuple(token for token in holders if isinstance(token, Type | Constant))
        if node.text in ("second", "href", "pathname"):  # Of an entry of C++'s maps, and of a URL.
            return holders
        types = (
            token.type if isinstance(token, Built) else token.declaration
            for token in holders
            if isinstance(token, Built | Type)
        )
        return _join(method_of(self._resolver, type_, node.text) for type_ in types if type_)

    def _declared(self, candidate: Candidate, node: Node, frame: Frame) -> Tokens:
        declared = candidate.declaration
        if declared.kind == "property":
            return self._returned(Callback(declared, frame), [], frame)
        if declared.kind in FUNCTION_KINDS:
            is_closure = declared.scope.function or (
                is_member(declared) and node.kind != "define" and is_own_receiver(self._resolver, node)
            )
            return (Callback(declared, frame.at(declared.node) if is_closure else None),)
        if declared.kind in TYPE_KINDS or declared.kind == "alias":
            return (Type(declared),)
        if declared.kind == "parameter":
            return self._parameter(declared, frame)
        return self._variable(declared, frame)

    def _parameter(self, parameter: Declaration, frame: Frame) -> Tokens:
        if (bound := frame.bound(parameter)) is not None:
            return _join(
                self.of(it.node, Frame(it.node)) if isinstance(it, Deferred) and self._is_wide else (it,)
                for it in bound
            )
        function = parameter.parent
        if frame.receiver and (passed := stores.passed_to_base(frame.receiver, parameter)):
            return _join(self.of(argument, Frame(argument)) for argument in passed)
        call = function.node.parent if function and not function.name else None
        if call and call.kind == "call" and call.callee.kind == "member" and _ITERATES.fullmatch(call.callee.text):
            return self.contents(self.of(call.callee.children[0], frame), ())
        given = stores.arguments_for(self._resolver, parameter) if self._is_wide else []
        found = _join(self.of(argument, Frame(argument)) for argument in given)
        return tuple(Item((), Frame(argument)) for argument in given) if "rest" in parameter.flags else found

    def _variable(self, variable: Declaration, frame: Frame) -> Tokens:
        resolver = self._resolver
        is_local = variable.kind == "variable" and variable.scope.function is not None
        home = frame if is_local else Frame(variable.node, (), frame.receiver)
        initial = [variable.value] if variable.value else []
        found = [self._all(initial, home)]
        if not is_local and (variable.kind != "field" or _is_shared(variable)):
            found.insert(0, (Constant(variable),))
        if self._is_wide and variable.kind != "export":
            found += (self._stored(store, home) for store in stores.stores_into(resolver, variable))
            others = (
                stores.redeclarations(resolver, variable) if variable.kind == "field" and not frame.receiver else []
            )
            found += (self.of(other.value, Frame(other.node)) for other in others if other.value)
        elif is_local or not initial:
            for statement in filter(None, (target.parent for target in self._assignments(variable, frame))):
                given = self._all(statement.children[-1:], home)
                if statement.text not in APPENDS or not texts_in(before := _join(found)):
                    found.append(given)
                elif (runs := is_run(statement, variable, self._is_given)) is not False:
                    found = [*([] if runs else found), appended(before, given)]
        return _join(found)

    def _assignments(self, variable: Declaration, frame: Frame) -> Iterator[Node]:
        plain = assignments_to(self._resolver, variable)
        yield from sorted({*plain, *appended_to(variable)}, key=lambda target: target.start)[:MAX_BOUND]
        receiver = frame.receiver
        if variable.kind == "field" and receiver and receiver.file is not variable.file:
            targets = receiver.file.derived(assigned_names).get(variable.name, ())
            yield from (target for target in targets if receiver.node.start <= target.start < receiver.node.end)

    def _stored(self, store: stores.Store, home: Frame) -> Tokens:
        function = store.value.scope.function
        is_at_home = home.region.file is store.value.file and home.region.start <= store.value.start < home.region.end
        frame = home if is_at_home or (function and home.bindings) else Frame(store.value)
        if store.call and function:
            given = (
                (parameter, (Deferred(argument),)) for argument, parameter in fill(function, arguments_of(store.call))
            )
            frame = Frame(store.value, tuple((parameter, held) for parameter, held in given if parameter))
        if not store.is_element:
            return self.of(store.value, frame)
        keys = tokens_of(self._resolver, store.key, frame) if store.key else (Text(store.name),) * bool(store.name)
        if keys or not store.key or not function or not function.name:
            return (Item(keys, frame.at(store.value)),)
        # In `register(name, handler)`, each caller's key goes with that caller's value.
        callers = [
            enter(self._resolver, Callback(function), arguments_of(call))
            for call in stores.calls_to(self._resolver, function)
        ]
        return tuple(Item(tokens_of(self._resolver, store.key, it), it.at(store.value)) for it in callers or [frame])

    def _result(self, call: Node, frame: Frame) -> Tokens:
        resolver, callee = self._resolver, call.callee
        named = candidates_in(resolver.resolve(callee)) if callee.kind in ("name", "member") else []
        if variants := [it.declaration for it in named if _is_variant(it.declaration)]:
            return tuple(map(Constant, variants))
        is_made = call.kind == "new" or any(isinstance(value, Class) for value in resolver.infer(callee))
        made = [value.type for value in resolver.infer(call) if isinstance(value, Instance)] if is_made else []
        is_given = any(found.declaration.kind == "parameter" and frame.bound(found.declaration) for found in named)
        if not is_given and (ours := [type_ for type_ in made if not type_.file.is_library]):
            return tuple(Built(frame.at(call), type_) for type_ in ours)
        callees = self.of(callee, frame) if callee.kind in ("name", "member") else ()
        if functions := [token for token in callees if isinstance(token, Callback)]:
            results = _join(self._returned(function, arguments_of(call), frame) for function in functions[:MAX_BOUND])
            is_wrapper = not results and _WRAPS.fullmatch(callee.text)
            return self._functions_among(call.arguments, frame) if is_wrapper else results
        if types := [token.declaration for token in callees if isinstance(token, Type)]:
            return tuple(Built(frame.at(call), type_) for type_ in types)
        return self._library_result(call, frame)

    def _library_result(self, call: Node, frame: Frame) -> Tokens:
        callee = call.callee
        receiver = callee.children[:1] if callee.kind == "member" else ()
        if texts := text_of_call(call, lambda part: self._near((part,), frame)):
            return texts
        if receiver and _TAKES.fullmatch(callee.text):
            return self.contents(self._all(receiver, frame), self._near(call.arguments[:1], frame))
        if callee.text == "getattr" and len(call.arguments) == 3:
            return self.of(call.arguments[2], frame)
        if _WRAPS.fullmatch(callee.text):
            return self._functions_among((*receiver, *call.arguments), frame)
        if _KEEPS.fullmatch(callee.text):
            given = self._all((*receiver, *call.arguments), frame)
            return tuple(token for token in given if not isinstance(token, Constant | Text))
        # As in `sync_to_async(run)` and `traced({…})(run)`.
        is_wrapper = call.kind == "call" and not receiver and len(call.arguments) == 1
        if is_wrapper and (wrapped := self._functions_among(call.arguments, frame)):
            return wrapped
        return (
            (Built(frame.at(call)),)
            if call.kind == "new" or (callee.text[:1].isupper() and callee.kind == "name")
            else ()
        )

    def _functions_among(self, nodes: Iterable[Node], frame: Frame) -> Tokens:
        return tuple(token for token in self._all(nodes, frame) if isinstance(token, Callback))

    def _returned(self, callback: Callback, arguments: list[Node], frame: Frame) -> Tokens:
        function = callback.function
        if function.node.end - function.node.start > MAX_FUNCTION_BYTES * (4 if self._is_wide else 1):
            return ()
        results = returned_by(function)
        given = {parameter for argument, parameter in fill(function, arguments) if argument.text != "null"}
        self._is_given.update({parameter: parameter in given for parameter in function.parameters})
        return self._all(results, self.enter(callback, arguments, frame)) if results else ()

    def enter(self, callback: Callback, arguments: list[Node], caller: Frame | None) -> Frame:
        function, outer = callback.function, callback.frame
        near = self if not self._is_wide else _Evaluation(self._resolver, is_wide=False)
        bindings = list(outer.bindings if outer and function.scope.function else ())
        for argument, parameter in fill(function, arguments):
            if not parameter or "rest" in parameter.flags or argument.kind in ("literal", "spread"):
                continue
            tokens = tuple(map(_flat, filter(_is_telling, near.of(argument, caller or Frame(argument)))))
            is_nothing = caller and any(name.name == argument.text and not held for name, held in caller.bindings)
            is_known = is_nothing or any(isinstance(it, Callback | Deferred | Type) for it in tokens)
            if not is_known and stores.is_invoked(self._resolver, parameter):
                tokens = (Deferred(argument),)
            if is_nothing or 0 < len(tokens) <= MAX_BOUND:
                bindings = [*(pair for pair in bindings if pair[0] is not parameter), (parameter, tokens)]
        receiver = outer.receiver if outer else None
        holders = [
            owner for holder in (function, *function.scope.enclosing()) for owner in owners(self._resolver, holder)
        ]
        is_derived = receiver and any(
            owner is not receiver and derives(self._resolver, receiver, owner) for owner in holders
        )
        return Frame(function.node, tuple(bindings), receiver if is_derived else None)

    def entries(self, holders: Tokens, name: str) -> Tokens:
        found = []
        for holder in (token for token in self._with_spread(holders) if isinstance(token, Built)):
            for entry in holder.frame.region.children:
                if label_of(entry) == name and entry.children:
                    found.append(self.of(entry.children[-1], holder.frame))
                elif entry.kind == "define" and entry.text == name:
                    found.append(self.of(entry, holder.frame))
        return _join(found)

    def _with_spread(self, containers: Tokens) -> list[Token]:
        """With those that are spread into them, each once: `options = {...options}` holds itself."""
        found = list(containers)
        for frame in (token.frame for token in found if isinstance(token, Built)):
            spreads = (part for entry in frame.region.children if entry.kind == "spread" for part in entry.children)
            found += [token for token in self._all(spreads, frame) if token not in found]
        return found

    def contents(self, containers: Tokens, keys: Tokens) -> Tokens:
        """Known keys pick their own entries."""
        wanted: set[Token] = {
            key for key in keys if isinstance(key, Type) or (isinstance(key, Text) and HOLE not in key.value)
        }
        wanted |= {key for key in keys if isinstance(key, Constant) and not key.declaration.name.islower()}
        found = []
        for item in (item for container in self._with_spread(containers) for item in self._items(container)):
            if not wanted or not item.keys or not wanted.isdisjoint(item.keys):
                found.append(self.of(item.frame.region, item.frame))
        # A library's collection is not told from what it was made of.
        found.append(
            tuple(token for token in containers if isinstance(token, Callback | Type) or getattr(token, "type", None))
        )
        return _join(found)

    def _items(self, container: Token) -> Iterator[Item]:
        if isinstance(container, Item):
            yield container
        if not isinstance(container, Built) or container.type:
            return
        frame = container.frame
        for entry in frame.region.arguments if frame.region.kind in ("new", "call") else frame.region.children:
            if entry.kind == "pair":
                yield Item(tokens_of(self._resolver, entry.children[0], frame), frame.at(entry.children[-1]))
            elif entry.kind != "spread":
                yield Item(
                    (Text(entry.text),) if entry.kind in ("labeled", "define") and entry.text else (), frame.at(entry)
                )


def _results(node: Node) -> tuple[Node, ...]:
    """The children whose value a node passes on."""
    children = node.children
    match node.kind:
        case "if":
            return (*children[1::2], *children[len(children) // 2 * 2 :])
        case "switch":
            return children[1:]
        case "block" | "arm" | "labeled" | "assign":
            return children[-1:]
        case "cast" | "generic" | "type_of":
            return children[:1]
    return children[:1] if node.kind == "other" and node.text == "class" else ()


def _is_variant(field: Declaration) -> bool:
    """An enum's member that carries values."""
    return field.kind == "field" and field.inner is not None and not field.file.is_library


def _is_shared(field: Declaration) -> bool:
    holder = field.parent
    is_named_so = field.name.upper() == field.name
    return (
        "static" in field.flags or is_named_so or (holder is not None and bool({"enum", "companion"} & {*holder.flags}))
    )


def _is_telling(token: Token) -> bool:
    """A sentence selects nothing, and would only multiply the frames of a helper that logs it."""
    return not isinstance(token, Text) or (" " not in token.value and bool(token.value))
