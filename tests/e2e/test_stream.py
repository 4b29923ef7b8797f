"""The contract of Solve and Explore: their messages, limits, refusals and cancellation."""

import base64
import itertools
import json

import pytest
from harness import ROOT, spec, to_dict, wait_until
from samples import (
    CHAIN,
    ENDLESS,
    HUNGRY,
    NO_TRACE,
    WHOLE_TRACE,
    begin,
    refused,
    wait_until_idle,
)

BFS = {"name": "bfs"}
MIXED = """puzzle "Mixed"
state on: bool = False
state grid[2][3]: -1..5 = [[-1, 0, 1], [2, 3, 4]]
state side: ["near", "für"] = "near"
state big: [9007199254740992, 9007199254740993, -9007199254740993] = 9007199254740992
state wide[30]: 0..6 = 0
action change(i in [0, 21, 29]):
    on = not on
    grid[1][2] = 5
    side = "für"
    big = 9007199254740993 if on else -9007199254740993
    wide[i] += 3
win when sum(wide) == 18
"""


def encoded(data):
    return base64.b64encode(data).decode()


def test_a_name_is_a_whole_request(start_server):
    search = start_server().solve("missionaries")  # No other test has had it compiled there.
    kinds = [next(iter(message)) for message in search.messages if "progress" not in message]
    assert [kind for kind, _ in itertools.groupby(kinds)] == [
        "started",
        "nodes",
        "solution",
        "result",
    ]
    assert search.started["strategy"] == "bfs"
    assert [variable["name"] for variable in search.started["variables"]] == ["m", "c", "boat"]

    root, second = search.nodes[:2]
    assert (root["id"], root["parent"], root["action"]) == ("1", "0", "")
    assert root["state"] == {"m": 3, "c": 3, "boat": 1}
    assert (second["event"], second["parent"]) == ("NODE_EVENT_EXPANDED", "1")
    assert (second["depth"], second["cost"], second["action"]) == (1, 1, "cross(0, 1)")

    (solution,) = search.solutions
    assert (solution["cost"], len(solution["steps"])) == (11, 11)
    assert solution["start"]["state"] == root["state"]
    assert solution["steps"][-1]["state"] == {"m": 0, "c": 0, "boat": 0}
    result = search.result
    assert (search.outcome, result["optimal"], result["solution_count"]) == ("SOLVED", True, "1")
    assert (result["native"], result["trace_truncated"]) == (False, False)
    assert int(result["stats"]["expanded"]) == len(search.nodes) == 14
    assert int(result["stats"]["peak_bytes"]) > 0


def test_the_trace_stops_at_its_limit_and_the_search_goes_on(server):
    search = server.solve(spec(CHAIN, length=10_500), strategy=BFS)
    assert len(search.nodes) == 10_000
    assert search.result["trace_truncated"]
    assert search.result["cost"] == 10_500
    exact = server.solve("missionaries", trace={"max_nodes": 14})
    assert (len(exact.nodes), exact.result["trace_truncated"]) == (14, False)
    assert not server.solve("missionaries", trace=NO_TRACE).nodes
    assert not server.explore("missionaries").nodes


def test_a_full_trace_says_why(server):
    nodes = server.solve("missionaries", trace={"level": "TRACE_LEVEL_FULL"}).nodes
    whys = {(node["event"], node.get("why")) for node in nodes}
    assert ("NODE_EVENT_LOSING", "the missionaries are outnumbered") in whys
    assert ("NODE_EVENT_ILLEGAL", "the boat needs a rower and has few seats") in whys
    assert all(("state" in node) != (node["event"] == "NODE_EVENT_ILLEGAL") for node in nodes)


def test_states_are_plain_values(server):
    solution = server.solve(MIXED).solutions[0]
    assert solution["start"]["state"] == {
        "on": False,
        "grid": [[-1, 0, 1], [2, 3, 4]],
        "side": "near",
        "big": 2**53,
        "wide": [0] * 30,
    }
    states = [step["state"] for step in solution["steps"]]
    assert [state["big"] for state in states[:2]] == ["9007199254740993", "-9007199254740993"]
    assert states[0]["side"] == "für"
    again = server.solve(MIXED, start_state=states[0]).solutions[0]
    assert (again["start"]["state"], again["cost"]) == (states[0], solution["cost"] - 1)


