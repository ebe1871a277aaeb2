"""Outlines source code."""

from tree_sitter import Parser, QueryCursor

from rlm_lsp.syntax.grammars import grammar_of, query_of
from rlm_lsp.syntax.outline import Kind, Outline, Symbol

_KINDS: tuple[Kind, ...] = ("function", "class", "type", "variable", "field")


def code_outline(language: str, text: str) -> Outline:
    source = text.encode(errors="replace")
    root = Parser(grammar_of(language)).parse(source).root_node
    found, imports = {}, []
    for _, match in QueryCursor(query_of(language)).matches(root):
        if "name" in match:
            kind = next(kind for kind in _KINDS if kind in match)
            found[match[kind][0].start_byte] = kind, match
        elif "import" in match:
            imports.append(" ".join(source[slice(*match["import"][0].byte_range)].decode().split()))
    symbols: list[Symbol] = []
    stack: list[tuple[int, Symbol]] = []
    for start, (kind, match) in sorted(found.items()):
        node, name = match[kind][0], match["name"][0]
        while stack and stack[-1][0] <= start:
            stack.pop()
        bare = source[slice(*name.byte_range)].decode()
        parent = stack[-1][1] if stack else None
        if kind == "function" and parent and parent.kind == "class":
            kind = "method"
        header = source[start : (match["body"][0].start_byte if "body" in match else node.end_byte)].decode()
        doc = source[slice(*match["doc"][0].byte_range)].decode().strip("\"' \n") if "doc" in match else ""
        outer = node.parent if node.parent and node.parent.type == "decorated_definition" else node
        symbol = Symbol(
            bare, f"{parent.qualified}.{bare}" if parent else bare, kind, len(stack),
            outer.start_point[0] + 1, outer.start_point[1], node.end_point[0] + 1, node.end_point[1],
            name.start_point[0] + 1, name.start_point[1], name.end_point[1],
            " ".join(header.split()).rstrip(":")[:110], " ".join(doc.split("\n\n")[0].split())[:300],
        )  # fmt: skip
        symbols.append(symbol)
        stack.append((node.end_byte, symbol))
    return Outline(tuple(symbols), imports=tuple(imports))
