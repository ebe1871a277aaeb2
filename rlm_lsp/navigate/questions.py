"""What the form of a question asks for: a flow between two ends, or the code that tests or creates something."""

import re
from typing import Literal

Action = Literal["tests", "creates"]

_BETWEEN_TWO = (
    r"\b(?:flows?|path|chain|trace|route|gets?|go(?:es)?|travels?|calls?)\b.*? from (.+?) (?:down |through )?to (.+)",
    r"\b(?:does|do|can) (.+?) (?:ever |eventually |finally )?"
    r"(?:reach|get (?:in)?to|ends? up (?:in|at|as|calling)|lead to|flow (?:in)?to|call|trigger|invoke|arrive at) (.+)",
)
_FROM_ONE = (
    r"\b(?:call (?:chain|flow|tree|sequence)|flow) (?:of|for|in|through|when) (.+)",
    r"\bwhat happens (?:when|after|once) (?:\w+ (?:calls?|runs?|invokes?) (.+)|(.+) (?:is called|runs|starts))",
    r"\bwhat does (.+) call\b",
    r"\A(?:trace|follow) (?:the|an?|how) (.+)",
)
_VERBS: dict[Action, str] = {
    "tests": r"check|validate|verif(?:y|ie)|enforce|authenticate|authori[sz]e|consult|guard",
    "creates": r"create|generate|buil[dt]|construct|issue|instantiate",
}
_PASSIVE = r"\A(?:where|how|when) (?:is|are|do|does) (.+?) (?:gets? )?(?:{verbs})(?:e?d)?\b(.*)"
_ACTIVE = r"\A(?:(?:where|how) (?:do|does) (?:we|it|the \w+)|what|who|(?:what|which) \w+) (?:{verbs})s? (.+)"


def ends_of_flow(question: str) -> list[str]:
    """Returns the start and the end of the flow that a question asks for, or its start alone, or nothing."""
    matches = (re.search(pattern, _plain(question), re.IGNORECASE) for pattern in (*_BETWEEN_TWO, *_FROM_ONE))
    return next(([part.strip("`") for part in found.groups() if part] for found in matches if found), [])


def action_asked_for(question: str) -> tuple[Action, str] | None:
    """For "where are API tokens checked?", returns "tests" and "API tokens"."""
    for action, verbs in _VERBS.items():
        for pattern in (_PASSIVE, _ACTIVE):
            if found := re.search(pattern.format(verbs=verbs), _plain(question), re.IGNORECASE):
                return action, " ".join(found.groups())
    return None


def _plain(question: str) -> str:
    return " ".join(question.split()).rstrip("?.")