def unpack(packed, variables):
    bits = int.from_bytes(base64.b64decode(packed), "little")
    state = {}
    for variable in variables:
        cells = [bits >> at & (1 << variable["bits"]) - 1 for at in variable["bit_offsets"]]
        if variable["values"]:
            cells = [variable["values"][code] for code in cells]
        else:
            cells = [code + int(variable.get("min", 0)) for code in cells]
        for length in reversed(variable["shape"]):
            cells = [cells[i : i + length] for i in range(0, len(cells), length)]
        state[variable["name"]] = cells[0]
    return state


def test_a_compact_trace_unpacks_to_the_plain_one(server):
    plain = server.solve(MIXED).nodes
    compact = server.solve(MIXED, trace={"compact": True})
    assert len(plain) > 20
    variables = compact.started["variables"]
    unpacked = [unpack(node["packed_state"], variables) for node in compact.nodes]
    assert unpacked == [node["state"] for node in plain]
    labels = ["change(0)", "change(21)", "change(29)"]
    assert [labels[n["move"]] for n in compact.nodes[1:]] == [n["action"] for n in plain[1:]]


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("tie_break", ["OLDEST", "NEWEST", "LOWEST_ESTIMATE", "ALPHABETICAL"])
def test_a_trace_gives_the_order_of_the_frontier(server, tie_break, compact):
    search = server.solve(
        "tiles",
        strategy={"name": "astar", "tie_break": f"TIE_BREAK_{tie_break}"},
        limits={"max_nodes": 150},
        trace={"level": "TRACE_LEVEL_FULL", "compact": compact},
    )
    assert search.started["frontier_kind"] == "FRONTIER_KIND_PRIORITY_QUEUE"
    waiting, expanded = {}, 0
    for node in search.nodes:
        if node["event"] in ("NODE_EVENT_GENERATED", "NODE_EVENT_REOPENED"):
            waiting.pop(node.get("other"), None)
            waiting[node["id"]] = (node["frontier_key"], int(node["id"]))
        elif node["event"] == "NODE_EVENT_EXPANDED":
            assert min(waiting.values()) == waiting.pop(node["id"])
            expanded += 1
    assert expanded == 150


def test_pictures_come_only_on_request(server):
    assert "picture" not in json.dumps(server.solve("tiles", start="1 0 2 3 4 5 6 7 8").messages)
    search = server.solve("tiles", start="1 0 2 3 4 5 6 7 8", pictures=True)
    rows = search.solutions[0]["steps"][0]["picture"]["rows"]
    assert [row["cells"] for row in rows] == [["", "1", "2"], ["3", "4", "5"], ["6", "7", "8"]]
    assert "picture" not in search.nodes[0]
    assert "picture" in server.solve("missionaries", trace={"pictures": True}).nodes[0]


@pytest.mark.parametrize("people", [4, 4.0, "4", " 4 "])
def test_a_parameter_is_a_value_or_typed_text(server, people):
    assert server.solve(spec("missionaries", people=people)).outcome == "UNSOLVABLE"


def test_parameters_that_differ_only_in_type_are_not_confused(server):
    source = (
        'puzzle "P"\nparam p = []\nstate x: bool = True\naction a: pass\nwin when x\nshow str(p)\n'
    )
    for value, shown in [([1], "[1]"), ([True], "[True]"), (["1"], "['1']"), ([1.5], "[1.5]")]:
        start = server.solve(spec(source, p=value), pictures=True).solutions[0]["start"]
        assert start["picture"]["rows"][0]["cells"] == [shown]


def test_files_arrive_as_they_were_saved(server):
    source = (ROOT / "server/puzzles/bridge-and-torch.puzzle").read_text()
    puzzle = {
        "source_file": encoded(source.replace("\n", "\r\n").encode("utf-16")),
        "param_files": {"minutes": encoded("1\r\n2\r\n5\r\n10\r\n".encode("utf-8-sig"))},
    }
    assert server.solve(puzzle).result["cost"] == 17


