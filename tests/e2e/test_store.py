"""The folder of stored puzzles under crashes, a full disk, edits by hand and several servers."""

import concurrent.futures
import contextlib
import itertools
import os
import resource
import socket
import subprocess
from pathlib import Path

import grpc
import pytest
from harness import BIN, wait_until
from lab_tools import counting
from samples import refused


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "puzzles"


@pytest.fixture
def start_store(start_server, folder):
    return lambda where=folder: start_server("--puzzles", where, "--allow-writes")


def put(server, name, source, **fields):
    return server.call("PutPuzzle", {"name": name, "source": source, **fields})["puzzle"]["etag"]


def steps(server, name):
    return len(server.solve(name).actions)


def stored(server):
    puzzles = server.call("ListPuzzles", {"page_size": 1000})["puzzles"]
    return {puzzle["name"]: puzzle["error"] for puzzle in puzzles if not puzzle["built_in"]}


def test_a_get_and_a_put_leave_a_utf8_file_and_its_etag_as_they_were(start_store, folder):
    server = start_store()
    saved = "\ufeff" + counting(2).replace("\n", "\r\n")
    (folder / "count.puzzle").write_bytes(saved.encode())
    puzzle = server.call("GetPuzzle", {"name": "count"})["puzzle"]
    assert puzzle["source"] == saved
    assert put(server, "count", puzzle["source"]) == puzzle["etag"]
    assert (folder / "count.puzzle").read_bytes() == saved.encode()


def test_edits_by_hand_are_seen_and_a_broken_file_harms_no_other(start_store, folder):
    server = start_store()
    etag = put(server, "count", counting(2))
    assert steps(server, "count") == 2
    (folder / "count.puzzle").write_text(counting(3))  # The same size, in the same second.
    assert steps(server, "count") == 3
    with refused("ABORTED"):
        put(server, "count", counting(4), etag=etag)

    (folder / "notepad.puzzle").write_bytes(counting(5).replace("\n", "\r\n").encode("utf-16"))
    (folder / "broken.puzzle").write_bytes(b"puzzle \xff\0")
    (folder / "link.puzzle").symlink_to(folder / "count.puzzle")
    (folder / "caf\udce9.puzzle").write_text(counting(1))
    errors = stored(server)
    assert {name for name in errors if not errors[name]} == {"count", "notepad"}
    assert len(errors) == 5
    assert steps(server, "notepad") == 5
    assert server.call("GetPuzzle", {"name": "broken"})["diagnostics"]

    (folder / "count.puzzle").unlink()
    with refused("NOT_FOUND"):
        server.solve("count")


def test_a_refused_put_changes_nothing(start_store, folder):
    server = start_store()
    put(server, "count", counting(2))
    with refused("INVALID_ARGUMENT"):
        put(server, "count", "puzzle\n")
    with refused("ALREADY_EXISTS"):
        put(server, "count", counting(3), create_only=True)
    with refused("INVALID_ARGUMENT"):
        put(server, "../count", counting(3))
    with refused("FAILED_PRECONDITION"):
        put(server, "missionaries", counting(3))
    files = {path: path.read_text() for path in folder.parent.rglob("*") if path.is_file()}
    assert files == {folder / "count.puzzle": counting(2)}


def test_a_stored_puzzle_survives_a_built_in_of_its_name(start_store, folder):
    folder.mkdir()
    (folder / "missionaries.puzzle").write_text(counting(2))
    server = start_store()
    assert steps(server, "missionaries") == 2
    assert steps(server, "builtin/missionaries") == 11


def test_of_writers_with_one_etag_on_two_servers_one_wins(start_store):
    servers = [start_store(), start_store()]
    etag = put(servers[0], "ada/count", counting(1))

    def attempt(count):
        try:
            return put(servers[count % 2], "ada/count", counting(count), etag=etag)
        except grpc.RpcError as error:
            return error.code()

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for first in range(2, 82, 8):
            results = list(pool.map(attempt, range(first, first + 8)))
            (etag,) = (result for result in results if result != grpc.StatusCode.ABORTED)
            assert steps(servers[1], "ada/count") == first + results.index(etag)


