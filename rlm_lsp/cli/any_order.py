"""A command's parser that takes options and other words in any order, which argparse alone does not."""

import argparse
import re
from collections.abc import Iterable
from typing import Any

_OPTION = re.compile(r"--?[A-Za-z][\w-]*(?:=.*)?", re.DOTALL)
_OTHER_NAMES = {"from": "symbol", "file": "path"}


class AnyOrderParser(argparse.ArgumentParser):
    """It also takes a positional by its name, as in `--symbol Cart`, and a word such as `->save(` as no option."""

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> tuple[Any, list[str]]:
        names = [action.dest for action in self._actions if not action.option_strings]
        if not names:
            return super().parse_known_args(list(args or ()), namespace)
        options, plain, named = list[str](), list[str](), list[tuple[int, str]]()
        words = iter(args or ())
        for word in words:
            flag, has_value, value = word.partition("=")
            name = _OTHER_NAMES.get(flag.removeprefix("--"), flag.removeprefix("--"))
            if word == "--":
                plain += words
            elif not (_OPTION.fullmatch(word) or self._has_attached_value(word)):
                plain.append(word)
            elif name in names and flag not in self._option_string_actions:
                named.append((names.index(name), value if has_value else next(words, "")))
            elif not has_value and self._wants_value(word) and (following := next(words, None)) is not None:
                options += _joined(word, following)
            else:
                options.append(word)
        for position, value in sorted(named):
            plain.insert(position, value)
        return super().parse_known_args([*options, *["--"] * bool(plain), *plain], namespace)

    def _has_attached_value(self, word: str) -> bool:
        """As `-g*.py` has."""
        return (
            word[2:] != "" and (action := self._option_string_actions.get(word[:2])) is not None and action.nargs != 0
        )

    def _wants_value(self, word: str) -> bool:
        actions = self._option_string_actions
        if word.startswith("--"):
            meant = [actions[word]] if word in actions else [actions[it] for it in actions if it.startswith(word)]
            return any(action.nargs != 0 for action in meant)
        # In a cluster such as `-nC`, the first letter that takes a value takes the rest of the word.
        taking = (at for at, letter in enumerate(word) if f"-{letter}" in actions and actions[f"-{letter}"].nargs != 0)
        return next(taking, 0) == len(word) - 1


def _joined(option: str, value: str) -> list[str]:
    """A value that starts with a dash is taken for an option unless it is attached."""
    return [option + "=" * option.startswith("--") + value] if value.startswith("-") else [option, value]
