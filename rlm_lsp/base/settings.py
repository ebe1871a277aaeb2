"""Every setting, read from the environment in one place."""

import codecs
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from rlm_lsp.base.text import DEFAULT_ENCODING, decode
from rlm_lsp.protocol import SMALLEST_RESPONSE, camel_case

APP_NAME = "rlm-lsp"


@dataclass(frozen=True)
class Settings:
    cache_dir: Path
    state_dir: Path
    log_file: Path
    metrics_file: Path
    project_root: Path | None = None
    project_env: bool = False
    debug: bool = False
    max_response: int = 8000
    extensions: Mapping[str, str] = field(default_factory=dict)
    encoding: str = DEFAULT_ENCODING
    extra_roots: tuple[Path, ...] = ()

    anthropic_api_key: str = field(default="", repr=False)
    anthropic_base_url: str = ""
    use_model: bool = False
    """Whether map, navigate and the editors may call a model unasked."""
    model: str = "claude-haiku-5-5"
    summaries: bool = True
    daily_model_calls: int = 500
    openai_api_key: str = field(default="", repr=False)
    openai_base_url: str = ""
    pageindex_model: str = ""

    size_threshold: int = 25_600
    token_threshold: int = 10_000
    read_mode: str = "suggest"

    min_length: int = 20
    max_length: int = 4000
    cache_ttl: int = 3600
    context_window: int = 5
    fast_mode: bool = False
    agentic_mode: bool = False
    use_sdk: bool = False
    max_turns: int = 10
    timeout: int = 25_000
    """Milliseconds."""
    semantic_cache: bool = False
    semantic_threshold: float = 0.92
    embed_model: str = "text-embedding-3-small"
    embed_base_url: str = "https://api.openai.com/v1"

    problems: tuple[str, ...] = ()
    """Values that were not understood, so that their defaults apply."""

    @property
    def unused_key_note(self) -> str:
        """What to tell a user whose key is not used unasked, else ""."""
        if self.use_model or not (self.anthropic_api_key or self.openai_api_key):
            return ""
        return (
            f"{'ANTHROPIC' if self.anthropic_api_key else 'OPENAI'}_API_KEY is set, but map, navigate and the editors"
            " don't use it. To let them send source to the model, set RLM_USE_MODEL=true."
        )


def _switch(value: str) -> bool:
    if value.lower() not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ValueError("expected true or false")
    return value.lower() in {"1", "true", "yes", "on"}


def _at_least(smallest: int) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not value.isdecimal() or int(value) < smallest:
            raise ValueError(f"expected a whole number, {smallest} or more")
        return int(value)

    return parse


def _fraction(value: str) -> float:
    if math.isnan(number := float(value)) or not 0 <= number <= 1:
        raise ValueError("expected a number from 0 to 1")
    return number


def _read_mode(value: str) -> str:
    if value.lower() not in {"suggest", "shorten"}:
        raise ValueError("expected suggest or shorten")
    return value.lower()


def _path(value: str) -> Path:
    return Path(value).expanduser().absolute()


def _folders(value: str) -> tuple[Path, ...]:
    folders = [Path(entry.strip()).expanduser() for entry in value.split(os.pathsep) if entry.strip()]
    if not all(folder.is_absolute() for folder in folders):
        raise ValueError(f"expected absolute paths, separated by {os.pathsep}")
    return tuple(folder.resolve() for folder in folders)


def _encoding(value: str) -> str:
    try:
        "a".encode(value)
    except LookupError:
        raise ValueError("expected an encoding such as cp1251, gbk or shift_jis") from None
    return codecs.lookup(value).name


def _extensions(value: str) -> dict[str, str]:
    from rlm_lsp.syntax.formats import LANGUAGE_NAMES

    pairs = [pair.split("=") for pair in value.lower().replace(" ", "").split(",") if pair]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("expected pairs such as .inc=php,.pyx=python")
    if unknown := [language for _, language in pairs if language not in LANGUAGE_NAMES]:
        raise ValueError(f"{unknown[0]} is not one of {', '.join(sorted(LANGUAGE_NAMES))}")
    return {"." + extension.lstrip("*."): language for extension, language in pairs}


_count = _at_least(0)

