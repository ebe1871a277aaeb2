"""How Django and its REST framework get from a view, a form or a string to a class."""

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.interface import Resolver
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import ours_in
from rlm_lsp.wiring.frames import Frame
from rlm_lsp.wiring.reading import (
    field_value,
    files_spelling,
    head_of,
    lineage_of,
    links_in_chain,
    type_around,
    types_named,
    types_of,
)
from rlm_lsp.wiring.tokens import texts_of

USER_NAMES = ("AUTH_USER_MODEL", "get_user_model", "User")


@memoized
def models_named_by(resolver: Resolver, node: Node) -> list[Declaration]:
    """`Crate`, `"farm.Crate"`, `Crate.tags.through`, `settings.AUTH_USER_MODEL` or `get_user_model()`."""
    if found := next(filter(None, (types_of(resolver, part) for part in links_in_chain(node))), None):
        return found
    labels = texts_of(resolver, node)
    if head_of(node) in USER_NAMES:
        settings = (file.top.named("AUTH_USER_MODEL") for file in files_spelling(resolver, ["AUTH_USER_MODEL"]))
        labels = [setting.value.text for group in settings for setting in group if setting.value]
    return [model for label in labels for model in types_named(resolver, label.rpartition(".")[2], node.file)]


def meta_model(resolver: Resolver, type_: Declaration) -> list[Declaration]:
    """The model of a form, a serializer or a filter set."""
    metas = (meta for holder in lineage_of(resolver, type_) for meta in holder.members("Meta"))
    values = (field_value(resolver, meta, "model") for meta in metas if meta.kind == "class")
    return next((models_named_by(resolver, value) for value in values if value), [])


def serializers_in(resolver: Resolver, node: Node, frame: Frame) -> list[Declaration]:
    """The classes of a form or a serializer, also where a view's `serializer_class` or `form_class` decides."""
    if node.source == "super()":
        return type_around(resolver, node, frame)
    if found := types_of(resolver, node, frame):
        return found
    makers = [head_of(node), *(head_of(value) for held in ours_in(resolver, node) if (value := held.declaration.value))]
    kinds = [
        kind
        for kind in ("serializer", "form")
        if any(maker in (kind, f"get_{kind}", f"{kind}_class") for maker in makers)
    ]
    views = type_around(resolver, node, frame)
    return [type_ for kind in kinds for view in views for type_ in classes_of_view(resolver, view, kind)]


def classes_of_view(resolver: Resolver, view: Declaration, kind: str) -> list[Declaration]:
    """Its `serializer_class` for the kind "serializer", and those that its `get_serializer_class` names."""
    choosers = (method for holder in lineage_of(resolver, view) for method in holder.members(f"get_{kind}_class"))
    returned = (
        node.children[0]
        for method in choosers
        for node in method.node.walk()
        if node.kind == "return" and node.children
    )
    values = (field_value(resolver, view, f"{kind}_class"), *returned)
    return list(dict.fromkeys(type_ for value in values for type_ in types_of(resolver, value)))
