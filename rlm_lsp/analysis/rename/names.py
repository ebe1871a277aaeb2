"""Which names a language allows, and which it keeps for itself."""

import keyword
import re
from typing import NamedTuple

from rlm_lsp.analysis.rename.plan import RefusalError
from rlm_lsp.base.text import shorten
from rlm_lsp.ir.nodes import Declaration
from rlm_lsp.ir.vocabulary import FUNCTION_KINDS
from rlm_lsp.resolve.hierarchy import is_member

MAX_NAME_CHARS = 200

_C = (
    "auto break case char const continue default do double else enum extern float for goto if inline int long register "
    "return short signed sizeof static struct switch typedef union unsigned void volatile while"
)


class Rules(NamedTuple):
    reserved: str
    members_may_be_reserved: bool = False
    called_by_name: str = ""
    """A pattern for the functions that the language or its standard library finds by their names."""
    extra_letters: str = ""


_RULES = {
    "python": Rules(" ".join(keyword.kwlist), called_by_name=r"__\w+__|setUp(Class|Module)?|tearDown(Class|Module)?"),
    "javascript": Rules(
        "arguments await break case catch class const continue debugger default delete do else enum eval export "
        "extends false finally for function if implements import in instanceof interface let new null package "
        "private protected public return static super switch this throw true try typeof var void while with yield",
        members_may_be_reserved=True,
        called_by_name="toString|toJSON|valueOf",
        extra_letters="$",
    ),
    "go": Rules(
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface map "
        "package range return select struct switch type var",
        called_by_name="main|init|Error|String|GoString|Unwrap|ServeHTTP|RoundTrip|(Unm|M)arshal(JSON|Text|Binary|XML|YAML)",
    ),
    "java": Rules(
        "_ abstract assert boolean break byte case catch char class const continue default do double else enum "
        "extends false final finally float for goto if implements import instanceof int interface long native new "
        "null package private protected public return short static strictfp super switch synchronized this throw "
        "throws transient true try void volatile while",
        called_by_name="main|toString|equals|hashCode|finalize|(read|write)Object|readResolve|writeReplace",
        extra_letters="$",
    ),
    "kotlin": Rules(
        "as break class continue do else false for fun if in interface is null object package return super this "
        "throw true try typealias typeof val var when while",
        called_by_name="main|invoke",
    ),
    "csharp": Rules(
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do "
        "double else enum event explicit extern false finally fixed float for foreach goto if implicit in int "
        "interface internal is lock long namespace new null object operator out override params private protected "
        "public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw "
        "true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
        called_by_name="Main|GetEnumerator|GetAwaiter|Deconstruct",
    ),
    "rust": Rules(
        "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final "
        "fn for if impl in let loop macro match mod move mut override priv pub ref return self static struct super "
        "trait true try type typeof unsafe unsized use virtual where while yield",
        called_by_name="main",
    ),
    "c": Rules(f"{_C} restrict", called_by_name="main"),
    "cpp": Rules(
        f"{_C} alignas alignof and asm bool catch class concept const_cast consteval constexpr constinit decltype "
        "delete dynamic_cast explicit export false friend mutable namespace new noexcept not nullptr operator or "
        "private protected public reinterpret_cast requires static_assert static_cast template this thread_local "
        "throw true try typeid typename using virtual xor",
        called_by_name="main",
    ),
    "php": Rules(
        "abstract and array as break callable case catch class clone const continue declare default do echo else "
        "elseif empty eval exit extends false final finally fn for foreach function global goto if implements "
        "include instanceof insteadof interface isset list match namespace new null or print private protected "
        "public readonly require return static switch this throw trait true try unset use var while xor yield",
        members_may_be_reserved=True,
        called_by_name=r"__\w+",
    ),
    "ruby": Rules(
        "BEGIN END alias and begin break case class def do else elsif end ensure false for if in module next nil "
        "not or redo rescue retry return self super then true undef unless until when while yield",
        called_by_name=r"initialize\w*|method_missing|respond_to_missing\?|to_s|to_str|inspect|included|extended|inherited",
    ),
}
_RULES["typescript"] = _RULES["tsx"] = _RULES["javascript"]


def stem_of(name: str) -> str:
    """The part that a rename replaces: `@size`, `#size`, `~size` and `size=` keep their marks."""
    return name.lstrip("@#~").removesuffix("=")


def word_of(name: str) -> str:
    """What the files spell as one word, which is `empty` for `empty?`."""
    return stem_of(name).rstrip("?!")


def is_called_by_name(declaration: Declaration) -> bool:
    rules = _RULES.get(declaration.file.language)
    if not rules or declaration.kind not in FUNCTION_KINDS or not re.fullmatch(rules.called_by_name, declaration.name):
        return False
    is_entry_point = declaration.name.lower() in ("main", "init")
    if declaration.file.language in ("java", "csharp"):
        return True
    return is_entry_point != is_member(declaration)


def checked_stem(declaration: Declaration, given: str) -> str:
    """The new name as it is written, without the sigil or the owner that the user may have repeated."""
    language, name = declaration.file.language, given.strip()
    rules = _RULES.get(language) or Rules(" ".join(declaration.file.keywords))
    if declaration.parent:
        name = name.removeprefix(f"{declaration.parent.name}.")
    name = name.removeprefix("$" if language == "php" else re.split(r"[^@#]", declaration.name)[0])
    name = name.removesuffix("=") if declaration.name.endswith("=") else name
    is_ruby_method = language == "ruby" and declaration.kind == "function" and "generated" not in declaration.flags
    word = re.sub(r"[?!]$", "", name) if is_ruby_method else name
    if (
        len(name) > MAX_NAME_CHARS
        or not word.translate(dict.fromkeys(map(ord, rules.extra_letters), "_")).isidentifier()
    ):
        raise RefusalError("invalid name", f"{shorten(given, 80)!r} is no identifier in {language}.")
    if name == stem_of(declaration.name):
        raise RefusalError("invalid name", f"{name} is its name now.")
    has_sigil = declaration.name[0] in "@#" or (language == "php" and declaration.kind in ("variable", "parameter"))
    is_free = (has_sigil and name != "this") or (rules.members_may_be_reserved and is_member(declaration))
    if name in rules.reserved.split() and not is_free:
        raise RefusalError("keyword", f"{name} is a keyword in {language}.")
    if (
        language == "ruby"
        and not has_sigil
        and not is_ruby_method
        and name[0].isupper() != declaration.name[0].isupper()
    ):
        raise RefusalError("invalid name", "In Ruby, constants begin with a capital letter and variables don't.")
    return name
