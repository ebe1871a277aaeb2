"""Django spells a field within a lookup, as in `filter(crates__remark__icontains=word)` and `order_by("-remark")`."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.wiring.convention import Convention
from rlm_lsp.wiring.django import meta_model, models_named_by
from rlm_lsp.wiring.frames import Mention
from rlm_lsp.wiring.reading import (
    FILES,
    argument,
    field_value,
    head_of,
    lineage_of,
    links_in_chain,
    option,
    type_around,
    types_of,
)

_QUERIES = re.compile(
    r"a?(?:get|create|update|get_or_create|update_or_create)|filter|exclude|values(?:_list)?|order_by|only|defer|latest"
    r"|earliest|distinct|annotate|aggregate|select_related|prefetch_related|bulk_update|save|get_(?:object|list)_or_404"
)
_EXPRESSIONS = ("Q", "F", "When", "Count", "Sum", "Avg", "Min", "Max", "Lower", "Prefetch", "Coalesce")
_LISTS_FIELDS = re.compile(r"\w*fields|exclude|ordering|unique_together|list_(?:display|filter)")


class DjangoLookups(Convention):
    families = frozenset({"python"})
    words = ("django",)

    def mentions_outside_source(self, declaration: Declaration) -> Iterator[Mention]:
        value, name = declaration.value, declaration.name
        if not value or not head_of(value).endswith(("Field", "ForeignKey")) or not (model := declaration.parent):
            return
        if not any(
            "Model" in head_of(base) or "User" in head_of(base)
            for holder in lineage_of(self.resolver, model)
            for base in holder.bases
            if "Serializer" not in head_of(base) and "Form" not in head_of(base)
        ):
            return
        spelt = re.compile(rf"(?:\b|__){name}(?:_id)?(?:__|[\"']|\s*=)")
        paths = (path for path in self.resolver.paths if path.endswith(".py") and "/migrations/" not in path)
        for file in self.resolver.files(
            FILES.take(sorted(path for path in paths if spelt.search(self.resolver.text(path))), word=name)
        ):
            for node in (*file.nodes_of_kind("labeled"), *file.nodes_of_kind("string")):
                steps = (
                    [
                        step.removesuffix("_id") if step == f"{name}_id" else step
                        for step in node.text.lstrip("-=^").split("__")
                    ]
                    if name in node.text
                    else []
                )
                if name in steps and self._means(node, steps[: steps.index(name)], declaration):
                    yield Mention.at("query", node)

    def _means(self, node: Node, relations: list[str], field: Declaration) -> bool:
        models = self._queried_at(node)
        if models is None or not field.parent:
            return False
        for relation in relations:
            models = [other for model in models for other in self._related(model, relation)]
        if models:
            return any(field.parent in lineage_of(self.resolver, model) for model in models)
        if relations:
            return relations[-1] in self._names_for(field.parent)
        return "__" in node.text and node.file.path in self.resolver.paths_holding(field.parent.name)

    def _queried_at(self, node: Node) -> list[Declaration] | None:
        """None outside a query, and empty if its model is not known."""
        found: list[Declaration] | None = None
        for holder in node.ancestors():
            name = head_of(holder)
            if holder.kind == "define":
                return self._listed_by(holder) if _LISTS_FIELDS.fullmatch(name) else found
            if (
                holder.kind == "labeled"
                and node.kind == "string"
                and not holder.text.endswith("fields")
                and found is None
            ):
                return None  # It is a value that is looked for.
            if holder.kind == "call" and name in _EXPRESSIONS:
                found = []
            elif holder.kind == "call" and _QUERIES.fullmatch(name) and (node.kind == "labeled" or name != "get"):
                start = argument(holder, 0) if name.endswith("404") else holder.callee
                return self._models_of(start)
            elif holder.kind == "call" and found is None:
                return None
        return found

    def _models_of(self, query: Node | None) -> list[Declaration]:
        for part in links_in_chain(query):
            if types := types_of(self.resolver, part):
                # After a record comes a relation, which leads to another model.
                following = part.parent.text if part.parent and not part.text[:1].isupper() else "objects"
                is_direct = following == "objects" or _QUERIES.fullmatch(following)
                return types if is_direct else [other for type_ in types for other in self._related(type_, following)]
        return []

    def _listed_by(self, setting: Node) -> list[Declaration] | None:
        holders = type_around(self.resolver, setting)
        outer = [holder.parent if holder.name == "Meta" and holder.parent else holder for holder in holders]
        return [model for holder in outer for model in meta_model(self.resolver, holder) or [holder]] or None

    def _related(self, model: Declaration, name: str) -> list[Declaration]:
        field = field_value(self.resolver, model, name)
        target = argument(field, 0, "to") if field else None
        return [] if not target else [model] if target.text == "self" else models_named_by(self.resolver, target)

    def _names_for(self, model: Declaration) -> set[str]:
        """Those by which other models may reach it."""
        fields = (field.value for field in (model.inner.declarations if model.inner else ()) if field.value)
        reverse = (option(field, "related_query_name", "related_name") for field in fields)
        return {model.name.lower(), f"{model.name.lower()}s", *(name.text for name in reverse if name)}
