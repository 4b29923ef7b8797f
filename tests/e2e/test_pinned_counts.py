"""Node counts, pinned so that making a search faster provably changes nothing else.

Each expected value comes from a formula, from a hand-written solver in tests/bench/baselines, or
from the plain textbook loops below.
"""

import collections
import heapq
import math

import pytest
from harness import ROOT, spec
from samples import NO_TRACE

EIGHT = (7, 2, 4, 5, 0, 6, 8, 3, 1)


def korf(number):
    row = (ROOT / "tests/bench/baselines/korf100.tsv").read_text().splitlines()[number - 1]
    return tuple(map(int, row.split("\t")[1].split()))


def slides(board):
    """Each successor, in the file's order, with the change that it makes to Manhattan distance."""
    side = math.isqrt(len(board))
    blank = board.index(0)
    for down, right in ((-1, 0), (0, -1), (0, 1), (1, 0)):
        if 0 <= blank // side + down < side and 0 <= blank % side + right < side:
            cell = blank + down * side + right
            tile = board[cell]
            after = list(board)
            after[blank], after[cell] = tile, 0
            yield tuple(after), distance(tile, blank, side) - distance(tile, cell, side)


def distance(tile, cell, side):
    return abs(tile // side - cell // side) + abs(tile % side - cell % side)


def manhattan(board):
    return sum(distance(t, cell, math.isqrt(len(board))) for cell, t in enumerate(board) if t)


def bfs(start):
    frontier = collections.deque([(start, 0)])
    seen = {start}
    expanded = generated = 0
    while True:
        board, g = frontier.popleft()
        if list(board) == sorted(board):
            return g, expanded, generated
        expanded += 1
        for child, _ in slides(board):
            generated += 1
            if child not in seen:
                seen.add(child)
                frontier.append((child, g + 1))


def astar(start):
    frontier = [(manhattan(start), manhattan(start), 0, start)]
    least = {start: 0}
    expanded = generated = 0
    while True:
        f, h, _, board = heapq.heappop(frontier)
        g = f - h
        if h == 0:
            return g, expanded, generated
        if g > least[board]:
            continue
        expanded += 1
        for child, change in slides(board):
            generated += 1
            if g + 1 < least.get(child, math.inf):
                least[child] = g + 1
                heapq.heappush(frontier, (f + 1 + change, h + change, -generated, child))


def idastar(start):
    path = set()
    expanded = generated = 0

    def descend(board, spare, h):
        nonlocal expanded, generated
        if h == 0:
            return True
        children = list(slides(board))
        expanded += 1
        generated += len(children)
        path.add(board)
        found = any(
            descend(child, spare - 1 - change, h + change)
            for child, change in children
            if 1 + change <= spare and child not in path
        )
        path.remove(board)
        return found

    spare = 0
    while not descend(start, spare, manhattan(start)):
        spare += 2
    return manhattan(start) + spare, expanded, generated


def counts(server, board, strategy, **fields):
    puzzle = spec("tiles", size=str(math.isqrt(len(board))))
    start = " ".join(map(str, board))
    result = server.solve(puzzle, start=start, strategy=strategy, trace=NO_TRACE, **fields).result
    return result["cost"], int(result["stats"]["expanded"]), int(result["stats"]["generated"])


@pytest.mark.parametrize("reference", [bfs, astar, idastar])
def test_the_eight_puzzle_on_both_engines(server, reference):
    expected = reference(EIGHT)
    for engine in ("ENGINE_EVALUATOR", "ENGINE_NATIVE"):
        assert counts(server, EIGHT, {"name": reference.__name__}, engine=engine) == expected


@pytest.mark.parametrize("reference", [astar, idastar])
def test_the_fifteen_puzzle_on_one_thread_and_two(server, reference):
    expected = reference(korf(12))
    for threads in (1, 2):
        assert counts(server, korf(12), {"name": reference.__name__}, threads=threads) == expected


@pytest.mark.parametrize(("number", "cost", "expanded"), [(12, 45, 32334), (79, 42, 68633)])
def test_a_closed_set_expands_what_the_hand_written_astar_does(server, number, cost, expanded):
    strategy = {"name": "astar", "duplicates": "DUPLICATES_CLOSED"}
    assert counts(server, korf(number), strategy)[:2] == (cost, expanded)


def test_exploring_pancakes(server):
    layers = []
    layer = {tuple(range(8))}
    seen = set()
    while layer:
        layers.append(len(layer))
        seen |= layer
        layer = {stack[:k][::-1] + stack[k:] for stack in layer for k in range(2, 9)} - seen
    for threads in (1, 2):
        result = server.explore(spec("pancakes", n="8"), threads=threads).result
        assert list(map(int, result["layers"])) == layers
        assert int(result["stats"]["expanded"]) == math.factorial(8)
        assert int(result["stats"]["generated"]) == 7 * math.factorial(8)


SMUDGE = """puzzle "Smudge"
state card[8]: 0..7 = {start}
state dial[3]: 0..2 = 0
def whole(): return card[0] != card[1]
action rotate:
    require whole()
    card = [card[(i + 1) % 8] for i in range(8)]
action swap:
    require whole()
    card[0], card[1] = card[1], card[0]
action turn(i in range(3)):
    require whole()
    dial[i] = (dial[i] + 1) % 3
action smudge:
    require dial == [2, 2, 2]
    card[0] = card[1]
win when False
"""


def test_exploring_a_permutation_that_does_not_stay_one(server):
    def explore(start, threads):
        puzzle = {"source": SMUDGE.format(start=start)}
        return server.explore(puzzle, start="card=[0,1,2,3,4,5,6,7]", threads=threads).result

    # Only a file whose own start is a permutation has its states ranked.
    unranked = explore("0", 1)
    assert int(unranked["states"]) == math.factorial(8) * (27 + 1)
    for threads in (1, 2):
        assert explore("range(8)", threads)["layers"] == unranked["layers"]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["pocket-cube", "sticker-cube"])
