"""Follows a setting outward from the places that spell it, nearest first.

Each place has a *distance*. A spelling that may be a namesake's starts further away. Copying the value adds little, and
computing something else from it adds much, so a reply that must be short can leave out the furthest places.
"""

import heapq
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

from rlm_lsp.analysis.expressions import (
    declared_by,
    is_constant,
    is_local,
    key_of_entry,
    stored_parameter,
)
from rlm_lsp.analysis.program import Definition, Program
from rlm_lsp.analysis.settings.defaults import SHORT_DEFINITION_BYTES, constants_in
from rlm_lsp.analysis.settings.excerpts import excerpt_of, with_condition, with_first_steps
from rlm_lsp.analysis.settings.files import lines_naming
from rlm_lsp.analysis.settings.mentions import LIKELY, NAMESAKE, context_of, is_mapped, mentions_of
from rlm_lsp.analysis.settings.spelling import is_key, segments_of, speaks_of_settings, squashed, words_in
from rlm_lsp.analysis.statements import is_logging
from rlm_lsp.analysis.uses import Use, use_of
from rlm_lsp.analysis.value_flow import step_from
from rlm_lsp.base.limits import Limit
from rlm_lsp.ir.nodes import Declaration, File, Node
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS, VARIABLE_KINDS
from rlm_lsp.resolve.definitions import declarations_of
from rlm_lsp.resolve.hierarchy import is_member
from rlm_lsp.resolve.search.references import Reference, references_in_source, searched_word
from rlm_lsp.resolve.search.subtypes import overrides_of
from rlm_lsp.resolve.search.verdicts import POSSIBLE, RESOLVED
from rlm_lsp.resolve.values import Candidate
from rlm_lsp.syntax.categories import is_source

PLACES = Limit(100, "The value's flow was cut short. Each level of depth follows {most} more places.")
HOLDERS = Limit(80, "Over {most} files spell `{name}`, so it was followed only in its own and where its type is named.")
KEYS = Limit(8, "The value was followed under only {most} of its other keys.")
NEAR, FAR = 1.5, 2.0
"""A near place holds the setting itself. A far one holds a namesake, or something that is twice derived from it."""

_COPY, _INTO_FIELD, _DERIVED, _REACH = 0.15, 0.5, 1.1, 3.0
_MANY_READS = 12

_VAGUE_WORDS = {"value", "default", "get", "config", "data"}
_LOGGING = re.compile(r"(?:\w+Log|\w+_log|log_\w+|Log::\w+)\(")

Role = Literal["default", "effect", "passing", "copy", "override"]
"""A place that is *passing* hands the value to a call or an entry, and a *copy* only assigns it."""


class Place(NamedTuple):
    use: Use
    role: Role
    distance: float
    lines: range


@dataclass
class Setting:
    places: list[Place] = field(default_factory=list)
    """Nearest first."""
    spellings: list[str] = field(default_factory=list)

    @property
    def has_default(self) -> bool:
        return any(place.role == "default" and place.distance < NEAR for place in self.places)


def find_setting(program: Program, name: str, definitions: list[Definition], depth: int) -> Setting:
    """Starts from a name as an operator writes it, if that is not empty, and from some definitions."""
    search = _Search(program, _REACH + (depth - 2) * _DERIVED)
    for declaration in (found for definition in definitions for found in declarations_of(program, definition)):
        search.queue(declaration.node, 0, is_home=True)
    if name:
        search.spell(name, 0, is_asked=True)
    search.run(PLACES.most * (depth - 1))
    return Setting(sorted(search.settled_places(), key=lambda place: place.distance), list(search.spellings))


class _Pending(NamedTuple):
    distance: float
    order: int
    node: Node
    is_key: bool
    is_home: bool
    """Whether the value is still on its way from where it is read in, so that a constant beside it is its default."""
    is_sure: bool


