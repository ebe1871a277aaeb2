"""Everything that refers to a symbol: its uses in code, its implementations, and the text that spells it."""

import re
from dataclasses import dataclass, field

from rlm_lsp.analysis.callers import Caller, caller_tree
from rlm_lsp.analysis.cursor import attributes_named
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.settings.find import Setting
from rlm_lsp.analysis.statements import MAX_CODE_CHARS
from rlm_lsp.analysis.uses import MAX_USES, Use, Uses, distinct, find_uses, implementations_of
from rlm_lsp.analysis.wired import Wired, decorators_of, means_something_else, wired_by_text, wired_uses
from rlm_lsp.base.limits import collecting
from rlm_lsp.base.text import shorten
from rlm_lsp.protocol import Advice, RlmError
from rlm_lsp.syntax.categories import is_source
from rlm_lsp.syntax.formats import family_of, holds_code
from rlm_lsp.syntax.outline import VALUE_KINDS
from rlm_lsp.tools.definitions import definitions_named, near_definitions
from rlm_lsp.tools.grep import messages
from rlm_lsp.tools.grep.find import category_in, lines_holding
from rlm_lsp.tools.phrasing import join_lines
from rlm_lsp.tools.references.values import origins_of, setting_named
from rlm_lsp.tools.selectors import MAX_SELECTOR_CHARS, parse_selector, unquoted
from rlm_lsp.tools.unsearched import env_files_note, masked_note, named_by_reason, unsearched_note
from rlm_lsp.workspace.access.paths import is_within
from rlm_lsp.workspace.contents import Trait
from rlm_lsp.workspace.index.catalog import Catalog
from rlm_lsp.workspace.workspace import Workspace

MAX_DEPTH = 6

_NAME = re.compile(r"[^\W\d][\w$]*|\$[\w$]+")
_UNSPELT = re.compile(r"__\w+__|operator\b.*|~\w+|\W+")
_QUALIFIED = re.compile(r"[\w$]+(?:(?:\.|::|#)[\w$]+)+")
# A plain word in a page or a configuration file is seldom a reference. One with these around it may be.
_AS_REFERENCE = r"(?:[.#]|:\s?){0}\b|\b{0}[.(]|\{{[{{%].*\b{0}\b|[\"'=]{0}[\"']|^\W*{0}\W*$"


@dataclass
class References:
    name: str
    definitions: list[Definition]
    uses: Uses
    implementations: list[Definition] = field(default_factory=list)
    has_all_implementations: bool = True
    callers: list[Caller] = field(default_factory=list)
    """Those of the callers, in the order of a tree."""
    origins: list[str] = field(default_factory=list)
    """The lines that define a value and its defaults."""
    setting: Setting | None = None
    unkept_lines: int = 0
    note: str = ""
    """What was not searched."""
    documents: int = 0
    """How many spell it, whose lines are left out."""
    has_namesakes: bool = True
    files_elsewhere: int = 0
    wired: list[Wired] = field(default_factory=list)
    """What the text means by a convention, where no code defines it."""
    minified: set[str] = field(default_factory=set)

    def is_aside(self, use: Use) -> bool:
        return use.path in self.minified or is_aside(use)


def find_references(
    workspace: Workspace, program: Program, given: str, path: str, depth: int, enough: int
) -> References:
    """Tests and the like are read only until there are `enough` uses."""
    if not given.strip("`'\" \t\n") or len(given) > MAX_SELECTOR_CHARS:
        raise RlmError(f"Give a symbol such as Class.method, or a text of up to {MAX_SELECTOR_CHARS:,} characters.")
    if depth > MAX_DEPTH:
        raise RlmError(f"The limit for depth is {MAX_DEPTH}.", Advice("For a longer chain", "rlm/trace", {"to": given}))
    scope, catalog = workspace.resolve_scope(path), program.catalog
    definitions = definitions_named(workspace, program, given)
    in_code = [it for it in definitions if it.path in catalog.files and holds_code(catalog.files[it.path].language)]
    if in_code and in_code[0].symbol.name == unquoted(given) and all(it.symbol.kind in VALUE_KINDS for it in in_code):
        in_code += attributes_named(program, in_code)
    definitions = in_code or definitions
    name = definitions[0].symbol.name if definitions else parse_selector(given).name

    def is_wanted(path: str) -> bool:
        return is_within(path, scope) and category_in(catalog, path) != "asset"

    targets = [it for it in in_code if it.symbol.name == name]
    is_name = bool(targets or _NAME.fullmatch(name))
    found = References(
        name,
        distinct(program, definitions) if targets else definitions,
        find_uses(program, name, targets, is_wanted, enough) if is_name else Uses(),
    )
    setting = setting_named(program, unquoted(given), definitions, depth, is_wanted)
    if not (targets or (setting and setting.has_default)):
        found.wired = wired_by_text(program, unquoted(given))
        by_text = {(use.path, use.line): use for named in found.wired for use in named.uses if is_wanted(use.path)}
        found.uses.found = [
            *by_text.values(),
            *(use for use in found.uses.found if (use.path, use.line) not in by_text),
        ]
    spelt = {(use.path, use.line) for use in found.uses.found if use.certainty in ("resolved", "indirect")}
    by_wiring = [use for use in wired_uses(program, targets, is_wanted) if (use.path, use.line) not in spelt]
    wired_lines = {(use.path, use.line) for use in by_wiring}
    found.uses.found = [*(use for use in found.uses.found if (use.path, use.line) not in wired_lines), *by_wiring]
    _add_text(workspace, program, found, name if definitions or is_name else unquoted(given), scope, is_name)
    found.setting = None if found.wired else setting
    if targets:
        namesakes = {it.id for it in program.definitions_named(name)} - {it.id for it in in_code}
        found.has_namesakes = bool(namesakes or found.uses.ruled_out)
        with collecting() as cuts:
            found.implementations = implementations_of(program, targets, is_wanted)
        found.has_all_implementations = not cuts
        found.callers = caller_tree(
            program, found.uses.found, {it.id for it in targets}, 0 if found.setting else depth - 1
        )
    elif (
        not (definitions or found.uses.found or found.setting)
        and _QUALIFIED.fullmatch(name)
        and (near := near_definitions(program, given))
    ):
        raise RlmError(f"No {shorten(name, 80)!r} is defined or spelt anywhere.{near}")
    shown = {(use.path, use.line) for use in found.uses.found if not found.is_aside(use)}
    found.origins = [] if found.setting else origins_of(program, definitions, shown)
    found.files_elsewhere = sum(not is_within(path, scope) for path in found.uses.elsewhere)
    is_empty = not found.setting and not any(use.role != "import" for use in found.uses.found)
    if _UNSPELT.fullmatch(name) and definitions and definitions[0].symbol.kind != "constructor":
        found.note = join_lines(found.note, "It also runs where no line spells it. Look at the uses of its type.")
    if is_empty and (marks := [mark for target in targets[:1] for mark in decorators_of(program, target)]):
        found.note = join_lines(
            found.note, f"A framework may run it, since it is marked {shorten(', '.join(marks), 200)}."
        )
    if is_empty:
        found.note = join_lines(found.note, unsearched_note(catalog, scope), masked_note(catalog, scope))
    else:
        found.note = join_lines(found.note, env_files_note(catalog, scope, name), catalog.progress_note)
    return found


