"""`puzzled` as a shared server: its flags, tokens, TLS, fairness, log and signals."""

import concurrent.futures
import json
import signal
import socket
import subprocess

import pytest
from harness import BIN, PATIENCE, environment, spec, to_dict, wait_until
from samples import CHAIN, ENDLESS, HUNGRY, NO_TRACE, WHOLE_TRACE, begin, refused, wait_until_idle

ADA, BEN, TEACHER = (f"{name}-0123456789abcdef0123456789" for name in ("ada", "ben", "kim"))


def puzzled(*flags, **variables):
    """Runs a server that is expected to end by itself."""
    return subprocess.run(
        [BIN / "puzzled", "--exit-with-stdin", "--http=off", *map(str, flags)],
        env=environment(**{"PUZZLED_LISTEN": "127.0.0.1:0"} | variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


@pytest.fixture
def tokens(tmp_path):
    file = tmp_path / "tokens"
    file.write_text(f"ada student {ADA}\nben student {BEN}\nkim teacher {TEACHER}\n")
    return file


def make_certificate(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    command += " -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True)
    return certificate, key


def test_version():
    assert puzzled("--version").stdout.startswith("puzzled 0.")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--max-time=soon", "30s"),
        ("--max-time=-1s", "30s"),
        ("--max-memory=1GiG", "512MiB"),
        ("--max-memory=0", "more than 0"),
        ("--workers=0", "--workers"),
        ("--log-format=xml", "json"),
        ("--listen=50051", "HOST:PORT"),
        ("--listen=127.0.0.1:70000", "HOST:PORT"),
        ("--tokens=missing-tokens", "missing-tokens"),
        ("--tls-cert=lab.crt", "--tls-key"),
    ],
)
def test_a_bad_setting_is_an_error_as_a_flag_and_as_a_variable(flag, words):
    name, value = flag.split("=")
    variable = "PUZZLED_" + name[2:].upper().replace("-", "_")
    for run in (puzzled(flag), puzzled(**{variable: value})):
        assert (run.returncode, run.stdout) == (2, "")
        assert words in run.stderr


def test_a_private_server_has_its_own_defaults_and_reads_no_variables(start_server, tmp_path):
    variables = {"XDG_DATA_HOME": tmp_path, "PUZZLED_TOKENS": "absent"}
    variables |= {"PUZZLED_MAX_TIME": "7", "PUZZLED_HTTP": "127.0.0.1:0"}
    server = start_server("--private", env=variables)
    assert server.http == "off" and "timeout" not in server.solve("nim").started["limits"]
    assert not server.call("ListPuzzles")["caller"]["may_write"] and server.log() == ""

    (tmp_path / "puzzled/puzzles").mkdir(parents=True)
    server = start_server("--max-time=9s", "--private", env=variables)
    assert server.solve("nim").started["limits"]["timeout"] == "9s"
    server.call("PutPuzzle", {"name": "chain", "source": CHAIN})
    assert (tmp_path / "puzzled/puzzles/chain.puzzle").exists()
    assert "--listen" in puzzled("--private").stderr


def test_variables_stand_in_for_flags(start_server, tmp_path):
    variables = {
        "PUZZLED_MAX_MEMORY": "0.5GiB",
        "PUZZLED_MAX_TIME": "7",
        "PUZZLED_PUZZLES": tmp_path,
    }
    server = start_server("--max-time=9s", env=variables | {"PUZZLED_ALLOW_WRITES": "true"})
    limits = server.solve("missionaries").started["limits"]
    assert limits == {"timeout": "9s", "max_memory_bytes": str(1 << 29)}
    assert server.call("ListPuzzles", {"page_size": 1})["caller"]["may_write"]
    closed = start_server(env=variables | {"PUZZLED_ALLOW_WRITES": "false"})
    with refused("PERMISSION_DENIED"):
        closed.call("PutPuzzle", {"name": "chain", "source": CHAIN})


def test_an_address_in_use_is_an_error(start_server, tmp_path_factory):
    path = tmp_path_factory.mktemp("unix") / "socket"
    with socket.socket(socket.AF_UNIX) as left_behind:
        left_behind.bind(str(path))
    for listen in ("127.0.0.1:0", f"unix:{path}"):
        server = start_server("--listen", listen)
        run = puzzled("--listen", server.address)
        assert (run.returncode, "in use" in run.stderr) == (2, True)
        assert server.client().serving()
    with pytest.raises(RuntimeError, match="in use"):
        start_server("--http", server.http)


def test_every_call_but_health_needs_a_token(start_server, tokens):
    server = start_server("--tokens", tokens)
    assert server.serving()
    unary = "Verify Audit ListMoves ListStrategies ListPuzzles GetPuzzle CheckPuzzle"
    unary += " DecodeSource PutPuzzle DeletePuzzle"
    for client in (server, server.client(token=ADA[:-1])):
        for call in (client.solve, client.explore):
            with refused("UNAUTHENTICATED", "token"):
                call("missionaries")
        for method in unary.split():
            with refused("UNAUTHENTICATED", "token"):
                client.call(method)
    assert server.client(token=ADA).solve("missionaries").outcome == "SOLVED"
    wait_until(lambda: "caller=token:ada" in server.log())
    assert ADA[4:-1] not in server.log()


def test_students_keep_to_their_own_names(start_server, tokens, tmp_path):
    server = start_server("--tokens", tokens, "--puzzles", tmp_path / "puzzles")
    ada, ben, teacher = (server.client(token=token) for token in (ADA, BEN, TEACHER))
    ada.call("PutPuzzle", {"name": "ada/chain", "source": CHAIN})
    teacher.call("PutPuzzle", {"name": "homework", "source": CHAIN})

    def stored(client):
        return [p["name"] for p in client.call("ListPuzzles")["puzzles"] if not p["built_in"]]

    assert stored(ada) == stored(teacher) == ["ada/chain", "homework"]
    assert stored(ben) == ["homework"]
    assert ben.call("ListPuzzles")["caller"] == {
        "name": "ben",
        "may_write": True,
        "write_prefix": "ben/",
    }
    for method, request in [
        ("GetPuzzle", {"name": "ada/chain"}),
        ("GetPuzzle", {"name": "ada/absent"}),
        ("CheckPuzzle", {"puzzle": spec("ada/chain")}),
        ("ListMoves", {"puzzle": spec("ada/chain")}),
        ("PutPuzzle", {"name": "ada/chain", "source": CHAIN}),
        ("PutPuzzle", {"name": "homework", "source": CHAIN}),
        ("DeletePuzzle", {"name": "ada/chain"}),
    ]:
        with refused("PERMISSION_DENIED", "ben/"):
            ben.call(method, request)
    with refused("NOT_FOUND") as caught:
        ben.solve("adachain")
    assert "ada/" not in caught.value.details()
    teacher.call("DeletePuzzle", {"name": "ada/chain"})
    assert stored(ada) == ["homework"]


def test_sighup_reloads_the_tokens_unless_they_are_broken(start_server, tokens):
    server = start_server("--tokens", tokens)
    for text, event in [(f"ben student {BEN}\n", "tokens_reloaded"), ("nonsense\n", "tokens_kept")]:
        tokens.write_text(text)
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda event=event: event in server.log())
        assert server.client(token=BEN).solve("missionaries").outcome == "SOLVED"
        with refused("UNAUTHENTICATED"):
            server.client(token=ADA).solve("missionaries")


