"""Runs a `.case` file: a script, and then the files of a project, which is committed and indexed before it runs.

    # A method is found by its bare name.
    $ rlm-lsp drill weigh
    + def weigh
    -- farm.py --
    def weigh(): ...

`$ command` runs a command in the project, and `! command` runs it through bash. `> tool {json}` calls an MCP tool:
`$ROOT` is the project's path, and the text of a failure starts with `ERROR`. `? prompt` goes to the prompt hook.
The last answer must match each `+ regex` that follows it, and no `- regex`. `-- path --` starts a file.
"""

import json
import re
import shlex
from contextlib import ExitStack

FILE_HEADING = re.compile(r"^-- (.+) --\n", re.MULTILINE)


def run_case(product, path):
    script, *files = FILE_HEADING.split(path.read_text(encoding="utf-8"))
    root = product.project(dict(zip(files[::2], files[1::2], strict=True)))
    product.git(root, "init", "-q")
    product.git(root, "add", "-A")
    product.git(root, "commit", "-q", "--allow-empty", "-m", "Start")
    product.text(root, "index")
    checks = 0
    with _Session(product, root) as session:
        for number, line in enumerate(script.split("\n"), 1):
            mark, _, rest = line.partition(" ")
            if mark in session.steps:
                step, answer = line, session.steps[mark](rest)
            elif mark in ("+", "-"):
                checks += 1
                if bool(re.search(rest, answer, re.MULTILINE)) != (mark == "+"):
                    raise AssertionError(f"{path.name}:{number}: `{line}` does not hold for\n{step}\n{answer}")
            elif line.strip() and not line.startswith("#"):
                raise ValueError(f"{path.name}:{number}: no step starts with `{mark}`")
    assert checks, f"{path.name} checks nothing"


class _Session(ExitStack):
    """The steps of one case, which share an MCP server."""

    def __init__(self, product, root):
        super().__init__()
        self._product, self._root, self._agent = product, root, None
        self.steps = {"$": self._command, "!": self._shell, ">": self._tool, "?": self._prompt}

    def _command(self, line):
        return self._run(*shlex.split(line))

    def _shell(self, line):
        return self._run("bash", "-ec", line)

    def _run(self, program, *arguments):
        done = self._product.run(self._root, *arguments, command=program)
        return done.stdout + done.stderr

    def _tool(self, line):
        tool, _, arguments = line.partition(" ")
        self._agent = self._agent or self.enter_context(self._product.agent(self._root))
        arguments = arguments.replace("$ROOT", json.dumps(str(self._root))[1:-1])
        failed, text = self._agent.attempt(tool, **json.loads(arguments or "{}"))
        return f"ERROR {text}" if failed else text

    def _prompt(self, prompt):
        event = json.dumps({"cwd": str(self._root), "prompt": prompt})
        printed = self._product.run(self._root, "prompt", stdin=event, command="rlm-hook").stdout
        return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed.startswith("{") else printed
