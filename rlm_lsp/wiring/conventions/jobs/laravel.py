"""Laravel runs the methods of a job, a notification, a mailable or a console command that it is handed."""

import re
from collections.abc import Iterator

from rlm_lsp.ir.nodes import Declaration, Node
from rlm_lsp.resolve.hierarchy import methods
from rlm_lsp.resolve.memo import memoized
from rlm_lsp.wiring.calls import among
from rlm_lsp.wiring.frames import Frame, Link
from rlm_lsp.wiring.reading import (
    base_names,
    calls_around,
    elements,
    field_value,
    files_spelling,
    frames_of,
    heirs_of,
    positional,
    receiver_of,
    types_of,
)
from rlm_lsp.wiring.reversal import Reversible
from rlm_lsp.wiring.tokens import texts_of

_DISPATCHES = re.compile(r"dispatch\w*|withChain|chain|batch|job|push(?:On)?|later(?:On)?|bulk")
_SENDS = re.compile(r"notify(?:Now)?|send(?:Now)?|queue|later")
_CALLS_COMMAND = re.compile(r"call(?:Silent(?:ly)?)?|command|queue")
_OF_NOTIFICATION = re.compile(r"via|shouldSend|to[A-Z]\w*")
_OF_MAILABLE = re.compile(r"build|envelope|content|attachments|headers")


class LaravelJobs(Reversible):
    families = frozenset({"php"})
    words = ("Illuminate",)

    def links_of_call(self, call: Node, frame: Frame) -> Iterator[Link]:
        verb = call.callee.text if call.kind == "call" else ""
        if _DISPATCHES.fullmatch(verb):
            yield from self._jobs(call, frame)
        if _SENDS.fullmatch(verb):
            for type_ in self._handed(call, frame):
                for target in self._senders(type_):
                    yield Link("job", call, target, label=type_.name, doubt=0.1)
        if _CALLS_COMMAND.fullmatch(verb) and (given := positional(call)):
            named = (type_ for text in texts_of(self.resolver, given[0], frame) for type_ in self._commands(text))
            for type_ in (*named, *types_of(self.resolver, given[0], frame)):
                if "Command" in base_names(self.resolver, type_):
                    yield from (Link("job", call, target, doubt=0.1) for target in self._handlers(type_))

    def _jobs(self, call: Node, frame: Frame) -> Iterator[Link]:
        is_static = "path" in call.callee.flags and call.callee.text.startswith(("dispatch", "withChain"))
        own = types_of(self.resolver, receiver_of(call), frame) if is_static else []
        for type_ in own:
            built = frames_of(self.resolver, type_, "__construct", call.arguments, frame)
            yield from (Link("job", call, target, doubt=0.1) for target in built)
        jobs = [type_ for type_ in own if self._handlers(type_)]
        jobs += self._handed(call, frame) if not jobs or call.callee.text == "withChain" else ()
        is_sure = call.callee.text.startswith("dispatch")
        for type_ in (job for job in jobs if is_sure or "ShouldQueue" in base_names(self.resolver, job)):
            yield from (Link("job", call, target, doubt=among(len(jobs)) / 2) for target in self._handlers(type_))

    def _handed(self, call: Node, frame: Frame) -> list[Declaration]:
        """Options may follow, as in `(new Job)->delay(5)`."""
        given = [element for value in positional(call)[:3] for element in elements(value)]
        made = (next((node for node in value.walk() if node.kind == "new"), value) for value in given)
        return list(dict.fromkeys(type_ for value in made for type_ in types_of(self.resolver, value, frame)))

    def _handlers(self, type_: Declaration) -> list[Frame]:
        return frames_of(self.resolver, type_, "handle") or frames_of(self.resolver, type_, "__invoke")

    def _senders(self, type_: Declaration) -> list[Frame]:
        bases = base_names(self.resolver, type_)
        wanted = _OF_MAILABLE if "Mailable" in bases else _OF_NOTIFICATION if "Notification" in bases else None
        names = {
            method.name: None for method in methods(self.resolver, type_) if wanted and wanted.fullmatch(method.name)
        }
        return [target for name in names for target in frames_of(self.resolver, type_, name)]

    @memoized
    def _commands(self, text: str) -> list[Declaration]:
        name = text.partition(" ")[0]
        files = files_spelling(self.resolver, ["signature", *re.findall(r"[A-Za-z]\w+", name)]) if name else []
        return [type_ for file in files for type_ in file.declarations("class") if self._name_of(type_) == name]

    def _name_of(self, command: Declaration) -> str:
        signature = field_value(self.resolver, command, "signature")
        return next(iter(signature.text.split()), "") if signature else ""

    def calls_toward(self, function: Declaration) -> Iterator[Node]:
        name = function.name
        if name in ("handle", "__invoke") or _OF_NOTIFICATION.fullmatch(name) or _OF_MAILABLE.fullmatch(name):
            yield from self.calls_with_owner(function)
        for command in filter(None, map(self._name_of, heirs_of(self.resolver, function) if name == "handle" else ())):
            for file in files_spelling(self.resolver, re.findall(r"[A-Za-z]\w+", command) or [command], function):
                strings = (string for string in file.nodes_of_kind("string") if string.text.startswith(command))
                yield from (call for string in strings for call in calls_around(self.resolver, string))