class _Search:
    def __init__(self, program: Program, reach: float) -> None:
        self._program, self._reach, self._order = program, reach, count()
        self._pending: list[_Pending] = []
        self._visited: set[Node] = set()
        self._opened: set[Declaration] = set()
        self._keys: set[str] = set()
        self._fallbacks: set[tuple[str, int]] = set()
        """The lines that repeat a default where they use the value."""
        self.places: dict[tuple[str, int], Place] = {}
        self.spellings: dict[str, None] = {}

    def queue(
        self, node: Node, distance: float, *, is_key: bool = False, is_home: bool = False, is_sure: bool = True
    ) -> None:
        symbol = node.file.symbol_around(node.start)
        if distance <= self._reach and not (symbol and symbol.is_test):
            heapq.heappush(self._pending, _Pending(distance, next(self._order), node, is_key, is_home, is_sure))

    def spell(self, key: str, distance: float, home: File | None = None, *, is_asked: bool = False) -> None:
        """Queues what spells a key. Code in another language than its `home` is less likely to mean it."""
        sections = ".".join(map(squashed, segments_of(key)))
        if not words_in(key) or sections in self._keys or not KEYS.allows(len(self._keys)):
            return
        self._keys.add(sections)
        family_at = self._program.family_at
        for node, doubt in mentions_of(self._program, key, may_have_prefix=is_asked):
            if node.declaration and node.file is home:
                continue
            if is_asked or doubt < NAMESAKE or (len(words_in(segments_of(key)[-1])) > 1 and not node.declaration):
                doubt += bool(home and family_at(home.path) != family_at(node.file.path)) * NEAR
                is_sure = doubt < NAMESAKE
                self.spellings.update({key: None} if doubt < NEAR and len(words_in(key)) > 1 else {})
                if is_asked and not doubt and node.kind == "string" and is_key(node.text) and "." in node.text:
                    # A variable's name does not say where its sections end, and this key does.
                    self.spell(node.text, distance)
                self.queue(node, distance + doubt, is_key=node.kind == "string", is_home=is_sure, is_sure=is_sure)
        for at, found in enumerate(lines_naming(self._program, key)):
            use = Use(found.path, found.line, 0, 0, "use", "text", "", None, found.text)
            has_no_value = not re.search(r"[:=>,] ?[^\s{]|^\W*\S+ [^\s{]+$", found.text)
            is_main = speaks_of_settings(found.path) or "application" in found.path or "schema" in found.path
            further = distance + (
                at / 8
                if found.is_template
                else (not is_main) + has_no_value * NAMESAKE + found.is_comment * LIKELY + at / 4
            )
            place = Place(use, "effect" if found.is_template else "default", further, range(found.line, found.line + 1))
            self.places.setdefault((found.path, found.line), place)
            for other in found.other_keys if not found.is_comment else ():
                self.spell(other, distance + _COPY)

    def run(self, most: int) -> None:
        while self._pending and len(self.places) < most:
            pending = heapq.heappop(self._pending)
            if pending.node not in self._visited:
                self._visited.add(pending.node)
                self._visit(pending)
        if self._pending and self._pending[0].distance < NEAR:
            PLACES.report()

    def settled_places(self) -> list[Place]:
        """A use with a fallback of its own counts as the default only if no other line gives one."""

        def is_fallback(place: Place) -> bool:
            return place.role == "default" and (place.use.path, place.use.line) in self._fallbacks

        places = list(self.places.values())
        defaults = (place for place in places if place.role == "default" and place.use.certainty != "text")
        if not any(place.distance < NEAR and not is_fallback(place) for place in defaults):
            return places
        return [place._replace(role="effect") if is_fallback(place) else place for place in places]

    def _visit(self, pending: _Pending) -> None:
        node = pending.node
        if declared := node.declaration:
            self._visit_declaration(pending, declared)
        elif (entry := key_of_entry(node)) and entry.children:
            is_default = is_constant(self._program, entry.children[-1]) or speaks_of_settings(context_of(node))
            further = pending._replace(distance=pending.distance + (not is_default) * LIKELY)
            self._add(further, "default" if is_default else "passing", entry if is_default else None)
        elif (target := node.parent if node.parent and node.parent.kind == "index" else node).is_assigned:
            self._visit_write(pending._replace(node=target))
        elif _is_declared_by_macro(node):
            self._add(pending, "default")
        else:
            self._visit_read(pending)

    def _visit_declaration(self, pending: _Pending, declared: Declaration) -> None:
        if declared.kind in FUNCTION_KINDS:
            is_short = declared.node.end - declared.node.start < SHORT_DEFINITION_BYTES
            if declared.parameters:
                # A builder's method of the setting's name takes its value.
                self._open(declared.parameters[0], pending._replace(distance=pending.distance + LIKELY, is_home=False))
                return
            if is_short and "default" in declared.name.lower():
                self._add(pending, "default", declared.node)
            elif is_mapped(declared):
                self._add(pending, "default")
        elif given := stored_parameter(self._program, declared.node):
            self._take_parameter(pending, given)
        elif declared.value or declared.decorators or declared.node.is_assigned:
            is_apart = bool(declared.scope.function) and not speaks_of_settings(_surroundings(declared.node))
            self._add(pending, "default" if pending.is_home and not is_apart else "copy")
        else:
            self._add(pending._replace(distance=pending.distance + NAMESAKE), "default")
        self._open(declared, pending)

    def _visit_write(self, pending: _Pending) -> None:
        node = pending.node
        written = node.parent if node.is_assigned else node
        if given := stored_parameter(self._program, node):
            self._take_parameter(pending, given)
        elif written and written.children:
            value = written.children[-1]
            is_read_in = any(part.kind == "string" for part in value.walk()) and speaks_of_settings(value.source[:200])
            is_default = is_constant(self._program, value) or is_read_in
            further = 0 if is_default and speaks_of_settings(_surroundings(node)) else 1 if is_default else NEAR
            self._add(pending._replace(distance=pending.distance + further), "default")

    def _take_parameter(self, pending: _Pending, given: Declaration) -> None:
        """A setter or a constructor may check the value, or have its default."""
        if given.value:
            self._add(pending._replace(node=given.node), "default")
        for found in references_in_source(self._program, given):
            if found.node and found.word[0] < pending.node.start:
                self.queue(found.node, pending.distance + LIKELY)

    def _visit_read(self, pending: _Pending) -> None:
        node, step = pending.node, step_from(self._program, pending.node, pending.is_key)
        is_spelt, is_in_loader = not declared_by(self._program, node), speaks_of_settings(_surroundings(node))
        is_stored = bool(step.keys) or any(not is_local(carrier) for carrier in step.carriers)
        is_read_in = is_spelt and is_stored and is_in_loader and not step.decides
        has_default = step.has_fallback and (is_spelt or is_in_loader or pending.is_key)
        role: Role = "passing" if step.carriers and not (step.decides or step.derivations) else "effect"
        if role == "passing" and not any(it.kind == "parameter" or it.node.kind == "labeled" for it in step.carriers):
            role = "copy"
        if pending.is_home and (has_default or step.whole or is_read_in or step.is_set):
            role = "default"
        is_kept = any(carrier.kind in VARIABLE_KINDS and not is_local(carrier) for carrier in step.carriers)
        if has_default and node.scope.function and not (is_in_loader or is_kept):
            self._fallbacks.add((node.file.path, node.line))
        is_minor = (
            role == "default"
            and not has_default
            and (step.is_set or (step.whole and step.whole.kind != "assign" and not is_in_loader))
        )
        further = NAMESAKE if step.is_listed else 2 * LIKELY if is_minor else 0
        if not self._add(pending._replace(distance=pending.distance + further), role, step.whole, step.decides):
            return
        distance = pending.distance + _COPY + step.derivations * _DERIVED
        for carrier in step.carriers:
            is_apart = not is_local(carrier) and not speaks_of_settings(context_of(carrier.node))
            is_home = pending.is_home and not step.derivations and carrier.kind != "parameter"
            is_alike = is_local(carrier) or bool(
                (set(words_in(carrier.name)) - _VAGUE_WORDS) & set(words_in(node.text))
            )
            is_home &= is_spelt or pending.is_key or is_alike or carrier.kind in FUNCTION_KINDS
            is_home &= role == "default" or step.is_key or (is_in_loader if is_local(carrier) else not is_apart)
            further = (not is_local(carrier) and not is_home) * _INTO_FIELD
            self._open(carrier, pending._replace(distance=distance + further, is_key=step.is_key, is_home=is_home))
        for key in filter(is_key, step.keys) if (distance < NEAR and is_in_loader) or step.whole else ():
            if role == "default" or speaks_of_settings(key):
                self.spell(key, distance, node.file)

    def _open(self, carrier: Declaration, since: _Pending) -> None:
        """Queues the places that read it."""
        if carrier in self._opened or since.distance > self._reach:
            return
        self._opened.add(carrier)
        program, is_shared = self._program, not is_local(carrier)
        holders = set(filter(is_source, program.paths_holding(searched_word(carrier.name)))) if is_shared else set()
        is_common, within = len(holders) > HOLDERS.most, None
        if is_common and since.distance > _INTO_FIELD:
            if since.distance >= _DERIVED:
                return
            within = _files_near(program, carrier, holders)
            HOLDERS.report(name=carrier.name)
        found = [
            reference
            for reference in references_in_source(program, carrier, within)
            if use_of(reference).role != "import" and not (within and reference.verdict == POSSIBLE)
        ]
        if is_member(carrier) and carrier.kind in VARIABLE_KINDS and carrier.value and since.distance < _DERIVED:
            self._add_overrides(carrier, since, within or holders)
        if is_shared and since.is_home:
            self._open_home(carrier, since)
        reads = [reference for reference in found if reference.node and not _is_write(reference.node)]
        is_rare = len(words_in(carrier.name)) > 1 and not is_common
        has_sure = any(reference.verdict != POSSIBLE for reference in reads)
        crowd = min(len(reads) / _MANY_READS, 2) * (_COPY if since.is_home else _INTO_FIELD)
        for _, _, node, verdict, _ in found:
            is_earlier = node and node.scope.function is since.node.scope.function and node.start < since.node.start
            if not node or (not is_shared and is_earlier and node.file is since.node.file):
                continue
            is_plain = verdict == POSSIBLE and not speaks_of_settings(context_of(node))
            doubt = is_plain * (NAMESAKE if not is_rare else 2 * LIKELY if has_sure else LIKELY)
            # A call of a base's `getValue` may run the getter of any other setting.
            doubt += NAMESAKE * (verdict.certainty == "indirect" and set(words_in(carrier.name)) <= _VAGUE_WORDS)
            if not _is_write(node):
                is_home = since.is_home and not doubt
                self.queue(
                    node,
                    since.distance + crowd + doubt,
                    is_key=since.is_key,
                    is_home=is_home,
                    is_sure=since.is_sure and doubt < NAMESAKE,
                )
            elif (
                since.is_home
                and node is not since.node
                and doubt < NAMESAKE
                and not (is_common and verdict == POSSIBLE)
            ):
                self._visit_write(since._replace(node=node, distance=since.distance + doubt))

    def _add_overrides(self, field: Declaration, since: _Pending, paths: Collection[str]) -> None:
        """A subclass that gives the field a value of its own escapes the setting."""
        for override in overrides_of(self._program, Candidate(field), paths.__contains__):
            if override.value:
                self._add(since._replace(node=override.node), "override")

    def _open_home(self, carrier: Declaration, since: _Pending) -> None:
        """What keeps a setting may have its default, and may be read by name, as `config["MAX_AGE"]`."""
        if carrier.kind in VARIABLE_KINDS:
            if carrier.value or (carrier.decorators and since.node.kind == "string"):
                self._add(since._replace(node=carrier.node), "default")
            is_rare = len(words_in(carrier.name)) > 1
            if is_rare and since.distance < NEAR and speaks_of_settings(context_of(carrier.node)):
                self.spell(carrier.name, since.distance + _COPY, carrier.file)

    def _add(self, pending: _Pending, role: Role, whole: Node | None = None, decides: bool = False) -> bool:
        """Returns whether it is a place worth going on from."""
        node, file = pending.node, pending.node.file
        code, lines = excerpt_of(node, whole, is_default=role == "default")
        if is_logged := is_logging(code) or bool(_LOGGING.match(code)):
            pending = pending._replace(distance=pending.distance + FAR)
        if decides:
            code, lines = with_first_steps(file, code, lines)
        own_line = lines.start
        if (role == "default" and node.is_assigned) or (role == "effect" and not decides and pending.is_home):
            code, lines = with_condition(node, code, lines)
        word = node.word or (node.start, node.end)
        use = use_of(Reference(file, word, node, RESOLVED if pending.is_sure else POSSIBLE, None))._replace(code=code)
        known = self.places.get((file.path, own_line))
        if not known or (len(lines), role == "default", -pending.distance) > (
            len(known.lines),
            known.role == "default",
            -known.distance,
        ):
            distance = min(pending.distance, known.distance) if known else pending.distance
            self.places[file.path, own_line] = Place(use, role, distance, lines)
            if role == "default" and pending.distance < NEAR:
                for constant in constants_in(self._program, node, lines):
                    self._add(
                        pending._replace(node=constant.node, distance=pending.distance + LIKELY),
                        role,
                        constant.node if constant.kind in FUNCTION_KINDS else None,
                    )
        return not is_logged


def _files_near(program: Program, carrier: Declaration, holders: set[str]) -> frozenset[str]:
    """Returns its own file, and those of the holders that also spell its type."""
    owner = carrier.parent.name if carrier.parent else ""
    others = holders.intersection(program.paths_holding(searched_word(owner))) if owner else set()
    return frozenset([carrier.file.path, *sorted(others)[: HOLDERS.most]])


def _is_write(node: Node) -> bool:
    return node.is_assigned or node.kind == "labeled"


def _is_declared_by_macro(node: Node) -> bool:
    return node.kind == "name" and "doubtful" in node.flags and not node.scope.function


def _surroundings(node: Node) -> str:
    return " ".join([*node.file.path.split("/")[-2:], *(found.name for found in node.scope.enclosing())])
