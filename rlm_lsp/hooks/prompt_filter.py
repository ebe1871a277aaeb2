"""Prompts that research can't help. These are string tests, since compiling a pattern would cost more than it saves."""

_AFFIRMING = """
    a absolutely agree agreed ahead all alright and approved awesome can carry continue cool correct do done exactly
    fine for go going good great i is it it's just keep let's lets lgtm looks lot makes me much next nice no nope now
    of ok okay on perfect plan please proceed right sense ship so sounds sure thank thanks that that's the then this
    to very with work worked works yeah yep yes you your yup
"""
_CHORES = """
    again branch change changes commit everything last main master merge open pr pull push rebase request rerun revert
    run test tests them these those try undo up
"""
_COMMANDS = """
    apt brew bun cargo cd chmod cmake cp curl docker dotnet gh git gradle grep kubectl ls mkdir mv mvn node npm npx pip
    pnpm poetry pwd pytest python python3 rg rm ruff sed ssh sudo tar terraform uv wget yarn
"""
_COMMANDS_THAT_ARE_VERBS = "cat diff echo export find go head kill make open tail touch"
_PROSE = """
    a an and are as breaks but can't crashes does doesn't fail failed failing fails for from hangs how in is isn't it
    not of on should that the this to what when where which why with
"""
_MOST_PLAIN_WORDS_IN_A_COMMAND = 4
_MOST_PLAIN_WORDS_IN_CODE = 6
_CODE_STARTS = ("def ", "import ", "return ", "const ", "#include", "//")
_CODE_ENDS = (";", "{", "}", "):")
_NOTICES = ("<task-notification>", "<bash-input>", "<local-command-")


def is_worth_research(prompt: str) -> bool:
    return not (
        _is_affirmation(prompt)
        or prompt.startswith(_NOTICES)
        or _is_slash_command(prompt)
        or _is_shell_command(prompt)
        or _is_mostly_code(prompt)
    )


def _is_affirmation(prompt: str) -> bool:
    """Also a routine next step, such as "now commit this", whose words would match a contributors' guide."""
    words = {word.strip(".,;:!?-") for word in prompt.lower().replace("’", "'").split()}
    return {word for word in words if any(map(str.isalnum, word))} <= set((_AFFIRMING + _CHORES).split())


def _is_slash_command(prompt: str) -> bool:
    """Not an absolute path, such as "/srv/app/views.py raises KeyError"."""
    return prompt.startswith("/") and "/" not in prompt.split(maxsplit=1)[0][1:]


def _is_shell_command(prompt: str) -> bool:
    """Such as `make -j4 test`, but not `make pagination faster` or `git hooks fail here`."""
    if "\n" in prompt or prompt.endswith("?"):
        return False
    if prompt.startswith(("!", "$ ")):
        return True
    quote = "'" if " '" in prompt else '"'
    program, *words = " ".join(prompt.strip("`").split(quote)[::2]).split() or [""]
    plain = [word for word in words if word.isalpha()]
    if len(plain) > _MOST_PLAIN_WORDS_IN_A_COMMAND or set(words) & set(_PROSE.split()):
        return False
    if program in _COMMANDS_THAT_ARE_VERBS.split():
        return len(plain) <= 1 or any(word.startswith("-") for word in words)
    return program in _COMMANDS.split() or program.startswith("./")


def _is_mostly_code(prompt: str) -> bool:
    """A traceback does not count: it is the best evidence that a prompt can hold."""
    if "Traceback (most recent call last)" in prompt:
        return False
    parts = prompt.split("```")
    unfenced = (line for part in parts[::2] for line in part.split("\n") if _looks_like_code(line))
    return sum(map(len, parts[1::2])) + sum(map(len, unfenced)) > len(prompt) / 2


def _looks_like_code(line: str) -> bool:
    text = line.strip()
    has_syntax = "=" in text or "(" in text
    if sum(word.isalpha() for word in text.split()) > _MOST_PLAIN_WORDS_IN_CODE:
        return False
    return text.endswith(_CODE_ENDS) or (has_syntax and (text.startswith(_CODE_STARTS) or line[0] in " \t"))
