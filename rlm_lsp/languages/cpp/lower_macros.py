"""Lowers the preprocessor's lines. A macro with no parameter list is "static"."""

from collections.abc import Iterable

from tree_sitter import Parser, Range

from rlm_lsp.base.lines import Span
from rlm_lsp.ir.lowering import Syntax
from rlm_lsp.ir.packing import NONE
from rlm_lsp.ir.vocabulary import DeclarationFlag, NodeFlag
from rlm_lsp.languages.cpp.lower_declarators import DeclaratorLowering
from rlm_lsp.languages.cpp.masking import Macro, prepare, words_in
from rlm_lsp.syntax.code.grammars import grammar_of
from rlm_lsp.syntax.code.repairs.reading import read

_TAG_WORDS = (b"struct", b"union", b"enum")


class MacroLowering(DeclaratorLowering):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._prepared = prepare(source)
        self.language, self.tags = "cpp" if self._prepared.is_cpp else language, self._prepared.tags

    def parse(self) -> Syntax:
        self._macros()
        return read(self.language, self._prepared.code).root

    def prose(self, root: Syntax) -> tuple[Iterable[Span], Iterable[Span]]:
        return self._prepared.comments, self._prepared.strings

    def _word(self, span: Span) -> tuple[str, Span]:
        return self.source[span[0] : span[1]].decode(errors="replace"), span

    def _macros(self) -> None:
        parser, text = Parser(grammar_of(self.language)), self._prepared.with_macros + b";"
        for macro in self._prepared.macros:
            flags: list[DeclarationFlag] = ["static"] if macro.parameters is None else []
            with self.declaring(macro.whole, self._word(macro.name), "macro", *flags) as draft:
                for word in macro.parameters or ():
                    self.declare(word, self._word(word), "parameter")
                draft.value = self._macro_body(macro, parser, text)
        for word in self._prepared.tested:
            self.add("name", word, (), self._word(word), ("macro",))
        for word in self._prepared.type_arguments if self.language == "c" else ():
            self.add("name", word, (), self._word(word), ())

    def _macro_body(self, macro: Macro, parser: Parser, text: bytes) -> int:
        if not (words := words_in(text, macro.body)) and b'"' not in text[slice(*macro.body)]:
            return NONE
        start, end = macro.body
        parser.included_ranges = [Range((0, 0), (1, 0), start, end), Range((1, 0), (1, 1), len(text) - 1, len(text))]
        root = parser.parse(text).root_node
        with self.block_scope():
            if root.has_error:
                return self.add("other", macro.body, [self._token(word, text) for word in words])
            statements = self.lower_children(root)
            return statements[0] if len(statements) == 1 else self.add("block", macro.body, statements)

    def _token(self, word: Span, text: bytes) -> int:
        """A word of a macro that is no valid code by itself."""
        before = text[max(word[0] - 40, 0) : word[0]].rstrip(b" \t\r\n\\")
        if before.endswith((b".", b"->", b"::")):
            return self.member(word, self.lower(None), self._word(word), "doubtful")
        is_pasted = before.endswith(b"##") or text[word[1] : word[1] + 8].lstrip().startswith(b"##")
        is_called = text[word[1] : word[1] + 1] == b"(" and self.language == "c" and not is_pasted
        flags: list[NodeFlag] = ["type", "path"] if before.endswith(_TAG_WORDS) else [] if is_called else ["doubtful"]
        name = self.add("name", word, (), self._word(word), flags)
        return self.add("call", word, (name, self.add("spread", word, (self.lower(None),)))) if is_called else name

    def visit_preproc_include(self, syntax: Syntax) -> int:
        return self.add("import", syntax, (), self.text(syntax.child_by_field_name("path")))
