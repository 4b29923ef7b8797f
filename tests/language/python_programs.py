"""Prints, as JSON, seeded random actions with loops, changes in place, shared lists and calls.

Each entry is a puzzle with one action, and what CPython prints at its end, or null if it raises.
Only fresh values are stored into the state, since such a store copies and Python's does not.
"""

import contextlib
import io
import json
import random
import re
import textwrap

rng = random.Random(14)

MOST_PRINTED = 4000  # An action's output is cut short at 4 KiB.
STATE = ["n = 2", "s = [4, 0, 7]", "t = [[1, 2], [3]]"]
HELPERS = """\
def push(items, item=1):
    items.append(item)
    return len(items)
def same(items):
    return items
def fresh():
    return [5, 6]
def first_row():
    return t[0]
def total():
    return sum(v for v in s) + sum(len(row) for row in t)
def bump():
    global n
    n += 1
    return n
def count_down(items, k):
    if k > 0:
        items += [k]
        count_down(items, k - 1)
def drain(items):
    while len(items) > 1:
        yield items.pop()
"""
START = """\
x, y, i = n, 1, 0
a, b = [1, 2, 3], [n, 5]
g = [a, [0, 9]]
d = {0: b, 1: [8]}
e = {1, n}
fuel = 6
def inner(k):
    nonlocal y
    y += k
    return a
"""
END = "print([x, y, i, a, b, g, d, sorted(e), n, s, t, total(), fuel, inner(0)], end='')\n"

# A letter after `$` stands for a random text of that kind: an integer, a condition, a list that may
# be shared, a fresh list, a place for an integer, a statement or a block.
FORMS = {
    "i": "($i + $i)|($i - $i)|$i * 2 % 7|len($l)|sum($l)|$l[0]|$l[-1]|push($l, $i)|total()|bump()"
    "|$l.pop()|($i if $c else $i)|max($l, default=$i)|sum(v + x for v in $l)|(x := $i)|len(e)"
    "|(lambda k: k + y)($i)|next(drain($l), 0)|$l.count($i)",
    "c": "$i < $i|$i % 2|$i in $l|$l == $l|$l is $l|($c and $c)|($c or $c)|$i in e|$i in d"
    "|any(v > $i for v in $l)",
    "l": "same($l)|inner($i)|($l if $c else $l)|($l or $l)|d.get($i, $l)|max($l, $l, key=len)|$f"
    "|d.setdefault($i % 3, $l)|first_row()|g[$i % 2]|t[$i % 2]",
    "f": "[$i, $i]|$l[:]|$l[::-1]|($l + $l)|sorted($l)|list($l)|fresh()|[v + y for v in $l]",
    "p": "x|y|n|$l[0]|$l[-1]",
    "s": "$p = $i|$p += $i|$p, $p = $i, $i|$p = $p = $i|a = $l|b = $l|a = s|a, b = b, $l|a += $l"
    "|s += $f|s *= 2"
    "|s = $f|t[$i % 2] = $f|g[$i % 2] = $l|d[$i % 3] = $l|g = [$l] * 2|g[0] += $l|g.reverse()"
    "|t.reverse()|$l.append($i)|$l.insert($i, $i)|$l.sort()|$l.reverse()|$l.extend($l)|del $l[0]"
    "|$l[1:] = $l|x, *b = $l|push($l)|count_down($l, 2)|e.add($i)|e.discard($i)|e ^= set($l)",
    "b": "if $c:$B|if $c:$B\nelse:$B|for i in range($i % 3):$B|for i in $l[:3]:$B"
    "|for a in list(g):$B|for i, b in enumerate(t):$B"
    "|for i in $l:\n    fuel -= 1\n    if fuel < 0: break$B\nelse:$B"
    "|while fuel > 0 and $c:\n    fuel -= 1\n    if $c: continue$B",
}
LEAVES = {
    "i": "x|y|n|i|0|1|2|3",
    "c": "x < y|n == 2|i",
    "l": "a|b|s|g[0]|g[1]|d[0]|t[0]|t[1]",
    "f": "[7, 8]|[x, y, n]",
    "p": FORMS["p"],
    "s": FORMS["s"],
    "b": "$s",
}


def make(kind: str, depth: int) -> str:
    if kind == "B":
        return "\n" + textwrap.indent(statements(2, depth), "    ").rstrip()
    forms = LEAVES if depth <= 0 or rng.random() < 0.4 else FORMS
    form = rng.choice(forms[kind].split("|"))
    return re.sub(r"\$(\w)", lambda part: make(part[1], depth - 1), form)


def statements(count: int, depth: int) -> str:
    return "".join(make(rng.choice("ssb"), depth) + "\n" for _ in range(count))


def printed(body: str) -> str | None:
    python = "\n".join([*STATE, HELPERS, "def go():", "    global n, s, t", body, "go()"])
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(python, {})
        except (LookupError, ValueError):
            return None
    return output.getvalue()


def example() -> tuple[str, str | None]:
    body = textwrap.indent(START + statements(5, 3) + END, "    ")
    state = "".join(f"state {line}\n" for line in STATE)
    return f'puzzle "Test"\n{state}{HELPERS}action go:\n{body}', printed(body)


if __name__ == "__main__":
    examples = (example() for _ in range(500))
    print(json.dumps([pair for pair in examples if len(pair[1] or "") < MOST_PRINTED]))
