"""Prints, as JSON, what CPython makes of each `> expression` in python_examples.txt.

Each entry is the program, the expression, and its `repr`, or null if it raises.
"""

import json
from pathlib import Path


def outcome(program: str, expression: str) -> str | None:
    names: dict[str, object] = {}
    exec(program, names)
    try:
        return repr(eval(expression, names))
    except Exception:
        return None


examples = []
for block in Path(__file__).with_suffix(".txt").read_text().split("\n== ")[1:]:
    lines = block.splitlines()[1:]
    source = "".join(line + "\n" for line in lines if not line.startswith("> "))
    for line in lines:
        if line.startswith("> "):
            examples.append([source, line[2:], outcome(source, line[2:])])
print(json.dumps(examples))
