"""Research as the `<rlm_preresearch>` block, and the places that an earlier block named."""

import json
import re
from collections.abc import Iterable

from rlm_lsp.hooks.research import Place, Research
from rlm_lsp.llm.calls import one_line
from rlm_lsp.syntax.secret_values.masking import mask_literals
from rlm_lsp.tools.phrasing import join_lines, lines_that_fit

TAG = "rlm_preresearch"
MAX_CHARS = 6000
NOTE_WIDTH = 100
ITEM_WIDTH = 240
PARAGRAPH_WIDTH = 600
_NAME_WIDTH = 400
_AFTER_EXCERPT = "This is current, so there is no need to fetch it again. If it misses, call rlm_navigate."
_TAG_START = re.compile(r"<(?=\s*/|\w*[-_:]\w+[\s>])|(?<!\w)<(?=[A-Za-z!?])")
_ENTRY = re.compile(r"^  (.*?)(?: # .*)?$")


def render_block(research: Research, changes: list[str], budget: int) -> str:
    """Over budget, whole fields go, from the last. It is "" if no place fits."""
    source = "a small model's notes" if research.by_model else "the index's best matches"
    opening, closing = f"<{TAG}>\nFrom rlm-lsp: {source} for this prompt. Leads to check, not orders.", f"</{TAG}>"
    room = min(budget, MAX_CHARS) - len(opening) - len(closing) - 1
    places = _places_that_fit(research.places, room)
    if not places:
        return ""
    excerpt = _excerpt(research)
    excerpt = excerpt if len(_files(places)) + len(excerpt) + ITEM_WIDTH < room else ""
    fields = {
        "files": _files(places),
        "excerpt": excerpt,
        "warnings": _items("warnings", research.warnings),
        "summary": _paragraph("summary", research.summary),
        "approach": _paragraph(
            "suggested_approach", research.approach or (_AFTER_EXCERPT if excerpt else _first_call(places))
        ),
        "intent": _paragraph("intent", research.intent),
        "patterns": _items("existing_patterns", research.patterns),
        "tasks": _items("tasks", research.tasks),
        "changes": _items("recent_changes", changes),
    }
    kept = lines_that_fit(filter(None, fields.values()), room)
    order = ("intent", "summary", "files", "excerpt", "patterns", "changes", "approach", "tasks", "warnings")
    return join_lines(opening, *(fields[name] for name in order if fields[name] in kept), closing)


def identity(place: Place) -> tuple[str, str]:
    """A place that has moved is a new one."""
    name = f"{place.name or '(top level)'} {place.lines}" if place.lines else "(whole file)"
    return _escaped(place.path, _NAME_WIDTH), _escaped(name, _NAME_WIDTH)


def identities_in(block: str) -> set[tuple[str, str]]:
    found, path = set(), ""
    for line in block.partition("<relevant_files>\n")[2].partition("\n</relevant_files>")[0].split("\n"):
        if entry := _ENTRY.match(line):
            found.add((path, entry[1]))
        else:
            path = line
    return found


def has_notes_of(research: Research, block: str) -> bool:
    return all(_escaped(text, PARAGRAPH_WIDTH) in block for text in (research.summary, research.approach))


def _places_that_fit(places: list[Place], room: int) -> list[Place]:
    return next((places[:count] for count in range(len(places), 0, -1) if len(_files(places[:count])) < room), [])


def _files(places: list[Place]) -> str:
    by_path: dict[str, list[str]] = {}
    for place in places:
        path, name = identity(place)
        note = f" # {_escaped(place.note, NOTE_WIDTH)}" if place.note.strip() else ""
        by_path.setdefault(path, []).append(f"  {name}{note}")
    return _element("relevant_files", [line for path, entries in by_path.items() for line in (path, *entries)])


def _excerpt(research: Research) -> str:
    """Each line of source starts with its number. Comparisons and type arguments keep their `<`, and tags do not."""
    lines = _TAG_START.sub("&lt;", mask_literals(research.chain or research.source)).split("\n")
    lines = [" ".join(line.splitlines()) for line in lines]
    if research.chain:
        return _element("calls", [f"  {line}" for line in lines])
    numbered = [f"{number}: {line}".rstrip() for number, line in enumerate(lines, research.source_line)]
    return _element("source", [" ".join(identity(research.places[0])), *numbered]) if research.source else ""


def _first_call(places: list[Place]) -> str:
    best = places[0]
    path, symbol = (json.dumps(text, ensure_ascii=False) for text in (best.path, best.name or best.lines))
    call = f"rlm_drill(path={path}, symbol={symbol})" if best.lines else f"rlm_map(path={path})"
    return f"Start with {call}. If these miss, call rlm_navigate."


def _paragraph(tag: str, text: str) -> str:
    return f"<{tag}>{_escaped(text, PARAGRAPH_WIDTH)}</{tag}>" if text.strip() else ""


def _items(tag: str, items: Iterable[str]) -> str:
    return _element(tag, [f"- {_escaped(item, ITEM_WIDTH)}" for item in items if item.strip()])


def _element(tag: str, lines: list[str]) -> str:
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"]) if lines else ""


def _escaped(text: str, width: int) -> str:
    """A file name, doc line or commit subject can neither start a line nor close the block."""
    return one_line(mask_literals(text), width).replace("<", "&lt;")