def test_a_kill_during_puts_leaves_the_old_puzzle_or_the_new(start_store, folder):
    def version(number):
        return counting(number, padding=300_000)

    def keep_putting(server):
        with contextlib.suppress(grpc.RpcError):
            for number in itertools.count(acknowledged[-1] + 1):
                put(server, "count", version(number))
                acknowledged.append(number)

    file = folder / "count.puzzle"
    draft = folder / ".writing"
    for _ in range(8):
        server = start_store()
        acknowledged = [1]
        put(server, "count", version(1))
        assert list(folder.iterdir()) == [file]
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            putting = pool.submit(keep_putting, server)
            while not (draft.exists() or putting.done()):
                pass  # A put is under way for too short a time to sleep.
            server.process.kill()
        putting.result()
        assert file.read_text() in (version(acknowledged[-1]), version(acknowledged[-1] + 1))
    assert stored(start_store()) == {"count": ""}


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 256 KiB, which ends with the process that holds its mount."""
    script = 'mount -t tmpfs -o size=256k,nr_inodes=16 tmpfs "$0" && echo ready && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            # An unprivileged container cannot run this; CI must.
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("this system allows no private mounts")
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


def test_a_full_disk_keeps_the_old_puzzle_and_can_be_mended(start_store, small_disk):
    server = start_store(small_disk)
    put(server, "count", counting(2, padding=150_000))
    with refused("RESOURCE_EXHAUSTED"):
        put(server, "count", counting(3, padding=150_000))
    assert steps(server, "count") == 2
    assert [path.name for path in small_disk.iterdir()] == ["count.puzzle"]

    with contextlib.suppress(OSError):
        for number in range(16):
            (small_disk / str(number)).touch()
    with refused("RESOURCE_EXHAUSTED"):
        put(server, "other", counting(1))
    server.call("DeletePuzzle", {"name": "count"})
    put(server, "other", counting(1))


def test_a_limit_on_file_size_keeps_the_old_puzzle(start_store):
    server = start_store()
    put(server, "count", counting(2))
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (100_000, 100_000))
    with refused("RESOURCE_EXHAUSTED"):
        put(server, "count", counting(3, padding=150_000))
    assert steps(server, "count") == 2


def test_a_class_list_becomes_tokens_that_guard_each_folder(start_server, folder, tmp_path):
    sender, stdin = socket.socketpair()  # Like a container's input, it cannot be opened by a path.
    with sender:
        sender.sendall("First name;Last name\nAda;King\nJosé;Ruiz\n".encode("cp1252"))
    with stdin:
        command = [BIN / "puzzled", "tokens", "-", "--teacher", "grace"]
        (tmp_path / "tokens").write_bytes(subprocess.check_output(command, stdin=stdin))
    tokens = [line.split()[2] for line in (tmp_path / "tokens").read_text("utf-8").splitlines()]
    server = start_server("--puzzles", folder, "--tokens", tmp_path / "tokens")
    ada, jose, grace = (server.client(token=token) for token in tokens)

    put(grace, "shared", counting(1))
    put(jose, "josé-ruiz/mine", counting(2))
    assert set(stored(ada)) == {"shared"}
    assert set(stored(jose)) == set(stored(grace)) == {"shared", "josé-ruiz/mine"}
    for name in ["josé-ruiz/mine", "josé-ruiz/none"]:
        with refused("PERMISSION_DENIED"):
            ada.solve(name)
    with refused("INVALID_ARGUMENT"):
        ada.solve("ada-king/../josé-ruiz/mine")
    with refused("PERMISSION_DENIED"):
        put(ada, "shared", counting(3))
    wait_until(lambda: "ada-king" in server.log())
    assert not any(token in server.log() for token in tokens)
