"""Calls that fitted a function's old parameters, and don't fit its new ones."""

from collections.abc import Iterator

from rlm_lsp.analysis.broken.gone import use_at
from rlm_lsp.analysis.broken.losses import NewSignature
from rlm_lsp.analysis.broken.reading import Reading, module_word
from rlm_lsp.analysis.program import Program
from rlm_lsp.analysis.uses import Use
from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.overloads import CLASHES, arguments_of, fill, fit, functions_called, takes
from rlm_lsp.resolve.search.references import find_references, searched_word
from rlm_lsp.resolve.search.verdicts import RESOLVED, target_for

_CHECKS_ARGUMENTS = frozenset({"python", "typescript", "tsx", "go", "java", "kotlin", "csharp", "rust", "c", "cpp"})
_CHECKS_TYPES = frozenset({"java", "kotlin", "csharp"})
_COUNTS_ARGUMENTS = _CHECKS_ARGUMENTS | {"ruby", "php"}


def unfit_calls(program: Program, change: NewSignature, reading: Reading) -> Iterator[Use]:
    """In a language that lets any call through, such as JavaScript, one that now lacks an argument is `possible`."""
    function = change.now[0]
    named = _named(function)
    word = change.key[-2] if function.kind == "constructor" and change.key[1:] else change.key[-1]
    if all(any(_accepts_all_of(new, old) for new in change.now) for old in change.before) and change.before:
        return
    holders = program.paths_holding(searched_word(word))
    allowed = set(reading.allowed(word, holders, *change.key[-2:-1], module_word(function.file.path)))
    refused = set(holders) - allowed
    found = find_references(program, named.name, [target_for(program, named)], lambda path: path not in refused).found
    for reference in found:
        node = reference.node
        if node and reference.verdict == RESOLVED and (call := node.call) and _no_longer_fits(program, change, call):
            is_checked = {node.file.language, function.file.language} <= _COUNTS_ARGUMENTS
            yield use_at(node, "resolved" if is_checked and not _has_new_decorator(change) else "possible")


def _named(function: Declaration) -> Declaration:
    """A lambda is called by the name of its variable."""
    holder = function.node.parent
    return holder.declaration if not function.name and holder and holder.declaration else function


def _accepts_all_of(new: Declaration, old: Declaration) -> bool:
    """Whether optional parameters were only added at the end, so that no file need be read."""
    now, before = new.parameters, old.parameters
    same = [(it.name, it.flags, _type_of(it)) for it in now[: len(before)]]
    is_extended = same == [(it.name, it.flags, _type_of(it)) for it in before]
    return is_extended and all({"optional", "rest", "keyword_rest"} & set(it.flags) for it in now[len(before) :])


def _type_of(parameter: Declaration) -> str:
    return parameter.type.source if parameter.type else ""


def _has_new_decorator(change: NewSignature) -> bool:
    """It may supply the new argument."""
    before = {mark.source for function in change.before for mark in function.decorators}
    is_wrapped = change.now[0].file.language == "python"
    return is_wrapped and any(mark.source not in before for function in change.now for mark in function.decorators)


def _no_longer_fits(program: Program, change: NewSignature, call: Node) -> bool:
    called = functions_called(program, call)
    ours = next((function for function in called if function.declaration in change.now), None)
    if not ours or "element" in call.flags:
        return False
    arguments = arguments_of(call)[ours.is_unbound :]
    if change.before and not any(takes(old, arguments) for old in change.before):
        return False
    declared = [*change.now, *(function.declaration for function in called)]
    twins = [twin for function in declared for twin in program.language(function.file).twins_of(function)]
    old_types = {_type_of(parameter) for old in change.before for parameter in old.parameters}
    return not any(_takes(program, function, call, arguments, old_types) for function in (*declared, *twins))


def _takes(program: Program, function: Declaration, call: Node, arguments: list[Node], old_types: set[str]) -> bool:
    language = function.file.language
    if language not in _CHECKS_ARGUMENTS and language != "ruby":
        # Arguments that are left over do no harm there.
        arguments = arguments[: len(function.parameters)]
    if language == "ruby" and any(it.kind in ("labeled", "define") or "trailing" in it.flags for it in arguments):
        return True  # Labels may add up to one hash, and a block fills no parameter.
    if not takes(function, arguments):
        return False
    return language not in _CHECKS_TYPES or not any(
        fit(program, call, program.instances_of(parameter.type), program.infer(argument)) == CLASHES
        for argument, parameter in fill(function, arguments)
        if parameter and parameter.type and parameter.type.source not in old_types and "rest" not in parameter.flags
    )
