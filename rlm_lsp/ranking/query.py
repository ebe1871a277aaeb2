"""A query taken apart: its title, its terms, the names and paths that it mentions."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from rlm_lsp.base.limits import Limit
from rlm_lsp.syntax.categories import Category
from rlm_lsp.syntax.formats import Family
from rlm_lsp.syntax.words import terms_of, whole_term, words_of

_LONGEST_TITLE = 300
_ABBREVIATION_LENGTHS = range(3, 9)
_SHORTEST_QUOTATION = 4
_QUOTATIONS = Limit(100, "Only the query's first {most} quoted lines were looked for word for word.")
_QUESTION_WORDS, _ISSUE_WORDS = 10, 40

STOP_TERMS = frozenset(
    terms_of("""
    a about after again also am an and any are as at be because been being but by can could d did didn do does doesn
    doing don e each for from g had has have having he her here his how however i if in into is isn it its just ll m may
    me might more most much must my no nor not of on once only or other our over please re s same she should shouldn so
    some such t than thanks that the their them then there these they this those through to too up us ve very was wasn
    we were what when where which while who why will with won would you your
    """)
)

_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
# How a request is put says nothing of its subject: "Could you explain how ... is handled in this repo".
_CONVERSATION = re.compile(
    r"""\b (?: please | (?: can | could | would ) \s you | (?: tell | show ) \s me
             | help \s me (?: \s understand )? | walk \s me \s through (?: \s it )?
             | i \s (?: want | need | would \s like ) \s to (?: \s (?: know | understand ) )?
             | (?: explain | describe ) (?= \s (?: how | why | what | where | when | the | this | that ) \b )
             | (?: in | across ) \s (?: this | the | our ) \s (?: repo | repository | project | code \s? base )
             | (?: is | are | gets? ) \s (?: handled | implemented | done )
           ) \b,?""",
    re.IGNORECASE | re.VERBOSE,
)
_END_OF_QUESTION = re.compile(
    r"\A((?:how|where|what|why) .{1,300}?)(?: (?:handled|implemented|defined|done|works?))?(?: here)? ?[?.]?\Z",
    re.IGNORECASE,
)
_TASKS = "add|change|debug|fix|implement|improve|investigate|let's|make|modify|refactor|rename|support|update|write"
# In "add item" the verb may be the name that is wanted. It is not before an article, or where it starts a sentence.
_TASK = re.compile(rf"\A(?:(?i:{_TASKS}) (?=(?:an?|the|this|that|our|my) )|(?=[A-Z])(?i:{_TASKS}):? (?=\S+ \S))")
_CHAIN = re.compile(r"(?<!\w)[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*")
_PLACE = re.compile(r"(?<![\w-])[\w-]+(?:(?:[./\\]|::)[\w-]+)+")
_PATH_WORD = re.compile(r"[\w.@+\[\]/\\-]+")
_CODE_LINE = re.compile(
    r"\t|  |>>>|\.\.\. |\$ |In \[|(?:from \S+ )?import |(?:class|def) \w+[(:]|[\w.]+ = |[\w.]+\(.*\)$"
)
_STRING = re.compile(r"[\"`]([^\"`]+)[\"`]")
_CODE_SPELLING = re.compile(r"[_.:>#]|.[A-Z]")
_ASKS_FOR: dict[Category, str] = {
    "test": r"\b(tests?|specs?) (for|of|that|which|covering|cover|covers)\b|\b(which|what|unit|any) tests\b"
    r"|\b(which|what|failing|flaky) test\b|\b(where|how)\b.*\btested\b|\btest (cases?|files?)\b|\btests$|^test_\w+$",
    "docs": r"\b(docs|documentation|documented|readme|guide|tutorial|changelog|release notes|faq)\b",
    "example": r"\b(examples|demos?|benchmarks?)\b|\b(example|sample) (of|for|app|code|that|using)\b",
    "vendored": r"\b(vendored|third.party)\b",
    "generated": r"\bgenerated (code|files?|stubs?)\b",
}
_SPEAKS_OF: dict[Family, str] = {
    "template": r"templates?|html|markup|pages?|buttons?|links?|tooltips?|dialogs?|modals?|navbar|footer|wording",
    "style": r"s?css|styles?|styling|stylesheets?|colou?rs?|fonts?|margins?|padding|dark mode",
    "data": r"config\w*|settings?|ya?ml|toml|ci|workflows?|dependency|dependencies|bump|upgrade|compose",
    "build": r"docker\w*|containers?|base image|makefile|make target",
    "schema": r"schemas?|sql|tables?|columns?|proto\w*|graphql|terraform",
}


class Query:
    def __init__(self, text: str) -> None:
        self._verbatim = (_COMMENT.sub(" ", text).strip() or text.strip()).replace("\r\n", "\n").split("\n")
        self.lines = [_without_phrasing(self._verbatim[0]), *self._verbatim[1:]]
        self.text = "\n".join(self.lines)
        self.title = self.lines[0][:_LONGEST_TITLE]
        self.sequence = terms_of(self.text)
        self.title_sequence = terms_of(self.title)
        self.words = Counter(words_of(self.text))
        self.title_words = set(words_of(self.title))

    @cached_property
    def length(self) -> float:
        """0 for a short question, 1 for an issue, and in between for a few sentences."""
        words = max(self.words.total(), 1)
        return min(1.0, max(0.0, math.log(words / _QUESTION_WORDS) / math.log(_ISSUE_WORDS / _QUESTION_WORDS)))

    @property
    def is_issue(self) -> bool:
        return self.length > 0.5

    @cached_property
    def terms(self) -> Counter[str]:
        return _telling(self.sequence) or Counter(self.sequence)

    @cached_property
    def title_terms(self) -> Counter[str]:
        return _telling(self.title_sequence) or Counter(self.title_sequence)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """For each term that stands for a whole word, that word."""
        return {whole_term(word): word for word in reversed(self.words)}

    @cached_property
    def variants(self) -> list[str]:
        """Terms that a name might have for the title's words: "queryset", "config" and "hasher" for
        "query set", "configuration" and "hashing"."""
        pairs = pairwise(word for word in words_of(self.title) if whole_term(word) not in STOP_TERMS)
        joined = [whole_term(f"{first}_{second}") for first, second in pairs]
        shortened = [term[:length] for term in self.title_terms for length in _ABBREVIATION_LENGTHS]
        doers = [whole_term(term + ending) for term in self.title_terms for ending in ("er", f"{term[-1]}er", "or")]
        return [term for term in dict.fromkeys(joined + shortened + doers) if term and term not in self.terms]

    @cached_property
    def prose(self) -> str:
        """The text without its code, output and stack traces."""
        kept, fenced = [self.title], False
        for line in self.lines[1:]:
            if line.lstrip().startswith(("```", "~~~")):
                fenced = not fenced
            elif not fenced and not _CODE_LINE.match(line):
                kept.append(line)
        return "\n".join(kept)

    @cached_property
    def prose_terms(self) -> Counter[str]:
        return _telling(terms_of(self.prose))

    @cached_property
    def names(self) -> Counter[str]:
        """The words that are written as code."""
        return Counter(_names_in(self.text))

    @cached_property
    def title_names(self) -> set[str]:
        return self.title_words if len(self.title_words) == 1 else set(_names_in(self.title))

    def is_identifier(self, name: str) -> bool:
        """Whether a name could not be an ordinary word."""
        return bool(_CODE_SPELLING.search(name)) or (name == self.text and name[0].isupper())

    @cached_property
    def members(self) -> set[tuple[str, str]]:
        """Each `owner.member`, the owner in lower case since an instance is often named after its type."""
        chains = map(words_of, set(_CHAIN.findall(self.text)))
        return {(owner.lower(), member) for chain in chains for owner, member in pairwise(chain)}

    @cached_property
    def places(self) -> list[list[str]]:
        """The parts of whatever may be a path or a dotted module, outside stack traces."""
        lines = (line for line in self.lines if not line.lstrip().startswith(('File "', "at ")))
        return [re.split(r"[./\\]|::", place) for place in dict.fromkeys(_PLACE.findall("\n".join(lines)))]

    @cached_property
    def file_names(self) -> list[str]:
        """What its prose may mean as a file's name or path: `app.yaml`, `deploy/run`, `Makefile`."""
        words = (word.rstrip(".").replace("\\", "/").removeprefix("./") for word in _PATH_WORD.findall(self.prose))
        return [word for word in dict.fromkeys(words) if "." in word or "/" in word or word[:1].isupper()]

    @cached_property
    def quotations(self) -> list[list[str]]:
        """The terms of what may have been copied from the code: each line, each string, and a message after a colon."""
        pieces = (piece for line in self._verbatim for piece in (line, line.partition(": ")[2], *_STRING.findall(line)))
        terms = (terms_of(piece) for piece in dict.fromkeys(pieces) if len(words_of(piece)) >= _SHORTEST_QUOTATION)
        return _QUOTATIONS.take(terms)

    @cached_property
    def categories(self) -> set[Category]:
        """The kinds of file that a question asks for. An issue that speaks of tests or docs is still about code."""
        if self.length == 1:
            return set()
        title = self.title.lower().rstrip("?. ")
        return {category for category, pattern in _ASKS_FOR.items() if re.search(pattern, title)}

    @cached_property
    def families(self) -> set[Family | None]:
        """The families of file that it may well be about: code, and those that its title speaks of."""
        title = self.title.lower()
        return {"code", *(family for family, words in _SPEAKS_OF.items() if re.search(rf"\b({words})\b", title))}


def _without_phrasing(line: str) -> str:
    bare = " ".join(_CONVERSATION.sub(" ", line).split())
    return _END_OF_QUESTION.sub(r"\1", _TASK.sub("", bare)) if words_of(bare) else line


def _telling(terms: list[str]) -> Counter[str]:
    return Counter(term for term in terms if term not in STOP_TERMS)


def _names_in(text: str) -> Iterator[str]:
    for found in _CHAIN.finditer(text):
        chain, before, after = (
            found[0],
            text[max(0, found.start() - 2) : found.start()],
            text[found.end() : found.end() + 1],
        )
        capital_in_sentence = chain[0].isupper() and len(chain) > 1 and before[:1].isalnum() and "\n" not in before
        if (
            after in ("(", "`", "=")
            or before.endswith((".", "@"))
            or capital_in_sentence
            or _CODE_SPELLING.search(chain)
        ):
            yield from words_of(chain)