# A variable sets the field of its own name, in lower case and without RLM_.
_KEYS: dict[str, Callable[[str], Any]] = {"ANTHROPIC_API_KEY": str, "OPENAI_API_KEY": str}
_USER_ONLY: dict[str, Callable[[str], Any]] = {
    "ANTHROPIC_BASE_URL": str,
    "OPENAI_BASE_URL": str,
    "RLM_EMBED_BASE_URL": str,
    "RLM_USE_MODEL": _switch,
    "RLM_PROJECT_ENV": _switch,
    "RLM_PROJECT_ROOT": _path,
    "RLM_EXTRA_ROOTS": _folders,
    "RLM_CACHE_DIR": _path,
    "RLM_STATE_DIR": _path,
    "RLM_LOG_FILE": _path,
    "RLM_METRICS_FILE": _path,
}
_EDITORS_MAY_SET: dict[str, Callable[[str], Any]] = {
    "RLM_DEBUG": _switch,
    "RLM_MAX_RESPONSE": _at_least(SMALLEST_RESPONSE),
    "RLM_EXTENSIONS": _extensions,
    "RLM_ENCODING": _encoding,
    "RLM_MODEL": str,
    "RLM_SUMMARIES": _switch,
    "RLM_DAILY_MODEL_CALLS": _count,
    "PAGEINDEX_MODEL": str,
    "RLM_SIZE_THRESHOLD": _count,
    "RLM_TOKEN_THRESHOLD": _count,
    "RLM_READ_MODE": _read_mode,
    "RLM_MIN_LENGTH": _count,
    "RLM_MAX_LENGTH": _at_least(1),
    "RLM_CACHE_TTL": _count,
    "RLM_CONTEXT_WINDOW": _count,
    "RLM_FAST_MODE": _switch,
    "RLM_AGENTIC_MODE": _switch,
    "RLM_USE_SDK": _switch,
    "RLM_MAX_TURNS": _at_least(1),
    "RLM_TIMEOUT": _at_least(1),
    "RLM_SEMANTIC_CACHE": _switch,
    "RLM_SEMANTIC_THRESHOLD": _fraction,
    "RLM_EMBED_MODEL": str,
}
_PARSERS = _KEYS | _USER_ONLY | _EDITORS_MAY_SET
_OPTIONS_OF_THE_SERVER = {"features", "client", "conversationId"}


def load_settings(root: Path | None = None, options: Mapping[str, object] | None = None) -> Settings:
    """An editor's `options` win over the environment, which wins over the user's .env, then the .env in `root`."""
    from_editor, problems = _from_editor(options or {})
    own_file = _read_env_file(user_env_file())
    variables = own_file | _named(os.environ) | from_editor
    if root and _parse(variables, problems, own_file).project_env:
        variables = {name: value for name, value in _read_env_file(root / ".env").items() if name in _KEYS} | variables
    return _parse(variables, problems, own_file)


def user_env_file() -> Path:
    return platformdirs.user_config_path(APP_NAME, appauthor=False) / ".env"


def _field_name(variable: str) -> str:
    return variable.removeprefix("RLM_").lower()


def _named(variables: Mapping[str, str | None]) -> dict[str, str]:
    given = {name: value.strip() for name, value in variables.items() if value and value.strip()}
    if "CHATGPT_API_KEY" in given:
        given.setdefault("OPENAI_API_KEY", given["CHATGPT_API_KEY"])
    return given


def _read_env_file(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    # Imported here because the hooks load settings on every call, and few users have this file.
    import io

    import dotenv

    return _named(dotenv.dotenv_values(stream=io.StringIO(decode(path.read_bytes())), interpolate=False))


def _from_editor(options: Mapping[str, object]) -> tuple[dict[str, str], list[str]]:
    """The usable options by variable, and what is wrong with the rest. A name is RLM_DEBUG or, in camelCase, debug."""
    variable_of = {spelling: name for name in _PARSERS for spelling in (name, camel_case(_field_name(name)))}
    variables, problems = {}, []
    for option, given in options.items():
        name, value = variable_of.get(option), "" if given is None else str(given).strip()
        if not value or option in _OPTIONS_OF_THE_SERVER:
            continue
        if name not in _EDITORS_MAY_SET:
            problems.append(f"{option} is ignored: {f'set {name} in the environment' if name else 'no such option'}")
            continue
        try:
            _PARSERS[name](value)
            variables[name] = value
        except ValueError as error:
            problems.append(f"{option}={value} is ignored: {error}")
    return variables, problems


def _parse(variables: Mapping[str, str], earlier_problems: list[str], own_file: Mapping[str, str]) -> Settings:
    values: dict[str, Any] = {}
    problems = [*earlier_problems]
    for name, parse in _PARSERS.items():
        if name in variables:
            try:
                values[_field_name(name)] = parse(variables[name])
            except ValueError as error:
                problems.append(f"{name}={variables[name]} is ignored: {error}")
    # A key anywhere else may have been meant for another tool. Of two keys, the first is the one that is used.
    values.setdefault("use_model", next((name for name in _KEYS if name in variables), "") in own_file)
    values.setdefault("cache_dir", platformdirs.user_cache_path(APP_NAME, appauthor=False))
    state_dir = values.setdefault("state_dir", platformdirs.user_state_path(APP_NAME, appauthor=False))
    values.setdefault("log_file", state_dir / "rlm-lsp.log")
    values.setdefault("metrics_file", state_dir / "metrics.jsonl")
    return Settings(**values, problems=tuple(problems))