def test_tls(start_server, tmp_path):
    certificate, key = make_certificate(tmp_path, "lab")
    server = start_server("--tls-cert", certificate, "--tls-key", key, ca=certificate)
    assert server.solve("missionaries").outcome == "SOLVED"
    other_certificate, other_key = make_certificate(tmp_path, "other")
    for client in (server.client(), server.client(ca=other_certificate)):
        with refused("UNAVAILABLE"):
            client.solve("missionaries")
    assert "is not the key of" in puzzled("--tls-cert", certificate, "--tls-key", other_key).stderr
    assert "no PEM certificate" in puzzled("--tls-cert", key, "--tls-key", key).stderr


def test_one_line_a_request_in_which_users_text_stays_text(start_server):
    name = 'x"\n{"level":"error"}\x1b[31m\u2028é.puzzle'
    puzzle = spec(CHAIN) | {"file_name": name}
    server = start_server("--log-format=json")
    server.client(client_id="ada").solve(puzzle)
    wait_until(lambda: "request" in server.log())
    with refused("NOT_FOUND"):
        server.call("GetPuzzle", {"name": "absent"})
    wait_until(lambda: "absent" in server.log())
    ready, solved, missed = map(json.loads, server.log().splitlines())
    assert (ready["event"], missed["code"]) == ("ready", "NOT_FOUND")
    assert (solved["method"], solved["code"], solved["expanded"]) == ("Solve", "OK", 10)
    assert (solved["puzzle"], solved["caller"], solved["address"]) == (name, "id:ada", "127.0.0.1")

    server = start_server()
    server.solve(puzzle)
    wait_until(lambda: "request" in server.log())
    _, line = server.log().splitlines()
    assert line.isprintable()
    assert " outcome=OUTCOME_SOLVED " in line


