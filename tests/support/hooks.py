"""The hooks, run as Claude Code runs them."""

import json

from tests.support.product import SCRIPTS

RLM_HOOK = str(SCRIPTS / "rlm-hook")

SHOP = {
    "shop/cart.py": '''"""The shopping cart."""


class Cart:
    def __init__(self):
        self.lines = []

    def apply_discount(self, coupon):
        """Take a coupon's percentage off every line of the cart."""
        if coupon.expired:
            raise ValueError("expired coupon")
        return [line * (1 - coupon.percentage) for line in self.lines]
''',
    "shop/mail.py": '''def send_receipt(address, order):
    """Mail the receipt for an order."""
    return f"To: {address} {order}"
''',
    "shop/stock.py": "def reserve(item, count):\n    return item.available - count\n",
    "README.md": "# Shop\n\nA small store.\n",
}
FARM = {
    "scale.py": "def net(gross):\n    return gross - 1\n",
    "billing.py": "from scale import net\n\n\ndef invoice(gross):\n    return net(gross) * 3\n",
}
BREAKING_EDIT = "sed -i.bak 's/net(gross)/net(gross, tare)/' scale.py"
QUESTION = "Why does Cart.apply_discount reject an expired coupon?"
LARGE_CODE = "".join(f'def step_{n}(value):\n    """Add {n}."""\n    return value + {n}\n\n\n' for n in range(500))


def run_hook(product, root, name, event, **env):
    """What the hook tells Claude Code, or {}. It must succeed, and must never decide on a permission."""
    done = product.run(root, name, stdin=json.dumps({"cwd": str(root)} | event), command=RLM_HOOK, **env)
    assert (done.returncode, done.stderr) == (0, "")
    if not done.stdout:
        return {}
    (output,) = json.loads(done.stdout).values()
    assert set(output) <= {"hookEventName", "additionalContext", "updatedInput"}
    assert len(output.get("additionalContext", "")) < 10_000
    return output


def research(product, root, prompt=QUESTION, transcript="", **env):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "transcript_path": str(transcript)}
    return run_hook(product, root, "prompt", event, **env).get("additionalContext", "")


def read_hook(product, root, file, request=None, event="PreToolUse", **env):
    tool_input = {"file_path": str(root / file)} | (request or {})
    fields = {"hook_event_name": event, "tool_name": "Read", "tool_input": tool_input}
    return run_hook(product, root, "read", fields, **env)


def indexed(product, files=SHOP):
    root = product.project(files)
    product.text(root, "index")
    return root


def metrics(product):
    file = product.state_dir / "metrics.jsonl"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def log(product):
    return (product.state_dir / "rlm-lsp.log").read_text()
