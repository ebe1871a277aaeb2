"""The flags of rg and grep that `rlm-lsp grep` takes, and the parameters that they stand for."""

import argparse
import re

_EXTENSIONS = {
    **dict.fromkeys(("py", "python"), "py,pyi"),
    **dict.fromkeys(("js", "javascript"), "js,jsx,mjs,cjs,vue"),
    **dict.fromkeys(("ts", "typescript"), "ts,tsx,mts,cts"),
    **dict.fromkeys(("md", "markdown"), "md,mdx,markdown"),
    **dict.fromkeys(("cs", "csharp"), "cs"),
    "c": "c,h",
    "cpp": "cpp,cc,cxx,hpp,hh,hxx,h",
    "html": "html,htm,ejs",
    "kotlin": "kt,kts",
    "ruby": "rb,rake,gemspec",
    "rust": "rs",
    "sh": "sh,bash,zsh",
    "yaml": "yaml,yml",
}
_WITHOUT_EFFECT = "-n -N -r -R -H -I -E -P -S -o --line-number --no-heading --heading --no-filename --with-filename"


def add_flags(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("as in rg").add_argument
    add("-e", "--regexp", action="append", default=[], metavar="PATTERN", help="one of several patterns")
    add("-i", "--ignore-case", dest="case", action="store_const", const="(?i)", help="match either case")
    add("-s", "--case-sensitive", dest="case", action="store_const", const="(?-i)", help="match the case")
    add("-w", "--word-regexp", action="store_true", help="match whole words")
    add("-F", "--fixed-strings", action="store_true", help="the pattern is plain text")
    add("-t", "--type", dest="globs", action="append", type=_of_type, metavar="TYPE", help="only files of this type")
    add("-T", "--type-not", dest="globs", action="append", type=_not_of_type, metavar="TYPE", help="no such files")
    add("--exclude", "--exclude-dir", dest="globs", action="append", type="!{}".format, help=argparse.SUPPRESS)
    # Every reply is recursive, numbered and cut to width.
    add(*_WITHOUT_EFFECT.split(), "--smart-case", "--hidden", action="store_true", help=argparse.SUPPRESS)
    add("-M", "--max-columns", "-m", "--max-count", "--color", "--sort", help=argparse.SUPPRESS)


def pattern_meant(arguments: argparse.Namespace, patterns: list[str]) -> str:
    """Returns one pattern that says what the patterns and the flags do."""
    from rlm_lsp.tools.grep.pattern import exact, pattern_of

    if patterns[1:] or arguments.case or arguments.word_regexp or arguments.fixed_strings:
        patterns = [exact(it).expression if arguments.fixed_strings or pattern_of(it).note else it for it in patterns]
    pattern = "|".join(patterns)
    if arguments.word_regexp:
        # The first form is faster, but means something else beside punctuation.
        pattern = rf"\b(?:{pattern})\b" if re.fullmatch(r"[\w|]+", pattern) else rf"(?<!\w)(?:{pattern})(?!\w)"
    return f"{arguments.case or ''}{pattern}"


def _of_type(name: str) -> str:
    return f"*.{{{_EXTENSIONS.get(name, name)}}}"


def _not_of_type(name: str) -> str:
    return f"!{_of_type(name)}"