def _add_text(workspace: Workspace, program: Program, found: References, text: str, scope: str, is_name: bool) -> None:
    """The lines of whatever was not read as code. Prose is left out for what code defines, and counted for a value."""
    catalog, uses = program.catalog, found.uses
    homes = {it.path for it in found.definitions if it.path in catalog.files}
    families = {program.family_at(it) for it in homes if holds_code(catalog.files[it].language)}
    is_defined = bool(families)

    unread_code, markup, prose = catalog.derived(_files_read_as_text)
    unread_code = unread_code | {it for it in uses.unparsed if family_of(catalog.files[it].language) == "code"}
    is_word = is_defined and text.isalpha() and text[1:].islower()
    wanted = unread_code | markup | (frozenset() if is_defined else prose) | set(catalog.pending_files)
    if any(it.symbol.kind in VALUE_KINDS for it in found.definitions) and is_defined and not is_word:
        in_prose = lines_holding(workspace, text, scope, whole_word=True, limit=0, only=prose.__contains__)
        found.documents = len(in_prose.files)
    lines = lines_holding(
        workspace, text, scope, whole_word=is_name, limit=MAX_USES, only=wanted.__contains__ if is_name else None
    )
    known = {(it.path, it.line) for it in uses.found} | {(it.path, it.symbol.name_line) for it in found.definitions}
    as_reference = re.compile(_AS_REFERENCE.format(re.escape(text)))
    writers = [] if is_name or is_defined or lines.files or found.wired else messages.writers_of(workspace, text, scope)
    for path, line, code, enclosing in writers or lines.matches():
        is_code = is_name and path in unread_code
        if path in unread_code and catalog.files[path].traits & Trait.WORDS_ONLY.value:
            if is_defined and program.family_at(path) not in families:
                continue
            found.minified.add(path)
        if (path, line) not in known and (is_code or not is_word or as_reference.search(code)):
            certainty = "possible" if is_code else "text"
            uses.found.append(Use(path, line, 0, 0, "use", certainty, "", enclosing, code.strip()[:MAX_CODE_CHARS]))  # type: ignore[arg-type]
    in_code = {(it.path, it.line) for it in uses.found if it.certainty != "text"}
    uses.found = [
        it
        for it in uses.found
        if it.certainty != "text"
        or (
            (it.path, it.line) not in in_code and not means_something_else(program, found.definitions, it.path, it.code)
        )
    ]
    found.unkept_lines = max(lines.total - MAX_USES, 0)
    found.note = join_lines(messages.NOTE if writers else "", named_by_reason(lines.unread))
    order = ("resolved", "indirect", "possible", "text")
    uses.found.sort(
        key=lambda it: (
            1.5 if it.link else order.index(it.certainty),
            found.is_aside(it),
            not holds_code(_language(program, it)),
            it.path,
            it.line,
        )
    )


def _files_read_as_text(catalog: Catalog) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """Code that is minified or too big to parse; templates and configuration; and prose."""
    groups: tuple[set[str], set[str], set[str]] = (set(), set(), set())
    for path, file in catalog.files.items():
        family = family_of(file.language)
        if family != "code":
            is_prose = family in ("document", "style") or category_in(catalog, path) in ("asset", "docs", "generated")
            groups[2 if is_prose else 1].add(path)
        elif file.content_id is None or file.traits & Trait.WORDS_ONLY.value:
            groups[0].add(path)
    return frozenset(groups[0]), frozenset(groups[1]), frozenset(groups[2])


def _language(program: Program, use: Use) -> str:
    return file.language if (file := program.catalog.files.get(use.path)) else ""


def is_aside(place: Use | Definition) -> bool:
    """Whether it is in a test, an example or the like."""
    symbol = place.symbol if isinstance(place, Definition) else place.enclosing
    return not is_source(place.path) or bool(symbol and symbol.is_test)