@pytest.mark.parametrize(
    ("request_", "code", "words"),
    [
        ({}, "INVALID_ARGUMENT", "no puzzle"),
        ({"puzzle": {"name": "misionaries"}}, "NOT_FOUND", '"missionaries"'),
        ({"puzzle": {"name": "../missionaries"}}, "INVALID_ARGUMENT", "name"),
        ({"puzzle": spec("missionaries", peple=4)}, "INVALID_ARGUMENT", "people"),
        ({"puzzle": spec("missionaries", people=0)}, "INVALID_ARGUMENT", "1..1000"),
        ({"puzzle": spec("missionaries", people=2.5)}, "INVALID_ARGUMENT", "people"),
        ({"puzzle": spec("missionaries", people=None)}, "INVALID_ARGUMENT", "params.people"),
        ({"puzzle": spec(CHAIN, length=2**53 + 2)}, "INVALID_ARGUMENT", "as a string"),
        ({"puzzle": spec("missionaries"), "start": "(9, 9, 9)"}, "INVALID_ARGUMENT", "0..3"),
        ({"puzzle": spec("missionaries"), "goal": "n=1"}, "INVALID_ARGUMENT", "goal"),
        ({"puzzle": spec("missionaries"), "strategy": {"name": "bsf"}}, "INVALID_ARGUMENT", "bfs"),
        ({"puzzle": spec("nim"), "strategy": BFS}, "INVALID_ARGUMENT", "alphabeta"),
        (
            {"puzzle": spec("tiles"), "strategy": {"heuristic": "x"}},
            "INVALID_ARGUMENT",
            "manhattan",
        ),
        (
            {"puzzle": spec("tiles"), "strategy": {"name": "astar", "weight": "NaN"}},
            "INVALID_ARGUMENT",
            "weight",
        ),
        ({"puzzle": spec("tiles"), "engine": 9}, "INVALID_ARGUMENT", "Engine"),
        ({"puzzle": spec("tiles"), "limits": {"timeout": "-1s"}}, "INVALID_ARGUMENT", "timeout"),
        ({"puzzle": spec(CHAIN.replace("at +=", "att +="))}, "INVALID_ARGUMENT", "<source>:5:5"),
    ],
)
def test_a_bad_request_ends_with_its_cause_and_no_message(server, request_, code, words):
    with refused(code, words):
        next(server.stream("Solve", request_))


def test_bytes_that_are_no_request_are_refused(server):
    with refused("INVALID_ARGUMENT", "SolveRequest"):
        next(
            server.channel.unary_stream("/puzzled.v1.SolverService/Solve")(b"\x0a\x03\x0a\x01\xff")
        )


def test_a_status_is_short_and_check_gives_the_rest(server):
    source = CHAIN + "".join(f"heuristic h{i} = {'名' * 40}{i}\n" for i in range(12))
    with refused("INVALID_ARGUMENT", "CheckPuzzle gives the rest") as caught:
        server.solve(source)
    assert len(caught.value.details().encode()) < 1000
    checked = server.call("CheckPuzzle", {"puzzle": spec(source)})
    assert [diagnostic["line"] for diagnostic in checked["diagnostics"]] == list(range(8, 20))


@pytest.mark.parametrize("engine", ["ENGINE_EVALUATOR", "ENGINE_NATIVE"])
def test_a_rule_error_is_a_result(server, engine):
    search = server.solve(CHAIN.replace("at += 1", "at += (3 - at) // (3 - at)"), engine=engine)
    error = search.result["error"]
    assert (search.outcome, error["line"]) == ("RULE_ERROR", 5)
    assert (error["state"], error["action"]) == ("at=3", "step")
    assert "zero" in search.result["message"]


@pytest.mark.parametrize(
    ("request_", "limits", "outcome"),
    [
        (HUNGRY, {"max_nodes": 0}, "NODE_LIMIT"),
        (HUNGRY, {"max_nodes": 7}, "NODE_LIMIT"),
        (HUNGRY, {"max_depth": 1}, "DEPTH_LIMIT"),
        (HUNGRY, {"max_memory_bytes": 2 << 20}, "MEMORY_LIMIT"),
        (ENDLESS, {"timeout": "0.05s"}, "TIME_LIMIT"),
    ],
)
def test_a_limit_ends_with_a_result(server, request_, limits, outcome):
    search = server.solve(**request_, limits=limits)
    assert (search.outcome, search.result["optimal"]) == (outcome, False)
    assert len(search.all("result")) == len(search.all("started")) == 1
    stats = search.result["stats"]
    assert int(stats["expanded"]) == limits.get("max_nodes", int(stats["expanded"]))
    assert int(stats["peak_bytes"]) <= limits.get("max_memory_bytes", 1 << 30)


@pytest.mark.parametrize("name", ["missionaries", "turntable", "nim", "erratic-vacuum", "coins"])
def test_any_memory_limit_gives_the_answer_or_says_that_it_was_hit(server, name):
    outcomes = []
    for power in range(26):
        search = server.solve(name, limits={"max_memory_bytes": 2**power}, trace=NO_TRACE)
        assert "started" in search.messages[0]
        outcomes.append(search.outcome)
    assert [outcome for outcome, _ in itertools.groupby(outcomes)] == ["MEMORY_LIMIT", "SOLVED"]


