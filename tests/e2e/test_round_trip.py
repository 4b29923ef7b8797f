"""Whatever `puzzle solve` prints, `puzzle verify` accepts.

Each seeded puzzle allows only one action in each state, or needs every action once, so a label, a
state or an observation that is misread makes the plan invalid. Its cost is known by construction.
"""

import json
import random
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from harness import Server

MIXED_SEEDS = 4

# Each group holds texts that a lenient reader might confuse with one another or with punctuation.
TEXTS = [
    ["a b", "ab", "a  b", "AB"],
    ["True", "1", "true", "-1"],
    ["it's", "its", '"its"', 'say "hi'],
    ["(x)", "[x]", "x", "{x}"],
    ["a, b", "a,b", "a", "a or b"],
    ["#", "a # b", "// c", "x=1"],
    ["a -> b", "a: b", "a:", "1. go"],
    ["line\nbreak", "tab\there", "back\\slash", "cr\rlf"],
    ["Zoé", "ZOÉ", "東京", "a\u2028b"],
    ["", "done", "at", "at-1"],
    [":)", "(", "]", "goto L1"],
    ["else", "not", "n and at", "start"],
]
NAMES = ["go", "goto", "done", "L1", "step", "start", "then", "Größe", "Bound"]
PICTURES = ["", 'show ""', "show [n, -n]", 'show "( )"\nshow "  1. go"', "show [[n, 1], [2, 3]]"]
FORMS = [
    ["--full"],
    ["--full", "--no-pictures"],
    ["--full", "--trace"],
    ["--full", "--trace=full"],
    ["--full", "--frontier"],
    ["--json"],
    ["--json", "--pictures", "--trace=full"],
]

PATH = """puzzle "{title}"
const texts = {texts}
state n: -4..0 = -4
action {name}(text in texts, pair in [(n, "x y"), (-9, "")]):
    require text == texts[n + 4] and pair[0] == n
    cost 1.5
    n += 1
win when n == 0
"""
GAME = """game "{title}"
const texts = {texts}
state n: -4..0 = -4
action {name}(text in texts):
    require text == texts[n + 4]
    n += 1
player 1 wins when n == 0
"""
BLIND_PLAN = """blind puzzle "{title}"
const texts = {texts}
state n: -4..0 = any
action {name}(text in texts, sign in [-1, 1]):
    if n < 0 and text == texts[n + 4] and sign < 0:
        n = 0
win when n == 0
"""
POLICY = """puzzle "{title}"
const texts = {texts}
state at: texts = any
state bag[2]: texts = texts[0]
state n: -3..0 = -3
action {name}(text in texts, place in -3..0):
    require n < -1 and text == at and texts[place + 3] == bag[1]
    choose pick in texts
    at, bag[1] = bag[1], pick
    n += 1
action L2:
    require n == -1
    at, bag[1], n = texts[0], texts[0], 0
win when n == 0
"""
BRANCHING_PLAN = """blind puzzle "{title}"
const texts = {texts}
state secret: 0..3 = any
state n: -1..0 = -1
action look:
    observe texts[secret]
action {name}(text in texts):
    require text == texts[secret]
    n = 0
win when n == 0
"""
KINDS = {
    "path": (PATH, 6),
    "game": (GAME, 4),
    "blind plan": (BLIND_PLAN, 4),
    "policy": (POLICY, 3),
    "branching plan": (BRANCHING_PLAN, 2),
}


def random_puzzle(template: str, seed: int) -> str:
    """The first seeds take one group of texts each, and the later ones mix the groups."""
    rng = random.Random(seed)
    texts = TEXTS[seed] if seed < len(TEXTS) else [text for group in TEXTS for text in group]
    source = template.format(
        title=rng.choice(["Plain", "1. go", "if x:", "Plan: [a]"]),
        texts=json.dumps(rng.sample(texts, 4), ensure_ascii=False),
        name=NAMES[seed % len(NAMES)],
    )
    return source + rng.choice(PICTURES) + "\n"


@pytest.mark.parametrize("seed", range(len(TEXTS) + MIXED_SEEDS))
@pytest.mark.parametrize("kind", KINDS)
def test_verify_accepts_what_solve_prints(
    cli: Callable[..., CompletedProcess[str]], server: Server, tmp_path: Path, kind: str, seed: int
) -> None:
    template, cost = KINDS[kind]
    (tmp_path / "p.puzzle").write_text(random_puzzle(template, seed), encoding="utf-8")
    for form in FORMS:
        solved = cli("solve", "p.puzzle", *form, server=server)
        assert solved.returncode == 0, solved.stderr
        marked = cli("verify", "p.puzzle", "--plan=-", "--json", stdin=solved.stdout, server=server)
        assert marked.returncode == 0, (form, marked.stderr, marked.stdout[:400])
        verdict = json.loads(marked.stdout)
        assert (verdict["cost"], verdict["cheapest"]) == (cost, "VERDICT_YES"), form


@pytest.mark.parametrize(
    ("plan", "valid"),
    [
        ('go\nif at="a b": left\nelse: right', True),
        ("go\nif at=ab: right\nelse: left", True),
        ("go\n(a b) -> left\n(ab) -> right", True),
        ('go\nif at="a b": right\nelse: left', False),
    ],
)
def test_texts_that_differ_only_in_blanks_are_told_apart(
    server: Server, plan: str, valid: bool
) -> None:
    source = """puzzle "Alike"
state at: ["start", "a b", "ab", "goal"] = "start"
action go:
    require at == "start"
    choose to in ["a b", "ab"]
    at = to
action left:
    require at == "a b"
    at = "goal"
action right:
    require at == "ab"
    at = "goal"
win when at == "goal"
"""
    assert server.call("Verify", {"puzzle": {"source": source}, "plan": plan})["valid"] == valid


def test_a_typed_step_is_not_taken_for_a_trace(server: Server) -> None:
    source = """puzzle "Leap"
state n: 0..2 = any
action Bound(to in [2]):
    n = to
win when n == 2
"""
    assert server.call("Verify", {"puzzle": {"source": source}, "plan": "Bound 2"})["valid"]