def test_exploring_the_pocket_cube(server, name, threads):
    source = (ROOT / f"tests/bench/puzzles/{name}.puzzle").read_text()
    layers = server.explore({"source": source}, threads=threads).result["layers"]
    # OEIS A079761: the positions at each distance, where a half turn is one move.
    published = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]
    assert list(map(int, layers)) == published


def test_exploring_klotski_while_its_code_is_replaced(server):
    """The count is that of the hand-written solver."""
    puzzle = spec("klotski", layout="VB+s/+++s/sH+s/.ss./....")
    assert int(server.explore(puzzle, threads=2).result["states"]) == 964_656


BLOCKS_WORLD = """puzzle "Blocks world"
const table = 8
state on[8]: 0..table = table
def clear(place): return place == table or place not in on
action move(block in range(8), to in 0..table):
    require block != to and on[block] != to and clear(block) and clear(to)
    on[block] = to
win when False
"""


def test_exploring_the_blocks_world(server):
    # Lah numbers count the ways to stand n blocks in k towers. Any top block can go on any other,
    # and to the table unless it is there alone.
    def ways(n, k):
        return math.comb(n - 1, k - 1) * math.factorial(n) // math.factorial(k)

    states = sum(ways(8, k) for k in range(1, 9))
    alone = 8 * sum(ways(7, k) for k in range(1, 8))
    result = server.explore({"source": BLOCKS_WORLD}, engine="ENGINE_NATIVE").result
    assert int(result["states"]) == states
    assert int(result["stats"]["generated"]) == sum(k * k * ways(8, k) for k in range(1, 9)) - alone


@pytest.mark.parametrize("threads", [1, 2])
def test_exploring_hanoi(server, threads):
    result = server.explore(spec("hanoi", discs="10", pegs="4"), threads=threads).result
    assert int(result["states"]) == 4**10
    # Each of the six pairs of pegs allows one move, unless both are empty.
    assert int(result["stats"]["generated"]) == 6 * (4**10 - 2**10)