def test_the_time_limit_reaches_into_constants(server):
    source = CHAIN + "const slow = sum(i % 7 + j for i in range(3000) for j in range(3000))\n"
    search = server.solve(source, limits={"timeout": "0.01s"})
    assert (search.outcome, len(search.all("started"))) == ("TIME_LIMIT", 1)
    assert "loaded" in search.result["message"]


def test_started_gives_the_limits_in_force(start_server):
    server = start_server("--max-time=1.5m", "--max-memory=64MiB", "--workers=2")
    asked = {"timeout": "500s", "max_memory_bytes": 1 << 40, "max_depth": 20}
    started = server.explore("missionaries", limits=asked, threads=99).started
    assert started["limits"] == {
        "timeout": "90s",
        "max_memory_bytes": "67108864",
        "max_depth": "20",
    }
    assert started["threads"] == 2
    lower = server.solve("missionaries", limits={"timeout": "2.5s"}).started
    assert lower["limits"]["timeout"] == "2.500s"
    assert "timeout" not in start_server("--max-time=0").solve("missionaries").started["limits"]


def test_a_long_search_reports_progress_and_can_be_cancelled(start_server):
    server = start_server()
    stream = begin(server, ENDLESS)
    first, second = (next(stream).progress.stats.expanded for _ in range(2))
    assert 0 < first < second
    stream.cancel()
    wait_until_idle(server)
    wait_until(lambda: "code=CANCELLED" in server.log())


def test_a_deadline_or_a_lost_connection_ends_the_search(start_server):
    server = start_server()
    with refused("DEADLINE_EXCEEDED"):
        list(server.stream("Solve", ENDLESS, timeout=0.3))
    wait_until_idle(server)
    client = server.client()
    stream = begin(client, HUNGRY)
    client.close()
    wait_until_idle(server)
    assert stream.cancelled() or stream.code().name == "CANCELLED"


def test_a_slow_reader_holds_no_core_and_misses_nothing(start_server):
    server = start_server("--workers=1")
    reader = server.client(options=[("grpc.http2.bdp_probe", 0)])
    length = 200_000
    request = {"puzzle": spec(CHAIN, length=length), "strategy": BFS, "trace": WHOLE_TRACE}
    stream = begin(reader, request)
    wait_until(lambda: server.metric("puzzled_workers_busy") == 0)
    assert server.metric("puzzled_requests_active") == 1
    assert server.solve("missionaries").outcome == "SOLVED"
    messages = list(stream)
    assert [node.depth for m in messages for node in m.nodes.items] == list(range(length))
    assert to_dict(messages[-1])["result"]["outcome"] == "OUTCOME_SOLVED"


def test_a_reader_that_stalls_is_dropped(start_server):
    server = start_server("--stall-time=200ms")
    stream = begin(server, ENDLESS | {"trace": WHOLE_TRACE})
    wait_until_idle(server)
    wait_until(lambda: "was dropped" in server.log())
    with refused("CANCELLED"):
        list(stream)


def test_a_path_of_a_million_steps_arrives_whole(server):
    length = 1_000_000
    request = {"puzzle": spec(CHAIN, length=length), "strategy": {"name": "dfs"}, "trace": NO_TRACE}
    messages = list(server.stream("Solve", request))
    pieces = [message.solution for message in messages if message.HasField("solution")]
    assert [piece.more for piece in pieces] == [True] * (len(pieces) - 1) + [False]
    assert max(message.ByteSize() for message in messages) < 1 << 20
    reached = 0
    for piece in pieces:
        assert (piece.cost, piece.steps[0].state["at"]) == (length, reached + 1)
        reached += len(piece.steps)
    assert reached == pieces[-1].steps[-1].state["at"] == messages[-1].result.cost == length


def test_a_million_layers_fit_one_result(server):
    *_, last = server.stream("Explore", {"puzzle": spec(CHAIN, length=1_000_000)})
    assert last.result.states == len(last.result.layers) == 1_000_001
    assert not last.result.layers_truncated


def test_the_largest_states_and_texts_fit_their_messages(server):
    source = """puzzle "Large"
const why = "é" * 3000000
state cell[256][255]: 0..1 = 0
action fill(i in 0..1):
    require i == 0, why
    cell[0][0] = 1
win when cell[0][0]
show why
"""
    trace = {"level": "TRACE_LEVEL_FULL", "pictures": True}
    messages = list(
        server.stream("Solve", {"puzzle": spec(source), "trace": trace, "pictures": True})
    )
    assert max(message.ByteSize() for message in messages) < 2 << 20
    (step,) = [step for message in messages for step in message.solution.steps]
    assert (len(step.state["cell"]), step.picture.truncated) == (256, True)
