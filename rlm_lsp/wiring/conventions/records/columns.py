"""In Rails and Laravel, a model's column is declared only in the schema or in a migration."""

import re
from collections.abc import Iterator

from rlm_lsp.base.inflection import singular, underscored
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.resolve.definitions import declarations_named
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.wiring.convention import Convention, Named
from rlm_lsp.wiring.conventions.templates.files import matches_in, templates_spelling
from rlm_lsp.wiring.frames import Mention
from rlm_lsp.wiring.reading import (
    FILES,
    field_value,
    head_of,
    lineage_of,
    links_in_chain,
    positional,
    type_around,
    types_of,
)

_COLUMN = re.compile(r"(?:\w+(?:::|\\))*([A-Z]\w*)(?:\.|#|::|->)\$?([a-z_]\w*)")
_SCHEMA = re.compile(r"(?:.*/)?(?:db/\w*schema\.rb|database/migrations/.*\.php)")
_HISTORY = re.compile(r"(?:.*/)?db/\w*migrat\w+/.*")
_TABLES = ("create_table", "create", "table")


class Columns(Convention):
    families = frozenset({"ruby", "php"})
    words = ("ActiveRecord", "Eloquent")

    def named(self, text: str) -> Iterator[Named]:
        if not (parts := _COLUMN.fullmatch(text)):
            return
        resolver, (name, column) = self.resolver, parts.groups()
        words = (column, f"find_by_{column}", f"{column}_changed", f"{column}_was", f"saved_change_to_{column}")
        paths = sorted({path for word in words for path in resolver.paths_holding(word)})
        schemas = resolver.files(filter(_SCHEMA.fullmatch, paths))
        declared = [(_table_around(node), node) for file in schemas for node in file.nodes_with_text(column)]
        homes = [path for path in resolver.paths_defining(name) if is_source(path) and not _HISTORY.fullmatch(path)]
        for model in declarations_named(resolver, name, homes) if declared else ():
            if places := [node for table, node in declared if table and self._is_table_of(table, model)]:
                is_unique = all(node in places for table, node in declared if table)
                family = resolver.family_at(model.file.path)
                users = (
                    path
                    for path in paths
                    if resolver.family_at(path) == family and not (_SCHEMA.fullmatch(path) or _HISTORY.fullmatch(path))
                )
                nodes = (
                    node for file in resolver.files(FILES.take(users, word=column)) for node in _spelling(file, words)
                )
                uses = [Mention.at("query", node) for node in nodes if self._may_mean(node, model, is_unique)]
                owner = "" if is_unique else underscored(model.name)
                read = re.compile(rf"{owner}&?(?:\.|->)({column})\b")
                uses += (
                    place
                    for path in templates_spelling(resolver, column)
                    for _, place in matches_in(resolver, path, read)
                )
                yield Named(f"{model.name}.{column}", [Mention.at("query", node) for node in places], [], uses)

    def _is_table_of(self, table: str, model: Declaration) -> bool:
        if own := field_value(self.resolver, model, "table"):
            return own.text == table
        setters = (word.parent for word in model.file.nodes_with_text("table_name=") if word.parent)
        names = [setter.children[-1].text for setter in setters]
        return table in names or singular(table) in (
            underscored(holder.name) for holder in lineage_of(self.resolver, model)
        )

    def _may_mean(self, node: Node, model: Declaration, is_unique: bool) -> bool:
        """Where other tables have the name too, something near must point to this model."""
        call = next((holder for holder in node.ancestors() if holder.kind in ("call", "define")), None)
        subject = node if node.kind in ("member", "name") else call.callee if call and call.kind == "call" else node
        variable = underscored(model.name)
        for part in list(links_in_chain(subject))[1:]:
            if part.kind != "self" and singular(head_of(part).lstrip("@")).endswith(variable):
                return True
            if types := types_of(self.resolver, part):
                return any(model in lineage_of(self.resolver, type_) for type_ in types)
        is_bare = list(links_in_chain(subject))[-1].kind != "name" or subject.kind != "member"
        return is_unique or f"{variable}s." in node.text or (is_bare and model in type_around(self.resolver, node))


def _table_around(column: Node) -> str:
    is_declared = column.kind == "string" and column.parent is not None and column in positional(column.parent)[:1]
    tables = (positional(holder) for holder in list(column.ancestors())[1:] if head_of(holder) in _TABLES)
    return next((given[0].text for given in tables if given), "") if is_declared else ""


def _spelling(file: File, words: tuple[str, ...]) -> Iterator[Node]:
    """Its readers, writers and keys, and the pieces of SQL that spell it."""
    for node in (node for word in words for ending in ("", "?", "=") for node in file.nodes_with_text(word + ending)):
        is_local = node.kind == "name" and not node.call
        yield from [node] if node.kind != "define" and not is_local else ()
    in_sql = re.compile(rf"\w\.{words[0]}\b|\b{words[0]}\s*(?:[<>!=]|(?i:is|in|like|desc|asc)\b)")
    yield from (string for string in file.nodes_of_kind("string") if in_sql.search(string.text))
