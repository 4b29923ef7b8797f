"""A `puzzled` for this process alone."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .errors import Unavailable

_MAX_SOCKET_FOLDER = 70  # A socket's whole path must fit in about 100 bytes.


def _program() -> str:
    in_checkout = Path(__file__).resolve().parent / "../../../build/bin/puzzled"
    found = (
        os.environ.get("PUZZLED_PROGRAM") or shutil.which("puzzled") or shutil.which(in_checkout)
    )
    if not found:
        raise Unavailable(
            "cannot start a private server: puzzled is not on PATH. Install it, set "
            "PUZZLED_PROGRAM to its path, or name a server with Client(ADDRESS) or PUZZLED_SERVER."
        )
    return str(found)


def _make_puzzle_folder() -> None:
    """`puzzled --private` stores puzzles here if the folder exists, and else only solves."""
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    folder = (data if data.is_absolute() else Path.home() / ".local/share") / "puzzled/puzzles"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)


class PrivateServer:
    """The server exits when its standard input closes, so it never outlives this process."""

    def __init__(self) -> None:
        program = _program()
        fits = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_FOLDER
        self._folder = tempfile.mkdtemp(prefix="puzzled-", dir=None if fits else "/tmp")
        self.address = f"unix:{self._folder}/socket"
        _make_puzzle_folder()
        try:
            self._process = subprocess.Popen(
                [program, "--private", f"--listen={self.address}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Interrupting a notebook's cell must not stop the server.
                start_new_session=True,
            )
        except OSError as error:
            self.remove_folder()
            raise Unavailable(f"cannot start a private server: {error}") from None
        if not (self._process.stdout and self._process.stdout.readline()):
            self.stop()
            raise Unavailable("cannot start a private server: puzzled stopped before it was ready")

    def remove_folder(self) -> None:
        """Call once connected: the connection stays open, and a crash then leaves no files."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def stop(self) -> None:
        with self._process:
            self._process.kill()
        self.remove_folder()
