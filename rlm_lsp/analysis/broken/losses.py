"""The declarations that a file has lost, and those whose parameters have changed."""

from typing import NamedTuple

from rlm_lsp.ir.nodes import Declaration, File
from rlm_lsp.ir.vocabulary import ALIAS_KINDS, MEMBER_HOLDERS

_HOLDERS = MEMBER_HOLDERS | {"namespace"}

Key = tuple[str, ...]
"""The names of a declaration's holders, and then its own."""


class Loss(NamedTuple):
    key: Key
    declarations: list[Declaration]
    """Its overloads, or its getter and setter."""
    new_name: str

    @property
    def name(self) -> str:
        return self.key[-1]

    @property
    def is_local(self) -> bool:
        declaration = self.declarations[0]
        return bool(declaration.scope.function) and not (declaration.parent and declaration.parent.kind in _HOLDERS)

    @property
    def is_alias(self) -> bool:
        return all(declaration.kind in ALIAS_KINDS for declaration in self.declarations)


class NewSignature(NamedTuple):
    key: Key
    before: list[Declaration]
    """Empty for the first constructor of a type."""
    now: list[Declaration]


def losses_of(old: File, new: File | None) -> list[Loss]:
    """The members of a type that is lost whole are left out."""
    before, now = old.derived(_by_key), new.derived(_by_key) if new else {}
    kept_holders = {key[:end] for key in now for end in range(len(key) + 1)} | {()}
    added = {key: found for key, found in now.items() if key not in before}
    return [
        Loss(key, found, _new_name(key, found[0], added))
        for key, found in before.items()
        if key not in now
        and found[0].kind not in ("constructor", "namespace")
        and (key[:-1] in kept_holders or all(it.kind == "namespace" for it in before.get(key[:-1], ())))
    ]


def new_signatures(old: File, new: File) -> list[NewSignature]:
    before, found = old.derived(_by_key), []
    for key, declarations in new.derived(_by_key).items():
        now, earlier = _functions(declarations), _functions(before.get(key, []))
        is_first_constructor = now and now[0].kind == "constructor" and key[:-1] in before
        if now and (earlier or is_first_constructor) and list(map(_shape, now)) != list(map(_shape, earlier)):
            found.append(NewSignature(key, earlier, now))
    return found


def _by_key(file: File) -> dict[Key, list[Declaration]]:
    """All that other files could name, and the nested definitions that an outline lists."""
    found: dict[Key, list[Declaration]] = {}
    for number in range(len(file.tables.declarations)):
        declaration = file.declaration(number)
        if not declaration.name or declaration.kind in ("parameter", "type_parameter", "extension"):
            continue
        holders = [scope.declaration for scope in declaration.scope.outward()][-2::-1]
        if all(holder and holder.kind in _HOLDERS for holder in holders) or _is_nested(declaration):
            names = (_holder_name(holder) for holder in holders if holder)
            owner = [_type_name(declaration.owner.source)] if declaration.owner else []
            found.setdefault((*filter(None, names), *owner, declaration.name), []).append(declaration)
    return found


def _is_nested(declaration: Declaration) -> bool:
    return declaration.kind in ("function", "class") and declaration.symbol is not None


def _holder_name(holder: Declaration) -> str:
    if holder.owner:
        return _type_name(holder.owner.source)
    return holder.name or (holder.node.parent.text if holder.node.parent else "") or _variable_name(holder)


def _variable_name(holder: Declaration) -> str:
    """An object literal goes by the name of the variable that holds it."""
    parent = holder.node.parent
    return parent.declaration.name if parent and parent.declaration else ""


def _type_name(written: str) -> str:
    return written.partition("<")[0].partition("[")[0].strip("*& ")


def _functions(declarations: list[Declaration]) -> list[Declaration]:
    """A variable that holds a lambda stands for that lambda."""
    held = (it.value.declaration if it.kind == "variable" and it.value else it for it in declarations)
    return [found for found in held if found and found.kind in ("function", "constructor")]


def _shape(function: Declaration) -> list[tuple[str, tuple[str, ...], str]]:
    return [(it.name, it.flags, it.type.source if it.type else "") for it in function.parameters]


def _new_name(key: Key, lost: Declaration, added: dict[Key, list[Declaration]]) -> str:
    """The one new sibling whose text is the same but for its name."""

    def text_of(declaration: Declaration) -> str:
        node = declaration.node
        whole = node.parent if node.is_assigned and node.parent else node
        return whole.source.replace(declaration.name, "")

    siblings = (found[0] for other, found in added.items() if other[:-1] == key[:-1] and found[0].kind == lost.kind)
    same = [sibling.name for sibling in siblings if text_of(sibling) == text_of(lost)]
    return same[0] if len(same) == 1 else ""