def test_a_second_request_finds_the_rules_in_the_cache(start_server):
    server = start_server()
    for _ in range(3):
        assert server.solve(spec("missionaries", people=2, seats=3), engine="ENGINE_NATIVE").result[
            "native"
        ]
    assert server.metric('puzzled_cache_lookups_total{result="miss"}') == 1
    assert server.metric("puzzled_searches_total") == 3


def test_small_requests_get_through_endless_ones(start_server):
    server = start_server("--workers=1")
    endless = [begin(server.client(client_id="hog"), ENDLESS) for _ in range(8)]
    for _ in range(20):
        assert server.solve("missionaries").result["cost"] == 11
    assert server.metric("puzzled_requests_active") == len(endless)


def test_callers_get_equal_shares_however_many_searches_they_run(start_server):
    server = start_server("--workers=1")
    many = [begin(server.client(client_id="many"), ENDLESS) for _ in range(6)]
    one = server.client(client_id="one").solve(**ENDLESS, limits={"timeout": "1s"})
    until = one.result["stats"]["elapsed_seconds"]

    def seconds_meanwhile(stream):
        first = next(stream).progress.stats
        later = (message.progress.stats for message in stream)
        last = next(s for s in later if s.elapsed_seconds > first.elapsed_seconds + until - 0.5)
        return last.seconds - first.seconds

    # In equal shares for each search, they would have had six seconds to the other caller's one.
    assert sum(map(seconds_meanwhile, many)) < 3


def test_the_excess_is_refused(start_server):
    server = start_server("--max-requests-per-caller=2", "--max-requests=3")
    ada, ben, cyd = (server.client(client_id=name) for name in ("ada", "ben", "cyd"))
    running = [begin(ada, ENDLESS), begin(ada, ENDLESS)]
    with refused("RESOURCE_EXHAUSTED"):
        ada.solve("missionaries")
    running.append(begin(ben, ENDLESS))
    with refused("RESOURCE_EXHAUSTED"):
        cyd.solve("missionaries")
    for stream in running:
        stream.cancel()
    wait_until_idle(server)
    for _ in range(20):
        assert ada.solve("missionaries").outcome == "SOLVED"


def test_200_clients_at_once_get_their_own_answers(server):
    def cost(length):
        client = server.client(client_id=f"student{length}")
        search = client.solve(spec(CHAIN, length=length), trace=NO_TRACE)
        client.close()
        return len(search.actions)

    with concurrent.futures.ThreadPoolExecutor(200) as pool:
        assert list(pool.map(cost, range(1, 201))) == list(range(1, 201))


def test_running_out_of_the_total_memory_is_not_the_searchs_own_limit(start_server):
    server = start_server("--total-memory=8MiB")
    with refused("RESOURCE_EXHAUSTED", "memory"):
        server.solve(**HUNGRY)
    assert server.solve(**HUNGRY, limits={"max_memory_bytes": 4 << 20}).outcome == "MEMORY_LIMIT"
    wait_until_idle(server)


def test_sigterm_lets_searches_finish_for_a_while(start_server):
    server = start_server("--drain-time=100s")
    # It cannot end before it is read, and so is under way when the signal comes.
    request = {
        "puzzle": spec(CHAIN, length=100_000),
        "strategy": {"name": "bfs"},
        "trace": WHOLE_TRACE,
    }
    stream = begin(server.client(options=[("grpc.http2.bdp_probe", 0)]), request)
    server.process.send_signal(signal.SIGTERM)
    wait_until(lambda: not server.serving())
    with refused("UNAVAILABLE", "stopping"):
        server.solve("missionaries")
    assert to_dict(list(stream)[-1])["result"]["outcome"] == "OUTCOME_SOLVED"
    assert server.process.wait(PATIENCE) == 0


def test_sigterm_ends_the_others_with_unavailable(start_server):
    server = start_server("--drain-time=100ms")
    unread = begin(server.client(), ENDLESS | {"trace": WHOLE_TRACE})
    stream = begin(server, ENDLESS)
    server.process.send_signal(signal.SIGTERM)
    with refused("UNAVAILABLE", "stopping"):
        list(stream)
    assert server.process.wait(PATIENCE) == 0
    unread.cancel()


def test_a_private_server_dies_with_its_client(start_server):
    server = start_server("--drain-time=1h")
    stream = begin(server, ENDLESS)
    server.process.stdin.close()
    assert server.process.wait(PATIENCE) == 0
    with refused("UNAVAILABLE"):
        list(stream)
